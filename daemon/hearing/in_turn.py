"""The second hearing while the speaker waits. If it fails, or is too slow, the turn goes on with Vosk's words."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from audio import AudioError
from audio.recognizer import Heard
from audio.transcriber import BadClipError, StoppedError
from daemon.hearing.hints import Spoken
from daemon.hearing.merging import Merged
from daemon.hearing.second_hearing import SecondHearing
from daemon.hearing.words import HouseholdWords
from daemon.language.data import read_items, read_medicines

log = logging.getLogger(__name__)

QUICK = 0.2  # seconds of work for a second of sound. A board that takes longer waits only when in doubt
VOSK_IS_SURE = 0.95
MOST_WAIT_S = 20


@dataclass
class InTurn:
    second: SecondHearing
    words: HouseholdWords
    language_code: str

    @property
    def is_quick(self) -> bool:
        return self.second.transcriber.pace < QUICK

    def begin(self, sound: bytes) -> bool:
        """Start on it without waiting. False on a slow board, where the work might hold up the turn."""
        if self.is_quick:
            self.second.transcriber.begin(sound, self.words.known_to_all().usual)
        return self.is_quick

    def is_worth_the_wait(self, heard: Heard, first: str) -> bool:
        """Vosk is never trusted with numbers, names or spelling."""
        said = self.second.tokens.words(first)
        is_risky = self.second.hearing.figures(first) or any(map(self.second.is_rare, said))
        is_spelt = sum(len(word) == 1 for word in said) > 2
        return bool(self.is_quick or heard.confidence < VOSK_IS_SURE or is_risky or is_spelt)

    def so_far(self, sound: bytes, first: str) -> str:
        return " ".join(word for word, _ in self._transcribed(sound, first) or ())

    def merged(self, heard: Heard, first: str) -> Merged | None:
        """What Vosk took for silence is silence."""
        if not (first and heard.sound) or (second := self._transcribed(heard.sound, first)) is None:
            return None
        return self.second.merger(self.words.known_to_all(), self._usual).merge_whole(first, second)

    def _transcribed(self, sound: bytes, first: str) -> Spoken | None:
        deadline, known = time.monotonic() + MOST_WAIT_S, self.words.known_to_all()
        with suppress(AudioError):  # a model that can't be loaded is reported by the idle work
            try:
                return self.second.transcribed(sound, first, known, self._usual, lambda: time.monotonic() > deadline)
            except (BadClipError, StoppedError):
                log.warning("The second hearing failed, so the turn has only the first")
        return None

    @cached_property
    def _usual(self) -> list[str]:
        """Whisper needs no help with common words."""
        items = (each for each in read_items(self.language_code) if " " not in each)
        return [*read_medicines(self.language_code), *filter(self.second.is_rare, items)]
