"""Moves and cancels what is on the calendar. An event is a statement, and so is a change to one."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Literal

from daemon.dialogue.context import Changed
from daemon.dialogue.handlers.overviews import calendar_of
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.journal.records import Annotation, Reminder, Timer
from daemon.journal.reminders import pending
from daemon.scheduling.calendar import Event
from daemon.scheduling.wording import say_when
from daemon.times.recurrence import Schedule, on_the_wall
from daemon.understanding import intents
from daemon.understanding.choices import held

LEADS_UP = timedelta(days=14)


def change_event(
    role: Literal["moved", "cancelled"], which: str, rivals: Sequence[Reminder], turn: Turn
) -> Response | None:
    """People use the same words for a reminder and an appointment. None, unless an event fits them as well."""
    request, language = turn.request, turn.language
    if request.chosen or held(language.vocabulary.rings, request.text, language):
        return None
    bridging = language.statements.bridging_terms
    said, generic = bridging(request.text), set(language.tokens.terms(" ".join(language.vocabulary.appointment)))
    coming = (event for event in calendar_of(turn).between(turn.at.date(), date.max) if not event.is_only_dated)
    event = max(coming, key=lambda event: len(said & event.terms), default=None)
    if event is None or len(said & event.terms) < max([1, *(len(said & bridging(each.text)) for each in rivals)]):
        return None
    # With no slot to go by, one word may be the verb.
    if len((bridging(which) or said) - event.terms - generic) > (not bridging(which)):
        return None
    when = turn.box.annotator.parser.slots(request.text, turn.at).each("when")
    if role == "moved" and (not when or language.times.parse_time(" ".join(when), turn.at).target.unread):
        return Response(turn.phrases.no_such_time)
    note = Annotation(role=role, wording=request.wording, subject=event.title, about=event.sources[0].id, when=when)
    return turn.instead(intents.Tell(note))


def with_its_result(kept: Response, before: Sequence[Event], turn: Turn) -> Response:
    """For a statement that has moved an event: says when that is now, and takes its reminders along."""
    calendar, fact = calendar_of(turn), kept.sources[0]
    moved = next((event for event in calendar.events() if fact in event.sources[1:]), None)
    old = next((event for event in before if moved and event.sources[0] == moved.sources[0]), None)
    if not (moved and old):
        return kept
    response = kept.then(calendar.say(moved, turn.at))
    following = [each for each in pending(turn.view) if _leads_up_to(old, each, turn)]
    revised = []
    for reminder in following:
        assert reminder.due
        if (due := on_the_wall(reminder.due) + (moved.starts - old.starts)) > turn.at and moved.starts != old.starts:
            turn.box.reminders.update(replace(reminder, schedule=Schedule(due), due=due))
            response = response.then(turn.phrases.reminder_follows.format(when=say_when(due, turn.at, turn.language)))
            revised.append(reminder)
    return replace(response, changed=Changed(added=(fact,), revised=tuple(revised)))


def _leads_up_to(event: Event, reminder: Reminder, turn: Turn) -> bool:
    terms = turn.language.statements.bridging_terms(reminder.text)
    if isinstance(reminder, Timer) or not (reminder.due and reminder.schedule) or reminder.schedule.rules:
        return False
    last = event.starts if event.timed else event.starts + timedelta(days=1)
    is_about_it = bool(terms) and (terms <= event.terms or event.terms <= terms)
    return is_about_it and last - LEADS_UP <= on_the_wall(reminder.due) <= last
