"""The store of reminders, timers and alarms."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TypeVar

from daemon.journal.erasure import Eraser
from daemon.journal.journal import Journal
from daemon.journal.records import Reminder, Timer
from daemon.journal.rows import revise
from daemon.journal.view import View

R = TypeVar("R", bound=Reminder)

MOST_PENDING = 500
CLOCK_ERROR = timedelta(days=2)  # more than any change of time zone


@dataclass(frozen=True)
class Reminders:
    journal: Journal
    eraser: Eraser

    def is_full(self) -> bool:
        return len(pending(self.journal.all)) >= MOST_PENDING

    def update(self, reminder: R) -> R:
        """Store its times as they now are."""
        changing = ["schedule", "due", "rung", "rang_at", "loud"]
        if isinstance(reminder, Timer):
            changing += ["text", "length", "remaining"]
        revise(self.journal.database, reminder, **{name: getattr(reminder, name) for name in changing})
        return reminder

    def ring(self, reminder: Reminder, now: datetime) -> None:
        """However many of its times were missed, it rings once."""
        with self.journal.transaction():
            for held in self._as_stored(reminder):
                if held.due == reminder.due and held.schedule:
                    self.update(replace(held, rung=held.due, rang_at=now, due=held.schedule.after(now)))

    def hear(self, reminder: Reminder, now: datetime) -> None:
        """One that will not ring again is then forgotten."""
        with self.journal.transaction():
            for held in self._as_stored(reminder):
                if held.rung and not self.update(replace(held, rung=None)).due:
                    self.eraser.forget([held], now)

    def rewind(self, now: datetime) -> None:
        """Set again what rang while the clock was far ahead."""
        ahead = "schedule IS NOT NULL AND rang_at > ?", (now + CLOCK_ERROR).isoformat()
        for reminder in self.journal.all.select(Reminder, *ahead):
            assert reminder.schedule and reminder.rang_at
            start, is_spent = reminder.schedule.start, reminder.due is None and reminder.rung is None
            was_cancelled = reminder.forgotten_at and not is_spent
            rang_on_time = not reminder.schedule.rules and overdue_by(start, reminder.rang_at) < CLOCK_ERROR
            # If so, or if it has not even been set yet, it is the present clock that is behind.
            if was_cancelled or rang_on_time or now < reminder.at - CLOCK_ERROR:
                continue
            with self.journal.transaction():
                self.eraser.restore([reminder])
                self.update(replace(reminder, due=reminder.schedule.after(now) or start, rung=None, rang_at=None))

    def _as_stored(self, reminder: Reminder) -> list[Reminder]:
        """Another thread may have changed or cancelled it."""
        return [held for held in self.journal.all.get([reminder.id], Reminder) if held.live]


def pending(view: View) -> list[Reminder]:
    """The soonest first."""
    found = view.select(Reminder, "schedule IS NOT NULL AND forgotten_at IS NULL AND replaced_by IS NULL")
    return sorted(found, key=lambda reminder: (reminder.rung or reminder.due or reminder.at).timestamp())


def ringing_since(reminder: Reminder, now: datetime) -> datetime | None:
    """The time that has come and that nobody has heard, whether or not it has been rung yet."""
    is_due = reminder.due and overdue_by(reminder.due, now) >= timedelta(0)
    return reminder.due if is_due else reminder.rung


def overdue_by(due: datetime, now: datetime) -> timedelta:
    """In time that has really passed, whatever summer time did meanwhile."""
    return timedelta(seconds=now.timestamp() - due.timestamp())
