"""Sets, lists, cancels and snoozes reminders and timers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from daemon.clock import ConversationClock
from daemon.dialogue.choosing import offer
from daemon.dialogue.people import People
from daemon.dialogue.response import Response
from daemon.dialogue.ringing import Ringing
from daemon.dialogue.timetable import say_entry, say_schedule, say_what
from daemon.dialogue.turn import Turn
from daemon.language import Language
from daemon.language.meaning import Act, Meaning
from daemon.language.schedule import Repeat, Schedule, on_the_wall
from daemon.memory import reminders
from daemon.memory.erasure import forget
from daemon.memory.journal import Journal
from daemon.memory.records import Kind, Memory
from daemon.settings import ReminderSettings

SNOOZE = timedelta(minutes=10)
NOON = 12
MOST_LISTED = 6
MOST_OFFERED = 3


@dataclass
class Reminding:
    journal: Journal
    ringing: Ringing
    people: People
    clock: ConversationClock
    settings: ReminderSettings
    language: Language

    def respond(self, turn: Turn, last: Turn, meaning: Meaning) -> Response | None:
        phrases = self.language.phrases
        match meaning.act:
            case Act.REMIND | Act.TIMER | Act.ALARM:
                return self._request(turn, meaning)
            case Act.LIST_REMINDERS:
                return self._list(Kind.REMINDER, meaning.about, turn.at, phrases.no_reminders)
            case Act.LIST_TIMERS:
                return self._list(Kind.TIMER, meaning.about, turn.at, phrases.no_timers)
            case Act.CANCEL_REMINDER | Act.CANCEL_TIMER:
                return self._cancel(turn, last, meaning)
            case Act.CHANGE_REMINDER:
                return Response("command", phrases.cannot_change_reminder)
            case Act.SNOOZE:
                return self._snooze(turn, meaning.about)
            case Act.DISMISS if self.ringing.last_rung(self.journal, turn.at):
                return Response("command", phrases.done)
            case Act.SCRAP | Act.NO if last.reminder:
                return self._cancelled([last.reminder], turn.at)
        return self._retime(turn, last, meaning) if last.reminder or last.unscheduled else None

    def has_private_waiting(self) -> bool:
        return any(reminder.private and reminder.rung for reminder in reminders.pending(self.journal))

    def _request(self, turn: Turn, meaning: Meaning) -> Response | None:
        """None for a reminder with no time, which is then kept as any statement is."""
        language, phrases = self.language, self.language.phrases
        schedule, what = language.find_schedule(meaning.about, turn.at)
        if meaning.act is Act.REMIND:
            if not schedule:
                turn.unscheduled = what
                return None
            return self._set(turn, Kind.REMINDER, what or phrases.reminder_word, schedule)
        if not schedule:
            return Response("command", phrases.timer_needs_length)
        name = language.say_duration(schedule.after) if schedule.after else phrases.alarm
        return self._set(turn, Kind.TIMER, what or name, schedule)

    def _retime(self, turn: Turn, last: Turn, meaning: Meaning) -> Response | None:
        """A turn that is only a time: the one that was lacking, or "no, at seven"."""
        said = meaning.about if meaning.act is Act.CORRECT else turn.text
        schedule, rest = self.language.find_schedule(said, turn.at)
        if rest or not schedule:
            return None
        if (old := last.reminder) is None:
            turn.private = turn.private or any(memory.private for memory in last.sources)
            with self.journal.database.transaction():
                response = self._set(turn, Kind.REMINDER, last.unscheduled, schedule)
                if turn.reminder and last.kept:
                    self.journal.supersede(last.kept, turn.reminder)
            return response
        if old.due and not schedule.after:
            due, repeat = on_the_wall(old.due), schedule.repeat or (Repeat.parse(old.repeat) if old.repeat else None)
            hour = due.time().replace(microsecond=0) if schedule.hour is None else schedule.hour
            if schedule.either_half and due.hour >= NOON:  # the same half of the day as before
                hour = hour.replace(hour=hour.hour + NOON)
            schedule = Schedule(schedule.day or (None if repeat else due.date()), hour, repeat=repeat)
        turn.private = turn.private or old.private
        name = self.language.say_duration(schedule.after) if old.kind is Kind.TIMER and schedule.after else old.text
        with self.journal.database.transaction():
            response = self._set(turn, old.kind, name, schedule)
            if turn.reminder:
                self.journal.forget(old, turn.at)
        return response

    def _set(self, turn: Turn, kind: Kind, what: str, schedule: Schedule, person: str | None = None) -> Response:
        language, phrases = self.language, self.language.phrases
        due = schedule.first(turn.at, waking=kind is Kind.TIMER)
        if reminders.overdue_by(due, turn.at) >= timedelta(0):
            return Response("command", phrases.time_has_passed)
        if len(reminders.pending(self.journal.whole)) >= reminders.MOST_PENDING:
            return Response("command", phrases.too_many_reminders)
        turn.reminder = self.journal.record(
            what,
            turn.at,
            kind=kind,
            due=due,
            repeat=schedule.repeat and str(schedule.repeat),
            person=person or self.people.owner(private=turn.private),
            private=turn.private,
            clock_mark=self.clock.mark(),
        )
        when = say_schedule(turn.reminder, turn.at, language)
        length = language.say_duration(schedule.after) if schedule.after and not schedule.repeat else None
        if kind is Kind.TIMER:
            reply = phrases.timer_set.format(length=length) if length else phrases.alarm_set.format(when=when)
        else:
            when = phrases.in_length.format(length=length) if length else when
            said = [phrases.reminder_set.format(when=when, what=say_what(turn.reminder, language))]
            said += [phrases.in_quiet_hours] * self.settings.is_quiet(on_the_wall(due).time())
            reply = " ".join(said + [phrases.clock_unset] * bool(self.clock.mark() and not length))
        return self.people.with_owner(turn, Response("command", reply, sources=(turn.reminder,)))

    def _list(self, kind: Kind, about: str, now: datetime, none: str) -> Response:
        language, phrases, pending = self.language, self.language.phrases, self._pending(kind)
        if pending and language.terms(about):
            pending, none = self._fitting(pending, about, now), phrases.no_such_reminder

        def entry(reminder: Memory) -> str:
            if kind is Kind.TIMER and reminder.due and reminder.due.tzinfo:
                left = max(timedelta(0), -reminders.overdue_by(reminder.due, now))
                return phrases.timer_left.format(what=say_what(reminder, language), length=language.say_duration(left))
            return say_entry(reminder, now, language)

        said, more = [language.sentence(entry(r)) for r in pending[:MOST_LISTED]], len(pending[MOST_LISTED:])
        for reminder in pending[:MOST_LISTED]:
            if reminder.rung:
                reminders.heard(self.journal, reminder, now)
        reply = " ".join(said + [phrases.and_more.format(count=more)] * bool(more))
        return Response("command", reply or none, sources=tuple(pending[:MOST_LISTED]))

    def _cancel(self, turn: Turn, last: Turn, meaning: Meaning) -> Response:
        language = self.language
        pending = self._pending(Kind.TIMER if meaning.act is Act.CANCEL_TIMER else Kind.REMINDER)
        if language.terms(meaning.about):
            pending = self._fitting(pending, meaning.about, turn.at)
        elif not meaning.every:
            pending = [r for r in pending if r.rung] or [r for r in pending if r == last.reminder] or pending
        if not pending:
            return Response("command", language.phrases.none_like_that)
        if meaning.every or len(pending) == 1:
            return self._cancelled(pending, turn.at)
        choices = {reminder: say_what(reminder, language) for reminder in pending[:MOST_OFFERED]}
        return offer(turn, "command", choices, self._cancelled, language)

    def _cancelled(self, chosen: Sequence[Memory], now: datetime) -> Response:
        forget(self.journal, chosen, now)
        phrase = self.language.phrases.cancelled if len(chosen) == 1 else self.language.phrases.cancelled_all
        return Response("command", phrase.format(what=say_what(chosen[0], self.language), count=len(chosen)))

    def _snooze(self, turn: Turn, about: str) -> Response:
        rung = self.ringing.last_rung(self.journal, turn.at) or [r for r in reminders.pending(self.journal) if r.rung]
        again, replies = Schedule(after=self.language.find_schedule(about, turn.at)[0].after or SNOOZE), []
        with self.journal.database.transaction():
            for reminder in rung:
                if reminder.rung:
                    reminders.heard(self.journal, reminder, turn.at)
                turn.private = reminder.private
                replies.append(self._set(turn, reminder.kind, reminder.text, again, reminder.person))
        self.ringing.snoozed(rung)
        reply = " ".join(response.reply for response in replies) or self.language.phrases.nothing_to_snooze
        return Response("command", reply, sources=tuple(m for response in replies for m in response.sources))

    def _pending(self, kind: Kind) -> list[Memory]:
        return [reminder for reminder in reminders.pending(self.journal) if reminder.kind is kind]

    def _fitting(self, pending: list[Memory], about: str, now: datetime) -> list[Memory]:
        language = self.language
        asked = set(language.terms(about))
        said = {r: set(language.terms(f"{r.text} {say_schedule(r, now, language)}")) for r in pending}
        best = max((len(asked & terms) for terms in said.values()), default=0)
        return [reminder for reminder in pending if len(asked & said[reminder]) == best >= len(asked) / 2]
