"""A calendar in iCalendar. recurring-ical-events says when each event falls, and that is stored as a schedule."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import islice, takewhile
from typing import Any

import icalendar
import recurring_ical_events

from daemon.documents.contents import CalendarEntry, Checklist, Job
from daemon.documents.formats.entries import components, decoded_apart
from daemon.documents.formats.invitations import own_notes
from daemon.documents.outline import Block, tidied
from daemon.errors import MynahError
from daemon.times.recurrence import MAX_OCCURRENCES, Schedule, on_the_wall

MAX_EVENTS = 1000
WINDOW = timedelta(days=731)  # back from now, and ahead
MOST_LISTED = 200  # times that no rule gives
MAX_TITLE, MAX_NOTES = 200, 500
FIRST_YEAR = 1972  # a leap year, and about the earliest that a schedule can hold
SETTING = re.compile(r"(?im)^(METHOD|X-WR-CALNAME|X-WR-TIMEZONE)(?:;[^:\n]*)?:(.*)")
TO_DO = ""  # the list's name, which is the language's to give


def read_calendar(job: Job) -> list[Block]:
    text, job.left_out["entries"] = decoded_apart(job.content)
    if not (calendars := components(text, "VCALENDAR")):
        raise MynahError("is damaged, or is not a calendar")
    for source in calendars:
        calendar = _parsed(source, job)
        _read_events(calendar, job)
        _read_tasks(calendar, job)
        if source.upper().endswith("END:VCALENDAR\n") and _text(calendar, "METHOD").upper() in ("", "PUBLISH"):
            job.found.calendar = _text(calendar, "X-WR-CALNAME")
    if job.left_out["entries"] and not (job.found.events or job.found.lists):
        raise MynahError("is damaged: none of its events can be read")
    _keep_the_latest(job)
    return []


def _parsed(source: str, job: Job) -> Any:
    """A part at a time, since the parser refuses a whole calendar for one bad line."""
    calendar = icalendar.Calendar()
    for name, value in SETTING.findall(source):
        calendar[name.upper()] = value.strip()
    for zone in components(source, "VTIMEZONE"):
        with suppress(ValueError):  # its name may be enough
            icalendar.Timezone.from_ical(zone)  # which makes it known to the events
    for part in (*components(source, "VEVENT"), *components(source, "VTODO")):
        with job.one_entry():
            calendar.add_component(icalendar.Component.from_ical(part))
    return calendar


def _read_events(calendar: Any, job: Job) -> None:
    series: dict[str, list[Any]] = defaultdict(list)
    for event in calendar.walk("VEVENT"):
        series[str(event.get("UID") or event.to_ical())].append(event)
    for uid, events in series.items():
        if any(str(event.get("CLASS", "")).upper() in ("PRIVATE", "CONFIDENTIAL") for event in events):
            job.left_out["private events"] += 1  # whose they are is not known, and anyone may hear the calendar
            continue
        for each in _apart(events):
            with job.one_entry():
                job.found.events += (entries := list(_entries(uid, each, calendar, job.now)))
                job.left_out["old events"] += not entries


def _read_tasks(calendar: Any, job: Job) -> None:
    for task in (task for task in calendar.walk("VTODO") if _text(task, "SUMMARY")):
        is_done = "COMPLETED" in task or _status(task) in ("COMPLETED", "CANCELLED")
        job.left_out["ticked items"] += is_done
        items = [] if is_done else [_text(task, "SUMMARY")]
        job.found.lists.append(Checklist(id=_text(task, "UID"), name=TO_DO, items=items))


def _apart(events: list[Any]) -> list[list[Any]]:
    """A series with its exceptions. Some programs give unrelated events one id."""
    is_revised = len({event.get("SEQUENCE", 0) for event in events}) > 1
    return [events] if is_revised or any("RECURRENCE-ID" in each for each in events) else [[each] for each in events]


def _entries(uid: str, events: list[Any], whole: Any, now: datetime) -> Iterator[CalendarEntry]:
    """One for each wording that the series has, since a single time may be given its own title or place."""
    main = next((event for event in events if "RECURRENCE-ID" not in event), events[0])
    broken = [
        name for event in events for name, _ in event.errors if re.match("DT(?:ST|END)|RR|..DATE|RDATE", name or "")
    ]
    if broken or "DTSTART" not in main:
        raise ValueError("its time can't be read")
    if _status(main) == "CANCELLED" and "RECURRENCE-ID" not in main:
        yield CalendarEntry(uid=uid, title=_text(main, "SUMMARY"))
        return
    for exception in (event for event in events if "RECURRENCE-ID" in event):
        _inherit(exception, main)
    calendar = icalendar.Calendar({name: whole[name] for name in ("X-WR-TIMEZONE",) if name in whole})
    calendar.subcomponents = events
    first, last = now - WINDOW, max(now, _local(main.start)) + WINDOW
    alike: dict[tuple[str, str, str, bool, int], list[datetime]] = defaultdict(list)
    query, limit = recurring_ical_events.of(calendar), 4 * MAX_OCCURRENCES
    found: Any = query.between(first, last) if not _is_dense(main) else islice(query.after(now), MOST_LISTED)
    for each in islice((each for each in found if _status(each) != "CANCELLED"), limit):
        start, timed = _local(each.start), isinstance(each.start, datetime)
        # An evening that runs past midnight is still one day's.
        days = (_local(each.end) - timedelta(hours=6, seconds=1)).date() - start.date()
        texts = _text(each, "SUMMARY"), _text(each, "LOCATION"), _notes(each)
        alike[*texts, timed, max(1, days.days + 1)].append(start)
    for (title, place, notes, timed, length), times in alike.items():
        rule = main if title == _text(main, "SUMMARY") and len(times) == max(map(len, alike.values())) else None
        schedule = str(_schedule(sorted(set(times)), rule, now, last))
        yield CalendarEntry(uid=uid, title=title, place=place, notes=notes, schedule=schedule, timed=timed, days=length)


def _inherit(exception: Any, series: Any) -> None:
    """Some programs give only what has changed about one of a series' times."""
    for name in ("SUMMARY", "LOCATION", "DESCRIPTION"):
        if name in series and name not in exception:
            exception[name] = series[name]
    if "DTSTART" not in exception:
        exception.start = exception["RECURRENCE-ID"].dt
    if "DTEND" not in exception and "DURATION" not in exception and type(exception.start) is type(series.start):
        exception.end = exception.start + series.duration


