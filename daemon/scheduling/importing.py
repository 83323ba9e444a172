"""Another calendar's events. Each becomes a statement, so it is asked about, moved and forgotten as any event is."""

import hashlib
import re
import uuid
from collections import defaultdict
from datetime import datetime, timedelta

from daemon.documents.contents import CalendarEntry
from daemon.journal.erasure import Eraser
from daemon.journal.export import NOTE_NAMESPACE
from daemon.journal.facts import about_events
from daemon.journal.journal import Journal
from daemon.journal.records import Annotation, Fact, Memory
from daemon.language import Language
from daemon.scheduling.ics import OWN_UID
from daemon.times.recurrence import Schedule

LONG_AGO = datetime(1900, 1, 1)  # seen from there, every day is said with its year


def take_events(journal: Journal, entries: list[CalendarEntry], now: datetime) -> int:
    """Gives how many were new or changed. A changed one replaces its older version, and a cancelled one forgets it."""
    with journal.transaction():
        older: dict[str, list[Fact]] = defaultdict(list)
        facts = [_statement(entry, journal.language, now) if entry.schedule else None for entry in entries]
        unchanged = {fact.id for fact in facts if fact}
        for held in about_events(journal.all):
            if held.annotation and held.annotation.uid and held.id not in unchanged:
                older[held.annotation.uid].append(held)
        added = 0
        for entry, fact in zip(entries, facts, strict=True):
            stale = [each for each in older[_uid(entry)] if _is_the_same(each, entry)]
            older[_uid(entry)] = [each for each in older[_uid(entry)] if each not in stale]
            if fact is None:
                Eraser(journal).forget(stale, now)
            elif not ((own := OWN_UID.fullmatch(entry.uid)) and journal.all.get([own[1]], Memory)):
                added += _put(journal, fact, stale)
    return added


def _put(journal: Journal, fact: Fact, stale: list[Fact]) -> bool:
    held = next(iter(journal.all.get([fact.id], Fact)), None)
    if held is None:
        held = journal.insert(fact)
        journal.set_triples(held, [])  # a thousand of them would keep a Pi busy for hours
    elif held.replaced_by and stale and not held.forgotten_at:  # it has been moved back
        journal.supersede(held, None)
    else:
        return False
    for each in stale:
        journal.supersede(each, held)
    return True


def _is_the_same(held: Fact, entry: CalendarEntry) -> bool:
    """The id alone does not show it, since simple programs number each file's events from 1."""
    note = held.annotation or Annotation()
    return note.subject == entry.title or bool(entry.schedule and note.schedule == entry.schedule)


def _uid(entry: CalendarEntry) -> str:
    return hashlib.sha256(entry.uid.encode()).hexdigest()[:16]


def _statement(entry: CalendarEntry, language: Language, now: datetime) -> Fact:
    phrases, schedule = language.phrases, Schedule.parse(entry.schedule)
    title = entry.title or phrases.untitled_event
    what = phrases.event_at.format(what=title, place=entry.place) if entry.place else title
    when = _in_words(schedule, entry, language)
    text = phrases.event_is.format(what=what, when=when)
    text = phrases.event_with_notes.format(said=text, notes=entry.notes) if entry.notes else text
    note = Annotation(
        role="event",
        subject=title,
        place=entry.place,
        when=(when,),
        schedule=entry.schedule,
        all_day=not entry.timed,
        days=entry.days,
        uid=_uid(entry),
    )
    id = uuid.uuid5(NOTE_NAMESPACE, f"{note.uid} {text} {entry.schedule}")
    return Fact(id=str(id), text=text, at=now, annotation=note)


def _in_words(schedule: Schedule, entry: CalendarEntry, language: Language) -> str:
    """Never by "today" or "tomorrow", since the words are kept."""
    phrases, start, say_day = language.phrases, schedule.start, language.dates.say_day
    if schedule.rules:
        is_a_birthday = re.fullmatch(r"FREQ=YEARLY(?:;INTERVAL=1|;BY[^;]+|;WKST=..)*", schedule.rules[0])
        seen_from = start - timedelta(2) if is_a_birthday else LONG_AGO  # from just before, its start goes unsaid
        said = language.times.say_schedule(Schedule(start, schedule.rules), seen_from)
        return (
            said
            if entry.timed
            else said.replace(phrases.at_time.format(day="", time=language.times.say_time(start)), "")
        )
    said = phrases.on_day.format(day=say_day(start.date(), LONG_AGO.date()))
    said = phrases.at_time.format(day=said, time=language.times.say_time(start)) if entry.timed else said
    if entry.days > 1:
        said = phrases.until_day.format(when=said, day=say_day(start.date() + timedelta(entry.days - 1), start.date()))
    return phrases.and_later.format(when=said) if schedule.added else said
