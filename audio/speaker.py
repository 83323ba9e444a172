"""The output stream. It stays open and plays silence, since amplifiers pop or wake late."""

import threading
import time
from typing import Any

import numpy as np
import soxr

from audio import Samples
from audio.devices import BLOCK_S, End

WAKE_UP_S = 0.7  # some outputs drop their first half second


class Speaker(End):
    direction = "output"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._lock = threading.Lock()
        self._pending = np.zeros(0, np.float32)
        self._sounding_until = 0.0
        self._frames_played = 0

    def close(self) -> None:
        super().close()
        self.stop()
        self._frames_played = 0

    def play(self, samples: Samples, rate: int) -> None:
        """Queue mono sound behind what is playing."""
        if self.device is None:
            return
        resampled = soxr.resample(samples, rate, self.rate)
        with self._lock:
            self._pending = np.concatenate([self._pending, resampled])

    def stop(self) -> None:
        with self._lock:
            self._pending = self._pending[:0]

    @property
    def ringing_s(self) -> float:
        """How long the card will go on playing what it has been handed already."""
        return max(0.0, self._sounding_until - time.monotonic())

    @property
    def busy(self) -> bool:
        with self._lock:
            return len(self._pending) > 0 or self.ringing_s > 0

    def _on_block(self, block: Samples, frames: int, clock: Any, status: Any) -> None:
        block.fill(0)
        self._frames_played += frames
        if self._frames_played - frames < WAKE_UP_S * self.rate:
            return
        with self._lock:
            now, self._pending = self._pending[:frames], self._pending[frames:]
            if len(now):
                block[: len(now)] = now[:, np.newaxis]
                delay = max(self.latency_s, clock.outputBufferDacTime - clock.currentTime)
                self._sounding_until = time.monotonic() + delay + BLOCK_S["output"]
