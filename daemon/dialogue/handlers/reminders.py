"""Sets, moves, skips and snoozes reminders and alarms."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar, cast

from daemon.dialogue.context import Changed, Choice, Missing, Scheduled
from daemon.dialogue.handlers.common import hear_again_later, stamped, with_owner
from daemon.dialogue.handlers.deeds import log_as_done, tells_of_a_dose
from daemon.dialogue.handlers.events import change_event
from daemon.dialogue.handlers.overviews import calendar_of
from daemon.dialogue.handlers.questions import answer_or
from daemon.dialogue.handlers.scheduled import ask_when, cancel_these, of_family, pick, undoable
from daemon.dialogue.handlers.statements import keep
from daemon.dialogue.handlers.tapers import stages_of
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal.facts import about_events
from daemon.journal.records import Fact, Memory, Reminder, Timer
from daemon.journal.reminders import overdue_by, pending, ringing_since
from daemon.scheduling.moving import with_exceptions, with_times_until_it_starts
from daemon.scheduling.scheduler import MOST_SAID
from daemon.scheduling.selection import occasions
from daemon.scheduling.wording import say_entry, say_schedule, say_what, with_length
from daemon.timeline.wording import say_when
from daemon.times.recurrence import REAL_TIME, Outline, Schedule, on_the_wall
from daemon.times.timespec import TimeOfDay, TimeSpec, near
from daemon.understanding import intents
from daemon.understanding.choices import held

SNOOZE = timedelta(minutes=10)
WEEK = timedelta(days=7)

Setting = TypeVar("Setting", intents.SetReminder, intents.SetAlarm)


@handle.register
@undoable
def set_reminder(intent: intents.SetReminder, turn: Turn) -> Response:
    if _only_puts_off(intent, turn):
        return turn.instead(intents.Snooze(intent.when))
    phrases, intent = turn.phrases, _about_the_event(_completed(intent), turn)
    is_private = turn.request.private or _comes_of_a_secret(intent.what, intent.when, turn)
    turn = replace(turn, request=replace(turn.request, intent=intent, private=is_private))
    if turn.request.text and (stages := stages_of(turn)) is not None:
        return _in_stages(stages, turn)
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


def _only_puts_off(intent: intents.SetReminder, turn: Turn) -> bool:
    """In "he's in the bath, remind me in ten minutes", the first words are a reason, and no new task."""
    text, rings = turn.request.text, held(turn.language.vocabulary.rings, turn.request.text, turn.language)
    comes_first = bool(rings) and 0 <= text.find(intent.what) < text.casefold().find(rings[0])
    return turn.context.rang and bool(intent.when.length) and comes_first


def _in_stages(stages: list[Reminder], turn: Turn) -> Response:
    if not stages:
        return Response(turn.phrases.one_stage_at_a_time)
    with turn.box.journal.transaction():
        outcomes = [add(each, turn) for each in stages]
    added = tuple(memory for each in outcomes for memory in each.sources)
    return Response(" ".join(each.reply for each in outcomes), added, changed=Changed(added=added))


def _about_the_event(intent: intents.SetReminder, turn: Turn) -> intents.SetReminder:
    """ "Remind me an hour before" leans on the event that was just told or asked about, or else on its own task."""
    told = next((each for each in turn.context.sources if isinstance(each, Fact)), None)
    when, bridging = intent.when, turn.language.statements.bridging_terms
    subject = told.annotation.subject if told and told.annotation else ""
    what = intent.what if bridging(intent.what) or not subject else subject
    if when.lacks_its_event or (when.event and not bridging(when.event)):
        when = replace(when, event=subject or what)
    return replace(intent, when=when, what=what or when.event)


def _comes_of_a_secret(what: str, when: TimeSpec, turn: Turn) -> bool:
    """Whether it names a private event, or is about something private that was just told or asked about."""
    bridging = turn.language.statements.bridging_terms
    named, anchor = bridging(f"{what} {when.event}"), bridging(when.event)
    secrets = [each for each in turn.context.sources if each.private and isinstance(each, Fact)]
    if any(not named or named & bridging(each.text) for each in secrets):
        return True
    events = ((bridging(f.annotation.subject), f) for f in about_events(turn.view) if f.private and f.annotation)
    return any((subject and subject <= named) or (anchor and anchor <= bridging(fact.text)) for subject, fact in events)


def _completed(intent: Setting) -> Setting:
    """With what was said of the time before the box asked. It is kept in turn, in case the box must ask again."""
    when = intent.when.completing(intent.earlier)
    return replace(intent, when=when, earlier=when)


@handle.register
@undoable
def set_alarm(intent: intents.SetAlarm, turn: Turn) -> Response:
    if intent.when.length and not intent.when.unread:
        return replace(turn.instead(intents.SetTimer(intent.when, intent.what)), action="")
    intent = _completed(intent)
    is_private = turn.request.private or bool(intent.what and _comes_of_a_secret(intent.what, intent.when, turn))
    turn, when = replace(turn, request=replace(turn.request, intent=intent, private=is_private)), intent.when
    if not (when.has_time or when.event):  # no usual hour will do for an alarm
        return ask_when(when, turn)
    schedule = _schedule(replace(when, event=intent.what) if when.lacks_its_event else when, turn, intent.waking)
    if isinstance(schedule, Response):
        return schedule
    return add(Timer(text=intent.what or turn.phrases.alarm, at=turn.at, schedule=schedule), turn)


def add(reminder: Reminder, turn: Turn, replaces: Memory | None = None) -> Response:
    assert reminder.schedule
    reminder = replace(reminder, due=reminder.schedule.start)
    if turn.box.reminders.is_full():
        return Response(turn.phrases.too_many_reminders)
    with turn.box.journal.transaction():
        if any(each.private for each in turn.view.get([replaces.id] if replaces else [], Memory)):
            reminder = replace(reminder, private=True)
        reminder = turn.box.journal.record(stamped(reminder, turn))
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
    alarm_set = phrases.alarm_set if what == phrases.alarm else phrases.named_alarm_set
    if isinstance(reminder, Timer):  # "for Friday", and not "for on Friday"
        response = response.then(alarm_set.format(when=when.removeprefix(phrases.on_day.format(day="")), what=what))
    else:
        response = response.then(phrases.reminder_set.format(when=when, what=what))
    if turn.clock.mark() and not is_a_wait:
        return response.then(phrases.clock_unset)
    return _offering_to_ring(response, reminder, [reminder.due, *reminder.schedule.between(now, now + WEEK, 50)], turn)


def _offering_to_ring(response: Response, reminder: Reminder, times: list[datetime], turn: Turn) -> Response:
    """Nobody can answer a question about a form, which has no sentence. Its entry offers the change instead."""
    is_quiet = any(turn.box.settings.reminders.is_quiet(on_the_wall(due).time()) for due in times)
    if isinstance(reminder, Timer) or reminder.loud or not is_quiet or not turn.request.text:
        return response
    louder = replace(turn.request, intent=intents.ChangeReminder("loud", "", TimeSpec()), sure=True)
    return replace(response.then(turn.phrases.in_quiet_hours), pending=Choice(louder, (reminder,), together=True))


@handle.register
@undoable
def change_reminder(intent: intents.ChangeReminder, turn: Turn) -> Response:
    box, language, phrases = turn.box, turn.language, turn.phrases
    chosen = (each for each in turn.request.chosen or () if isinstance(each, Reminder))
    rung = [each for each in chosen if ringing_since(each, turn.at)]
    rung = rung if turn.request.chosen else box.scheduler.last_rung(turn.view, turn.at)
    named = language.statements.bridging_terms(intent.which)
    if intent.how in ("done", "skip") and not turn.request.chosen and _is_news_of_a_dose(intent, turn):
        return replace(turn.instead(intents.Tell()), action=intent.action if rung else "tell")
    if intent.how == "done" and (done := [each for each in rung if named <= set(language.tokens.terms(each.text))]):
        said = language.retelling.listed(list(dict.fromkeys(say_what(each, language) for each in done)))
        logged = log_as_done(done, turn)
        return Response(
            phrases.marked_done.format(what=said),
            changed=replace(_settle(done, turn), added=logged),
            category="command",
        )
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
    logged = log_as_done([*removed, *revised], turn) if intent.how == "done" else ()
    changed = Changed(logged, removed, revised) if removed or revised else None
    replies = list(dict.fromkeys(each.reply for each in outcomes))
    more = phrases.and_more_alike.format(count=len(replies) - MOST_SAID) if replies[MOST_SAID:] else ""
    return replace(outcomes[-1], reply=" ".join(replies[:MOST_SAID]), changed=changed, category="command").then(more)


def _is_news_of_a_dose(intent: intents.ChangeReminder, turn: Turn) -> bool:
    """Its words are kept, since they may say "only half". And this morning's dose must not tick off tonight's."""
    names_a_ring = held(turn.language.vocabulary.rings, turn.request.text, turn.language)
    return not names_a_ring and tells_of_a_dose(turn, as_done=intent.how == "done")


@handle.register
def reword(intent: intents.Reword, turn: Turn) -> Response:
    (reminder,), journal = cast(tuple[Reminder], turn.request.chosen), turn.box.journal
    with journal.transaction():
        new = journal.record(replace(reminder, id="", text=intent.what, at=turn.at, transcripts=None, verbatim=None))
        journal.supersede(reminder, new)
    return Response(turn.phrases.reworded.format(what=say_what(new, turn.language)), changed=Changed(added=(new,)))


def _move(reminder: Reminder, intent: intents.ChangeReminder, turn: Turn) -> Response:
    """Of a repeating one only one time moves, unless all are plainly meant."""
    assert reminder.schedule
    named, when = turn.language.times.parse_time(intent.which, turn.at), intent.when
    if not reminder.schedule.rules:
        schedule = _schedule(when, turn, isinstance(reminder, Timer), reminder.schedule)
        return schedule if isinstance(schedule, Response) else _reschedule(reminder, schedule, turn)
    names_a_day = named.has_day or when.ahead is not None
    is_lasting = when.recurs or when.until or when.starting or when.count
    if intent.all_times or is_lasting or (not names_a_day and _mends_the_repeat(reminder, turn)):
        return _move_all(reminder, named, when, turn)
    moved = _move_one(reminder, named, when, turn)
    if moved.changed is None or moved.pending or names_a_day or when.length or not turn.request.text:
        return moved
    every_time = replace(turn.request, intent=replace(intent, all_times=True), sure=True)
    return replace(moved.then(turn.phrases.shall_i_move_all), pending=Choice(every_time, (reminder,), together=True))


def _mends_the_repeat(reminder: Reminder, turn: Turn) -> bool:
    """ "No, at nine" is about all of its times if the last turn was."""
    changed = turn.context.changed or Changed()
    rules = {each.id: each.schedule and each.schedule.rules for each in changed.revised}
    was_reset = reminder.schedule and rules.get(reminder.id, reminder.schedule.rules) != reminder.schedule.rules
    return bool(was_reset) or any(each.id == reminder.id for each in changed.added)


def _move_one(reminder: Reminder, named: TimeSpec, when: TimeSpec, turn: Turn) -> Response:
    assert reminder.schedule
    phrases, now = turn.phrases, turn.at
    one = _one_occasion(reminder, named, when, turn)
    if one is None:
        return _not_due_then(reminder, turn)
    new = _schedule(when, turn, isinstance(reminder, Timer), Schedule(one))
    if isinstance(new, Response):
        return new
    schedule = reminder.schedule.skipping(one)
    for due in (new.start, *new.added):
        schedule = schedule.restoring(due)
    moved = _reschedule(reminder, schedule, turn, settles=one == ringing_since(reminder, now))
    if moved.changed is None:
        return moved
    old, what = say_when(one, now, turn.language), say_what(reminder, turn.language)
    said = phrases.moved_once.format(old=old, when=turn.language.times.say_schedule(new, now), what=what)
    moved = replace(moved, reply=said, pending=None).then(phrases.others_stay)
    return _offering_to_ring(moved, reminder, [new.start, *new.added], turn)


def _move_all(reminder: Reminder, named: TimeSpec, when: TimeSpec, turn: Turn) -> Response:
    old, now = reminder.schedule, turn.at
    assert old
    instead_of = [on_the_wall(due) for due in occasions(reminder, named, now)[:1] if named.times]
    if when.length and not when.anchored:  # "in half an hour" gives the time of day, and the repeat stays
        due = now + when.length
        when = TimeSpec((TimeOfDay(due.hour * 60 + due.minute),), unread=when.unread)
    new = _schedule(when, turn, isinstance(reminder, Timer), old.without_exceptions, *instead_of)
    if isinstance(new, Response):
        return new
    is_daily = any(each.unit in ("day", *REAL_TIME) for each in Outline.of(old, now).patterns)
    if when.starting or (is_daily and when.has_day and not when.recurs):
        new = with_times_until_it_starts(new, old, now)
    moved = _reschedule(reminder, with_exceptions(new, old, now), turn)
    return replace(moved, reply=f"{turn.phrases.moved_all} {moved.reply}") if moved.changed else moved


def _one_occasion(reminder: Reminder, named: TimeSpec, when: TimeSpec, turn: Turn) -> datetime | None:
    """The time that is named, or the one that is ringing, or the nearest on the day of the new time, or the next."""
    now = turn.at
    if named.has_day or named.times:
        found = occasions(reminder, named if named.has_day else replace(named, ahead=when.ahead), now)
    elif ringing := ringing_since(reminder, now):
        return ringing
    else:
        found = occasions(reminder, when.only_day, now) if when.has_day else []
        found = found or occasions(reminder, TimeSpec(), now)

    def distance(due: datetime) -> int:
        minutes = [on_the_wall(due).hour * 60 + on_the_wall(due).minute]
        return abs(near(when.times[0], minutes).minutes - minutes[0]) if when.times else 0

    return min(found, key=distance, default=None)


def _not_due_then(reminder: Reminder, turn: Turn) -> Response:
    return Response(turn.phrases.not_due_then.format(entry=say_entry(reminder, turn.at, turn.language)), (reminder,))


def _skip(reminder: Reminder, intent: intents.ChangeReminder, turn: Turn) -> Response:
    assert reminder.schedule
    language, phrases = turn.language, turn.phrases
    if intent.when.unread:
        return ask_when(intent.when, turn)
    named = language.times.parse_time(intent.which, turn.at)
    wanted, ringing = intent.when or (named if named.has_day else TimeSpec()), ringing_since(reminder, turn.at)
    times = [ringing] if ringing and not wanted else occasions(reminder, wanted, turn.at)
    if intent.how == "done":  # only today's can be done ahead of its time
        times = [due for due in times[:1] if on_the_wall(due).date() <= turn.at.date() or not reminder.schedule.rules]
    if not times:
        return _not_due_then(reminder, turn)
    schedule = reminder.schedule
    for due in times:
        schedule = schedule.skipping(due)
    what = say_what(reminder, language)
    if (following := schedule.after(turn.at)) is None:
        gone = cancel_these([reminder], turn)
        return replace(gone, reply=phrases.marked_done.format(what=what)) if intent.how == "done" else gone
    skipped = _reschedule(reminder, schedule, turn, settles=ringing in times)
    if skipped.changed is None:
        return skipped
    said = phrases.marked_done if intent.how == "done" else phrases.skipped
    said = said.format(what=what, when=language.times.say_schedule(Schedule(times[0], added=tuple(times[1:])), turn.at))
    following_is = phrases.next_is.format(when=say_when(following, turn.at, language))
    return replace(skipped, reply=said, pending=None).then(following_is)


def _make_loud(reminder: Reminder, intent: intents.ChangeReminder, turn: Turn) -> Response:
    loud = turn.box.reminders.update(replace(reminder, loud=True))
    reply = turn.phrases.rings_in_quiet_hours.format(what=say_what(loud, turn.language))
    return Response(reply, (loud,), focus=Scheduled(loud), changed=Changed(revised=(reminder,)))


CHANGES = {"move": _move, "skip": _skip, "done": _skip, "loud": _make_loud}


@handle.register
@undoable
def snooze(intent: intents.Snooze, turn: Turn) -> Response:
    """What rang comes again once, as a reminder of its own, so a repeating one keeps its times."""
    scheduler, when = turn.box.scheduler, intent.when
    rung = [each for each in turn.request.chosen or () if isinstance(each, Reminder)]
    rung = rung or scheduler.last_rung(turn.view, turn.at)
    rung = rung or [each for each in pending(turn.view) if each.rung][-MOST_SAID:]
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
        copies = [with_length(each, length, turn.language) if isinstance(each, Timer) else each for each in copies]
        outcomes = [add(each, turn) for each in copies]
    added = tuple(memory for response in outcomes for memory in response.sources)
    if not added:
        return outcomes[0]
    changed = replace(_settle(rung[: len(added)], turn), added=added)
    return replace(outcomes[-1], reply=" ".join(each.reply for each in outcomes), sources=added, changed=changed)


def _settle(rung: list[Reminder], turn: Turn) -> Changed:
    """They have been dealt with. One that will not ring again is then gone."""
    turn.box.scheduler.settle(rung, turn.at)
    standing = {each.id for each in turn.view.get((each.id for each in rung), Reminder) if each.live}
    live = tuple(each for each in rung if each.live)
    return Changed(removed=tuple(each for each in live if each.id not in standing), revised=live)


def _reschedule(reminder: Reminder, schedule: Schedule, turn: Turn, *, settles: bool = True) -> Response:
    """Unless the change `settles` it, a time that is ringing goes on ringing."""
    rung = None if settles else ringing_since(reminder, turn.at)
    try:
        moved = replace(reminder, schedule=schedule.trimmed(turn.at), due=schedule.after(turn.at), rung=rung)
    except ValueError:
        return Response(turn.phrases.too_many_exceptions)
    return replace(confirmation(turn.box.reminders.update(moved), turn), changed=Changed(revised=(reminder,)))


def _schedule(
    when: TimeSpec, turn: Turn, waking: bool = False, previous: Schedule | None = None, was: datetime | None = None
) -> Schedule | Response:
    """The schedule, or else the question to ask. It never settles for a part of what was said."""
    if not when or when.unread:
        return ask_when(when, turn)
    if when.idle_length:
        return ask_when(replace(when, unread=turn.language.times.say_duration(when.idle_length)), turn)
    if when.lacks_its_event and not previous:
        return replace(ask_when(when, turn), reply=turn.phrases.no_such_time)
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
        lacks_a_time = when.ahead == 0 and not (when.has_time or previous)  # "later today"
        return ask_when(when, turn, "" if lacks_a_time else turn.phrases.time_has_passed)
    return schedule
