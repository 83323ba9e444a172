"""A language model that is in memory only while there is work for it."""

import threading
from collections.abc import Callable
from typing import Protocol

from daemon.llm import LanguageModel


class Loaded(LanguageModel, Protocol):
    def close(self) -> None: ...


class OnDemand:
    def __init__(self, load: Callable[[], Loaded | None]) -> None:
        self._load = load
        self._model: Loaded | None = None
        self._is_absent = False
        self._lock = threading.Lock()

    @property
    def is_loaded(self) -> bool:
        return self._model is not None

    def wake(self) -> LanguageModel | None:
        """None if there is none to be had, which is found out only once."""
        with self._lock:
            if not (self._model or self._is_absent):
                self._model = self._load()
                self._is_absent = self._model is None
            return self._model

    def close(self) -> None:
        """It can be woken again."""
        with self._lock:
            if self._model:
                self._model.close()
            self._model = None
