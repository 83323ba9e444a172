"""What timers, alarms and reminders have in common: being picked out, listed and cancelled."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import wraps
from typing import TypeVar

from daemon.dialogue.context import Changed, Missing, Scheduled
from daemon.dialogue.handlers.common import confirm, offer, recite
from daemon.dialogue.handlers.events import change_event
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal import reminders
from daemon.journal.records import Reminder, Timer
from daemon.scheduling.history import History
from daemon.scheduling.scheduler import JUST_NOW
from daemon.scheduling.selection import is_at, select
from daemon.scheduling.tasks import Task
from daemon.scheduling.wording import say_entry, say_what
from daemon.timeline.timeline import Timeline
from daemon.times.recurrence import on_the_wall
from daemon.times.timespec import TimeSpec
from daemon.understanding import intents
from daemon.understanding.choices import held

MOST_LISTED = 6

Order = TypeVar("Order", bound=intents.Intent)


def undoable(handler: Callable[[Order, Turn], Response]) -> Callable[[Order, Turn], Response]:
    """Notes what a handler changed, so that it can be undone from outside the conversation too."""

    @wraps(handler)
    def noting(intent: Order, turn: Turn) -> Response:
        response = handler(intent, turn)
        if (changed := response.changed) and changed != Changed():
            History(turn.box.reminders).note(turn.at, changed.added, changed.removed, changed.revised)
        return response

    return noting


@handle.register
def list_scheduled(intent: intents.ListScheduled, turn: Turn) -> Response:
    phrases, action = turn.phrases, f"{intent.family}.list"
    own = of_family(intent.family, turn)
    # People call one by another's name.
    candidates = own or (reminders.pending(turn.view) if intent.which else [])
    fitting = select(intent.which, candidates, turn.at, turn.language).fitting
    if intent.when and not intent.when.unread:
        fitting = [each for each in fitting if is_at(each, intent.when, turn.at)]
    if not fitting:
        if intent.which and (answer := turn.instead(intents.Ask(turn.request.text))).known:
            return answer
        none = {"timer": phrases.no_timers, "alarm": phrases.no_alarms, "reminder": phrases.no_reminders}
        return Response(phrases.no_such_reminder if own else none[intent.family], action=action)
    timeline = Timeline(turn.view)
    response = recite(
        [
            (
                Task(each, timeline).with_changes(
                    say_entry(each, turn.at, turn.language), each.due or turn.at, turn.at
                ),
                each,
            )
            for each in fitting
        ],
        turn,
        MOST_LISTED,
    )
    for reminder in fitting[: len(response.sources)]:
        if reminder.rung:
            turn.box.reminders.hear(reminder, turn.at)
    return replace(response, known=False, action=action, focus=Scheduled(fitting[0]) if len(fitting) == 1 else None)


@handle.register
@undoable
def cancel(intent: intents.Cancel, turn: Turn) -> Response:
    action, scheduler = f"{intent.family}.cancel", turn.box.scheduler
    # "Turn off the alarm" as it rings is not about tomorrow's.
    ringing = [each for each in scheduler.last_rung(turn.view, turn.at, JUST_NOW) if isinstance(each, Timer)]
    if intent.family != "reminder" and ringing and not intent.which and turn.request.chosen is None:
        scheduler.settle([each for each in ringing if _family(each) == "timer" or intent.family == "alarm"], turn.at)
        if intent.family == "alarm" or any(_family(each) == "timer" for each in ringing):
            return Response(turn.phrases.done, action=action)
    own = of_family(intent.family, turn)
    candidates = own or (reminders.pending(turn.view) if intent.which else [])
    if (
        intent.family == "reminder"
        and turn.request.sure
        and (off := change_event("cancelled", intent.which, own, turn))
    ):
        return off
    picked = pick(intent.which, candidates, turn, destroys=True, partly=not own)
    if not isinstance(picked, Response) and _has_other_times(picked, turn):
        entry = say_entry(picked[0], turn.at, turn.language).rstrip(".。")
        return replace(confirm(turn, turn.phrases.shall_i_cancel_whole.format(entry=entry), picked), action=action)
    if not isinstance(picked, Response) and (days := _only_some_days(picked, turn)):
        skip = replace(turn.request, intent=intents.ChangeReminder("skip", "", days), chosen=tuple(picked))
        return replace(turn.carry_out(skip), action=action)
    return replace(
        picked if isinstance(picked, Response) else cancel_these(picked, turn),
        action=picked.action if isinstance(picked, Response) and picked.action else action,
    )


def _has_other_times(chosen: Sequence[Reminder], turn: Turn) -> bool:
    """ "Cancel the noon one" must not silently take the morning's with it."""
    named, schedule = turn.language.times.parse_time(turn.request.text, turn.at), chosen[0].schedule
    if turn.request.chosen or chosen[1:] or named.has_day or not (schedule and named.times):
        return False
    coming = schedule.between(turn.at, turn.at + timedelta(days=8), 24)
    return len({on_the_wall(each).time() for each in coming}) > len(named.times)


