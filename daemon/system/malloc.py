"""Keeps the process from growing on memory that it has freed.

glibc gives threads up to eight pools a core. Each turn has new threads, so in time every pool grows to a turn's peak.
"""

import ctypes
import time

M_ARENA_MAX = -8  # from malloc.h
POOLS = 2
TRIM_EVERY_S = 20


class Heap:
    """Make it before the threads."""

    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None)
        self._libc.mallopt(M_ARENA_MAX, POOLS)
        self._next_trim = 0.0

    def trim(self) -> bool:
        """A job for the writer."""
        if time.monotonic() > self._next_trim:
            self._libc.malloc_trim(0)
            self._next_trim = time.monotonic() + TRIM_EVERY_S
        return False
