"""The latest changes to the schedule, kept so that a later command or a tap on the page can undo them."""

import hashlib
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from daemon.errors import MynahError
from daemon.journal.erasure import GRACE
from daemon.journal.records import Memory, Reminder, Timer
from daemon.journal.reminders import Reminders
from daemon.journal.view import View
from daemon.scheduling.wording import with_length
from daemon.times.recurrence import Schedule

MOST_STEPS = 20


class Times(BaseModel, frozen=True):
    """All of a reminder that a change can revise."""

    schedule: str
    due: datetime | None
    rung: datetime | None
    loud: bool
    length: timedelta | None = None
    remaining: timedelta | None = None

    @classmethod
    def of(cls, reminder: Reminder) -> "Times":
        times = {name: getattr(reminder, name, None) for name in cls.model_fields}
        return cls.model_validate(times | {"schedule": str(reminder.schedule)})


class Step(BaseModel, frozen=True):
    """One change. It holds ids and times and nobody's words, so erasure has nothing to take from it."""

    id: str
    at: datetime
    added: list[str]
    removed: list[str]
    revised: dict[str, Times]  # as they stood before
    outcome: str  # a digest of how it left them

    @property
    def touched(self) -> set[str]:
        return {*self.added, *self.removed, *self.revised}


STEPS = TypeAdapter(list[Step])


@dataclass(frozen=True)
class History:
    """A file beside the journal, whose transactions order the writers. If it is lost, only the undo is."""

    reminders: Reminders

    def note(
        self, now: datetime, added: Sequence[Memory], removed: Sequence[Memory], revised: Sequence[Reminder]
    ) -> str:
        """Gives the change's id."""
        with self.reminders.journal.transaction():
            step = Step(
                id=uuid.uuid4().hex,
                at=now,
                added=[each.id for each in added],
                removed=[each.id for each in removed],
                revised={each.id: Times.of(each) for each in revised},
                outcome=self._digest({each.id for each in (*added, *removed, *revised)}),
            )
            # A handler that hands over to another notes the same change twice.
            self._write([*(each for each in self._read() if each.outcome != step.outcome), step])
        return step.id

    def undo(self, view: View, now: datetime, id: str | None = None) -> None:
        """Take back the change of that id, or else the last that the viewer may see."""
        journal, eraser = self.reminders.journal, self.reminders.eraser
        with journal.transaction():
            steps = self._read()
            recent = (each for each in reversed(steps) if id in (None, each.id) and abs(now - each.at) < GRACE)
            step = next((each for each in recent if len(view.get(each.touched, Memory)) == len(each.touched)), None)
            if step is None:
                raise MynahError("There is no change to undo. A change can be undone once, within a day.")
            if step.outcome != self._digest(step.touched):
                raise MynahError("That can't be undone, since the entry has rung or changed again.")
            for memory in view.get(step.added, Memory):
                eraser.retract(memory, now)
            eraser.restore(view.get(step.removed, Memory))
            for reminder in view.get(step.revised, Reminder):
                self.reminders.update(self._with_times(reminder, step.revised[reminder.id]))
            self._write([each for each in steps if each is not step])

    def _with_times(self, reminder: Reminder, times: Times) -> Reminder:
        if isinstance(reminder, Timer):
            timer = with_length(reminder, times.length, self.reminders.journal.language)
            reminder = replace(timer, remaining=times.remaining)
        schedule = Schedule.parse(times.schedule)
        return replace(reminder, schedule=schedule, due=times.due, rung=times.rung, loud=times.loud)

    def _digest(self, ids: set[str]) -> str:
        held = sorted(self.reminders.journal.all.get(ids, Memory), key=lambda memory: memory.id)
        states = [
            (each.id, each.live, bool(each.text), isinstance(each, Reminder) and Times.of(each).model_dump_json())
            for each in held
        ]
        return hashlib.sha256(repr(states).encode()).hexdigest()

    @property
    def _file(self) -> Path:
        return self.reminders.journal.path.with_name("schedule-changes.json")

    def _read(self) -> list[Step]:
        with suppress(OSError, ValidationError):
            return STEPS.validate_json(self._file.read_bytes())
        return []

    def _write(self, steps: list[Step]) -> None:
        with suppress(OSError):  # a full disk leaves it empty, and so no older change is taken for the last
            self._file.write_bytes(STEPS.dump_json(steps[-MOST_STEPS:]))
