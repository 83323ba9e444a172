"""The language model's part in answering: it says whether a memory fits the question, and writes nothing."""

import time
from collections.abc import Sequence
from contextlib import suppress

from daemon.language import Language
from daemon.language.meaning import Question
from daemon.language.weights import log_odds
from daemon.llm import InterruptedCallError, LanguageModel, Stop, Task
from daemon.memory.records import Memory

BUDGET_WORDS = 60  # for the note, and for the question: each is about two seconds of reading


class OutOfTimeError(Exception):
    """The model is too slow for the turn."""


class SecondOpinion:
    def __init__(self, model: LanguageModel, language: Language, budget_s: float) -> None:
        self._budget_s = budget_s
        self._model = model
        self._language = language
        self._task = Task(*language.prompts.choice, max_tokens=1)
        self._prepared = False

    def prepare(self, stop: Stop) -> bool:
        """A job for the writer: read the examples before the first question needs them."""
        if self._prepared:
            return False
        with suppress(InterruptedCallError):
            self._model.prepare(self._task, stop)
            self._prepared = True
        return True

    def on(self, sources: Sequence[Memory], question: Question, stop: Stop) -> float:
        """The log odds that these memories, the answering one first, hold the answer."""
        note = " ".join(f"{memory.text}." for memory in reversed(sources))
        prompt = self._language.prompts.choice_form.format(note=_last_words(note), question=_last_words(question.text))
        if self._model.reading_time_s(self._task, prompt) > self._budget_s:
            raise OutOfTimeError
        deadline = time.monotonic() + self._budget_s
        try:
            shares = self._model.weigh(
                self._task, prompt, self._language.prompts.choice_options, lambda: stop() or time.monotonic() > deadline
            )
        except InterruptedCallError:
            raise OutOfTimeError from None
        return log_odds(shares[0])


def _last_words(text: str) -> str:
    return " ".join(text.split()[-BUDGET_WORDS:])
