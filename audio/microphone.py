"""The input stream. It stays open, so that no first word is cut; unwanted frames are dropped at once."""

import time
from collections.abc import Callable
from typing import Any

from audio import Samples
from audio.devices import End

Sink = Callable[[Samples, bool], None]


class Microphone(End):
    direction = "input"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._sink: Sink | None = None
        self._frames_to_skip = 0
        self._levels: list[float] | None = None

    def level(self, seconds: float) -> float:
        """The loudest block's RMS over this time, as a share of full scale. No sound is kept."""
        levels = self._levels = [0.0]
        time.sleep(seconds)
        self._levels = None
        return max(levels)

    def listen(self, sink: Sink, skip_s: float = 0) -> None:
        """Pass each block on, with whether the card dropped sound before it."""
        self._frames_to_skip = int(skip_s * self.rate)
        self._sink = sink

    def ignore(self) -> None:
        self._sink = None

    def _on_block(self, block: Samples, frames: int, clock: Any, status: Any) -> None:
        if (levels := self._levels) is not None:
            levels.append(float(block.std(axis=0).max()))
        if (sink := self._sink) is None:
            return
        if self._frames_to_skip > 0:
            self._frames_to_skip -= frames
        else:
            sink(block.copy(), bool(status.input_overflow))
