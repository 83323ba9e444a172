"""Keeps the microphone and the speaker open, however late they come and however often they go."""

import logging
import time

from audio import AudioError, mixer
from audio.devices import look_again
from audio.microphone import Microphone
from audio.speaker import Speaker

log = logging.getLogger(__name__)

RETRY_S = 1.0
# Looking again restarts the end that works, and an amplifier pops each time.
QUICK_TRIES, SLOW_RETRY_S = 60, 20.0


class Cards:
    def __init__(self, input: str, output: str) -> None:
        self.microphone, self.speaker = self._ends = Microphone(input), Speaker(output)
        self.failures: dict[str, str] = {}  # by direction
        self.mixer_failure: str | None = None
        self._tries = 0
        self._next_try = 0.0
        self._open()

    @property
    def working(self) -> bool:
        return all(end.device and not end.device.stalled for end in self._ends)

    def mend(self) -> None:
        """Try again if it is time to. PortAudio can hang on a card that has gone: that is left to the watchdog."""
        stalled = [end.device.name for end in self._ends if end.device and end.device.stalled]
        if stalled:
            log.error("The sound device %r has stopped", stalled[0])
        elif self.working or time.monotonic() < self._next_try or self.speaker.busy:
            return
        self.close()
        self._open()
        if self.working:
            log.info("The sound devices are open")

    def close(self) -> None:
        for end in self._ends:
            end.close()

    def _open(self) -> None:
        failures: dict[str, str] = {}
        for number, end in enumerate(self._ends):
            try:
                if not number:
                    look_again()
                end.open()
            except AudioError as error:
                failures[end.direction] = str(error)
        for failure in set(failures.values()) - set(self.failures.values()):
            log.error("%s", failure)
        self.failures = failures
        self._wake_mixers()
        self._tries = self._tries + 1 if failures else 0
        self._next_try = time.monotonic() + (RETRY_S if self._tries < QUICK_TRIES else SLOW_RETRY_S)

    def _wake_mixers(self) -> None:
        results = [mixer.wake(name) for name in {end.device.name for end in self._ends if end.device}]
        before, self.mixer_failure = self.mixer_failure, next(filter(None, results), None)
        if self.mixer_failure and not before:
            log.error("The sound card is open, but %s", self.mixer_failure)
