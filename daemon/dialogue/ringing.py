"""Delivers reminders, for the whole household. It never gives a private one's words."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from daemon.clock import Clock
from daemon.dialogue.timetable import say_what, say_when
from daemon.memory import reminders
from daemon.memory.database import SaveError
from daemon.memory.journal import Journal
from daemon.memory.records import Kind, Memory
from daemon.settings import ReminderSettings

JUST_NOW = timedelta(minutes=2)
SNOOZABLE = timedelta(minutes=30)


class Ringing:
    def __init__(self, journal: Journal, clock: Clock, settings: ReminderSettings) -> None:
        self._journal = journal
        self._clock = clock
        self._settings = settings
        self._read: tuple[int, list[Memory]] = (-1, [])
        # These two also keep a full disk from making a reminder ring for ever.
        self._rung: dict[str, tuple[Memory, datetime]] = {}  # as it stood, and when it rang
        self._pressed_for: set[str] = set()

    def is_due(self, now: datetime) -> bool:
        return bool(self._due(now, asked=False))

    def is_waiting(self, now: datetime) -> bool:
        """Whether there is a reminder that no press of the button has answered."""
        return bool(self._due(now, asked=True) or self._unheard())

    def ring(self, now: datetime, *, asked: bool = False) -> list[str]:
        """It is marked before it is said. If the power goes between the two, the light and the next press give it."""
        said = []
        self._rung = {id: rung for id, rung in self._rung.items() if abs(now - rung[1]) < timedelta(days=1)}
        for reminder in self._due(now, asked=asked):
            self._rung[reminder.id] = reminder, now
            self._pressed_for.discard(reminder.id)
            with suppress(SaveError):
                reminders.ring(self._journal, reminder, now)
            assert reminder.due
            is_late = reminders.overdue_by(reminder.due, now) > JUST_NOW
            said.append(self._said(reminder, self._journal.language.phrases.late * is_late, reminder.due, now))
        return said

    def on_press(self, now: datetime) -> list[str]:
        """What rang in an empty room, and what quiet hours held back."""
        earlier = self._journal.language.phrases.earlier
        said = [self._said(r, earlier, r.rung, now) for r in self._unheard() if r.rung and not self._just_rang(r, now)]
        return said + self.ring(now, asked=True)

    def on_heard(self, now: datetime) -> None:
        """Only once all that `on_press` gave has been played: the next press may cut it short."""
        self._heard(self._unheard(), now)

    def on_hush(self, now: datetime) -> None:
        self._heard([reminder for reminder in self._unheard() if self._just_rang(reminder, now)], now)

    def last_rung(self, view: Journal, now: datetime) -> list[Memory]:
        recent = {id: at for id, (_, at) in self._rung.items() if abs(now - at) <= SNOOZABLE}
        latest = [id for id, at in recent.items() if at == max(recent.values())]
        return [reminder for reminder in view.get(latest) if reminder.text]

    def snoozed(self, rung: list[Memory]) -> None:
        for reminder in rung:
            self._rung.pop(reminder.id, None)

    def _heard(self, rung: list[Memory], now: datetime) -> None:
        for reminder in rung:
            self._pressed_for.add(reminder.id)
            if not reminder.private:  # that waits until its owner asks
                self._rung[reminder.id] = replace(reminder, due=reminder.rung), now
                with suppress(SaveError):
                    reminders.heard(self._journal, reminder, now)

    def _due(self, now: datetime, *, asked: bool) -> list[Memory]:
        is_quiet = not asked and self._settings.is_quiet(now.time())
        return [
            reminder
            for reminder in self._pending()
            if reminder.due
            and reminders.overdue_by(reminder.due, now) >= timedelta(0)
            and not (reminder.id in self._rung and self._rung[reminder.id][0].due == reminder.due)
            and (reminder.kind is Kind.TIMER or not is_quiet)
            and not (reminder.clock_mark and self._clock.when(reminder.clock_mark))  # about to be dated anew
        ]

    def _unheard(self) -> list[Memory]:
        return [reminder for reminder in self._pending() if reminder.rung and reminder.id not in self._pressed_for]

    def _just_rang(self, reminder: Memory, now: datetime) -> bool:
        return reminder.id in self._rung and abs(now - self._rung[reminder.id][1]) <= JUST_NOW

    def _pending(self) -> list[Memory]:
        """The turn loop asks each second, and must not wait for the journal."""
        if (commits := self._journal.database.commits) != self._read[0]:
            self._read = commits, reminders.pending(self._journal)
        return self._read[1]

    def _said(self, reminder: Memory, frame: str, due: datetime, now: datetime) -> str:
        language = self._journal.language
        phrases, name = language.phrases, (reminder.person or language.phrases.someone).title()
        if reminder.private:
            return phrases.private_reminder.format(name=name)
        is_shared = reminder.person is None or len(self._journal.people()) < 2
        phrase = (
            phrases.time_is_up
            if reminder.kind is Kind.TIMER
            else phrases.reminder
            if is_shared
            else phrases.reminder_for
        )
        said = phrase.format(what=say_what(reminder, language), name=name)
        return frame.format(when=say_when(due, now, language), said=said) or said
