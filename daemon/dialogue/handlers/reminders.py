"""Sets, moves, skips and snoozes reminders and alarms."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import cast

from daemon.dialogue.context import Changed, Choice, Missing, Scheduled
from daemon.dialogue.handlers.common import hear_again_later, stamped, with_owner
from daemon.dialogue.handlers.events import change_event
from daemon.dialogue.handlers.overviews import calendar_of
from daemon.dialogue.handlers.questions import answer_or
from daemon.dialogue.handlers.scheduled import ask_when, cancel_these, of_family, pick
from daemon.dialogue.handlers.statements import keep
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal.records import Fact, Memory, Reminder, Timer
from daemon.journal.reminders import overdue_by, pending
from daemon.scheduling.selection import occasions
from daemon.scheduling.wording import say_entry, say_schedule, say_what, say_when
from daemon.times.recurrence import Schedule, on_the_wall
from daemon.times.timespec import TimeOfDay, TimeSpec, near
from daemon.understanding import intents

SNOOZE = timedelta(minutes=10)
WEEK = timedelta(days=7)


@handle.register
def set_reminder(intent: intents.SetReminder, turn: Turn) -> Response:
    phrases, intent = turn.phrases, _about_the_event(intent, turn)
    schedule = _schedule(intent.when, turn)
    if isinstance(schedule, Response):
        if not (intent.what and turn.request.text) or intent.replaces:  # a form has no sentence to keep
            return schedule
        # The sentence is kept meanwhile, so nothing is lost if no time ever comes.
        kept = keep(turn)
        waiting = replace(
            turn.request, intent=replace(intent, replaces=kept.sources[0]), private=kept.sources[0].private
        )
        said = phrases.noted.format(said=turn.language.retelling.retell(intent.what))
        return replace(kept, reply=f"{said} {schedule.reply}", pending=Missing(waiting, "when"), action="")
    if not intent.what:
        return Response(phrases.what_to_remind, pending=Missing(turn.request, "what"))
    what = phrases.for_person.format(name=intent.person.title(), what=intent.what) if intent.person else intent.what
    return add(Reminder(text=what, at=turn.at, schedule=schedule), turn, intent.replaces)


def _about_the_event(intent: intents.SetReminder, turn: Turn) -> intents.SetReminder:
    """ "Remind me an hour before" leans on the event that was just told or asked about."""
    told = next((each for each in turn.context.sources if isinstance(each, Fact)), None)
    when, bridging = intent.when, turn.language.statements.bridging_terms
    if not (told and told.annotation and told.annotation.subject):
        return intent
    is_from_it = when.anchored and not (when.has_day or when.times or bridging(when.event))
    when = replace(when, event=told.annotation.subject) if is_from_it else when
    return replace(intent, when=when, what=intent.what if bridging(intent.what) else told.annotation.subject)


@handle.register
def set_alarm(intent: intents.SetAlarm, turn: Turn) -> Response:
    if intent.when.length and not intent.when.unread:
        return replace(turn.instead(intents.SetTimer(intent.when, intent.what)), action="")
    schedule = _schedule(intent.when, turn, waking=True)
    if isinstance(schedule, Response):
        return schedule
    return add(Timer(text=intent.what or turn.phrases.alarm, at=turn.at, schedule=schedule), turn)


def add(reminder: Reminder, turn: Turn, replaces: Memory | None = None) -> Response:
    assert reminder.schedule
    if turn.box.reminders.is_full():
        return Response(turn.phrases.too_many_reminders)
    with turn.box.journal.transaction():
        reminder = turn.box.journal.record(stamped(replace(reminder, due=reminder.schedule.start), turn))
        hear_again_later([] if isinstance(reminder, Timer) else [reminder], turn)
        if replaces:
            turn.box.journal.supersede(replaces, reminder)
    return with_owner(replace(confirmation(reminder, turn), changed=Changed(added=(reminder,))), turn)


def confirmation(reminder: Reminder, turn: Turn) -> Response:
    """Says when it will ring, and offers to ring in quiet hours if it falls in them."""
    language, phrases, now = turn.language, turn.phrases, turn.at
    assert reminder.schedule and reminder.due
    when, what = say_schedule(reminder, now, language), say_what(reminder, language)
    response = Response("", (reminder,), focus=Scheduled(reminder))
    if isinstance(reminder, Timer) and reminder.length:
        length = language.times.say_duration(reminder.length)
        return response.then(
            (phrases.timer_set if what == length else phrases.named_timer_set).format(length=length, what=what)
        )
    is_a_wait = reminder.due.tzinfo and not reminder.schedule.rules
    if is_a_wait:
        when = phrases.in_length.format(
            length=language.times.say_duration(-overdue_by(reminder.due, now.replace(microsecond=0)))
        )
    response = response.then(
        (phrases.alarm_set if isinstance(reminder, Timer) else phrases.reminder_set).format(when=when, what=what)
    )
    if turn.clock.mark() and not is_a_wait:
        return response.then(phrases.clock_unset)
    times = [reminder.due, *reminder.schedule.between(now, now + WEEK, 50)]
    is_quiet = any(turn.box.settings.reminders.is_quiet(on_the_wall(due).time()) for due in times)
    if isinstance(reminder, Timer) or reminder.loud or not is_quiet:
        return response
    louder = replace(turn.request, intent=intents.ChangeReminder("loud", "", TimeSpec()), sure=True)
    return replace(response.then(phrases.in_quiet_hours), pending=Choice(louder, (reminder,), together=True))


@handle.register
def change_reminder(intent: intents.ChangeReminder, turn: Turn) -> Response:
    box, language, phrases = turn.box, turn.language, turn.phrases
    rung = [] if turn.request.chosen else box.scheduler.last_rung(turn.view, turn.at)
    named = language.statements.bridging_terms(intent.which)
    if intent.how == "done" and (done := [each for each in rung if named <= set(language.tokens.terms(each.text))]):
        box.scheduler.settle(done, turn.at)
        said = language.retelling.listed(list(dict.fromkeys(say_what(each, language) for each in done)))
        return Response(phrases.marked_done.format(what=said))
    candidates = [*of_family("reminder", turn), *of_family("alarm", turn)]
    if intent.how == "move" and (moved := change_event("moved", intent.which, candidates, turn)):
        return moved
    picked = pick(intent.which, candidates, turn, destroys=intent.how in ("skip", "done"))
    if intent.how == "skip" and isinstance(picked, Response) and picked.pending and len(picked.sources) == 1:
        entry = say_entry(cast(Reminder, picked.sources[0]), turn.at, language).rstrip(".。")
        return replace(picked, reply=phrases.shall_i_skip.format(entry=entry))
    if isinstance(picked, Response):
        # "The bins are done" is worth keeping though no reminder was set for it.
        return keep(turn) if intent.how == "done" and not picked.pending and intent.which else picked
    outcomes = [CHANGES[intent.how](reminder, intent, turn) for reminder in picked]
    revised = tuple(each for response in outcomes if response.changed for each in response.changed.revised)
    removed = tuple(each for response in outcomes if response.changed for each in response.changed.removed)
    changed = Changed(removed=removed, revised=revised) if removed or revised else None
    return replace(outcomes[-1], reply=" ".join(dict.fromkeys(each.reply for each in outcomes)), changed=changed)


def _move(reminder: Reminder, intent: intents.ChangeReminder, turn: Turn) -> Response:
    """Naming a day of a repeating one, as in "move tomorrow's to nine", moves only that day's."""
    assert reminder.schedule
    named = turn.language.times.parse_time(intent.which, turn.at)
    one = _one_occasion(reminder, named, intent.when, turn) if reminder.schedule.rules else []
    previous = Schedule(one[0]) if one else reminder.schedule
    instead_of = [on_the_wall(due) for due in occasions(reminder, named, turn.at)[:1] if named.times]
    schedule = _schedule(intent.when, turn, isinstance(reminder, Timer), previous, *instead_of)
    if isinstance(schedule, Response):
        return schedule
    if one:
        moved = _reschedule(reminder, reminder.schedule.skipping(one[0]).adding(schedule.start), turn)
        when = say_when(schedule.start, turn.at, turn.language)
        return replace(
            moved, reply=turn.phrases.moved_once.format(when=when, what=say_what(reminder, turn.language)), pending=None
        )
    return _reschedule(reminder, schedule, turn)


