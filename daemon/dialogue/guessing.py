"""The one place where the model's own words are spoken. They are announced as a guess, and never stored."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from itertools import accumulate

from daemon.dialogue.overviews import Overviews
from daemon.dialogue.response import Response
from daemon.language import Language
from daemon.language.meaning import Question
from daemon.llm import InterruptedCallError, LanguageModel, ModelOutputError, Stop, Task
from daemon.memory.documents.library import Library
from daemon.memory.recall import Recall
from daemon.memory.records import Memory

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

    def guess(self, question: Question, now: datetime, stop: Stop) -> Response:
        notes = within_budget(self._notes(question, now)) if question.open_ended else {}
        prompt = self.language.guess_form.format(notes="\n".join(notes), question=question.text)
        sources = tuple(filter(None, notes.values()))
        return Response("ask", self.language.phrases.guess, sources=sources, more=self._sentences(prompt, stop))

    def _notes(self, question: Question, now: datetime) -> dict[str, Memory | None]:
        """Facts first, then documents, then summaries."""
        asked = set(self.language.terms(question.text))
        notes: dict[str, Memory | None] = {}
        for hit in (*self.recall.search(question.text, NOTES, now), *self.library.search(question.text, 1, NOTES)):
            if hit.signals.get("keywords"):
                notes[
                    max(
                        hit.memory.text.split("\n"), key=lambda line: len(asked.intersection(self.language.terms(line)))
                    )
                ] = hit.memory
        summaries = self.overviews.summaries(date.min, now.date(), now)
        return notes | dict.fromkeys(said for said in summaries if asked.intersection(self.language.terms(said)))

    def _sentences(self, prompt: str, stop: Stop) -> Iterator[str]:
        """Each as soon as it is complete. A last one that was cut off is left out."""
        pending, said_any = "", False
        with suppress(InterruptedCallError, ModelOutputError):
            for piece in self.model.write(
                Task(*self.language.guess_prompt, max_tokens=MAX_TOKENS), prompt.strip(), stop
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
