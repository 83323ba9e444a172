"""Turns whatever a card delivers into the level 16 kHz mono that the recogniser expects."""

import numpy as np
import soxr

from audio import SPEECH_RATE, Samples

OFFSET_WINDOW_S = 0.05
TARGET_PEAK = 0.25
MAX_GAIN = 10 ** (30 / 20)
CHANNEL_MARGIN = 2.0  # how much more energy another channel needs to take over


class Conditioner:
    """For one utterance: removes the offset, picks the live channel, resamples, and lifts a quiet signal."""

    def __init__(self, rate: int) -> None:
        self._window = int(rate * OFFSET_WINDOW_S)
        self._resampler = soxr.ResampleStream(rate, SPEECH_RATE, 1, dtype="float32")
        self._history: Samples | None = None
        self._energy = np.zeros(1)
        self._channel = 0
        self._peak = TARGET_PEAK / MAX_GAIN

    def process(self, block: Samples) -> Samples:
        """`block` is frames by channels."""
        mono = self._live_channel(self._without_offset(block))
        return self._lifted(self._resampler.resample_chunk(mono))

    def flush(self) -> Samples:
        return self._lifted(self._resampler.resample_chunk(np.zeros(0, np.float32), last=True))

    def _without_offset(self, block: Samples) -> Samples:
        if self._history is None:
            self._history = np.tile(block.mean(axis=0), (self._window, 1))
        joined = np.concatenate([self._history, block])
        self._history = joined[-self._window :]
        sums = np.cumsum(joined, axis=0, dtype=np.float64)
        moving_mean = (sums[self._window :] - sums[: -self._window]) / self._window
        return np.asarray(block - moving_mean, np.float32)

    def _live_channel(self, block: Samples) -> Samples:
        # Picked, not mixed: an I2S microphone fills one channel, and two in antiphase would cancel.
        self._energy = self._energy + np.square(block).sum(axis=0)
        if self._energy.max() > CHANNEL_MARGIN * self._energy[self._channel]:
            self._channel = int(self._energy.argmax())
        return np.ascontiguousarray(block[:, self._channel])

    def _lifted(self, samples: Samples) -> Samples:
        self._peak = max(self._peak, float(np.abs(samples).max(initial=0)))
        return np.asarray(np.clip(samples * max(1, TARGET_PEAK / self._peak), -1, 1), np.float32)
