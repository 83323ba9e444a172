"""The frame model: it cuts an utterance into clauses, and gives each its kind and the words that fill its roles."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, get_args

from daemon.encoders import Encoder, softmax
from daemon.encoders.linker import cut_finer
from daemon.encoders.slots import Slot, SlotDecoder, words_of
from daemon.language.meaning import DoseQuestion, FrameKind

KINDS = (*get_args(FrameKind), *(f"?{kind}" for kind in get_args(DoseQuestion)), "?other")
ROLES = ("who", "medicine", "amount", "note", "what", "when", "from", "until")
TAGS = ("O", *(f"{place}-{role}" for role in ROLES for place in "BI"))
# The columns of a token's output. A clause's kind is the mean of its words'.
BEGINS, OF_KINDS, OF_TAGS = 0, slice(1, 1 + len(KINDS)), slice(1 + len(KINDS), None)


class Clause(NamedTuple):
    start: int  # in characters
    end: int
    kinds: dict[str, float]  # the chance of each
    slots: tuple[Slot, ...]


class FrameModel(Encoder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        cut_finer(self._tokenizer)
        self._decoder = SlotDecoder(TAGS)

    def clauses(self, text: str) -> list[Clause]:
        tokens, logits = self._run(in_lower_case(text))
        if not (words := words_of(text, tokens.offsets[1:-1])):
            return []
        logits = logits[1:-1][[word.token for word in words]]
        slots, _ = self._decoder.decode(words, softmax(logits[:, OF_TAGS]))
        within = {n for n, word in enumerate(words) if any(each.start < word.start < each.end for each in slots)}
        starts = (n for n in range(1, len(words)) if logits[n, BEGINS] > 0 and words[n].start and n not in within)
        found = []
        for first, after in pairwise([0, *starts, len(words)]):
            start, end = words[first].start, words[after - 1].end
            kinds = dict(zip(KINDS, softmax(logits[first:after, OF_KINDS].mean(axis=0)).tolist(), strict=True))
            found.append(Clause(start, end, kinds, tuple(each for each in slots if start <= each.start < end)))
        return found


def in_lower_case(text: str) -> str:
    """Each character keeps its place."""
    return "".join(each.lower()[0] for each in text.replace("’", "'"))
