"""Seeing and editing all that is scheduled. A change goes through the handler that a spoken one would."""

from datetime import date
from typing import Literal

from daemon.control.base import Base, Utterance, method
from daemon.control.results import Agenda, Done, Upcoming
from daemon.dialogue.turn import Outcome
from daemon.errors import MynahError
from daemon.memory.records import Annotation, Reminder, Timer
from daemon.memory.reminders import pending
from daemon.scheduling.calendar import Calendar, Event
from daemon.scheduling.wording import say_timing
from daemon.times.recurrence import on_the_wall
from daemon.times.timespec import TimeSpec
from daemon.understanding import intents

Change = Literal["move", "skip", "done", "cancel", "pause", "resume"]


class ScheduleMethods(Base):
    @method
    def scheduled(self) -> Agenda:
        """The soonest first."""
        now, language = self._clock.now(), self._app.language
        found: list[Upcoming] = [
            {
                "id": reminder.id,
                "kind": "reminder" if not isinstance(reminder, Timer) else "timer" if reminder.length else "alarm",
                "text": reminder.text,
                "when": say_timing(reminder, now, language),
                "next": on_the_wall(due).isoformat(timespec="seconds")
                if (due := reminder.rung or reminder.due)
                else None,
                "repeats": bool(reminder.schedule and reminder.schedule.rules),
            }
            for reminder in pending(self._view)
        ]
        found += [
            {
                "id": event.sources[0].id,
                "kind": "event",
                "text": event.title,
                "when": event.say_time(now, language),
                "next": event.starts.isoformat(timespec="seconds"),
                "repeats": event.yearly,
            }
            for event in self._events()
        ]
        return {"scheduled": sorted(found, key=lambda each: each["next"] or "")}

    @method
    def schedule(
        self, kind: Literal["reminder", "timer", "alarm", "event"], when: Utterance, what: Utterance = ""
    ) -> Done:
        """`when` is in words, as it would be said."""
        spec = self._time(when)
        if kind in ("reminder", "event") and not what:
            raise MynahError(f"Say what the {kind} is about.")
        if kind == "event":
            return self._state(f"{what} {when}", Annotation(role="event", subject=what, when=(when,)))
        kinds = {"reminder": intents.SetReminder, "timer": intents.SetTimer, "alarm": intents.SetAlarm}
        return _done(self._dialogue.perform(kinds[kind](spec, what), self._clock.now()))

    @method
    def reschedule(self, id: str, change: Change, when: Utterance = "") -> Done:
        memory, spec = self._find(id), self._time(when) if when or change == "move" else TimeSpec()
        if not isinstance(memory, Reminder):
            return self._change_event(memory.id, change, when)
        is_a_countdown = isinstance(memory, Timer) and memory.length
        intent: intents.Intent
        match change:
            case "cancel":
                intent = intents.Cancel("reminder", "")
            case "pause" | "resume" | "move" if is_a_countdown:
                intent = intents.ChangeTimer("reset" if change == "move" else change, "", spec)
            case "move" | "skip" | "done" if not is_a_countdown:
                intent = intents.ChangeReminder(change, "", spec)
            case _:
                raise MynahError("Only a timer can be paused, and a timer can't be skipped.")
        return _done(self._dialogue.perform(intent, self._clock.now(), chosen=(memory,)))

    @method
    def export_calendar(self) -> str:
        from daemon.scheduling.ics import as_ics  # slow to import

        return as_ics(self._events(), pending(self._view))

    def _events(self) -> list[Event]:
        self._app.annotator.catch_up(self._app.language.vocabulary.calendar)
        return Calendar(self._view).between(self._clock.now().date(), date.max)

    def _change_event(self, id: str, change: Change, when: str) -> Done:
        event, phrases = (
            next((each for each in self._events() if each.sources[0].id == id), None),
            self._app.language.phrases,
        )
        if event is None or change not in ("move", "cancel"):
            raise MynahError("That is not a reminder, a timer, or an event to move or cancel.")
        text = (phrases.event_moved if change == "move" else phrases.event_cancelled).format(
            what=event.title, when=when
        )
        note = Annotation(
            role="moved" if change == "move" else "cancelled", subject=event.title, about=id, when=(when,)
        )
        return self._state(text, note, event)

    def _state(self, text: str, note: Annotation, event: Event | None = None) -> Done:
        """An event is a statement, and so is a change to one."""
        spec, now = self._app.language.times.parse_time(" ".join(note.when), self._clock.now()), self._clock.now()
        if note.role != "cancelled" and (spec.recurs or spec.event or not (event or spec.schedule(now))):
            raise MynahError("An event needs one day. For something that repeats, set a reminder.")
        return _done(self._dialogue.perform(intents.Tell(note), now, text, event.sources if event else None))

    def _time(self, when: str) -> TimeSpec:
        spec = self._app.language.times.parse_time(when, self._clock.now())
        if spec.unread or not spec:
            raise MynahError(
                f"This part of the time was not understood, so nothing was changed: {spec.unread or when!r}."
            )
        return spec


def _done(outcome: Outcome) -> Done:
    if outcome.changed is None:
        raise MynahError(outcome.reply)
    return {"reply": outcome.reply}
