"""Where a spoken turn's time went, from the release to the first sound."""

import time
from collections import deque

# The latest turns, oldest first: each stage's milliseconds, and none of the words.
TurnTimes = deque[dict[str, int]]
KEPT_TURNS = 10


class Stopwatch:
    def __init__(self, started_at: float) -> None:
        self._last = started_at
        self.stages: dict[str, int] = {}

    def ended(self, stage: str) -> None:
        now = time.monotonic()
        self.stages[stage] = round(1000 * (now - self._last))
        self._last = now
