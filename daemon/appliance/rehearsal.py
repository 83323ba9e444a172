"""Works on what has been said while the button is down. If no more comes, the answer is all but ready."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor
from datetime import datetime

from daemon.dialogue.dialogue import Dialogue
from daemon.errors import describe

log = logging.getLogger(__name__)


class Rehearsal:
    """For one press. It runs on the replier's thread, and only ever on the latest words or sound."""

    def __init__(self, worker: Executor, dialogue: Dialogue, now: Callable[[], datetime]) -> None:
        self._worker = worker
        self._dialogue = dialogue
        self._now = now
        self._latest: str | bytes = ""

    def hears(self, text: str, sound: bytes | None) -> None:
        """Called on the recogniser's thread, and never waits. In a pause, the second hearing's words are rehearsed."""
        if sound and sound == self._latest:
            return
        in_turn = self._dialogue.box.in_turn()
        latest = sound if text and sound and in_turn and in_turn.begin(sound) else text
        if latest != self._latest:
            self._latest = latest
            self._worker.submit(self._run, latest, text)

    def _run(self, latest: str | bytes, text: str) -> None:
        def stop() -> bool:
            return latest != self._latest

        try:
            if isinstance(latest, bytes) and not stop() and (in_turn := self._dialogue.box.in_turn()):
                text = in_turn.so_far(latest, text)
            if text and not stop():
                self._dialogue.rehearse(text, self._now(), stop)
        except Exception as error:  # the turn itself will meet it again, and say so
            log.debug("A rehearsal failed: %s", describe(error))
