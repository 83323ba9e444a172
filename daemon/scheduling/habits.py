"""Weekly habits that were only told, as schedules with their exceptions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from daemon.journal.facts import with_states
from daemon.journal.records import Fact, Frame
from daemon.journal.spans import midnight
from daemon.journal.updates import Updates
from daemon.journal.view import View
from daemon.language import Language
from daemon.times.recurrence import Pattern, Schedule

MOST_SKIPPED = 60


class Habit(NamedTuple):
    title: str
    schedule: Schedule
    timed: bool
    sources: tuple[Fact, ...]
    terms: frozenset[str]
    ends: datetime | None
    off: tuple[tuple[Frame, Fact], ...] = ()  # the statements that call off some of its times


def habits(view: View) -> list[Habit]:
    language, found = view.language, list[Habit]()
    for fact in (each for each in with_states(view) if not each.doubtful):
        frames = [each for each in fact.frames if not each.in_doubt]
        for frame in (each for each in frames if each.kind == "off"):
            found = [_called_off(each, frame, fact) if _is_about(frame, each, language) else each for each in found]
        if new := [*_told_in(fact, frames, found, language)]:
            found = [_giving_way(each, new, fact, view) for each in found] + new
    standing = (each for each in found if not each.sources[0].outdated_by)
    return [each for each in standing if each.ends or not Updates(view).latest(each.sources[0])]


def _told_in(fact: Fact, frames: Sequence[Frame], earlier: Sequence[Habit], language: Language) -> Iterator[Habit]:
    bridging, turns = language.statements.bridging_terms, [each for each in frames if each.kind == "turn" and each.what]
    for frame in (each for each in frames if each.kind == "habit" and each.what and not turns):
        is_an_occasion = fact.annotation and fact.annotation.role in ("moved", "event")
        may_be_once = is_an_occasion and not language.times.parse_time(frame.when, fact.at).recurs
        if may_be_once and not any(_is_about(frame, each, language) for each in earlier):
            continue
        if found := _schedule(frame.when, frame.since, frame.starts or fact.at, language):
            terms = frozenset(bridging(frame.words))
            yield Habit(frame.what, *found, (fact,), terms, frame.ends)
    if turns:
        yield from _in_turn(fact, turns, earlier, language)


@lru_cache(maxsize=1024)
def _schedule(when: str, since: str, starts: datetime, language: Language) -> tuple[Schedule, bool] | None:
    """With whether it has a time of day. "Every other Monday" needs a Monday to count from."""
    spec = language.times.parse_time(when, starts)
    if not (spec.weekdays or spec.monthdays) or spec.within or (spec.interval > 1 and not since):
        return None
    plain = replace(spec, recurs=True, last_time=None, until=None, starting=None, direction=0, unread="")
    schedule = plain.schedule(midnight(starts.date()))
    return (schedule, spec.clock is not None) if schedule and schedule.rules else None


def _in_turn(fact: Fact, turns: Sequence[Frame], earlier: Sequence[Habit], language: Language) -> Iterator[Habit]:
    """One of them must be given a week, and the others follow it. The day may have been told before."""
    bridging, parse = language.statements.bridging_terms, language.times.parse_time
    specs = [(each, parse(each.when, fact.at)) for each in (*turns, *fact.frames) if each.when]
    kinds = list({frozenset(bridging(each.what)): each for each in turns}.values())
    kinds = [each for each in kinds if not any(bridging(each.what) < bridging(other.what) for other in kinds)]
    anchors = [(each, spec) for each, spec in specs if each in turns and spec.has_day and not spec.recurs]
    told = (each for each in earlier[::-1] if each.terms & bridging(fact.text))
    weekdays = next((spec.weekdays for _, spec in specs if spec.weekdays), None)
    before = None if weekdays else next(told, None)
    if not (kinds[1:] and anchors and (weekdays or before)) or not (day := anchors[0][1].day(fact.at)):
        return
    weekdays = weekdays or tuple(each.schedule.start.weekday() for each in filter(None, [before]))
    first = next((n for n, each in enumerate(kinds) if bridging(anchors[0][0].what) <= bridging(each.what)), 0)
    shared = bridging(fact.text).difference(*(bridging(each.what) for each in kinds))
    shared |= {term for each in kinds for term in language.tokens.terms(each.what)[1:][-1:]}  # the "bin" of "green bin"
    for place, frame in enumerate(kinds):
        start = midnight(day) + timedelta(weeks=(place - first) % len(kinds), days=weekdays[0] - day.weekday(), hours=9)
        schedule = Schedule(start, Pattern("week", len(kinds), weekdays).rules())
        terms = frozenset(shared | bridging(frame.what) | (before.terms if before else set()))
        yield Habit(frame.what, schedule, False, (fact, *(before.sources if before else ())), terms, None)


def _is_about(frame: Frame, habit: Habit, language: Language) -> bool:
    named = language.statements.bridging_terms(frame.what)
    return bool(named) and named <= habit.terms


def _called_off(habit: Habit, frame: Frame, fact: Fact) -> Habit:
    if frame.ends is None:  # with words for a time that could not be worked out, it is only mentioned
        is_for_good = not (frame.when or frame.until)
        return habit._replace(ends=frame.starts) if is_for_good else habit._replace(sources=(*habit.sources, fact))
    schedule = habit.schedule
    with suppress(OverflowError):
        for due in schedule.between(
            midnight((frame.starts or fact.at).date()), frame.ends - timedelta(seconds=1), MOST_SKIPPED
        ):
            schedule = schedule.skipping(due)
    return habit._replace(schedule=schedule, off=(*habit.off, (frame, fact)))


def _giving_way(habit: Habit, new: Sequence[Habit], fact: Fact, view: View) -> Habit:
    """To the same habit on other days, or to the things that take its turns."""
    update = Updates(view).between(habit.sources[0], fact)
    is_replaced = update and update.relation != "amends" and update.chance >= 0.5
    title = view.language.statements.bridging_terms(habit.title)
    reading = fact.annotation and fact.annotation.reading
    is_the_same = any(title and title <= each.terms and (reading and reading.changes) for each in new)
    if not (is_replaced or is_the_same or any(habit.sources[0] in each.sources for each in new)):
        return habit
    frame = next(each for each in fact.frames if each.kind in ("habit", "turn"))
    return (
        _called_off(habit, frame, fact)
        if frame.ends
        else habit._replace(ends=midnight((frame.starts or fact.at).date()))
    )
