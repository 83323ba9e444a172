"""Delivers reminders, for the whole household. It never gives a private one's words."""

import threading
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from daemon.errors import SaveError
from daemon.journal.records import Reminder, Timer
from daemon.journal.reminders import Reminders, overdue_by, pending
from daemon.journal.view import View
from daemon.scheduling.wording import say_what, say_when
from daemon.settings import ReminderSettings
from daemon.system.clock import Clock

JUST_NOW = timedelta(minutes=2)
SNOOZABLE = timedelta(minutes=30)


class Scheduler:
    """The turn loop, the replier and each client's thread all call it.

    The turn loop must never wait for the disk. So one lock orders the deliveries, and the state that the loop reads is
    replaced whole and never changed in place.
    """

    def __init__(self, reminders: Reminders, clock: Clock, settings: ReminderSettings) -> None:
        self._reminders = reminders
        self._journal = reminders.journal
        self._clock = clock
        self._settings = settings
        self._delivering = threading.RLock()
        self._read: tuple[int, list[Reminder]] = (-1, [])
        # These two also keep a full disk from making a reminder ring for ever.
        self._rung: dict[str, tuple[Reminder, datetime]] = {}  # as it stood, and when it rang
        self._pressed_for: frozenset[str] = frozenset()

    def is_due(self, now: datetime) -> bool:
        return bool(self._due(now, asked=False))

    def is_waiting(self, now: datetime) -> bool:
        """Whether there is a reminder that no press of the button has answered."""
        return bool(self._due(now, asked=True) or self._unheard())

    def rewind(self, now: datetime) -> None:
        """Undo what a clock that was far ahead did. A clock that is known to be wrong undoes nothing."""
        if self._clock.sure:
            with self._delivering, suppress(SaveError):
                self._reminders.rewind(now)
                self._rung = {id: rung for id, rung in self._rung.items() if abs(now - rung[1]) < timedelta(days=1)}

    def ring(self, now: datetime, *, asked: bool = False) -> list[str]:
        """It is marked before it is said. If the power goes between the two, the light and the next press give it."""
        said, phrases = [], self._journal.language.phrases
        with self._delivering:
            for reminder in self._due(now, asked=asked):
                self._rung = self._rung | {reminder.id: (reminder, now)}
                self._pressed_for -= {reminder.id}
                with suppress(SaveError):
                    self._reminders.ring(reminder, now)
                assert reminder.due
                # Of several that were missed, the latest is the one to act on.
                missed = reminder.schedule.between(now - timedelta(days=1), now) if reminder.schedule else []
                due = (
                    missed[-1]
                    if missed and overdue_by(missed[-1], now) < overdue_by(reminder.due, now)
                    else reminder.due
                )
                said.append(
                    self._said(reminder, phrases.late if overdue_by(due, now) > JUST_NOW else "{said}", due, now)
                )
        return said

    def on_press(self, now: datetime) -> list[str]:
        """What rang in an empty room, and what quiet hours held back."""
        earlier = self._journal.language.phrases.earlier
        with self._delivering:
            missed = [reminder for reminder in self._unheard() if not self._just_rang(reminder, now)]
            return [self._said(r, earlier, r.rung, now) for r in missed if r.rung] + self.ring(now, asked=True)

    def on_heard(self, now: datetime) -> None:
        """Only once all that `on_press` gave has been played: the next press may cut it short."""
        with self._delivering:
            self._heard(self._unheard(), now)

    def on_hush(self, now: datetime) -> None:
        with self._delivering:
            self._heard([reminder for reminder in self._unheard() if self._just_rang(reminder, now)], now)

    def last_rung(self, view: View, now: datetime, within: timedelta = SNOOZABLE) -> list[Reminder]:
        """Less any that has been cancelled since."""
        recent = {id: at for id, (_, at) in self._rung.items() if abs(now - at) <= within}
        latest = view.get((id for id, at in recent.items() if at == max(recent.values())), Reminder)
        return [reminder for reminder in latest if reminder.text and (reminder.live or not reminder.due)]

    def settle(self, rung: list[Reminder], now: datetime) -> None:
        """They have been snoozed or dealt with, so they are heard and can't be snoozed again."""
        with self._delivering:
            for reminder in rung:
                if reminder.due and overdue_by(reminder.due, now) >= timedelta(0):
                    self._reminders.ring(reminder, now)
                self._reminders.hear(reminder, now)
            self._rung = {id: each for id, each in self._rung.items() if id not in {r.id for r in rung}}

    def _heard(self, rung: list[Reminder], now: datetime) -> None:
        for reminder in rung:
            self._pressed_for |= {reminder.id}
            if not reminder.private:  # that waits until its owner asks
                self._rung = self._rung | {reminder.id: (replace(reminder, due=reminder.rung), now)}
                with suppress(SaveError):
                    self._reminders.hear(reminder, now)

    def _due(self, now: datetime, *, asked: bool) -> list[Reminder]:
        is_quiet, rung = not asked and self._settings.is_quiet(now.time()), self._rung
        return [
            reminder
            for reminder in self._pending()
            if reminder.due
            and overdue_by(reminder.due, now) >= timedelta(0)
            and not (reminder.id in rung and rung[reminder.id][0].due == reminder.due)
            and (isinstance(reminder, Timer) or reminder.loud or not is_quiet)
            and not (reminder.clock_mark and self._clock.when(reminder.clock_mark))  # about to be dated anew
        ]

    def _unheard(self) -> list[Reminder]:
        return [reminder for reminder in self._pending() if reminder.rung and reminder.id not in self._pressed_for]

    def _just_rang(self, reminder: Reminder, now: datetime) -> bool:
        return reminder.id in self._rung and abs(now - self._rung[reminder.id][1]) <= JUST_NOW

    def _pending(self) -> list[Reminder]:
        """The turn loop asks each second, so it is read again only after a change."""
        commits, read = self._journal.commits, self._read
        if commits != read[0]:
            self._read = read = commits, pending(self._journal.all)
        return read[1]

    def _said(self, reminder: Reminder, frame: str, due: datetime, now: datetime) -> str:
        language = self._journal.language
        phrases, name = language.phrases, (reminder.person or language.phrases.someone).title()
        if reminder.private:
            return phrases.private_reminder.format(name=name)
        if isinstance(reminder, Timer):
            phrase = phrases.time_is_up
        else:
            phrase = phrases.reminder_for if reminder.person and self._journal.all.people()[1:] else phrases.reminder
        said = phrase.format(what=say_what(reminder, language), name=name)
        return frame.format(when=say_when(due, now, language), said=said)
