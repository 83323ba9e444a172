"""Another calendar's events. Each becomes a statement, so it is asked about, moved and forgotten as any event is."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

from daemon.documents.contents import CalendarEntry
from daemon.journal.facts import Facts, about_events
from daemon.journal.journal import Journal
from daemon.journal.records import Annotation, Fact, Memory
from daemon.journal.withdrawals import imported_id, withdraw
from daemon.language import Language
from daemon.scheduling.ics import OWN_UID
from daemon.scheduling.origins import UNKNOWN, Origin, hashed, is_a_version
from daemon.times.recurrence import Schedule

LONG_AGO = datetime(1900, 1, 1)  # seen from there, every day is said with its year


class Taken(NamedTuple):
    added: int  # new or changed
    removed: int


def take_events(journal: Journal, entries: list[CalendarEntry], origin: Origin | None, now: datetime) -> Taken:
    """A changed event replaces its older version, and a cancelled one withdraws it.

    A whole calendar has an `origin`. What its older copy gave, and it does not, is withdrawn too.
    """
    with journal.transaction():
        held = [fact for fact in about_events(journal.all) if _note(fact).uid]
        copies = _older_copies(held, origin, entries) if origin else set()
        listed = [(entry, _statement(entry, journal, now)) for entry in entries if entry.schedule]
        unchanged = {fact.id for _, fact in listed}
        unlisted: dict[str, list[Fact]] = defaultdict(list)
        for fact in (fact for fact in held if fact.id not in unchanged):
            unlisted[_note(fact).uid].append(fact)

        def take_versions(entry: CalendarEntry) -> list[Fact]:
            same_uid = unlisted[hashed(entry.uid)]
            versions = [fact for fact in same_uid if is_a_version(_note(fact), entry, trusts_id=not origin)]
            same_uid[:] = [fact for fact in same_uid if fact not in versions]
            return versions

        gone = [fact for entry in entries if not entry.schedule for fact in take_versions(entry)]
        added = 0
        for entry, fact in listed:
            if not ((own := OWN_UID.fullmatch(entry.uid)) and journal.all.get([own[1]], Memory)):
                added += _put(journal, fact, stale := take_versions(entry))
                for kept in journal.all.facts([fact.id]):
                    files = {file for each in (kept, *stale) for file in _note(each).files} - copies
                    _set_files(journal, kept, files | ({str(origin)} if origin else set()))
        for fact in (fact for facts in unlisted.values() for fact in facts if _files(fact) & copies):
            if others := _files(fact) - copies:
                _set_files(journal, fact, others)
            else:
                gone.append(fact)
        withdraw(journal, gone, now)
    return Taken(added, len(gone))


def _older_copies(held: list[Fact], origin: Origin, entries: list[CalendarEntry]) -> set[str]:
    gave: dict[str, list[Annotation]] = defaultdict(list)
    for fact in held:
        for file in _files(fact):
            gave[file].append(_note(fact))
    return {file for file, notes in gave.items() if origin.replaces(Origin.parse(file), notes, entries)}


def _files(fact: Fact) -> set[str]:
    """Events with no record of their file came from the same one if they came in at the same instant."""
    return set(_note(fact).files) or {str(UNKNOWN._replace(copy=fact.at.isoformat()))}


def _set_files(journal: Journal, fact: Fact, files: set[str]) -> None:
    if files != set(_note(fact).files):
        Facts(journal).annotate(fact, _note(fact).model_copy(update={"files": tuple(sorted(files))}))


def _note(fact: Fact) -> Annotation:
    return fact.annotation or Annotation()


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


def _statement(entry: CalendarEntry, journal: Journal, now: datetime) -> Fact:
    language = journal.language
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
        uid=hashed(entry.uid),
    )
    return Fact(id=imported_id(journal, f"{note.uid} {text} {entry.schedule}"), text=text, at=now, annotation=note)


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
