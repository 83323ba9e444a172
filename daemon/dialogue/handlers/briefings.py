"""A briefing: what was told, changed, done and missed, and what is coming, the most important first."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from enum import IntEnum, auto
from typing import NamedTuple

from daemon.answering.medicines import Medicines
from daemon.dialogue.context import ATTENTION
from daemon.dialogue.handlers.common import ask_which, recite
from daemon.dialogue.handlers.overviews import entries_on
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal.facts import told_between
from daemon.journal.records import Fact, Memory
from daemon.journal.spans import midnight
from daemon.timeline.accounts import Accounts
from daemon.timeline.timeline import Timeline
from daemon.timeline.wording import near_day
from daemon.understanding import intents

DAY, WEEK = timedelta(days=1), timedelta(days=7)
ONE_VISIT = 60 * ATTENTION
AT_A_TIME, MOST_TOLD = 5, 300


class Rank(IntEnum):
    MEDICINE_CHANGED = auto()
    DOSE_MISSED = auto()
    CHANGED = auto()
    COMING = auto()
    TOLD = auto()
    DONE = auto()


class Item(NamedTuple):
    rank: Rank
    text: str
    memory: Memory


@handle.register
def brief(intent: intents.Brief, turn: Turn) -> Response:
    turn.box.annotator.catch_up(turn.language.vocabulary.doses)
    turn.box.update_finder.catch_up()
    about = None
    if turn.language.statements.bridging_terms(intent.what):
        meant = turn.request.entities or turn.scope.answerer.references.meant_by(intent.what)
        if meant[1:] and not turn.request.entities:
            return ask_which(meant, turn)
        about = turn.scope.overviews.all_about(intent.what, meant)
    first, last = _period(intent, turn, is_open=about is not None)
    timeline, facts = Timeline(turn.view), told_between(turn.view, first, last + WEEK, MOST_TOLD)
    person = timeline.patients.named(intent.what, turn.view.person) if about is not None else None
    of_them = {each.fact for each in timeline.entries if person and each.person == person}
    wanted = None if about is None else {*about, *of_them}
    items = [*_of_the_timeline(timeline, first, last, turn), *_coming(intent, last, turn)]
    said = {each.fact for each in timeline.entries if each.is_a_dose or each.frame.starts} | {i.memory for i in items}
    items += _told([each for each in (facts if about is None else about) if each not in said], first, last, turn)
    items = [each for each in items if wanted is None or each.memory in wanted or _names(each, intent.what, turn)]
    parts = {each.text: each.memory for each in sorted(items, key=lambda each: each.rank)}
    if not parts:
        answer = turn.instead(intents.Ask(turn.request.text)) if about is not None else None
        return answer if answer and answer.known else Response(turn.phrases.nothing_new)
    response, told = recite(list(parts.items()), turn, AT_A_TIME), set(parts.values())
    given = [
        any(each.fact in told for each in course.entries) for course in timeline.courses if not course.is_off(turn.at)
    ]
    is_a_part = any(given) and not all(given)  # which must not pass for all that is taken
    return replace(response, reply=f"{turn.phrases.only_news} {response.reply}") if is_a_part else response


def _period(intent: intents.Brief, turn: Turn, *, is_open: bool) -> tuple[datetime, datetime]:
    """With none named, it is all that is known of a subject, or else the time since the speaker was last here."""
    now, spec = turn.at, intent.when
    days = spec.days(now, past=not _looks_ahead(intent, turn)) if spec.has_day or spec.stretch else None
    if days and days[0] > now.date():  # "the weekend", on a Monday
        days = (days[0] - WEEK, days[1] - WEEK) if not _looks_ahead(intent, turn) else (now.date(), now.date())
    if days:
        return midnight(days[0]), now if spec.direction < 0 and spec.until else min(
            now, datetime.combine(days[1], time.max)
        )
    if is_open:
        return datetime.min, now
    own = turn.view.said_by(turn.view.person, MOST_TOLD) if turn.view.person else []
    last_here = next((each.at + timedelta(seconds=1) for each in own if now - each.at > ONE_VISIT), None)
    recent = midnight(now.date() - DAY)
    is_quiet = not told_between(turn.view, recent, now, 1)
    return min(recent, last_here or (now - WEEK if is_quiet or spec.unread or spec.direction else recent)), now


def _looks_ahead(intent: intents.Brief, turn: Turn) -> bool:
    spec = intent.when
    return (
        (spec.ahead or 0) > 0
        or bool(spec.within and spec.within[1] > 0)
        or bool(spec.stretch and spec.stretch.days > 0)
    )


def _of_the_timeline(timeline: Timeline, first: datetime, last: datetime, turn: Turn) -> Iterator[Item]:
    """A medicine that has changed is given as it now stands."""
    accounts, now = Accounts(turn.view, turn.at), turn.at
    medicines = Medicines(timeline, turn.scope.answerer.renderer, now)
    for course in timeline.courses:
        times = [
            (each, at) for each in course.entries for at in (each.fact.at, each.frame.starts, each.frame.ends) if at
        ]
        touched = [entry for entry, at in times if first <= at <= last]
        standing, coming = course.at(now), accounts.coming(course, now)
        is_unusual = standing.is_in_conflict or any(each.frame.ends for each in standing.entries)
        rank = Rank.MEDICINE_CHANGED if is_unusual or any(each.is_news for each in touched) else Rank.TOLD
        said = (accounts.standing(course, now) or accounts.over(course, now)) if touched or is_unusual else None
        for account in (each for each in (said, coming) if each):
            whose = medicines.whose(course.person).text * (len(timeline.patients.called) > 1)
            yield Item(rank if account is said else Rank.COMING, f"{whose} {account.text}".strip(), account.sources[0])
    for entry in timeline.log[::-1]:
        if entry.is_a_dose and first <= entry.happened <= last and entry.frame.kind != "retracts":
            later = (each for each in timeline.log if each.was_done and each.happened > entry.happened)
            made_up = [
                e
                for e in later
                if e.name == entry.name and e.part == entry.part and e.happened - entry.happened < DAY / 2
            ]
            is_missed = not entry.was_done and not made_up
            yield Item(Rank.DOSE_MISSED if is_missed else Rank.DONE, accounts.told(entry).text, entry.fact)


def _coming(intent: intents.Brief, last: datetime, turn: Turn) -> Iterator[Item]:
    today = turn.at.date()
    days: tuple[date, date] | None = intent.when.days(turn.at) if _looks_ahead(intent, turn) else None
    ahead = 4 * WEEK if intent.what else DAY * (intent.when.ahead != 0)
    for text, memory in entries_on(*(days or (today, today + ahead)), turn):
        yield Item(Rank.COMING, text, memory)


def _told(facts: list[Fact], first: datetime, last: datetime, turn: Turn) -> Iterator[Item]:
    """The newest first, and less what has changed again since."""
    language, renderer = turn.language, turn.scope.answerer.renderer
    for fact in sorted(facts, key=lambda each: each.order, reverse=True):
        reading = turn.box.readings.of(fact)
        when = next((each.happened for each in fact.frames if each.happened), fact.at)
        is_a_deed = reading.kind == "deed" and not fact.doubtful
        if (first <= fact.at <= last or first <= when <= last) and (
            is_a_deed or turn.scope.overviews.is_current(fact, turn.at)
        ):
            day = near_day(fact.at.date(), turn.at.date(), language)
            said = language.phrases.entry.format(when=day, what=renderer.retell(fact, turn.at))
            rank = Rank.CHANGED if fact.emphasis or reading.may_change else Rank.TOLD
            yield Item(rank, language.retelling.sentence(said), fact)


def _names(item: Item, subject: str, turn: Turn) -> bool:
    terms = turn.language.statements.bridging_terms
    return terms(subject) <= terms(item.memory.text)