def _only_some_days(chosen: Sequence[Reminder], turn: Turn) -> TimeSpec | None:
    """ "Cancel tomorrow's alarm" leaves the other days'. "The Friday alarm" is all of one that rings on no other."""
    named = turn.language.times.parse_time(turn.request.text, turn.at)
    if (
        named.recurs
        or named.starting
        or not (named.ahead is not None or named.weekdays or named.monthdays or named.within)
    ):
        return None
    coming = [each.schedule.between(turn.at, datetime(2999, 1, 1), 14) for each in chosen if each.schedule]
    weekdays = {on_the_wall(due).weekday() for times in coming for due in times}
    is_all = named.only_day == TimeSpec(weekdays=named.weekdays) and weekdays <= {*named.weekdays}
    days = replace(named.only_day, times=named.times, until=named.until)
    return days if any(times[1:] for times in coming) and not is_all else None


def cancel_these(chosen: Sequence[Reminder], turn: Turn) -> Response:
    turn.box.eraser.forget(chosen, turn.at)
    phrase = turn.phrases.cancelled if len(chosen) == 1 else turn.phrases.cancelled_all
    reply = phrase.format(what=say_what(chosen[0], turn.language), count=len(chosen))
    return Response(reply, changed=Changed(removed=tuple(chosen)))


def pick(
    which: str, candidates: Sequence[Reminder], turn: Turn, *, destroys: bool = False, partly: bool = False
) -> Sequence[Reminder] | Response:
    """Those that are meant, or else what to say. Nothing is destroyed on a partial match or a doubtful reading."""
    request, focus = turn.request, turn.context.focus
    if request.chosen:
        return [each for each in request.chosen if isinstance(each, Reminder)]
    selection = select(which, candidates, turn.at, turn.language)
    fitting = selection.fitting
    if not (turn.language.tokens.terms(which) or selection.every):
        just_rung = {each.id for each in turn.box.scheduler.last_rung(turn.view, turn.at, JUST_NOW)}
        at_hand = just_rung if turn.context.rang else {focus.reminder.id} if isinstance(focus, Scheduled) else just_rung
        fitting = [each for each in fitting if each.id in at_hand] or fitting
    partly_named = selection.partly or _names_something_else(fitting, turn)
    if not fitting:
        # "Skip the second coat of paint" is worth keeping if no reminder is meant.
        is_a_change = isinstance(request.intent, intents.ChangeReminder) and which
        names_no_ring = not held(turn.language.vocabulary.rings, request.text, turn.language)
        if (request.may_be_statement and not request.sure) or (is_a_change and names_no_ring):
            return turn.instead(intents.Tell(in_doubt=True))
        return Response(turn.phrases.none_like_that)
    labels = [say_entry(each, turn.at, turn.language) for each in fitting]
    if selection.every and destroys and (partly or not request.sure):
        return confirm(turn, turn.phrases.shall_i_cancel_all.format(count=len(fitting)), fitting)
    if (fitting[1:] and not selection.every) or partly_named or (destroys and (partly or not request.sure)):
        return offer(turn, fitting, labels)
    return fitting


def _names_something_else(fitting: Sequence[Reminder], turn: Turn) -> bool:
    """The model may miss the words that say which. Then the only reminder must not stand in for what they name."""
    language, text = turn.language, turn.request.text
    if (
        isinstance(turn.context.focus, Scheduled)
        or turn.context.rang
        or held(language.vocabulary.rings, text, language)
    ):
        return False
    bridging = language.statements.bridging_terms
    return bool(bridging(text)) and not any(isinstance(r, Timer) or bridging(text) & bridging(r.text) for r in fitting)


def of_family(family: intents.Family, turn: Turn) -> list[Reminder]:
    return [each for each in reminders.pending(turn.view) if _family(each) == family]


def ask_when(when: TimeSpec, turn: Turn, question: str = "") -> Response:
    """It names the words that it could not read, so that the speaker can put them another way."""
    unread = turn.phrases.time_not_understood.format(words=when.unread) if when.unread else ""
    return Response(unread, pending=Missing(turn.request, "when")).then(question or turn.phrases.ask_when)


def _family(reminder: Reminder) -> intents.Family:
    return "reminder" if not isinstance(reminder, Timer) else "timer" if reminder.length else "alarm"
