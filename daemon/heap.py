"""Gives freed memory back to the system.

glibc keeps it, in a pool for each thread. Each turn has new threads, so every pool in time grows to a turn's peak.
"""

import ctypes
import time

EVERY_S = 20


class Heap:
    def __init__(self) -> None:
        self._next_trim = 0.0

    def trim(self) -> bool:
        """A job for the writer."""
        if time.monotonic() > self._next_trim:
            ctypes.CDLL(None).malloc_trim(0)
            self._next_trim = time.monotonic() + EVERY_S
        return False
