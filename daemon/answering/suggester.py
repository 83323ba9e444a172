"""The one place where the model's own words are spoken. They are announced as its own, and not kept unasked."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice

from daemon.answering.grounds import GroundsFinder
from daemon.answering.restrictions import Restrictions
from daemon.llm import InterruptedCallError, LanguageModel, ModelOutputError, Stop, Task

MAX_TOKENS = 100
MOST_SENTENCES = 4
SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?。！？])\s")


@dataclass(frozen=True)
class Suggester:
    grounds: GroundsFinder
    restrictions: Restrictions
    model: LanguageModel

    def sentences(
        self, request: str, notes: Sequence[str], ruled_out: set[str], before: Sequence[str], stop: Stop
    ) -> Iterator[str]:
        """Each as it is written. At one that must be withheld, it ends, or begins again if that is the first."""
        language, said, withheld = self.restrictions.language, 0, ""
        prompts, terms = language.prompts, language.tokens.terms
        for asked in (request, *(f"{request}\n{each}" for each in prompts.tries_again)):
            prompt = prompts.suggestion_form.format(notes=" ".join(notes) or prompts.no_notes, request=asked)
            withheld = ""
            with closing(self._written(prompt, stop)) as written:
                for sentence in islice(written, MOST_SENTENCES):
                    is_stale = not said and [sentence] == before
                    if self.restrictions.named_in(sentence, ruled_out) or language.medicines_in(sentence) or is_stale:
                        withheld = sentence
                        break
                    said += 1
                    yield sentence
            if said or stop():
                break
            # A small model is drawn to any word that it is shown, even after a "not".
            notes = [each for each in notes if ruled_out.intersection(terms(withheld)).isdisjoint(terms(each))]
        if not said:
            yield language.phrases.none_suits if withheld else language.phrases.no_guess

    def _written(self, prompt: str, stop: Stop) -> Generator[str, None, None]:
        """A last sentence that was cut off is left out."""
        pending, task = "", Task(*self.restrictions.language.prompts.suggestion, max_tokens=MAX_TOKENS)
        with suppress(InterruptedCallError, ModelOutputError):
            for piece in self.model.write(task, prompt, stop):
                *complete, pending = SENTENCE_END.split(pending + piece.replace("\n", " "))
                yield from filter(None, map(str.strip, complete))
            yield from filter(None, [pending.strip()])
