"""The calendar as an iCalendar file, in the forms that phones show: an entry has one time of day, and one rule."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from math import lcm
from typing import Any

import icalendar
from dateutil.rrule import rrulestr

from daemon.journal.records import Memory, Reminder, Timer
from daemon.scheduling.calendar import Event
from daemon.system.clock import local_zone
from daemon.times.recurrence import MINUTES_IN, REAL_TIME, UNITS, Schedule

OWN_UID = re.compile(r"([0-9a-f-]{36})(?:-\d+)?@mynah")
MOST_A_RULE = 96  # entries. A rule with more times of day than that is written as it is

Series = tuple[datetime, Any, list[datetime]]  # its start, its rule if it has one, and the times left out


def as_ics(events: Iterable[Event], reminders: Iterable[Reminder]) -> str:
    calendar = icalendar.Calendar({"PRODID": "-//Mynah//EN", "VERSION": "2.0"})
    for event in events:
        once = Schedule(event.starts, ("FREQ=YEARLY",) * event.yearly)
        times = event.schedule if event.schedule and event.repeats else once
        for entry in _entries(event.sources[0], event.title, times, timed=event.timed):
            if event.days > 1:
                entry.add("duration", timedelta(event.days - event.timed))
            calendar.add_component(entry)
    for reminder in reminders:
        if reminder.schedule and not (isinstance(reminder, Timer) and reminder.length):
            for entry in _entries(reminder, reminder.text, reminder.schedule, timed=True):
                alarm = icalendar.Alarm({"ACTION": "DISPLAY"})
                alarm.add("description", reminder.text)
                alarm.add("trigger", timedelta(0))
                entry.add_component(alarm)
                calendar.add_component(entry)
    calendar.add_missing_timezones()
    return str(calendar.to_ical().decode())


def _entries(memory: Memory, title: str, schedule: Schedule, *, timed: bool) -> Iterator[icalendar.Event]:
    zone = local_zone()  # with none, the times float, and follow whichever zone the reader is in

    def written(moment: datetime, *, is_an_end: bool = False) -> date:
        if not timed:
            return moment.date()
        return moment.astimezone(UTC) if moment.tzinfo or (zone and is_an_end) else moment.replace(tzinfo=zone)

    for number, (start, rule, skipped) in enumerate(_series(schedule)):
        entry = icalendar.Event()
        entry.add("uid", f"{memory.id}{f'-{number}' * bool(number)}@mynah")
        entry.add("dtstamp", memory.at.astimezone(UTC))
        entry.add("summary", title)
        entry.add("dtstart", written(start))
        if rule:
            until = {"UNTIL": [written(rule["UNTIL"][0], is_an_end=True)]} if "UNTIL" in rule else {}
            entry.add("rrule", icalendar.vRecur({**rule, **until}))
        if skipped:
            entry.add("exdate", list(map(written, skipped)))
        if memory.private:
            entry.add("class", "PRIVATE")
        yield entry


def _series(schedule: Schedule) -> Iterator[Series]:
    def in_step(moment: datetime) -> datetime:
        return moment.astimezone(UTC) if moment.tzinfo else moment

    start, skipped = in_step(schedule.start), list(map(in_step, schedule.skipped))
    rules = [rrulestr(text, dtstart=start) for text in schedule.rules]
    for text, occurrences in zip(schedule.rules, rules, strict=True):
        rule: Any = icalendar.vRecur.from_ical(text)
        firsts = {due.time(): due for due in reversed(list(islice(occurrences, 2 * MOST_A_RULE)))}
        if len(firsts) > MOST_A_RULE:
            yield min(firsts.values()), rule, skipped
            continue
        if firsts and rule.pop("COUNT", None):
            rule["UNTIL"] = [max(occurrences)]
        if (unit := UNITS[rule["FREQ"][0]]) in REAL_TIME:
            step, day = rule.get("INTERVAL", [1])[0] * MINUTES_IN[unit], MINUTES_IN["day"]
            rule.update(FREQ=["DAILY"], INTERVAL=[lcm(step, day) // day])
        rule = {name: value for name, value in rule.items() if name not in ("BYHOUR", "BYMINUTE")}
        for first in sorted(firsts.values()):
            yield first, rule, [due for due in skipped if due.time() == first.time()]
    for due in sorted({start, *map(in_step, schedule.added)} - {*skipped}):
        if not any(due in occurrences for occurrences in rules):
            yield due, None, []
