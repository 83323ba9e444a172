"""Seeing and editing all that is scheduled. A change goes through the handler that a spoken one would."""

import hashlib
import threading
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Literal

from daemon.control.base import Base, Utterance, method
from daemon.control.results import Agenda, Change, Done, Upcoming
from daemon.dialogue.response import Response
from daemon.errors import CHANGED, MynahError
from daemon.journal.export import Person
from daemon.journal.messages import MOST_WAITING, waiting
from daemon.journal.records import Annotation, Memory, Message, Reminder, Timer
from daemon.journal.reminders import overdue_by, pending
from daemon.scheduling.calendar import Calendar, Event
from daemon.scheduling.wording import near_day, say_timing, say_what, time_left
from daemon.times.recurrence import on_the_wall
from daemon.times.timespec import TimeSpec
from daemon.understanding import intents

WEEK = timedelta(days=7)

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
        return {"scheduled": [self._of_reminder(each, now) for each in pending(self._view) if _is_ringing(each, now)]}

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
        self, id: str, change: Change, when: Utterance = "", what: Utterance = "", version: str | None = None
    ) -> Done:
        """With a `version` from `scheduled`, it is refused if the entry has changed since."""
        with _changing:
            memory, now = self._find(id, hidden_too=version is not None), self._clock.now()
            entry = next((each for each in self.scheduled()["scheduled"] if each["id"] == memory.id), None)
            if version is not None and (entry is None or entry["version"] != version):
                raise MynahError(CHANGED)
            if entry is None:
                raise MynahError("That is not on the schedule.")
            if change not in entry["changes"]:
                raise MynahError(f"That {entry['kind']} takes only these changes now: {', '.join(entry['changes'])}.")
            if isinstance(memory, Message):
                self._app.storage.eraser.forget([memory], now)
                return {"reply": self._app.language.phrases.cancelled.format(what=memory.text.rstrip(".。"))}
            spec = self._time(when) if when or change in ("move", "extend") else TimeSpec()
            if isinstance(memory, Reminder):
                return self._change_reminder(memory, change, spec, what, now)
            return self._change_event(memory, change, when)

    @method
    def export_calendar(self) -> str:
        from daemon.scheduling.ics import as_ics  # slow to import

        return as_ics(self._events(), pending(self._view))

    def _of_reminder(self, reminder: Reminder, now: datetime) -> Upcoming:
        due, is_ringing = reminder.rung or reminder.due, _is_ringing(reminder, now)
        repeats = bool(reminder.schedule and reminder.schedule.rules)
        entry: Upcoming = {
            "id": reminder.id,
            "kind": "alarm" if isinstance(reminder, Timer) else "reminder",
            "text": reminder.text,
            "when": say_timing(reminder, now, self._app.language),
            "next": on_the_wall(due).isoformat(timespec="seconds") if due else None,
            "repeats": repeats,
            "ringing": is_ringing,
            "changes": [],
            "version": _version(
                reminder.schedule, due, reminder.loud, isinstance(reminder, Timer) and reminder.remaining
            ),
        }
        possible: dict[Change, object]
        if isinstance(reminder, Timer) and reminder.length:
            entry |= {"kind": "timer", "seconds_left": round(time_left(reminder, now).total_seconds())}
            possible = {"done": is_ringing, "pause": due and not is_ringing, "resume": not due, "extend": True}
        else:
            is_today = due and on_the_wall(due).date() <= now.date()
            can_be_done = is_ringing or (entry["kind"] == "reminder" and (is_today or not repeats))
            possible = {"done": can_be_done, "skip": repeats, "loud": self._falls_in_quiet_hours(reminder, now)}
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
            "ringing": False,
            "changes": ["move", "cancel"],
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
            "ringing": False,
            "changes": ["cancel"],
            "version": _version(message.id),
            "to": message.recipient,
        }

    def _falls_in_quiet_hours(self, reminder: Reminder, now: datetime) -> bool:
        if isinstance(reminder, Timer) or reminder.loud or not (reminder.schedule and reminder.due):
            return False
        times = [reminder.due, *reminder.schedule.between(now, now + WEEK, 50)]
        return any(self._app.settings.reminders.is_quiet(on_the_wall(due).time()) for due in times)

    def _change_reminder(self, reminder: Reminder, change: Change, spec: TimeSpec, what: str, now: datetime) -> Done:
        storage, language = self._app.storage, self._app.language
        intent: intents.Intent
        match change:
            case "reword":
                if not what:
                    raise MynahError("Say what it is about.")
                with storage.journal.transaction():
                    reworded = storage.journal.record(replace(reminder, id="", text=what, transcripts=None))
                    storage.journal.supersede(reminder, reworded)
                return {"reply": language.phrases.kept.format(said=say_what(reworded, language))}
            case "done" if _is_ringing(reminder, now):
                if reminder.due and overdue_by(reminder.due, now) >= timedelta(0):
                    storage.reminders.ring(reminder, now)
                storage.scheduler.settle([reminder], now)
                return {"reply": language.phrases.marked_done.format(what=say_what(reminder, language))}
            case "cancel":
                intent = intents.Cancel("reminder", "")
            case "pause" | "resume":
                intent = intents.ChangeTimer(change, "", spec)
            case "extend":
                intent = intents.ChangeTimer("add", "", spec)
            case "move" if isinstance(reminder, Timer) and reminder.length:
                intent = intents.ChangeTimer("reset", "", spec)
            case _:
                intent = intents.ChangeReminder(change, "", spec)
        return self._done(self._dialogue.perform(intent, now, chosen=(reminder,)))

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
        spec, now = self._app.language.times.parse_time(" ".join(note.when), self._clock.now()), self._clock.now()
        if note.role != "cancelled" and (spec.recurs or spec.event or not (event or spec.schedule(now))):
            raise MynahError("An event needs one day. For something that repeats, set a reminder.")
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
        # Nobody can answer that question here. The entry takes the change "loud" instead.
        return {"reply": response.reply.replace(self._app.language.phrases.in_quiet_hours, "").strip()}


def _is_ringing(reminder: Reminder, now: datetime) -> bool:
    return bool(reminder.rung or (reminder.due and overdue_by(reminder.due, now) >= timedelta(0)))


def _version(*state: object) -> str:
    return hashlib.sha256(" ".join(map(str, state)).encode()).hexdigest()[:12]
