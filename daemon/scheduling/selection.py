"""Which of several reminders or timers some words pick out."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

from daemon.journal.records import Reminder, Timer
from daemon.journal.reminders import R
from daemon.language import Language
from daemon.scheduling.wording import next_time
from daemon.times.recurrence import on_the_wall
from daemon.times.timespec import TimeSpec
from daemon.understanding.choices import by_position, means_all

AHEAD = timedelta(days=8)


class Selection(NamedTuple):
    fitting: Sequence[Reminder]
    every: bool = False  # all of them are meant, and not one
    partly: bool = False  # they have only some of the words


def select(which: str, candidates: Sequence[R], now: datetime, language: Language) -> Selection:
    """Positions count in the order in which they were set."""
    every, tokens = means_all(which, language), language.tokens
    asked = set(tokens.terms(which)) - set(tokens.terms(" ".join(language.vocabulary.every)))

    def having(terms: set[str], among: Sequence[R]) -> list[R]:
        telling = {term for term in terms if not tokens.is_light(term)} or terms
        return [each for each in among if telling <= set(tokens.terms(each.text))]

    if not asked:
        return Selection(candidates, every)
    if named := having(asked, candidates):
        # "The five minute timer" is not the one of twenty five.
        exact = [each for each in named if set(tokens.terms(each.text)) == asked]
        if exact or not language.times.parse_time(which, now).length:
            return Selection(exact or named, every)
    if (place := by_position(which, language)) is not None and len(asked) == 1:
        in_order = sorted(candidates, key=lambda each: each.sequence)
        return Selection(in_order[place:][:1])
    if spec := language.times.parse_time(which, now):
        timely = [each for each in candidates if is_at(each, spec, now)]
        return Selection(having(set(tokens.terms(spec.unread)) & asked, timely), every)
    near = [each for each in candidates if any(having({term}, [each]) for term in asked if not tokens.is_light(term))]
    return Selection(near, partly=True)


def is_at(reminder: Reminder, spec: TimeSpec, now: datetime) -> bool:
    """Whether it has that length, or rings on that day and at that time."""
    if isinstance(reminder, Timer) and reminder.length:
        return reminder.length in (spec.length, timedelta(minutes=spec.number or 0))
    return any(_fits(on_the_wall(due), spec) for due in times_on(reminder, spec, now))


def times_on(reminder: Reminder, spec: TimeSpec, now: datetime) -> list[datetime]:
    """Its times on the days that the words name, or else its next few."""
    days = spec.days(now) if spec.has_day or spec.stretch else None
    first, last = (
        (datetime.combine(days[0], time.min), datetime.combine(days[1], time.max)) if days else (now, now + AHEAD)
    )
    coming = reminder.schedule.between(max(first, now), last) if reminder.schedule else []
    is_among = not days or first <= on_the_wall(next_time(reminder)) <= last
    return coming or ([next_time(reminder)] if is_among else [])


def occasions(reminder: Reminder, spec: TimeSpec, now: datetime) -> list[datetime]:
    """The times that "tonight's" or "tomorrow's" means. With no day named, the next one."""
    fitting = [due for due in times_on(reminder, spec, now) if _fits(on_the_wall(due), spec)]
    return fitting if spec.has_day or spec.stretch else fitting[:1]


def _fits(due: datetime, spec: TimeSpec) -> bool:
    if spec.clock is not None:
        hour = due.hour % 12 if spec.either_half else due.hour
        return (hour, due.minute) == (spec.clock.hour, spec.clock.minute)
    # "Morning" and "evening" name no time, only a half of the day.
    return not spec.times or any((each.minutes < 12 * 60) == (due.hour < 12) for each in spec.times)
