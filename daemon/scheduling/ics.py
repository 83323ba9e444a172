"""The calendar as an iCalendar file. Wall-clock times float, so they follow whichever zone the reader is in."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta

import icalendar

from daemon.journal.records import Memory, Reminder, Timer
from daemon.scheduling.calendar import Event
from daemon.times.recurrence import Schedule

OWN_UID = re.compile(r"([0-9a-f-]{36})(?:-\d+)?@mynah")


def as_ics(events: Iterable[Event], reminders: Iterable[Reminder]) -> str:
    calendar = icalendar.Calendar({"PRODID": "-//Mynah//EN", "VERSION": "2.0"})
    for event in events:
        entry = _entry(event.sources[0], event.title)
        _add_times(entry, event)
        calendar.add_component(entry)
    for reminder in reminders:
        if reminder.schedule and not (isinstance(reminder, Timer) and reminder.length):
            for entry in _of_reminder(reminder, reminder.schedule):
                calendar.add_component(entry)
    return str(calendar.to_ical().decode())


def _add_times(entry: icalendar.Event, event: Event) -> None:
    def written(moment: datetime) -> date:
        return moment if event.timed else moment.date()

    times = event.schedule if event.schedule and event.repeats else Schedule(event.starts)
    entry.add("dtstart", written(times.start))
    if event.days > 1:
        entry.add("duration", timedelta(event.days - event.timed))
    for rule in times.rules or ["FREQ=YEARLY"] * event.yearly:
        entry.add("rrule", icalendar.vRecur.from_ical(rule))
    for name, moments in (("exdate", times.skipped), ("rdate", times.added)):
        if moments:
            entry.add(name, list(map(written, moments)))


def _of_reminder(reminder: Reminder, schedule: Schedule) -> Iterator[icalendar.Event]:
    """One entry for each rule, since calendars read only an entry's first."""
    for number, rule in enumerate(schedule.rules or [""]):
        start = Schedule(schedule.start, (rule,)).first_by_rule() if rule else schedule.start
        if start is None:
            continue
        entry = _entry(reminder, reminder.text, f"-{number}" if number else "")
        entry.add("dtstart", start.astimezone(UTC) if start.tzinfo else start)
        if rule:
            entry.add("rrule", icalendar.vRecur.from_ical(rule))
        for name, times in (("exdate", schedule.skipped), ("rdate", () if number else schedule.added)):
            if times:
                entry.add(name, list(times))
        alarm = icalendar.Alarm({"ACTION": "DISPLAY"})
        alarm.add("description", reminder.text)
        alarm.add("trigger", timedelta(0))
        entry.add_component(alarm)
        yield entry


def _entry(memory: Memory, title: str, part: str = "") -> icalendar.Event:
    entry = icalendar.Event()
    entry.add("uid", f"{memory.id}{part}@mynah")
    entry.add("dtstamp", memory.at.astimezone(UTC))
    entry.add("summary", title)
    if memory.private:
        entry.add("class", "PRIVATE")
    return entry