def _schedule(times: list[datetime], event: Any, now: datetime, last: datetime) -> Schedule:
    """By the event's own rule with some exceptions, if that gives the same times on this wall clock. Else a list."""
    if event is not None and isinstance(event.get("RRULE"), icalendar.vRecur):
        rule: Any = icalendar.vRecur(event["RRULE"])
        for until in rule.get("UNTIL", []):
            rule["UNTIL"] = [_local(until) if isinstance(until, datetime) else datetime.combine(until, time(23, 59))]
        start = _local(event.start)
        start = start.replace(year=FIRST_YEAR) if start.year < FIRST_YEAR else start  # a birthday
        with suppress(ValueError):  # a rule that a schedule can't hold
            plain = Schedule.parse(str(Schedule(start, (rule.to_ical().decode(),))))
            ruled = set(plain.between(times[0] if _is_dense(event) else now - WINDOW, last, 4 * MAX_OCCURRENCES))
            skipped, added = (
                tuple(sorted(each))
                for each in (ruled - set(times), {each for each in times if each >= now - WINDOW} - ruled)
            )
            if not _is_dense(event):
                return Schedule.parse(str(Schedule(start, plain.rules, skipped, added)))
            if not added:
                return plain
    past = len(list(takewhile(lambda each: each < now, times)))
    start, *added_times = times[max(0, min(past - 1, len(times) - MOST_LISTED)) :][:MOST_LISTED]
    return Schedule(start, added=tuple(added_times))


def _keep_the_latest(job: Job) -> None:
    """Of what is over, only as much as there is room for."""
    schedules = [(Schedule.parse(entry.schedule), entry) for entry in job.found.events if entry.schedule]
    coming = [(due, entry) for schedule, entry in schedules if (due := schedule.after(job.now))]
    if len(coming) > MAX_EVENTS:
        raise MynahError(f"has more than the limit of {MAX_EVENTS:,} events to come")
    over = sorted(((s.start, entry) for s, entry in schedules if not s.after(job.now)), key=lambda each: each[0])
    job.left_out["old events"] += (extra := max(0, len(schedules) - MAX_EVENTS))
    kept = [*over[extra:], *sorted(coming, key=lambda each: each[0])]
    job.found.events = [*(entry for entry in job.found.events if not entry.schedule), *(entry for _, entry in kept)]


def _is_dense(event: Any) -> bool:
    rule = event.get("RRULE")
    return isinstance(rule, icalendar.vRecur) and rule.get("FREQ", [""])[0] in ("HOURLY", "MINUTELY", "SECONDLY")


def _local(when: date) -> datetime:
    return on_the_wall(when) if isinstance(when, datetime) else datetime.combine(when, time())


def _status(component: Any) -> str:
    return str(component.get("STATUS", "")).upper()


def _text(component: Any, name: str) -> str:
    return tidied(", ".join(str(component.get(name, "")).strip().splitlines()))[:MAX_TITLE]


def _notes(event: Any) -> str:
    lines = own_notes(str(event.get("DESCRIPTION", "")))
    return textwrap.shorten(tidied(" / ".join(filter(str.strip, lines))), MAX_NOTES, placeholder="…")
