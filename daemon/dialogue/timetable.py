"""Reminders and their times, in words."""

from datetime import date, datetime

from daemon.language import Language
from daemon.language.schedule import Repeat, on_the_wall
from daemon.memory.records import Kind, Memory


def near_day(day: date, today: date, language: Language) -> str:
    phrases = language.phrases
    near = {-1: phrases.yesterday, 0: phrases.today, 1: phrases.tomorrow}.get((day - today).days)
    return near or phrases.on_day.format(day=language.say_day(day, today))


def say_when(due: datetime, now: datetime, language: Language) -> str:
    due = on_the_wall(due)
    return language.phrases.at_time.format(day=near_day(due.date(), now.date(), language), time=language.say_time(due))


def say_schedule(reminder: Memory, now: datetime, language: Language) -> str:
    when = say_when(reminder.rung or reminder.due or reminder.at, now, language)
    if reminder.repeat:
        return language.phrases.repeating.format(when=when, repeat=language.say_repeat(Repeat.parse(reminder.repeat)))
    return when


def say_what(reminder: Memory, language: Language) -> str:
    return reminder.text if reminder.kind is Kind.TIMER else language.retell(reminder.text)


def say_entry(reminder: Memory, now: datetime, language: Language) -> str:
    return language.phrases.entry.format(when=say_schedule(reminder, now, language), what=say_what(reminder, language))
