"""The second hearing while the speaker waits. If it fails, or is too slow, the turn goes on with Vosk's words."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from audio import AudioError
from audio.recognizer import Heard
from audio.transcriber import BadClipError, StoppedError
from daemon.hearing.merging import Merged
from daemon.hearing.second_hearing import SecondHearing
from daemon.hearing.words import HouseholdWords
from daemon.language.data import read_items, read_medicines
from daemon.llm import Stop

log = logging.getLogger(__name__)

QUICK = 0.2  # seconds of work for a second of sound. A board that takes longer waits only when in doubt
VOSK_IS_SURE = 0.95
MOST_WAIT_S = 20


@dataclass
class InTurn:
    second: SecondHearing
    words: HouseholdWords
    language_code: str
    is_a_question: Callable[[str], bool]
    _ahead: Executor = field(default_factory=lambda: ThreadPoolExecutor(1, "transcriber"))

    @property
    def is_quick(self) -> bool:
        return self.second.transcriber.pace < QUICK

    def wake(self) -> None:
        """Load the model without waiting."""
        self._ahead.submit(self.second.transcriber.wake)
        self._ahead.submit(self.second.hearing.likenesses, [""], self._usual)  # their pronunciations

    def begin(self, sound: bytes, first: str, is_stale: Stop, take: Callable[[str], bool]) -> None:
        """Hear it without waiting, so that the turn finds that done. `take` is given each draft, and asks for more."""

        def hear() -> None:
            with suppress(AudioError, BadClipError, StoppedError):  # the turn will meet it again
                if not is_stale():
                    all(take(draft.text) for draft in self._drafts(sound, first))

        self._ahead.submit(hear)

    def is_worth_the_wait(self, heard: Heard, first: str) -> bool:
        """Vosk is never trusted with numbers, names or spelling."""
        said = self.second.tokens.words(first)
        is_risky = self.second.hearing.figures(first) or any(map(self.second.is_rare, said))
        is_spelt = sum(len(word) == 1 for word in said) > 2
        return bool(self.is_quick or heard.confidence < VOSK_IS_SURE or is_risky or is_spelt)

    def merged(self, heard: Heard, first: str) -> Merged | None:
        """What Vosk took for silence is silence."""
        try:
            return [*self._drafts(heard.sound, first)][-1] if first and heard.sound else None
        except (BadClipError, StoppedError):
            log.warning("The second hearing failed, so the turn has only the first")
        except AudioError:  # a model that can't be loaded is reported by the idle work
            pass
        return None

    def _drafts(self, sound: bytes, first: str) -> Iterator[Merged]:
        deadline, known = time.monotonic() + MOST_WAIT_S, self.words.known_to_all()
        merger = self.second.merger(known, self._usual)
        # Each hint costs another hearing, and a question is about things whose names the box has met.
        usual = read_medicines(self.language_code) if self.is_a_question(first) else self._usual
        for second in self.second.drafts(sound, first, known, usual, lambda: time.monotonic() > deadline):
            yield merger.merge_whole(first, second)

    @cached_property
    def _usual(self) -> list[str]:
        """Whisper needs no help with common words."""
        items = (each for each in read_items(self.language_code) if " " not in each)
        return [*read_medicines(self.language_code), *filter(self.second.is_rare, items)]
