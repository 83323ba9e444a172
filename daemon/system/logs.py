"""A log that stays short however long a fault lasts."""

import logging
import time
from collections import Counter

PERIOD_S = 3600
MOST_A_PERIOD = 10


class Rationed(logging.Filter):
    """Each line of code may log so many times an hour."""

    def __init__(self) -> None:
        super().__init__()
        self._counts: Counter[tuple[str, int]] = Counter()
        self._ends = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        if time.monotonic() > self._ends:
            self._counts.clear()
            self._ends = time.monotonic() + PERIOD_S
        self._counts[place := (record.pathname, record.lineno)] += 1
        if self._counts[place] == MOST_A_PERIOD:
            record.msg = f"{record.msg} (no more of these are logged this hour)"
        return self._counts[place] <= MOST_A_PERIOD


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(Rationed())
    logging.basicConfig(level=logging.INFO, format="%(levelname)s: %(message)s", handlers=[handler])
