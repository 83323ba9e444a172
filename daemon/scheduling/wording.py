"""Reminders and their times, in words."""

from dataclasses import replace
from datetime import datetime, timedelta

from daemon.journal.records import Reminder, Timer
from daemon.journal.reminders import overdue_by
from daemon.language import Language
from daemon.timeline.wording import say_when
from daemon.times.recurrence import Schedule

MINUTE = timedelta(minutes=1)
TO_THE_SECOND = 5 * MINUTE


def say_schedule(reminder: Reminder, now: datetime, language: Language) -> str:
    schedule = reminder.schedule or Schedule(reminder.at)
    if schedule.rules and reminder.due:
        return language.times.say_schedule(schedule, now)
    coming = schedule.between(now, now + timedelta(3650), 2)
    return language.times.say_schedule(schedule, now) if coming[1:] else say_when(next_time(reminder), now, language)


def next_time(reminder: Reminder) -> datetime:
    return reminder.rung or reminder.due or reminder.at


def say_what(reminder: Reminder, language: Language) -> str:
    return reminder.text if isinstance(reminder, Timer) else language.retelling.retell(reminder.text)


def with_length(timer: Timer, length: timedelta | None, language: Language) -> Timer:
    """One that has no name is called by its length."""
    say = language.times.say_duration
    is_unnamed = timer.length and timer.text == say(timer.length)
    return replace(timer, length=length, text=say(length) if length and is_unnamed else timer.text)


def say_repetition(schedule: Schedule | None, now: datetime, language: Language) -> str | None:
    """Its rules alone, without their exceptions. None if it has none."""
    if not (schedule and schedule.rules):
        return None
    return language.times.say_schedule(schedule.without_exceptions, now)


def time_left(timer: Timer, now: datetime) -> timedelta:
    if timer.due is None:
        return timer.remaining or timedelta(0)
    return max(timedelta(0), -overdue_by(timer.due, now))


def say_timing(reminder: Reminder, now: datetime, language: Language) -> str:
    """What is left of a countdown, or when anything else rings."""
    if not (isinstance(reminder, Timer) and reminder.length):
        return say_schedule(reminder, now, language)
    phrase = language.phrases.timer_paused if reminder.remaining else language.phrases.timer_left
    left = time_left(reminder, now)
    return phrase.format(
        length=language.times.say_duration(left if left < TO_THE_SECOND else MINUTE * round(left / MINUTE))
    )


def say_entry(reminder: Reminder, now: datetime, language: Language) -> str:
    """As it stands in a listing."""
    phrase = language.phrases.timer_entry if isinstance(reminder, Timer) and reminder.length else language.phrases.entry
    return language.retelling.sentence(
        phrase.format(when=say_timing(reminder, now, language), what=say_what(reminder, language))
    )
