"""The sounds that are not speech."""

import numpy as np

from audio import Samples

RATE = 48_000


def _tone(hertz: float, seconds: float, level: float) -> Samples:
    time = np.arange(int(seconds * RATE)) / RATE
    return (level * np.sin(2 * np.pi * hertz * time) * np.hanning(len(time))).astype(np.float32)


# It sounds while the microphone is live: short, and high enough not to be taken for a vowel.
LISTENING = _tone(2093, 0.06, 0.1)
FAILURE = np.concatenate([_tone(440, 0.15, 0.3), _tone(311, 0.25, 0.3)])
WORKING = _tone(880, 0.04, 0.04)
TEST = _tone(880, 0.6, 0.4)
REMINDER = np.concatenate([_tone(hertz, 0.3, 0.4) for hertz in (659, 784, 1047)])
