"""Seeing and editing all that is scheduled. A change goes through the handler that a spoken one would."""

import hashlib
import threading
from datetime import date, datetime, timedelta
from typing import Literal

from daemon.control.base import Base, Utterance, method
from daemon.control.schedule_results import Agenda, Change, Done, Scope, Upcoming
from daemon.dialogue.context import Changed
from daemon.dialogue.response import Response
from daemon.errors import CHANGED, MynahError
from daemon.journal.export import Person
from daemon.journal.messages import MOST_WAITING, waiting
from daemon.journal.records import Annotation, Memory, Message, Reminder, Timer
from daemon.journal.reminders import pending, ringing_since
from daemon.scheduling.calendar import Calendar, Event, is_an_anniversary, time_of
from daemon.scheduling.history import History
from daemon.scheduling.wording import say_repetition, say_timing, time_left
from daemon.timeline.wording import near_day, say_when
from daemon.times.recurrence import on_the_wall
from daemon.times.timespec import TimeSpec
from daemon.understanding import intents

WEEK = timedelta(days=7)
MOST_NAMED = 5

_changing = threading.Lock()  # of two clients that saw the same version, only one may change it


class ScheduleMethods(Base):
    @method
    def scheduled(self) -> Agenda:
        """The soonest first, after what has no time."""
        now = self._clock.now()
        found = [
            *(self._of_message(message, now) for message in waiting(self._view)),
            *(self._of_reminder(reminder, now) for reminder in pending(self._view)),
            *(self._of_event(event, now) for event in self._events()),
        ]
        return {"scheduled": sorted(found, key=lambda each: each["next"] or "")}

    @method
    def ringing(self) -> Agenda:
        now = self._clock.now()
        return {"scheduled": [self._of_reminder(each, now) for each in pending(self._view) if ringing_since(each, now)]}

    @method
    def schedule(
        self, kind: Literal["reminder", "timer", "alarm", "event"], when: Utterance, what: Utterance = ""
    ) -> Done:
        """`when` is in words, as it would be said."""
        spec = self._time(when)
        if kind in ("reminder", "event") and not what:
            raise MynahError("Say what it is about.")
        if kind == "event":
            return self._state(f"{what} {when}", Annotation(role="event", subject=what, when=(when,)))
        kinds = {"reminder": intents.SetReminder, "timer": intents.SetTimer, "alarm": intents.SetAlarm}
        return self._done(self._dialogue.perform(kinds[kind](spec, what), self._clock.now()))

    @method
    def leave_message(self, to: Person, what: Utterance) -> Done:
        if len(waiting(self._app.journal.all)) >= MOST_WAITING:
            raise MynahError(self._app.language.phrases.too_many_messages)
        intent = intents.LeaveMessage((to,), what)
        return self._done(self._dialogue.perform(intent, self._clock.now(), f"{to.title()}: {what}"))

    @method
    def reschedule(
        self,
        id: str,
        change: Change,
        when: Utterance = "",
        what: Utterance = "",
        version: str | None = None,
        scope: Scope | None = None,
    ) -> Done:
        """With a `version` from `scheduled`, it is refused if the entry has changed since.

        A move of a repeating one is of one time, unless the `scope` is all or the new time is itself a repeat.
        """
        with _changing:
            memory, now = self._find(id, hidden_too=version is not None), self._clock.now()
            entry = next((each for each in self.scheduled()["scheduled"] if each["id"] == memory.id), None)
            if version is not None and (entry is None or entry["version"] != version):
                raise MynahError(CHANGED)
            if entry is None:
                raise MynahError("That is not on the schedule.")
            if change not in entry["changes"]:
                raise MynahError(f"That {entry['kind']} takes only these changes now: {', '.join(entry['changes'])}.")
            if scope == "all" and change != "move":
                raise MynahError("Only a move can be of all the times. Cancel it to end them all.")
            if isinstance(memory, Message):
                return self._remove_message(memory, now)
            spec = self._time(when) if when or change in ("move", "extend") else TimeSpec()
            if change == "move" and entry["repeats"] and scope and scope not in entry["scopes"]:
                raise MynahError(f"That {entry['kind']} moves only with the scope {entry['scopes'][0]!r}.")
            if change == "move" and entry["repeats"] and scope == "one" and spec.recurs:
                raise MynahError("One time can't move to a time that repeats. Move all of them, or give one time.")
            if isinstance(memory, Reminder):
                return self._change_reminder(memory, change, spec, what, scope)
            return self._change_event(memory, change, when)

    @method
    def undo_schedule(self, change: str | None = None) -> Done:
        """Take back the change that a `Done` names, or else the last one."""
        phrases, sentence = self._app.language.phrases, self._app.language.retelling.sentence
        with _changing:
            before = {each["id"]: each for each in self.scheduled()["scheduled"]}
            History(self._app.storage.reminders).undo(self._view, self._clock.now(), change)
            after = {each["id"]: each for each in self.scheduled()["scheduled"]}
        gone = [each for id, each in before.items() if id not in after]
        back = [each for id, each in after.items() if id not in before or before[id]["version"] != each["version"]]
        said = [phrases.cancelled.format(what=each["text"]) for each in gone]
        said += [sentence(phrases.entry.format(when=each["when"], what=each["text"])) for each in back]
        said = [phrases.all_back.format(count=len(back))] if len(back) > MOST_NAMED else said
        return {"reply": " ".join([phrases.undone, *said]), "undo": None}

    @method
    def export_calendar(self) -> str:
        from daemon.scheduling.ics import as_ics  # slow to import

        return as_ics(self._events(), pending(self._view))

    def _of_reminder(self, reminder: Reminder, now: datetime) -> Upcoming:
        due, is_ringing = reminder.rung or reminder.due, bool(ringing_since(reminder, now))
        repeats = bool(reminder.schedule and reminder.schedule.rules)
        entry: Upcoming = {
            "id": reminder.id,
            "kind": "alarm" if isinstance(reminder, Timer) else "reminder",
            "text": reminder.text,
            "when": say_timing(reminder, now, self._app.language),
            "next": on_the_wall(due).isoformat(timespec="seconds") if due else None,
            "repeats": repeats,
            "repetition": say_repetition(reminder.schedule, now, self._app.language),
            "ringing": is_ringing,
            "changes": [],
            "scopes": ["one", "all"] if repeats else [],
            "version": _version(
                reminder.schedule, due, reminder.loud, isinstance(reminder, Timer) and reminder.remaining
            ),
        }
        possible: dict[Change, object]
        if isinstance(reminder, Timer) and reminder.length:
            entry |= {"kind": "timer", "seconds_left": round(time_left(reminder, now).total_seconds())}
            possible = {"done": is_ringing, "snooze": is_ringing, "pause": due and not is_ringing}
            possible |= {"resume": not due, "extend": True}
        else:
            is_today = due and on_the_wall(due).date() <= now.date()
            can_be_done = is_ringing or (entry["kind"] == "reminder" and (is_today or not repeats))
            possible = {"done": can_be_done, "snooze": is_ringing, "skip": repeats}
            possible["loud"] = self._falls_in_quiet_hours(reminder, now)
        entry["changes"] = [*(change for change in possible if possible[change]), "move", "reword", "cancel"]
        return entry

    def _of_event(self, event: Event, now: datetime) -> Upcoming:
        return {
            "id": event.sources[0].id,
            "kind": "event",
            "text": event.title,
            "when": event.say_time(now, self._app.language),
            "next": event.starts.isoformat(timespec="seconds"),
            "repeats": event.yearly or event.repeats,
            "repetition": event.say_repetition(now, self._app.language),
            "ringing": False,
            "changes": ["move", "cancel"],
            "scopes": ["one"] if event.repeats else ["all"] if event.yearly else [],
            "version": _version(event.starts, *(fact.id for fact in event.sources)),
        }

    def _of_message(self, message: Message, now: datetime) -> Upcoming:
        return {
            "id": message.id,
            "kind": "message",
            "text": message.text,
            "when": near_day(message.at.date(), now.date(), self._app.language),
            "next": None,
            "repeats": False,
            "repetition": None,
            "ringing": False,
            "changes": ["cancel"],
            "scopes": [],
            "version": _version(message.id),
            "to": message.recipient,
        }

    def _falls_in_quiet_hours(self, reminder: Reminder, now: datetime) -> bool:
        if isinstance(reminder, Timer) or reminder.loud or not (reminder.schedule and reminder.due):
            return False
        times = [reminder.due, *reminder.schedule.between(now, now + WEEK, 50)]
        return any(self._app.settings.reminders.is_quiet(on_the_wall(due).time()) for due in times)

    def _remove_message(self, message: Message, now: datetime) -> Done:
        """The sentence in which it was left goes too, unless another message still hangs on it."""
        journal = self._app.journal
        with journal.transaction():
            is_shared = any(each.part_of == message.part_of and each.id != message.id for each in waiting(journal.all))
            sentence = [] if is_shared else journal.all.get([message.part_of or ""], Memory)
            removed = (message, *map(journal.all.latest_wording, sentence))
            self._app.storage.eraser.forget(removed, now)
        reply = self._app.language.phrases.cancelled.format(what=message.text.rstrip(".。"))
        return self._noted(reply, Changed(removed=removed))

    def _change_reminder(
        self, reminder: Reminder, change: Change, spec: TimeSpec, what: str, scope: Scope | None
    ) -> Done:
        intent: intents.Intent
        match change:
            case "reword":
                if not what:
                    raise MynahError("Say what it is about.")
                intent = intents.Reword(what)
            case "snooze":
                intent = intents.Snooze(spec)
            case "cancel":
                intent = intents.Cancel("reminder", "")
            case "pause" | "resume":
                intent = intents.ChangeTimer(change, "", spec)
            case "extend":
                intent = intents.ChangeTimer("add", "", spec)
            case "move" if isinstance(reminder, Timer) and reminder.length:
                intent = intents.ChangeTimer("reset", "", spec)
            case _:
                intent = intents.ChangeReminder(change, "", spec, all_times=scope == "all")
        return self._done(self._dialogue.perform(intent, self._clock.now(), chosen=(reminder,)))

    def _events(self) -> list[Event]:
        self._app.annotator.catch_up(self._app.language.vocabulary.calendar)
        return Calendar(self._view).between(self._clock.now().date(), date.max)

    def _change_event(self, first: Memory, change: Change, when: str) -> Done:
        event, phrases = next(e for e in self._events() if e.sources[0].id == first.id), self._app.language.phrases
        text = (phrases.event_moved if change == "move" else phrases.event_cancelled).format(
            what=event.title, when=when
        )
        note = Annotation(
            role="moved" if change == "move" else "cancelled", subject=event.title, about=first.id, when=(when,)
        )
        return self._state(text, note, event)

    def _state(self, text: str, note: Annotation, event: Event | None = None) -> Done:
        """An event is a statement, and so is a change to one."""
        language, now = self._app.language, self._clock.now()
        if note.role != "cancelled":
            spec = language.times.parse_time(" ".join(note.when), now).target
            schedule, when = spec.schedule(now), time_of(note, now, event, language)
            if when is None or spec.recurs or spec.event or (schedule and schedule.added):
                raise MynahError("An event needs one day and one time. For something that repeats, set a reminder.")
            starts, timed = when
            is_yearly = not timed and is_an_anniversary(note.subject, language)
            if (starts < now if timed else starts.date() < now.date()) and not is_yearly:
                said = say_when(starts, now, language) if timed else near_day(starts.date(), now.date(), language)
                raise MynahError(f"That time has passed, so nothing was changed: {said}.")
        return self._done(self._dialogue.perform(intents.Tell(note), now, text, event.sources if event else None))

    def _time(self, when: str) -> TimeSpec:
        spec = self._app.language.times.parse_time(when, self._clock.now())
        if spec.unread or not spec:
            raise MynahError(
                f"This part of the time was not understood, so nothing was changed: {spec.unread or when!r}."
            )
        return spec

    def _done(self, response: Response) -> Done:
        if response.changed is None:
            raise MynahError(response.reply)
        return self._noted(response.reply, response.changed)

    def _noted(self, reply: str, changed: Changed) -> Done:
        history = History(self._app.storage.reminders)
        return {
            "reply": reply,
            "undo": history.note(self._clock.now(), changed.added, changed.removed, changed.revised),
        }


def _version(*state: object) -> str:
    return hashlib.sha256(" ".join(map(str, state)).encode()).hexdigest()[:12]
