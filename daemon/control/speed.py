"""Times each engine on this machine, with sentences that are nobody's."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from audio import Samples
from audio.recognizer import Recognizer
from audio.voice import Voice
from daemon.encoders.chooser import Chooser
from daemon.language import Language

T = TypeVar("T")


@dataclass
class SpeedTrial:
    recognizer: Recognizer
    voice: Voice
    chooser: Chooser
    language: Language

    def run(self) -> dict[str, float]:
        notes = [given for given, _ in self.language.prompts.extraction[1]]
        speech = [np.concatenate(list(self.voice.say([note]))) for note in notes]
        speech_s = statistics.median(len(samples) for samples in speech) / self.voice.rate
        return {
            "hearing_s_per_s": _median_s(self._hear, speech) / speech_s,
            "speaking_s_per_s": _median_s(lambda note: list(self.voice.say([note])), notes) / speech_s,
            # The time is in the question, so that no earlier trial's result is reused.
            "reading_a_note_s": _median_s(lambda note: self.chooser.relevance(f"{time.time():.0f}?", note), notes),
        }

    def _hear(self, samples: Samples) -> None:
        transcription = self.recognizer.begin(self.voice.rate)
        transcription.feed(samples[:, np.newaxis])
        transcription.finish()


def _median_s(work: Callable[[T], object], inputs: Sequence[T]) -> float:
    times = []
    for each in inputs:
        started = time.perf_counter()
        work(each)
        times.append(time.perf_counter() - started)
    return statistics.median(times)
