"""What the log and the courses have to say when a reminder is due, so that nothing is ordered twice or wrongly."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from daemon.journal.records import Reminder
from daemon.journal.reminders import overdue_by
from daemon.language.meaning import Wanted
from daemon.scheduling.wording import say_what
from daemon.timeline.accounts import Account, Accounts, Occasion, joined
from daemon.timeline.entries import Entry
from daemon.timeline.medicines import Name, Part, are_same, longest, may_be_same, name_of, timing_of
from daemon.timeline.patients import Person
from daemon.timeline.regimen import Course
from daemon.timeline.timeline import Timeline
from daemon.timeline.wording import say_when
from daemon.times.recurrence import on_the_wall

SHORTLY, SAME_DOSE = timedelta(hours=3), timedelta(hours=12)
LATE, JUST_CHANGED, JUST_TOLD = timedelta(minutes=45), timedelta(days=7), timedelta(seconds=20)
MOST_SAID = 2


@dataclass(frozen=True)
class Task:
    """A reminder's words, read without a model: the scheduler must ring whatever else has failed."""

    reminder: Reminder
    timeline: Timeline

    @property
    def is_a_dose(self) -> bool:
        language = self.timeline.view.language
        forms = language.vocabulary.dose_words
        return bool(self.names or self._terms.intersection(language.tokens.terms(" ".join(forms))))

    def in_place_of_the_order(self, due: datetime, now: datetime) -> str:
        """Empty if the reminder can be said as it was set."""
        language, accounts = self.timeline.view.language, Accounts(self.timeline.view, now)
        phrases, what, when = language.phrases, say_what(self.reminder, language), say_when(due, now, language)
        if entry := self.settled_by(due, now):
            if now - entry.fact.at < JUST_TOLD:
                return phrases.marked_done.format(what=what)
            return phrases.already_done.format(what=what, when=when, said=accounts.told(entry).text)
        changes, told = self.changes(now, now), joined(map(accounts.told, self.entries(due, now)[-MOST_SAID:]))
        if self.is_stopped(now) or self.is_stopped(on_the_wall(due)):
            return phrases.reminder_is_stopped.format(what=what, when=when, said=changes.text).strip()
        if self.is_missed(due, now):
            missed = phrases.late_dose.format(what=what, when=when)
            return " ".join(filter(None, [missed, told.text or phrases.not_told_if_done, changes.text]))
        said = joined([told, changes]).text
        return phrases.check_first.format(what=what, said=said) if said else ""

    def with_changes(self, entry: str, due: datetime, now: datetime) -> str:
        """For a listing."""
        changes = self.changes(max(now, on_the_wall(due)), now)
        return self.timeline.view.language.phrases.but_note.format(entry=entry, said=changes.text) if changes else entry

    def is_missed(self, due: datetime, now: datetime) -> bool:
        return self.is_a_dose and overdue_by(due, now) > LATE

    def was_due_lately(self, now: datetime) -> bool:
        """A late one may be rung many hours after its time, and today's dose is then not that one."""
        schedule = self.reminder.schedule
        return not self.is_a_dose or bool(schedule and schedule.between(now - SHORTLY, now, 1))

    def courses(self) -> list[Course]:
        """Those whose medicine it names."""
        return [
            each
            for each in self.timeline.courses
            if self.may_be_of(each.person) and any(are_same(each.name, name) for name in self.names)
        ]

    def is_settled_by(self, entry: Entry) -> bool:
        """Whether the entry is of all that it asks for."""
        language = self.timeline.view.language
        bridging = language.statements.bridging_terms
        if not (entry.was_done and self.may_be_of(entry.person)) or entry.is_a_dose != self.is_a_dose:
            return False
        if not entry.is_a_dose:
            return bool(bridging(self.reminder.text)) and bridging(self.reminder.text) <= self._said_in(entry)
        is_clear = entry.person is not None or len(self.timeline.patients.called) < 2
        if not self.names:
            parts = (timing_of("", words, language).parts for words in (self.reminder.text, entry.medicine))
            return is_clear and not entry.name and len({*next(parts), *next(parts)}) < 2
        together = [each.name for each in self.timeline.log if each.fact is entry.fact and each.was_done]
        return is_clear and all(any(are_same(own, name) for own in together) for name in self.names)

    def may_be_about(self, entry: Entry) -> bool:
        if not (entry.is_a_dose and self.is_a_dose and self.may_be_of(entry.person)):
            return self.is_settled_by(entry)
        apart, language = self.timeline.patients.takers.get(entry.person, set()), self.timeline.view.language
        return not self.names or any(may_be_same(name, entry.name, apart, language) for name in self.names)

    def entries(self, due: datetime, now: datetime) -> list[Entry]:
        """Those that are nearer to this time than to the one before it."""
        due, schedule = on_the_wall(due), self.reminder.schedule
        around = map(on_the_wall, schedule.between(due - 2 * SAME_DOSE, due + 2 * SAME_DOSE) if schedule else [])
        gaps = [due - each for each in around if each != due]
        reach = min([2 * SAME_DOSE, *([each for each in gaps if each > timedelta(0)] or map(abs, gaps))]) / 2
        told = (each for each in self.timeline.log if abs(each.happened - due) <= reach and each.happened <= now)
        near = (each for each in told if each.frame.kind != "retracts" and not self._is_of_another_time(each, due))
        return list(filter(self.may_be_about, near))

    def settled_by(self, due: datetime, now: datetime) -> Entry | None:
        entries = self.entries(due, now)
        last = [
            each
            for each in entries
            if each.fact is entries[-1].fact and abs(on_the_wall(due) - each.happened) <= SHORTLY
        ]
        return next(filter(self.is_settled_by, last), None) if all(each.was_done for each in last) else None

    def changes(self, moment: datetime, now: datetime) -> Account:
        """What stands of its medicines then, if that has changed since it was set."""
        accounts, set_at, own = Accounts(self.timeline.view, now), self.reminder.at, self.courses()

        gives_a_dose = self.timeline.view.language.questions.holds(self.reminder.text, Wanted.NUMBER)
        since = set_at if gives_a_dose else max(set_at, moment - JUST_CHANGED)

        def has_changed(course: Course) -> bool:
            standing = course.at(moment)
            is_news = any(each.is_news and max(each.starts, each.fact.at) > since for each in standing.entries)
            has_lapsed = any(each.frame.ends and set_at < each.frame.ends <= moment for each in course.entries)
            was_passing = has_lapsed and any(each.frame.ends for each in course.at(set_at, as_it_was=True).entries)
            return bool(
                standing.stop
                or standing.is_in_conflict
                or is_news
                or was_passing
                or (has_lapsed and course.is_off(moment))
            )

        def is_just_stopped(course: Course) -> bool:
            """ "No tablets today" bears on any medicine, and any stop bears on "his tablets"."""
            stop, bears = course.at(moment).stop, self.may_be_of(course.person) and not (self.names and course.name)
            return bool(bears and stop and (stop.frame.ends or moment - stop.starts < JUST_CHANGED))

        changed = [*filter(has_changed, own), *filter(is_just_stopped, self.timeline.courses if self.is_a_dose else [])]
        that_day = Occasion(moment.date())
        return joined(
            accounts.standing(each, moment, that_day) or accounts.over(each, moment) or accounts.told(each.entries[-1])
            for each in changed
        )

    def is_stopped(self, now: datetime) -> bool:
        is_whole = bool(self.names) and all(any(are_same(c.name, name) for c in self.courses()) for name in self.names)
        has_begun = all(any(each.starts <= now for each in course.entries) for course in self.courses())
        is_off = all(each.is_off(now) and not each.at(now).is_in_conflict for each in self.courses())
        return is_whole and has_begun and is_off

    def _is_of_another_time(self, entry: Entry, due: datetime) -> bool:
        """His morning tablets have no bearing on the evening's, nor has the morning's dose of one taken twice."""
        parts = {part for course in self.courses() for dose in course.at(due).doses for part in dose.timing.parts}
        is_apart = entry.part != Part.of(due) and abs(due - entry.happened) > SHORTLY
        return is_apart and (not entry.name or entry.part in parts)

    def may_be_of(self, person: Person) -> bool:
        """Unless it names someone else."""
        return person is None or person in self._people or not self._people

    @cached_property
    def _people(self) -> list[str]:
        return self.timeline.patients.in_text(self.reminder.text)

    def _said_in(self, entry: Entry) -> set[str]:
        return set(self.timeline.view.language.tokens.terms(f"{entry.frame.words} {entry.frame.what}"))

    @cached_property
    def _terms(self) -> Name:
        language = self.timeline.view.language
        return name_of(self.reminder.text, language).union(language.tokens.terms(self.reminder.text))

    @cached_property
    def names(self) -> list[Name]:
        """Of the medicines that it names, by any name."""
        timeline = self.timeline
        told = {name_of(each.medicine, timeline.view.language): each.name for each in timeline.entries if each.name}
        own = {told[words] for words in longest(each for each in told if each <= self._terms)}
        others = (each for each in timeline.nicknames.in_text(self.reminder.text) if each not in own)
        return [*own, *(name for name in others if not any(name <= each for each in own))]
