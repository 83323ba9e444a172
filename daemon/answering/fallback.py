"""The one place where the model's own words are spoken. They are announced as a guess, and never stored."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from itertools import accumulate
from typing import Any

from daemon.answering.overviews import Overviews
from daemon.documents.passages import parts_of
from daemon.journal.records import Memory
from daemon.language import Language
from daemon.language.meaning import Question
from daemon.llm import InterruptedCallError, LanguageModel, ModelOutputError, Stop, Task
from daemon.search.library import Library
from daemon.search.recall import Hit, Recall

NOTES = 3
NOTES_BUDGET_BYTES = 320  # about 80 tokens, or two seconds of reading
MAX_TOKENS = 70
SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?。！？])\s|\n")


@dataclass
class Guesser:
    recall: Recall
    library: Library
    overviews: Overviews
    model: LanguageModel
    language: Language

    def guess(
        self, question: Question, now: datetime, stop: Stop, *, with_notes: bool
    ) -> tuple[Iterator[str], tuple[Memory, ...]]:
        """The sentences, made as they are read, and the memories that the model was shown."""
        notes = within_budget(self._notes(question, now)) if with_notes else {}
        prompt = self.language.prompts.guess_form.format(notes="\n".join(notes), question=question.text)
        sources = tuple(filter(None, notes.values()))
        return self._sentences(prompt, stop), sources

    def _notes(self, question: Question, now: datetime) -> dict[str, Memory | None]:
        """Facts first, then documents, then summaries."""
        asked = set(self.language.tokens.terms(question.text))
        notes: dict[str, Memory | None] = {}
        hits: list[Hit[Any]] = [
            *self.recall.search(question.text, NOTES, now),
            *self.library.search(question.text, 1, NOTES),
        ]
        for hit in hits:
            if hit.signals.get("keywords"):
                notes[
                    max(
                        parts_of(hit.memory.text).lines,
                        key=lambda line: len(asked.intersection(self.language.tokens.terms(line))),
                    )
                ] = hit.memory
        summaries = self.overviews.summaries(date.min, now.date(), now)
        return notes | dict.fromkeys(said for said in summaries if asked.intersection(self.language.tokens.terms(said)))

    def _sentences(self, prompt: str, stop: Stop) -> Iterator[str]:
        """Each as soon as it is complete. A last one that was cut off is left out."""
        pending, said_any = "", False
        with suppress(InterruptedCallError, ModelOutputError):
            for piece in self.model.write(
                Task(*self.language.prompts.guess, max_tokens=MAX_TOKENS), prompt.strip(), stop
            ):
                *complete, pending = SENTENCE_END.split(pending + piece)
                for sentence in filter(str.strip, complete):
                    said_any = True
                    yield sentence.strip()
            if pending.strip():
                said_any = True
                yield pending.strip()
        if not said_any:
            yield self.language.phrases.no_guess


def within_budget(notes: dict[str, Memory | None]) -> dict[str, Memory | None]:
    sizes = accumulate(len(note.encode()) for note in notes)
    return {note: notes[note] for note, size in zip(notes, sizes, strict=True) if size <= NOTES_BUDGET_BYTES}
