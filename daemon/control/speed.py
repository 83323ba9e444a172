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
from daemon.encoders import Reader
from daemon.language import Language
from daemon.llm import LanguageModel, Task

T = TypeVar("T")


@dataclass
class SpeedTrial:
    recognizer: Recognizer
    voice: Voice
    reader: Reader
    model: LanguageModel | None
    language: Language

    def run(self) -> dict[str, float]:
        notes = [given for given, _ in self.language.prompts.extraction[1]]
        speech = [np.concatenate(list(self.voice.say([note]))) for note in notes]
        speech_s = statistics.median(len(samples) for samples in speech) / self.voice.rate
        return {
            "hearing_s_per_s": _median_s(self._hear, speech) / speech_s,
            "speaking_s_per_s": _median_s(lambda note: list(self.voice.say([note])), notes) / speech_s,
            # The time is in the question, so that no earlier trial's result is reused.
            "reading_a_note_s": _median_s(lambda note: self.reader.read(f"{time.time():.0f}?", note), notes),
            **({"second_opinion_s": self._opinion_s(self.model, notes)} if self.model else {}),
        }

    def _opinion_s(self, model: LanguageModel, notes: list[str]) -> float:
        question, task = self.language.prompts.choice[0], Task(*self.language.prompts.choice, max_tokens=1)
        model.prepare(task)

        def give_opinion(note: str) -> None:
            prompt = self.language.prompts.choice_form.format(note=note, question=question)
            model.weigh(task, prompt, self.language.prompts.choice_options)

        return _median_s(give_opinion, notes)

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
