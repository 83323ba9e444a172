"""Works on what has been said while the button is down. If no more comes, the answer is all but ready."""

import logging
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field

from daemon.encoders.cores import until
from daemon.errors import describe
from daemon.hearing.in_turn import InTurn

log = logging.getLogger(__name__)


@dataclass
class Rehearsal:
    """For one press. Work on some words gives way to newer ones, and at last to the turn itself."""

    worker: Executor
    likely_reply: Callable[[str], str]
    prepare_voice: Callable[[str], None]
    in_turn: InTurn | None = None
    _first: tuple[str, bytes | None] = ("", None)  # Vosk's words, and the sound if the speaker has paused
    _heard_twice: bytes | None = None
    _text = ""  # Vosk's, or the second hearing's
    _may_be_all = False  # no better words will come unless the speaker goes on
    _replies: dict[str, str] = field(default_factory=dict)
    _is_let_go = _is_over = False

    def hears(self, text: str, sound: bytes | None = None) -> None:
        """Called on the recogniser's thread, and never waits. In a pause, the second hearing's words take over."""
        if (first := (text, sound)) == self._first:
            return
        self._first = first

        def take_draft(words: str) -> bool:
            if self._first[1] is sound:
                self._heard_twice = sound
                self._take(words, may_be_all=True)
            return self._first is first and not self._is_let_go

        # On a slow board, hearing it ahead might hold up the turn.
        in_turn = self.in_turn if self.in_turn and self.in_turn.is_quick else None
        if sound is None or sound is not self._heard_twice:
            self._take(text, may_be_all=bool(sound and not in_turn))
        if sound and text and in_turn:
            in_turn.begin(sound, text, lambda: self._first is not first or self._is_over, take_draft)

    def let_go(self) -> None:
        """Whisper's hints depend on Vosk's last words, so they are now left to the turn."""
        self._is_let_go = True

    def end(self) -> None:
        self._is_let_go = self._is_over = True

    def _take(self, text: str, *, may_be_all: bool) -> None:
        if (text, may_be_all) != (self._text, self._may_be_all):
            self._text, self._may_be_all = text, may_be_all
            self.worker.submit(self._run, text)

    def _run(self, text: str) -> None:
        def is_stale() -> bool:
            return text != self._text or self._is_over

        try:
            with until(is_stale):
                if text and text not in self._replies and not is_stale():
                    self._replies[text] = self.likely_reply(text)
                if self._replies.get(text) and self._may_be_all and not is_stale():
                    self.prepare_voice(self._replies[text])
        except Exception as error:  # the turn itself will meet it again, and say so
            log.debug("A rehearsal failed: %s", describe(error))
