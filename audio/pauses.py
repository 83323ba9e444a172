"""Notices when the speaker has paused, so that what they have said can be heard before they let go."""

import io

import numpy as np
import soundfile

from audio import SPEECH_RATE, Samples

PAUSE = SPEECH_RATE * 11 // 100  # longer than the silence inside a word
QUIET = 10 ** (-28 / 20)  # of the loudest block


class Pauses:
    """For one utterance."""

    def __init__(self) -> None:
        self._blocks: list[Samples] = []
        self._loudest = 0.0
        self._quiet = 0  # samples
        self.paused: bytes | None = None  # the sound up to the pause, for as long as that lasts

    def add(self, samples: Samples) -> None:
        if not len(samples):
            return
        self._blocks.append(samples)
        self._loudest = max(self._loudest, loudness := float(samples.std()))
        self._quiet = self._quiet + len(samples) if loudness < QUIET * self._loudest else 0
        self.paused = self.sound() if self._quiet >= PAUSE else None

    def sound(self) -> bytes:
        """As a WAV file. It stays the same through a pause, so that work on it is not done again."""
        if self.paused and self._quiet:
            return self.paused
        file = io.BytesIO()
        soundfile.write(file, np.concatenate([np.zeros(0, np.float32), *self._blocks]), SPEECH_RATE, format="WAV")
        return file.getvalue()
