"""Answers about another calendar's events, whose own words give a rule or only the first of their days."""

from dataclasses import replace
from datetime import date

from daemon.answering.answers import Answer
from daemon.dialogue.turn import Turn
from daemon.journal.records import Fact
from daemon.language.meaning import Question, Wanted
from daemon.scheduling.calendar import Calendar
from daemon.scheduling.occurrences import asked_about
from daemon.timeline.wording import near_day


def by_its_days(question: Question, found: Answer, turn: Turn) -> Answer | None:
    """In place of what recall `found`, if the question is one of when, or of which falls when."""
    source = found.sources[0] if found.sources else None
    note = source.annotation if isinstance(source, Fact) and source.annotation and source.annotation.schedule else None
    if (
        (found.known and not note)
        or question.form == "earlier"
        or question.form == "told"
        or question.wanted is Wanted.NUMBER
    ):
        return None
    calendar, asks_when = Calendar(turn.view), question.wanted in (Wanted.DAY, Wanted.CLOCK)
    if (
        meant := asked_about(question, [each for each in calendar.events() if not each.habit], turn.at, turn.language)
    ) is None:
        return None
    # A word that no title has may ask for what the event's notes say, or for something else altogether.
    has_notes = source and note and not source.text.endswith(note.when)
    if not meant.has_every_word and (not note or (has_notes and not asks_when)):
        return None
    is_sure = meant.has_every_word or (found.known and meant.has_a_word)
    asks_which = is_sure and question.wanted in (Wanted.THING, Wanted.YES_OR_NO) and meant.events[0].repeats
    if not (asks_when or asks_which or meant.names_days):
        return None
    said = [] if is_sure else [turn.phrases.not_sure_at_all]
    said += [_none_on(*meant.none_on, turn)] if meant.none_on else []
    said += (calendar.say(event, turn.at) for event in meant.events)
    sources = tuple(dict.fromkeys(fact for event in meant.events for fact in event.sources[::-1]))
    return replace(found, text=" ".join(said), sources=sources, parts=(), known=is_sure)


def _none_on(first: date, last: date, turn: Turn) -> str:
    phrases, today, say_day = turn.phrases, turn.at.date(), turn.language.dates.say_day
    span = phrases.until_day.format(when=phrases.from_day.format(day=say_day(first, today)), day=say_day(last, today))
    return phrases.none_on.format(days=span if last > first else near_day(first, today, turn.language))
