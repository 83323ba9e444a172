"""The one place where the model's own words are spoken. They are announced as its own, and not kept unasked."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

from daemon.answering.grounds import GroundsFinder
from daemon.answering.restrictions import Restrictions
from daemon.llm import InterruptedCallError, LanguageModel, ModelOutputError, Stop, Task

MAX_TOKENS = 90
TRIES = 3
SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?。！？])\s|\n")


@dataclass(frozen=True)
class Suggester:
    grounds: GroundsFinder
    restrictions: Restrictions
    model: LanguageModel

    def sentences(self, request: str, notes: Sequence[str], ruled_out: set[str], stop: Stop) -> Iterator[str]:
        """Each as it is written. At one that must be withheld, it ends, or begins again if that is the first."""
        language, unwanted = self.restrictions.language, list[str]()
        prompts = language.prompts
        for _ in range(TRIES):
            given = [*notes, *(prompts.unwanted.format(thing=each) for each in dict.fromkeys(unwanted))]
            prompt = prompts.suggestion_form.format(notes=" ".join(given) or prompts.no_notes, request=request)
            said_any, tried = False, len(unwanted)
            with closing(self._written(prompt, stop)) as written:
                for sentence in written:
                    unwanted += [*self.restrictions.named_in(sentence, ruled_out), *language.medicines_in(sentence)]
                    if unwanted[tried:]:
                        break
                    said_any = True
                    yield sentence
            if said_any or not unwanted[tried:]:
                break
        if not said_any:
            yield language.phrases.none_suits if unwanted else language.phrases.no_guess

    def _written(self, prompt: str, stop: Stop) -> Generator[str, None, None]:
        """A last sentence that was cut off is left out."""
        pending, task = "", Task(*self.restrictions.language.prompts.suggestion, max_tokens=MAX_TOKENS)
        with suppress(InterruptedCallError, ModelOutputError):
            for piece in self.model.write(task, prompt, stop):
                *complete, pending = SENTENCE_END.split(pending + piece)
                yield from filter(None, map(str.strip, complete))
            yield from filter(None, [pending.strip()])
