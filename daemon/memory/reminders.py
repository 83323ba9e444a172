"""Reminders and timers in the journal. One is due, then rung, then heard."""

from datetime import datetime, timedelta

from daemon.language.schedule import Repeat
from daemon.memory.journal import Journal
from daemon.memory.records import Memory

MOST_PENDING = 500


def pending(journal: Journal) -> list[Memory]:
    """The soonest first."""
    found = journal.select("coalesce(due, rung) IS NOT NULL AND forgotten_at IS NULL")
    return sorted(found, key=lambda reminder: (reminder.rung or reminder.due or reminder.at).timestamp())


def overdue_by(due: datetime, now: datetime) -> timedelta:
    """In time that has really passed, whatever summer time did meanwhile."""
    return timedelta(seconds=now.timestamp() - due.timestamp())


def ring(journal: Journal, reminder: Memory, now: datetime) -> None:
    """However many of its times were missed, it rings once."""
    following = Repeat.parse(reminder.repeat).next(reminder.due, now) if reminder.repeat and reminder.due else None
    journal.revise(reminder, rung=reminder.due, due=following)


def heard(journal: Journal, reminder: Memory, now: datetime) -> None:
    journal.revise(reminder, rung=None, forgotten_at=None if reminder.due else now)