def _one_occasion(reminder: Reminder, named: TimeSpec, when: TimeSpec, turn: Turn) -> list[datetime]:
    """The one that is to move, if either "tomorrow's" or "to nine tomorrow" shows that the rest are to stay."""
    if named.ahead is None and (when.ahead is None or when.recurs):
        return []
    on_the_day = occasions(reminder, named if named.has_day else replace(named, ahead=when.ahead), turn.at)

    def distance(due: datetime) -> int:
        minutes = [on_the_wall(due).hour * 60 + on_the_wall(due).minute]
        return abs(near(when.times[0], minutes).minutes - minutes[0]) if when.times else 0

    return sorted(on_the_day, key=distance)[:1] or occasions(reminder, TimeSpec(), turn.at)


def _skip(reminder: Reminder, intent: intents.ChangeReminder, turn: Turn) -> Response:
    assert reminder.schedule
    language, phrases = turn.language, turn.phrases
    if intent.when.unread:
        return ask_when(intent.when, turn)
    named = language.times.parse_time(intent.which, turn.at)
    times = occasions(reminder, intent.when or (named if named.has_day else TimeSpec()), turn.at)
    if intent.how == "done":  # only today's can be done ahead of its time
        times = [due for due in times[:1] if on_the_wall(due).date() <= turn.at.date() or not reminder.schedule.rules]
    if not times:
        return Response(phrases.not_due_then.format(entry=say_entry(reminder, turn.at, language)), (reminder,))
    schedule = reminder.schedule
    for due in times:
        schedule = schedule.skipping(due)
    what = say_what(reminder, language)
    if (following := schedule.after(turn.at)) is None:
        gone = cancel_these([reminder], turn)
        return replace(gone, reply=phrases.marked_done.format(what=what)) if intent.how == "done" else gone
    said = phrases.marked_done if intent.how == "done" else phrases.skipped
    reply = f"{said.format(what=what)} {phrases.next_is.format(when=say_when(following, turn.at, language))}"
    return replace(_reschedule(reminder, schedule, turn), reply=reply, pending=None)


