"""Remembers a sag in the supply. It comes under load, and the kernel's alarm lasts only two seconds."""

import math
from contextlib import suppress
from pathlib import Path

from daemon.system import board

LOOK_EVERY_S = 0.5
NOTE_EVERY_S = 600  # a write during a sag is a risk to the card


class PowerWatch:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._next_look = 0.0

    def look(self) -> None:
        """Call it at least every second."""
        if (now := board.uptime_s()) < self._next_look:
            return
        self._next_look = now + LOOK_EVERY_S
        if board.lacks_power():
            self._next_look = now + NOTE_EVERY_S
            with suppress(OSError):
                self._file.write_text(f"{board.boot_id()} {now}")


def since_sag_s(file: Path) -> float:
    """Infinite if there has been none in this boot. A new supply means a new boot."""
    with suppress(OSError, ValueError):
        boot, uptime_s = file.read_text().split()
        if boot == board.boot_id():
            return board.uptime_s() - float(uptime_s)
    return math.inf
