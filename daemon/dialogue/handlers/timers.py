"""Sets and changes countdowns."""

from dataclasses import replace
from datetime import timedelta

from daemon.dialogue.context import Changed, Scheduled
from daemon.dialogue.handlers.reminders import add
from daemon.dialogue.handlers.scheduled import ask_when, of_family, pick, undoable
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal.records import Timer
from daemon.scheduling.wording import say_entry, time_left, with_length
from daemon.times.recurrence import Schedule
from daemon.times.timespec import TimeSpec
from daemon.understanding import intents

LONGEST = timedelta(days=7)


@handle.register
@undoable
def set_timer(intent: intents.SetTimer, turn: Turn) -> Response:
    if intent.others:
        outcomes = [set_timer(each, turn) for each in (replace(intent, others=()), *intent.others)]
        added = tuple(timer for response in outcomes for timer in response.sources)
        reply = " ".join(response.reply for response in outcomes)
        return replace(outcomes[-1], reply=reply, sources=added, changed=Changed(added) if added else None)
    length = _length(intent.when)
    if not intent.when.unread and _is_for_later(intent.when):
        return ask_when(intent.when, turn, turn.phrases.timer_starts_now)
    if length is None and intent.when.clock is not None and not intent.when.unread:
        return replace(turn.instead(intents.SetAlarm(intent.when, intent.what, waking=False)), action="")
    if length is None:
        return ask_when(intent.when, turn, turn.phrases.ask_how_long)
    if length > LONGEST:
        return Response(turn.phrases.timer_too_long)
    name = intent.what or turn.language.times.say_duration(length)
    return add(Timer(text=name, at=turn.at, schedule=_ending_in(length, turn), length=length), turn)


@handle.register
@undoable
def change_timer(intent: intents.ChangeTimer, turn: Turn) -> Response:
    timers, length = of_family("timer", turn), _length(intent.when)
    if intent.how == "add" and not intent.which and turn.context.rang:  # "five more minutes"
        return replace(turn.instead(intents.Snooze(intent.when)), action="")
    if intent.how in ("pause", "resume") and not intent.which:
        wants_paused = intent.how == "resume"
        timers = [each for each in timers if (each.due is None) == wants_paused] or timers
    if not timers:
        return Response(turn.phrases.no_timers)
    picked = pick(intent.which, timers, turn)
    if isinstance(picked, Response):
        return picked
    if length is None and (intent.how in ("add", "subtract") or (intent.how == "reset" and intent.when)):
        return ask_when(intent.when, turn, turn.phrases.ask_how_long)
    before = tuple(timer for timer in picked if isinstance(timer, Timer))
    after = [_changed(timer, intent.how, length, turn) for timer in before]
    if any(not timedelta(0) < time_left(timer, turn.at) <= LONGEST for timer in after):
        return Response(turn.phrases.cannot_change_timer).then(*(say_entry(t, turn.at, turn.language) for t in before))
    with turn.box.journal.transaction():
        after = [turn.box.reminders.update(timer) for timer in after]
    said = (say_entry(timer, turn.at, turn.language) for timer in after)
    return Response(" ".join(said), tuple(after), focus=Scheduled(after[0]), changed=Changed(revised=before))


def _changed(timer: Timer, how: str, length: timedelta | None, turn: Turn) -> Timer:
    left, by = timedelta(seconds=round(time_left(timer, turn.at).total_seconds())), length or timedelta(0)
    left = {"add": left + by, "subtract": left - by, "reset": length or timer.length or left}.get(how, left)
    timer = with_length(timer, length, turn.language) if how == "reset" and length else timer
    if how == "pause" or (timer.remaining and how in ("add", "subtract")):
        return replace(timer, due=None, rung=None, remaining=left)
    schedule = _ending_in(left, turn)
    return replace(timer, schedule=schedule, due=schedule.start, rung=None, remaining=None)


def _length(when: TimeSpec) -> timedelta | None:
    """A bare number is minutes."""
    return None if when.unread else when.length or (timedelta(minutes=when.number) if when.number else None)


def _is_for_later(when: TimeSpec) -> bool:
    """Whether a length comes with more, such as a time to start at or a repeat."""
    start = when.starting or when
    return bool(when.lasting and not when.number and replace(start, lasting=None, same_time=False))


def _ending_in(length: timedelta, turn: Turn) -> Schedule:
    return Schedule(turn.at.replace(microsecond=0).astimezone() + length)
