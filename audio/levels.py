"""Whether an utterance reached the card at a usable level, before any gain."""

from typing import Literal

import numpy as np

from audio import Samples

Level = Literal["good", "quiet", "clipping"]

# RMS. The conditioner's 30 dB lifts no less than this to an ordinary level. An INMP441 at a metre is a little above.
FAINTEST = 10 ** (-60 / 20)
RAIL = 0.98
CLIPPED_SHARE = 0.01  # of a block's samples
PASSING_BLOCKS = 4  # the listening chime, or the button's click, lasts no longer


class Meter:
    def __init__(self) -> None:
        self._audible = self._clipped = 0

    def add(self, block: Samples) -> None:
        """`block` is frames by channels. The loudest channel counts."""
        self._audible += bool(block.std(axis=0).max() > FAINTEST)
        self._clipped += bool((np.abs(block) > RAIL).mean(axis=0).max() > CLIPPED_SHARE)

    @property
    def level(self) -> Level:
        if self._clipped > PASSING_BLOCKS:
            return "clipping"
        return "good" if self._audible > PASSING_BLOCKS else "quiet"
