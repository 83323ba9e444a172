"""A cross-encoder that says whether a text answers a question, and which of its words do."""

from typing import NamedTuple

from daemon.encoders import Encoder

COLUMNS = 3
WHOLE, INSIDE, BEGINS = range(COLUMNS)  # of a token's output. The first token speaks for the whole text


class Verdict(NamedTuple):
    odds: float  # the log odds that it answers
    members: tuple[str, ...] = ()  # the stretches that do, one for each member of a set


class Chooser(Encoder):
    def relevance(self, query: str, text: str) -> float:
        """As log odds."""
        return float(self._run(query, text)[1].flat[WHOLE])

    def judge(self, question: str, text: str) -> Verdict:
        tokens, logits = self._run(question, text)
        stretches: list[list[int]] = []
        goes_on, last_end = False, None
        # An owner's own ranker gives one number, and marks no words.
        for place in (n for n, part in enumerate(tokens.sequence_ids) if part == 1 and logits.ndim > 1):
            start, end = tokens.offsets[place]
            joint = text[start - 1 : start + 1]
            if not (start == last_end and joint.isascii() and " " not in joint):  # a word's first token speaks for it
                is_inside = logits[place, INSIDE] > 0
                if is_inside and (not goes_on or logits[place, BEGINS] > 0):
                    stretches.append([start, end])
                goes_on = is_inside
            if goes_on:
                stretches[-1][1] = end
            last_end = end
        members = (text[start:end].strip(" ,.;，。、") for start, end in stretches)
        return Verdict(float(logits.flat[WHOLE]), tuple(filter(None, members)))
