"""A language model that is in memory only while there is work for it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from daemon.llm import LanguageModel, ModelOutputError, Stop, Task, never


class Loaded(LanguageModel, Protocol):
    def close(self) -> None: ...


class Seat:
    """A place in memory, at which models take turns. One that is in the middle of a call is not put out."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.sharers: list[OnDemand] = []


class OnDemand:
    def __init__(self, load: Callable[[], Loaded | None], seat: Seat) -> None:
        self._load = load
        self._sharers = seat.sharers
        self._sharers.append(self)
        self._model: Loaded | None = None
        self._is_absent = False
        self._lock = seat.lock
        self._calls = 0
        self._last_call = 0.0

    @property
    def is_loaded(self) -> bool:
        return self._model is not None

    def wake(self) -> LanguageModel | None:
        """None if there is none to be had, which is found out only once."""
        with self._lock:
            if not (self._model or self._is_absent):
                for other in self._sharers:
                    other.rest()
                self._model = self._load()
                self._is_absent = self._model is None
            self._last_call = time.monotonic()
            return self._model

    def prepare(self, task: Task, stop: Stop = never) -> None:
        with self._in_use() as model:
            model.prepare(task, stop)

    def write(self, task: Task, text: str, stop: Stop = never) -> Iterator[str]:
        with self._in_use() as model:
            yield from model.write(task, text, stop)

    def rest(self, after_s: float = 0) -> None:
        """Let it go if it has had no call for so long."""
        with self._lock:
            if not self._calls and time.monotonic() - self._last_call >= after_s:
                self.close()

    def close(self) -> None:
        """It can be woken again."""
        with self._lock:
            if self._model:
                self._model.close()
            self._model = None

    @contextmanager
    def _in_use(self) -> Iterator[LanguageModel]:
        with self._lock:
            if (model := self.wake()) is None:
                raise ModelOutputError("the model can't be loaded")
            self._calls += 1
        try:
            yield model
        finally:
            with self._lock:
                self._calls, self._last_call = self._calls - 1, time.monotonic()
