"""Works on the words heard so far while the button is down. If they are the last, the answer is all but ready."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor

from daemon.errors import describe
from daemon.llm import Stop

log = logging.getLogger(__name__)


class Rehearsal:
    """For one press. It runs on the replier's thread, and only ever on the latest words."""

    def __init__(self, worker: Executor, rehearse: Callable[[str, Stop], None]) -> None:
        self._worker = worker
        self._rehearse = rehearse
        self._latest = ""

    def hears(self, text: str) -> None:
        """Called on the recogniser's thread, and never waits."""
        if text != self._latest:
            self._latest = text
            self._worker.submit(self._run, text)

    def _run(self, text: str) -> None:
        try:
            if text and text == self._latest:
                self._rehearse(text, lambda: text != self._latest)
        except Exception as error:  # the turn itself will meet it again, and say so
            log.debug("A rehearsal failed: %s", describe(error))
