"""Moves and cancels what is on the calendar. An event is a statement, and so is a change to one."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Literal

from daemon.dialogue.context import Changed
from daemon.dialogue.handlers.overviews import calendar_of
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.journal.records import Annotation, Fact, Memory, Reminder, Timer
from daemon.journal.reminders import pending
from daemon.scheduling.calendar import Calendar, Event
from daemon.timeline.wording import say_when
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


def changed_event(note: Annotation | None, turn: Turn) -> Event | None:
    """The one that a statement is about to move or cancel."""
    if note is None or note.role not in ("moved", "cancelled"):
        return None
    events = (calendar := calendar_of(turn)).events()
    place = calendar.changed_by(note, turn.at, events)
    return None if place is None else events[place]


def with_its_result(kept: Response, old: Event | None, turn: Turn) -> Response:
    """Says how the calendar took a statement. If that has moved the `old` event, its reminders move too."""
    calendar, fact = Calendar(turn.view), kept.sources[0]
    if old is None:
        new = calendar.announced_by(fact) if isinstance(fact, Fact) else None
        return kept.then(_taken_for_granted(new, turn)) if new else kept
    moved = next((event for event in calendar.events() if fact in event.sources), None)
    if moved is None or moved.cancelled:
        return kept
    response = kept.then(calendar.say(moved, turn.at))
    if old.repeats:
        return response
    following = [each for each in pending(turn.view) if _leads_up_to(old, each, turn)]
    revised = []
    for reminder in following:
        assert reminder.due
        if (due := on_the_wall(reminder.due) + (moved.starts - old.starts)) > turn.at and moved.starts != old.starts:
            turn.box.reminders.update(replace(reminder, schedule=Schedule(due), due=due))
            response = response.then(turn.phrases.reminder_follows.format(when=say_when(due, turn.at, turn.language)))
            revised.append(reminder)
    return replace(response, changed=Changed(added=(fact,), revised=tuple(revised)))


def with_all_of_their_events(memories: Sequence[Memory], turn: Turn) -> list[Memory]:
    """With the speaker's other statements about the same events, and the reminders that lead up to those."""
    ids = {memory.id for memory in memories}
    events = [event for event in Calendar(turn.view).events() if any(fact.id in ids for fact in event.sources)]
    others: list[Memory] = [fact for event in events for fact in event.sources]
    others += (each for each in pending(turn.view) if any(_leads_up_to(event, each, turn) for event in events))
    return [*memories, *(each for each in others if each.id not in ids and each.person == turn.context.speaker)]


def _taken_for_granted(event: Event, turn: Turn) -> str:
    language, phrases, (fact,) = turn.language, turn.phrases, event.sources
    when = event.say_time(turn.at, language)
    if event.yearly:
        return phrases.comes_every_year
    if event.is_over(turn.at):
        return "" if language.dates.is_past(fact.text) else phrases.event_has_passed.format(when=when)
    spec = language.times.parse_time(" ".join(fact.annotation.when if fact.annotation else ()), turn.at)
    return phrases.event_taken_as.format(when=when) if event.timed and spec.either_half else ""


def _leads_up_to(event: Event, reminder: Reminder, turn: Turn) -> bool:
    terms = turn.language.statements.bridging_terms(reminder.text)
    if isinstance(reminder, Timer) or not (reminder.due and reminder.schedule) or reminder.schedule.rules:
        return False
    last = event.starts if event.timed else event.starts + timedelta(days=1)
    is_about_it = bool(terms) and (terms <= event.terms or event.terms <= terms)
    return is_about_it and last - LEADS_UP <= on_the_wall(reminder.due) <= last
