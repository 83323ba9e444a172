"""Locks on whole folders, so that two set-ups never work in one at once.

The lock is `flock` on the folder itself. That needs no right to write there, and `scripts/environment` takes it too.
"""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def locked(folder: Path, on_busy: Callable[[], None]) -> Iterator[None]:
    """Hold the folder. If another process has it, call `on_busy`, and then wait unless that raises."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_busy()
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        os.set_inheritable(descriptor, True)  # so that a build which outlives its set-up can go on holding it
        yield
    finally:
        os.close(descriptor)