def _make_loud(reminder: Reminder, intent: intents.ChangeReminder, turn: Turn) -> Response:
    loud = turn.box.reminders.update(replace(reminder, loud=True))
    reply = turn.phrases.rings_in_quiet_hours.format(what=say_what(loud, turn.language))
    return Response(reply, (loud,), focus=Scheduled(loud), changed=Changed(revised=(reminder,)))


CHANGES = {"move": _move, "skip": _skip, "done": _skip, "loud": _make_loud}


@handle.register
def snooze(intent: intents.Snooze, turn: Turn) -> Response:
    """What rang comes again once, as a reminder of its own, so a repeating one keeps its times."""
    scheduler, when = turn.box.scheduler, intent.when
    rung = scheduler.last_rung(turn.view, turn.at) or [each for each in pending(turn.view) if each.rung]
    if not rung:
        return answer_or(Response(turn.phrases.nothing_to_snooze), turn)
    length = when.length or timedelta(minutes=when.number or 0) or (None if when else SNOOZE)
    schedule = (
        Schedule(turn.at.replace(microsecond=0).astimezone() + length)
        if length and not when.unread
        else _schedule(when, turn)
    )
    if isinstance(schedule, Response):
        return replace(schedule, pending=None)
    with turn.box.journal.transaction():
        blank = {"id": "", "at": turn.at, "schedule": schedule, "rung": None, "rang_at": None, "forgotten_at": None}
        copies = [replace(each, text=each.as_said, verbatim=None, loud=True, **blank) for each in rung]  # type: ignore[arg-type]
        outcomes = [add(with_length(each, length, turn) if isinstance(each, Timer) else each, turn) for each in copies]
    scheduler.settle(rung, turn.at)
    added = tuple(memory for response in outcomes for memory in response.sources)
    return replace(outcomes[-1], reply=" ".join(each.reply for each in outcomes), sources=added, changed=Changed(added))


def with_length(timer: Timer, length: timedelta | None, turn: Turn) -> Timer:
    """One that has no name is called by its length."""
    say = turn.language.times.say_duration
    is_unnamed = timer.length and timer.text == say(timer.length)
    return replace(timer, length=length, text=say(length) if length and is_unnamed else timer.text)


def _reschedule(reminder: Reminder, schedule: Schedule, turn: Turn) -> Response:
    try:
        moved = replace(reminder, schedule=schedule.trimmed(turn.at), due=schedule.after(turn.at), rung=None)
    except ValueError:
        return Response(turn.phrases.too_many_exceptions)
    return replace(confirmation(turn.box.reminders.update(moved), turn), changed=Changed(revised=(reminder,)))


def _schedule(
    when: TimeSpec, turn: Turn, waking: bool = False, previous: Schedule | None = None, was: datetime | None = None
) -> Schedule | Response:
    """The schedule, or else the question to ask. It never settles for a part of what was said."""
    if not when or when.unread:
        return ask_when(when, turn)
    event = calendar_of(turn).next(when.event, turn.at) if when.event else None
    if when.event and event is None:
        return replace(
            ask_when(when, turn),
            reply=turn.phrases.unknown_event.format(what=turn.language.retelling.retell(when.event)),
        )
    event_at = (event.starts if event.timed else event.starts.replace(hour=0, minute=0)) if event else None
    instead_of = TimeOfDay(was.hour * 60 + was.minute) if was else None
    schedule = when.schedule(turn.at, waking=waking, event_at=event_at, previous=previous, instead_of=instead_of)
    if schedule is None:
        return replace(ask_when(when, turn), reply=turn.phrases.no_such_time)
    if overdue_by(schedule.start, turn.at) >= timedelta(0):
        return replace(ask_when(when, turn), reply=turn.phrases.time_has_passed)
    return schedule
