"""Which of another calendar's events a question is about, and on which days they fall."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from daemon.language import Language
from daemon.language.meaning import Question
from daemon.scheduling.calendar import Event, title_terms

MOST_SAID = 6
YEAR = timedelta(days=366)
NEARBY = timedelta(days=3)  # a day that is missing may have been brought forward


class Occurrences(NamedTuple):
    events: list[Event]
    none_on: tuple[date, date] | None  # the days that were asked about, if these are only the nearest to them
    names_days: bool
    has_a_word: bool  # of the question, in their titles
    has_every_word: bool


def asked_about(question: Question, events: Sequence[Event], now: datetime, language: Language) -> Occurrences | None:
    """Those whose titles have most of its words: on the days that it names, or else the next or the last."""
    asked = language.statements.bridging_terms(question.core)
    shared = [(event, len(asked & title_terms(event.title, language))) for event in events if not event.is_only_dated]
    most = max((count for event, count in shared if event.schedule), default=0)
    meant = [event for event, count in shared if count >= most and not event.cancelled and (most or event.schedule)]
    if not meant:
        return None

    def between(first: date, last: date, each: int) -> list[Event]:
        return sorted((one for event in meant for one in event.times(first, last, each)), key=lambda one: one.starts)

    today, days = now.date(), _days(question, meant if most else [], now, language)
    titled = language.statements.bridging_terms(" ".join(event.title for event in meant if most))
    on_those = between(*days, MOST_SAID)[:MOST_SAID] if days else []
    found = Occurrences(on_those, None, bool(days), most > 0, most > 0 and asked <= titled)
    if on_those or not most:
        return found if on_those else None
    coming = [
        one for one in between(max(today, days[0] - NEARBY) if days else today, date.max, 2) if not one.is_over(now)
    ]
    gone = [] if coming and not question.past else between(today - YEAR, today, YEAR.days)
    nearest = [one for one in gone if one.starts < now][-1:] or coming[:1]
    return found._replace(events=nearest, none_on=days) if nearest else None


def _days(question: Question, meant: list[Event], now: datetime, language: Language) -> tuple[date, date] | None:
    """A day in a title, as in "Christmas fair" or "Sunday school", is not one that is asked about."""
    parse, said = language.times.parse_time, question.core
    for word in {word for event in meant for word in language.tokens.words(event.title)} & {
        *language.tokens.words(said)
    }:
        said = said.replace(word, " ", 1) if parse(word, now).has_day else said
    spec = parse(said, now)
    return None if spec.recurs else spec.days(now, past=question.past)
