"""Made-up rooms, microphones and noise, to train on. The measured ones are kept for the benchmark."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from audio import SPEECH_RATE, Samples

REVERBERANT, NOISY = 0.65, 0.7  # shares of the clips


def in_a_room(speech: Samples, others: Sequence[Samples], chance: Generator) -> Samples:
    """`others` are clips of people who may be talking in the background."""
    if chance.random() < REVERBERANT:
        response = _response(chance)
        size = 1 << (len(speech) + len(response)).bit_length()
        speech = np.fft.irfft(np.fft.rfft(speech, size) * np.fft.rfft(response, size), size)[: len(speech)]
    if chance.random() < NOISY:
        speech = speech + noise(len(speech), others, chance) * speech.std() / 10 ** (chance.uniform(7, 25) / 20)
    return np.asarray(speech * chance.uniform(0.15, 0.8) / np.abs(speech).max(), np.float32)


def noise(length: int, others: Sequence[Samples], chance: Generator) -> Samples:
    """One to three of a fan or a tap, a motor's hum, crockery and distant talk. Its deviation is 1."""
    time = np.arange(length, dtype=np.float32) / SPEECH_RATE

    def rush() -> Samples:
        swell = 1 + chance.uniform(0, 0.6) * np.sin(2 * np.pi * chance.uniform(0.2, 6) * time)
        return _coloured(chance.standard_normal(length, np.float32), 25, chance) * swell

    def hum() -> Samples:
        pitch = chance.uniform(50, 300)
        return sum(chance.random() * np.sin(2 * np.pi * pitch * each * time) / each for each in range(1, 9))

    def clatter() -> Samples:
        sound = np.zeros(length, np.float32)
        for start in chance.integers(length - 1, size=chance.integers(1, 2 + 4 * length // SPEECH_RATE)):
            since = time[: min(length - start, SPEECH_RATE // 4)]
            ring = np.sin(2 * np.pi * np.outer(chance.uniform(600, 7000, 4), since)).sum(0)
            knock = chance.uniform(0, 2) * chance.standard_normal(len(since)) * np.exp(-100 * since)
            sound[start : start + len(since)] += (
                chance.random() * np.exp(-chance.uniform(15, 120) * since) * (ring + knock)
            )
        return sound

    def talk() -> Samples:
        voices = (others[place] for place in chance.integers(len(others), size=6))
        return sum(np.resize(np.roll(each, chance.integers(len(each))), length) / each.std() for each in voices)

    kinds = chance.choice([rush, hum, clatter, talk], chance.integers(1, 4), p=(0.45, 0.1, 0.33, 0.12))
    mixed = sum(chance.uniform(0.2, 1) * (part := kind()) / (part.std() + 1e-9) for kind in kinds)
    return np.asarray(mixed / (mixed.std() + 1e-9), np.float32)


def _response(chance: Generator) -> Samples:
    """The direct sound, a few reflections, and a tail whose high notes die first."""
    lasting_s = chance.uniform(0.2, 1.0)
    time = np.arange(int(lasting_s * SPEECH_RATE)) / SPEECH_RATE
    bright, dull = chance.standard_normal((2, len(time)))
    dull = np.convolve(dull, np.hanning(chance.integers(4, 16)), "same")
    tail = dull / dull.std() * 1e-3 ** (time / lasting_s) + bright * 1e-3 ** (time / lasting_s / chance.uniform(0.4, 1))
    tail[chance.integers(30, 600, 8)] += chance.uniform(-12, 12, 8)
    tail[:30] = 0
    tail *= 10 ** (chance.uniform(-8, 10) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return _coloured(np.pad(tail, (32, 0)), 8, chance)


def _coloured(sound: Samples, most_db: float, chance: Generator) -> Samples:
    size = 1 << len(sound).bit_length()
    bands = np.fft.rfft(sound, size)
    gains = np.interp(
        np.sqrt(np.linspace(0, 1, len(bands))), np.linspace(0, 1, 8), chance.uniform(-most_db, most_db, 8)
    )
    return np.fft.irfft(bands * 10 ** (gains / 20), size)[: len(sound)]
