"""The one place where the model's own words are spoken. They are announced as a guess, and never stored."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from daemon.dialogue.response import Response
from daemon.language import Language
from daemon.language.meaning import Question
from daemon.llm import InterruptedCallError, LanguageModel, ModelOutputError, Stop, Task
from daemon.memory.recall import Recall

NOTES = 3
NOTES_BUDGET_WORDS = 60  # about 80 tokens, or two seconds of reading
MAX_TOKENS = 70
SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?。！？])\s|\n")


class Guesser:
    def __init__(self, recall: Recall, model: LanguageModel, language: Language) -> None:
        self._recall = recall
        self._model = model
        self._language = language
        self._task = Task(*language.guess_prompt, max_tokens=MAX_TOKENS)

    def guess(self, question: Question, now: datetime, stop: Stop) -> Response:
        hits = self._recall.search(question.text, NOTES, now) if question.open_ended else []
        notes, words = [], 0
        for hit in hits:
            words += len(hit.memory.text.split())
            if words <= NOTES_BUDGET_WORDS and hit.signals.get("keywords"):
                notes.append(hit.memory)
        prompt = self._language.guess_form.format(notes="\n".join(m.text for m in notes), question=question.text)
        return Response("ask", self._language.phrases.guess, sources=tuple(notes), more=self._sentences(prompt, stop))

    def _sentences(self, prompt: str, stop: Stop) -> Iterator[str]:
        """Each as soon as it is complete. A last one that was cut off is left out."""
        pending, said_any = "", False
        with suppress(InterruptedCallError, ModelOutputError):
            for piece in self._model.write(self._task, prompt.strip(), stop):
                *complete, pending = SENTENCE_END.split(pending + piece)
                for sentence in filter(str.strip, complete):
                    said_any = True
                    yield sentence.strip()
            if pending.strip():
                said_any = True
                yield pending.strip()
        if not said_any:
            yield self._language.phrases.no_guess
