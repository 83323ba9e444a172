"""A question that names a day is answered about that day, and never by a habit's rule."""

from dataclasses import replace
from datetime import datetime, time

from daemon.answering.answers import Answer
from daemon.dialogue.turn import Turn
from daemon.language.meaning import Question, Wanted
from daemon.scheduling.calendar import Calendar, Event

MOST_SAID = 4


def on_the_day(question: Question, found: Answer, turn: Turn) -> Answer | None:
    """In place of what recall `found`, if that is a habit or an exception to one."""
    language, calendar, now = turn.language, Calendar(turn.view), turn.at
    spec = language.times.parse_time(question.about_time, now)
    days = spec.days(now) if spec.has_day and not spec.recurs and not question.past else None
    if days is None or question.wanted in (Wanted.NUMBER, Wanted.PLACE) or question.form == "earlier":
        return None
    asked, every = language.statements.bridging_terms(question.core), calendar.events()
    told = [each for each in every if each.habit and found.known and found.sources[0] in _statements(each)]
    named = [each for each in every if each.habit and asked and asked <= each.terms]
    meant = named or [each for each in every if each.habit and any(each.sources[0] == e.sources[0] for e in told)]
    if not meant or (found.known and not told and question.wanted is not Wanted.YES_OR_NO):
        return None
    # One of its times that was moved is an event of its own.
    moved = [each for each in every if not each.habit and any(each.terms == own.terms for own in meant)]
    on = [one for each in (*meant, *moved) if not each.cancelled for one in each.times(*days, MOST_SAID)]
    first, last = datetime.combine(days[0], time.min), datetime.combine(days[1], time.max)
    off = [
        fact
        for each in meant
        for frame, fact in (each.habit.off if each.habit else ())
        if frame.starts and frame.ends and frame.starts <= last and first < frame.ends
    ]
    off += [each.sources[-1] for each in moved if each.cancelled and each.times(*days, 1)]
    coming = [
        one for each in (*meant, *moved) if not each.cancelled for one in each.times(days[1], datetime.max.date(), 1)
    ]
    shown = sorted(on, key=lambda each: each.starts)[:MOST_SAID] or sorted(coming, key=lambda each: each.starts)[:1]
    if not shown:
        return None
    said = [] if on else [turn.phrases.not_then]
    said += (turn.scope.answerer.renderer.whole(fact, now).text for fact in dict.fromkeys(off))
    said += [turn.phrases.the_next * (not on), *(calendar.say(each, now) for each in shown)]
    remarks = dict.fromkeys(fact for each in meant for fact in each.sources[1:] if fact.order > each.sources[0].order)
    said += (turn.phrases.but_since.format(said=turn.scope.answerer.renderer.retell(each, now)) for each in remarks)
    sources = dict.fromkeys([*(fact for each in shown for fact in each.sources), *off, *remarks])
    return replace(found, text=" ".join(filter(None, said)), sources=tuple(sources), parts=(), known=True)


def _statements(event: Event) -> list[object]:
    return [*event.sources, *(fact for _, fact in (event.habit.off if event.habit else ()))]
