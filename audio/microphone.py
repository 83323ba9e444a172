"""The input stream. It stays open, so that no first word is cut; unwanted frames are dropped at once."""

from collections.abc import Callable
from typing import Any

from audio import Samples
from audio.devices import Device

Sink = Callable[[Samples, bool], None]


class Microphone:
    def __init__(self, name: str) -> None:
        self._sink: Sink | None = None
        self._frames_to_skip = 0
        self.device = Device("input", name, self._on_block)
        self.device.start()

    def listen(self, sink: Sink, skip_s: float = 0) -> None:
        """Pass each block on, with whether the card dropped sound before it."""
        self._frames_to_skip = int(skip_s * self.device.rate)
        self._sink = sink

    def ignore(self) -> None:
        self._sink = None

    def _on_block(self, block: Samples, frames: int, _time: Any, status: Any) -> None:
        if (sink := self._sink) is None:
            return
        if self._frames_to_skip > 0:
            self._frames_to_skip -= frames
        else:
            sink(block.copy(), bool(status.input_overflow))
