"""Works on what has been said while the button is down. If no more comes, the answer is all but ready."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor

from daemon.errors import describe
from daemon.hearing.in_turn import InTurn
from daemon.llm import Stop

log = logging.getLogger(__name__)


class Rehearsal:
    """For one press. It runs on the replier's thread, and only ever on the latest words."""

    def __init__(self, worker: Executor, rehearse: Callable[[str, Stop], None], in_turn: InTurn | None = None) -> None:
        self._worker = worker
        self._rehearse = rehearse
        self._in_turn = in_turn
        self._latest = ""
        self._paused: bytes | None = None
        self._heard_twice: bytes | None = None

    def hears(self, text: str, sound: bytes | None = None) -> None:
        """Called on the recogniser's thread, and never waits. In a pause, the second hearing's words take over."""

        def heard_again(words: str) -> None:
            if sound is self._paused:
                self._heard_twice = sound
                self._take(words)

        if sound is not self._paused:
            self._paused = sound
            if sound and text and self._in_turn:
                self._in_turn.begin(sound, text, lambda: sound is not self._paused, heard_again)
        if sound is None or sound is not self._heard_twice:
            self._take(text)

    def _take(self, text: str) -> None:
        if text != self._latest:
            self._latest = text
            self._worker.submit(self._run, text)

    def _run(self, text: str) -> None:
        try:
            if text and text == self._latest:
                self._rehearse(text, lambda: text != self._latest)
        except Exception as error:  # the turn itself will meet it again, and say so
            log.debug("A rehearsal failed: %s", describe(error))
