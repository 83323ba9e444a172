"""A phone that loses a reply sends its request again, and the work must not be done twice."""

import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

from werkzeug.exceptions import Gone

MOST_KEYS = 2_000
MOST_RESULTS = 100


class Receipts:
    """The keys are on the disk, to outlive a restart. The results hold people's words, so they are only in memory."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._results: dict[str, Future[Any]] = {}
        self._done = file.read_text(errors="replace").split()[-MOST_KEYS:] if file.exists() else []
        if self._done:
            with suppress(OSError):
                file.write_text("".join(f"{key}\n" for key in self._done))

    def once(self, key: str, work: Callable[[], Any]) -> Any:
        """A repeat waits for the first, if that is still running. Work that failed may be tried again."""
        key, mine = hashlib.sha256(key.encode()).hexdigest()[:32], Future[Any]()
        with self._lock:
            if key not in self._results and key in self._done:
                raise Gone("The box had already done that.")
            result = self._results.setdefault(key, mine)
        if result is mine:
            try:
                mine.set_result(work())
            except Exception as error:
                mine.set_exception(error)
            self._finish(key, succeeded=mine.exception() is None)
        return result.result()

    def _finish(self, key: str, *, succeeded: bool) -> None:
        with self._lock:
            if not succeeded:
                del self._results[key]
                return
            self._done = [*self._done[1 - MOST_KEYS :], key]
            with suppress(OSError), self._file.open("a") as file:
                file.write(f"{key}\n")
            if len(self._done) > MOST_RESULTS:
                self._results.pop(self._done[-MOST_RESULTS - 1], None)
