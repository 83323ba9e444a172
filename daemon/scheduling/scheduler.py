"""Delivers reminders, for the whole household. It never gives a private one's words."""

import threading
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from daemon.errors import SaveError
from daemon.journal.records import Reminder, Timer
from daemon.journal.reminders import Reminders, overdue_by, pending
from daemon.journal.view import View
from daemon.scheduling.tasks import Task
from daemon.scheduling.wording import say_what
from daemon.settings import ReminderSettings
from daemon.system.clock import Clock
from daemon.timeline.timeline import Timeline
from daemon.timeline.wording import say_when

JUST_NOW = timedelta(minutes=2)
SNOOZABLE = timedelta(minutes=30)
STALE = timedelta(days=1)
MOST_SAID = 6


class Call(NamedTuple):
    due: datetime
    reminder: Reminder
    frame: str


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
        self._counted: frozenset[str] = frozenset()  # there were too many to say, so nobody has heard these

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

    def ring(self, now: datetime) -> list[str]:
        """It is marked before it is said. If the power goes between the two, the light and the next press give it."""
        with self._delivering:
            return self._the_latest(self._ring(now, asked=False), now)

    def on_press(self, now: datetime) -> list[str]:
        """What rang in an empty room, and what quiet hours held back."""
        earlier = self._journal.language.phrases.earlier
        with self._delivering:
            missed = [Call(r.rung, r, earlier) for r in self._unheard() if r.rung and not self._just_rang(r, now)]
            return self._the_latest(missed + self._ring(now, asked=True), now)

    def on_heard(self, now: datetime) -> None:
        """Only once all that `on_press` gave has been played: the next press may cut it short."""
        with self._delivering:
            self._heard(self._unheard(), now)

    def on_hush(self, now: datetime) -> None:
        with self._delivering:
            self._heard([reminder for reminder in self._unheard() if self._just_rang(reminder, now)], now)

    def last_rung(self, view: View, now: datetime, within: timedelta = SNOOZABLE) -> list[Reminder]:
        """Less any that has been cancelled since."""
        recent = {id: at for id, (_, at) in self._rung.items() if abs(now - at) <= within and id not in self._counted}
        latest = view.get((id for id, at in recent.items() if at == max(recent.values())), Reminder)
        rung = [reminder for reminder in latest if reminder.text and (reminder.live or not reminder.due)]
        # A dose that was only reported as missed is not what "done" or "snooze" means, if anything else rang.
        timeline = Timeline(view)
        return [each for each in rung if not rung[1:] or Task(each, timeline).was_due_lately(now)] or rung

    def settle(self, rung: list[Reminder], now: datetime) -> None:
        """They have been snoozed or dealt with, so they are heard and can't be snoozed again."""
        with self._delivering:
            for reminder in rung:
                if reminder.due and overdue_by(reminder.due, now) >= timedelta(0):
                    self._reminders.ring(reminder, now)
                self._reminders.hear(reminder, now)
            self._rung = {id: each for id, each in self._rung.items() if id not in {r.id for r in rung}}

    def _ring(self, now: datetime, *, asked: bool) -> list[Call]:
        calls, due_now = [], self._due(now, asked=asked)
        self._rung = self._rung | {reminder.id: (reminder, now) for reminder in due_now}
        self._pressed_for -= {reminder.id for reminder in due_now}
        self._counted -= {reminder.id for reminder in due_now}
        with suppress(SaveError), self._journal.transaction() if due_now else nullcontext():
            for reminder in due_now:
                self._reminders.ring(reminder, now)
        for reminder in due_now:
            assert reminder.due
            # Of several that were missed, the latest is the one to act on.
            missed = reminder.schedule.between(now - STALE, now) if reminder.schedule else []
            due = max([reminder.due, *missed], key=datetime.timestamp)
            is_late = overdue_by(due, now) > JUST_NOW
            calls.append(Call(due, reminder, self._journal.language.phrases.late if is_late else "{said}"))
        return calls

    def _the_latest(self, calls: list[Call], now: datetime) -> list[str]:
        """After a month away there may be hundreds. The others are counted, and stay on the schedule."""
        calls = sorted(calls, key=lambda call: call.due.timestamp())
        counted, said = calls[:-MOST_SAID], calls[-MOST_SAID:]
        self._counted = (self._counted | {call.reminder.id for call in counted}) - {call.reminder.id for call in said}
        more = [self._journal.language.phrases.more_missed.format(count=len(counted))] * bool(counted)
        return [*(self._said(call, now) for call in said), *more]

    def _heard(self, rung: list[Reminder], now: datetime) -> None:
        for reminder in rung:
            is_counted = reminder.id in self._counted
            if is_counted and reminder.rung and overdue_by(reminder.rung, now) < STALE:
                continue  # the next press gives it
            self._pressed_for |= {reminder.id}
            if not (reminder.private or is_counted):  # those wait until they are asked for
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
        was_said = reminder.id in self._rung and reminder.id not in self._counted
        return was_said and abs(now - self._rung[reminder.id][1]) <= JUST_NOW

    def _pending(self) -> list[Reminder]:
        """The turn loop asks each second, so it is read again only after a change."""
        commits, read = self._journal.commits, self._read
        if commits != read[0]:
            self._read = read = commits, pending(self._journal.all)
        return read[1]

    def _said(self, call: Call, now: datetime) -> str:
        language, (due, reminder, frame) = self._journal.language, call
        phrases, name = language.phrases, (reminder.person or language.phrases.someone).title()
        if reminder.private:
            return phrases.private_reminder.format(name=name)
        if isinstance(reminder, Timer):
            phrase = phrases.time_is_up
        elif said := Task(reminder, Timeline(self._journal.view(at_the_box=False))).in_place_of_the_order(due, now):
            return said
        else:
            phrase = phrases.reminder_for if reminder.person and self._journal.all.people()[1:] else phrases.reminder
        said = phrase.format(what=say_what(reminder, language), name=name)
        return frame.format(when=say_when(due, now, language), said=said)
