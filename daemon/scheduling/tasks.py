"""What the log and the courses have to say when a reminder is due, so that nothing is ordered twice or wrongly."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from daemon.journal.records import Reminder, Timer
from daemon.journal.reminders import overdue_by
from daemon.scheduling.wording import say_what
from daemon.timeline.accounts import Account, Accounts, joined
from daemon.timeline.entries import Entry, Person
from daemon.timeline.medicines import Name, Part, common_in, may_be_same, timing_of
from daemon.timeline.regimen import Course
from daemon.timeline.timeline import Timeline
from daemon.timeline.wording import say_when
from daemon.times.recurrence import on_the_wall

SHORTLY, SAME_DOSE = timedelta(hours=3), timedelta(hours=12)
LATE = timedelta(minutes=45)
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
        return bool(self._names or self._terms.intersection(language.tokens.terms(" ".join(forms))))

    def in_place_of_the_order(self, due: datetime, now: datetime) -> str:
        """Empty if the reminder can be said as it was set."""
        language, accounts = self.timeline.view.language, Accounts(self.timeline.view, now)
        phrases, what = language.phrases, say_what(self.reminder, language)
        if entry := self.settled_by(due, now):
            return phrases.already_done.format(what=what, said=accounts.told(entry).text)
        changes, told = self.changes(now), joined(map(accounts.told, self.entries(due, now)[-MOST_SAID:]))
        if self.is_stopped(now):
            return phrases.reminder_is_stopped.format(what=what, said=changes.text).strip()
        if self.is_a_dose and overdue_by(due, now) > LATE:
            missed = phrases.late_dose.format(what=what, when=say_when(due, now, language))
            return " ".join(filter(None, [missed, told.text or phrases.not_told_if_done, changes.text]))
        said = joined([told, changes]).text
        return phrases.check_first.format(what=what, said=said) if said else ""

    def courses(self) -> list[Course]:
        """Those whose medicine it names."""
        return [each for each in self.timeline.courses if each.name and self._names_it(each.name, each.person)]

    def is_settled_by(self, entry: Entry) -> bool:
        """Whether the entry is of all that it asks for."""
        language = self.timeline.view.language
        bridging = language.statements.bridging_terms
        if not (entry.was_done and self._may_be_of(entry.person)) or entry.is_a_dose != self.is_a_dose:
            return False
        if not entry.is_a_dose:
            return bool(bridging(self.reminder.text)) and bridging(self.reminder.text) <= self._said_in(entry)
        is_clear = entry.person is not None or len(self.timeline.patients.called) < 2
        if not self._names:
            parts = (timing_of("", words, language).parts for words in (self.reminder.text, entry.medicine))
            return is_clear and not entry.name and len({*next(parts), *next(parts)}) < 2
        together = [each.name for each in self.timeline.log if each.fact is entry.fact and each.was_done]
        return is_clear and all(any(own and (own <= name or name <= own) for own in together) for name in self._names)

    def may_be_about(self, entry: Entry) -> bool:
        if not (entry.is_a_dose and self.is_a_dose and self._may_be_of(entry.person)):
            return self.is_settled_by(entry)
        apart, language = self.timeline.patients.takers.get(entry.person, set()), self.timeline.view.language
        return not self._names or any(may_be_same(name, entry.name, apart, language) for name in self._names)

    def entries(self, due: datetime, now: datetime) -> list[Entry]:
        """Those that are nearer to this time than to the one before it."""
        due, schedule = on_the_wall(due), self.reminder.schedule
        around = map(on_the_wall, schedule.between(due - 2 * SAME_DOSE, due + 2 * SAME_DOSE) if schedule else [])
        gaps = [due - each for each in around if each != due]
        since = due - min([2 * SAME_DOSE, *([each for each in gaps if each > timedelta(0)] or map(abs, gaps))]) / 2
        told = (each for each in self.timeline.log if since <= each.happened <= now and each.frame.kind != "retracts")
        return [each for each in told if self.may_be_about(each) and not self._is_of_another_time(each, due)]

    def settled_by(self, due: datetime, now: datetime) -> Entry | None:
        entries = self.entries(due, now)
        last = [
            each for each in entries if each.fact is entries[-1].fact and on_the_wall(due) - each.happened <= SHORTLY
        ]
        return next(filter(self.is_settled_by, last), None) if all(each.was_done for each in last) else None

    def changes(self, now: datetime) -> Account:
        """What stands of its medicines, if that is not what stood when it was set."""
        accounts, set_at = Accounts(self.timeline.view, now), self.reminder.at
        own = self.courses()
        if self.is_a_dose:  # "no tablets today" bears on any, and any stop on "his tablets"
            others = (
                each for each in self.timeline.courses if self._may_be_of(each.person) and not (own and each.name)
            )
            own += [
                each
                for each in others
                if (not self._names or not each.name)
                and (s := each.at(now).stop)
                and (s.frame.ends or now - s.starts < timedelta(days=7))
            ]
        changed = (
            each
            for each in own
            if (at := each.at(now)).stop
            or at.is_in_conflict
            or (at != each.at(set_at, as_it_was=True) and each.entries[1:])
        )
        return joined(accounts.standing(each, now) for each in changed)

    def is_stopped(self, now: datetime) -> bool:
        standing = [each.at(now) for each in self.courses()]
        is_whole = len(standing) >= len(self._names) > 0
        return is_whole and all(
            not each.is_in_conflict and (each.stop or not (each.doses or each.besides)) for each in standing
        )

    def _is_of_another_time(self, entry: Entry, due: datetime) -> bool:
        """His morning tablets have no bearing on the evening's."""
        return not entry.name and entry.part != Part.of(due) and due - entry.happened > SHORTLY

    def _names_it(self, name: Name, person: Person) -> bool:
        return (name <= self._terms or any(own <= name for own in self._common)) and self._may_be_of(person)

    def _may_be_of(self, person: Person) -> bool:
        """Unless it names someone else."""
        patients = self.timeline.patients
        named = {
            patients.named(word, self.reminder.person)
            for word in self.timeline.view.language.tokens.words(self.reminder.text)
        }
        named &= patients.takers.keys()
        return person is None or person in named or not named

    def _said_in(self, entry: Entry) -> set[str]:
        return set(self.timeline.view.language.tokens.terms(f"{entry.frame.words} {entry.frame.what}"))

    @property
    def _terms(self) -> set[str]:
        return (
            set()
            if isinstance(self.reminder, Timer)
            else set(self.timeline.view.language.tokens.terms(self.reminder.text))
        )

    @property
    def _common(self) -> list[Name]:
        return common_in(self.reminder.text, self.timeline.view.language)

    @property
    def _names(self) -> list[Name]:
        known = {
            *(each.name for each in self.timeline.courses),
            *(each.name for each in self.timeline.log if each.is_a_dose),
        }
        named = [name for name in known if name and name <= self._terms]
        return [*named, *(name for name in self._common if not any(name <= other for other in named))]
