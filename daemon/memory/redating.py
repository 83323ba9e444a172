"""Puts right the times of what was said before the clock was set."""

from daemon import board
from daemon.clock import Clock
from daemon.memory.journal import Journal

BATCH = 100


def redate(journal: Journal, clock: Clock) -> bool:
    """Only this boot's can be dated. Whether there were any."""
    marked = journal.select("clock_mark GLOB ? LIMIT ?", f"{board.boot_id()} *", BATCH)
    dated = {memory: at for memory in marked if (at := clock.when(memory.clock_mark or ""))}
    if dated:
        with journal.database.transaction():
            for memory, at in dated.items():
                journal.redate(memory, at)
    return bool(dated)
