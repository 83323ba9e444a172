"""Puts right the times of what was said before the clock was set."""

from daemon.journal.journal import Journal
from daemon.journal.records import Fact, Memory, Reminder
from daemon.journal.rows import revise
from daemon.journal.spans import timed
from daemon.system import board
from daemon.system.clock import Clock
from daemon.times.recurrence import Schedule

BATCH = 100


def redate(journal: Journal, clock: Clock) -> bool:
    """Only this boot's can be dated. Whether there were any."""
    marked = journal.all.select(Memory, "clock_mark GLOB ? LIMIT ?", f"{board.boot_id()} *", BATCH)
    dated = {memory: at for memory in marked if (at := clock.when(memory.clock_mark or ""))}
    if not dated:
        return False
    with journal.transaction():
        for memory, at in dated.items():
            revise(journal.database, memory, at=at, moment=max(at, memory.order[0]), clock_mark=None)
            if isinstance(memory, Fact) and memory.annotation and memory.frames:
                frames = tuple(timed(memory.frames, at, journal.language))
                revise(journal.database, memory, annotation=memory.annotation.model_copy(update={"frames": frames}))
            # "In ten minutes" moves with the time that it was said.
            if isinstance(memory, Reminder) and memory.schedule and memory.due and memory.due.tzinfo:
                due = memory.due + (at - memory.at)
                revise(journal.database, memory, due=due, schedule=Schedule(due, memory.schedule.rules))
    return True
