"""Questions on what someone takes. They are answered from the courses, and never by the nearest statement."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from daemon.answering.guards import holds_a_dose
from daemon.answering.rendering import Renderer
from daemon.journal.records import Fact
from daemon.journal.reminders import pending
from daemon.journal.spans import midnight
from daemon.language.meaning import ME, REGIMEN
from daemon.scheduling.tasks import Task
from daemon.scheduling.wording import say_entry
from daemon.search.keywords import Keywords
from daemon.timeline.accounts import ANY_TIME, Account, Accounts, Occasion, joined
from daemon.timeline.medicines import Name, Part, are_same, is_common, is_of_the_sort, may_be_same
from daemon.timeline.patients import Person
from daemon.timeline.regimen import Course, Standing
from daemon.timeline.timeline import Timeline
from daemon.timeline.wording import near_day
from daemon.times.recurrence import on_the_wall

LOOSE_FOR = timedelta(days=30)  # a change that could not be placed is mentioned for so long
WEEK = timedelta(days=7)
MOST_REMARKS, MOST_CHANGES, LOOKED_AT = 2, 4, 30


@dataclass(frozen=True)
class Medicines:
    timeline: Timeline
    renderer: Renderer
    now: datetime

    def courses(self, person: Person, name: Name) -> list[Course]:
        """All of the person's, if no medicine is named."""
        own = [each for each in self.timeline.courses if None in (person, each.person) or each.person == person]
        language = self.timeline.view.language
        return [e for e in own if not name or are_same(name, e.name) or is_of_the_sort(e.name, name, language)]

    def taken(self, person: Person, name: Name, moment: datetime, occasion: Occasion = ANY_TIME) -> Account:
        """Of one medicine, or of all. Empty if nothing was ever said of it."""
        phrases, courses = self.timeline.view.language.phrases, self.courses(person, name)
        people = list(dict.fromkeys(each.person for each in courses))
        names_them = len(self.timeline.patients.called) > 1 and (person is None or None in people)
        names_them |= None in people and person not in (
            None,
            ME,
            self.timeline.view.person,
            *self.timeline.patients.called,
        )
        said = []
        for each in people:
            own = self._of_one_person([course for course in courses if course.person == each], name, moment, occasion)
            said += [self.whose(each), own] if own and names_them else [own]
        if courses and not any(said):
            stopped = [each for each in courses if (was := each.at(moment)).stop and _falls_on(was, occasion)]
            every = joined(self._accounts.standing(each, moment) for each in (courses if name else stopped))
            last = every or joined(self._accounts.told(each.entries[-1]) for each in courses if name)
            return joined([Account(phrases.none_then, (courses[0].entries[-1].fact,)), last])
        reminded = self._only_reminded(person, name, moment, occasion) if moment >= self.now else ()
        return joined([*said, *(self._loose(person, courses, moment) if courses else []), *reminded])

    def _only_reminded(self, person: Person, name: Name, moment: datetime, occasion: Occasion) -> Iterator[Account]:
        """A dose may never have been told but as a reminder."""
        language, day = self.timeline.view.language, midnight(moment.date())
        for reminder in pending(self.timeline.view):
            task, schedule = Task(reminder, self.timeline), reminder.schedule
            is_it = any(not name or are_same(name, each) for each in task.names) and task.may_be_of(person)
            if not (is_it and schedule and schedule.rules) or any(each.at(moment).entries for each in task.courses()):
                continue
            times = map(on_the_wall, schedule.between(day, day + WEEK))
            if any(occasion.day in (None, each.date()) and Part.of(each) in (occasion.parts or Part) for each in times):
                yield Account(
                    language.phrases.has_a_reminder.format(entry=say_entry(reminder, self.now, language)), (reminder,)
                )

    def changes(self, person: Person, name: Name) -> Account:
        """The latest, in the order of telling. Of one medicine, that goes back to its first dose."""
        courses = self.courses(person, name)
        entries = [entry for each in courses for entry in each.entries if name or entry.is_news]
        latest = sorted(entries, key=lambda each: each.fact.order)[-MOST_CHANGES:]
        return joined(map(self._accounts.told, latest))

    def before(self, person: Person, name: Name) -> Account:
        """The dose that the standing one took the place of."""
        for course in self.courses(person, name)[: bool(name)]:
            standing = course.at(self.now)
            began = max((each.starts for each in standing.entries), default=self.now)
            if began <= self.now and (was := self._accounts.standing(course, began - timedelta(microseconds=1))):
                return was._replace(text=self.timeline.view.language.phrases.before_that.format(said=was.text))
        return Account()

    def _of_one_person(self, courses: Sequence[Course], name: Name, moment: datetime, occasion: Occasion) -> Account:
        """What has no time of day comes after what has, and what is stopped or still to come after both."""
        accounts, phrases = self._accounts, self.timeline.view.language.phrases
        timed, untimed, others = list[Account](), list[Account](), list[Account]()
        for course in courses:
            standing, said = course.at(moment, as_it_was=moment < self.now), accounts.standing(course, moment, occasion)
            if (stop := standing.stop) and not standing.is_in_conflict:
                others += [said] if name or (_falls_on(standing, occasion) and stop.frame.ends) else []
            else:
                has_a_time = name or not occasion.parts or any(each.timing.minutes for each in standing.doses)
                (timed if has_a_time else untimed).append(said)
            others += [accounts.over(course, moment)] if name and moment >= self.now else []
            if not (said or standing.doses or standing.stop) and name and course.coming(moment):
                others.append(Account(phrases.no_dose_until_then, is_sure=False))
            if moment >= self.now and (said or not standing.doses):
                others += [accounts.coming(course, moment), *self._remarks(course)]
        untimed = [Account(phrases.with_no_time), *untimed] if any(untimed) else []
        return joined([*timed, *untimed, *others])

    def _remarks(self, course: Course) -> list[Account]:
        """Later statements that name it and may change it, though the frame model saw no change in them."""
        view, last = self.timeline.view, max(each.fact.order for each in course.entries)
        language, called = (
            view.language,
            {term for each in course.entries for term in view.language.tokens.terms(each.medicine)},
        )
        ids = Keywords(view).newest(called, LOOKED_AT) if course.name else []
        later = (fact for fact in view.facts(ids) if fact.order > last and self._may_change(fact, course))
        naming = [
            fact
            for fact in later
            if any(are_same(course.name, each) for each in self.timeline.nicknames.in_text(fact.text))
        ]
        return [
            Account(language.retelling.sentence(self._also(fact)), (fact,), is_sure=not fact.tells_of(REGIMEN))
            for fact in sorted(naming, key=lambda each: each.order)[-MOST_REMARKS:]
        ]

    def _may_change(self, fact: Fact, course: Course) -> bool:
        reading, own = (
            self.renderer.compounds.readings.of(fact),
            [e for e in self.timeline.entries if e.fact.id == fact.id],
        )
        people = self.timeline.patients.in_text(fact.text)
        is_anothers = course.person and people and course.person not in people
        if is_anothers or any(each.frame.happened or are_same(each.name, course.name) for each in own):
            return False
        is_a_change = reading.kind in ("ended", "denied") or holds_a_dose(fact.text, self.timeline.view.language)
        return any(each.is_news for each in own) or (reading.is_vouched_for and is_a_change)

    def _also(self, fact: Fact) -> str:
        language = self.timeline.view.language
        when = near_day(fact.at.date(), self.now.date(), language)
        return language.phrases.also_told.format(when=when, said=self.renderer.retell(fact, self.now))

    def _loose(self, person: Person, said: Sequence[Course], moment: datetime) -> list[Account]:
        """Changes to "his tablets", or to a name that nothing else has, which may be about what was asked."""
        language, own = self.timeline.view.language, self.courses(person, frozenset())
        apart = [each.name for each in own if each.entries[0].frame.kind == "takes"]
        return [
            self._accounts.told(entry)._replace(is_sure=False)
            for course in own
            if course not in said and course.entries[0].frame.kind in ("changes", "stops")
            if not is_common(course.name, language) or not all(is_common(each.name, language) for each in said)
            if any(may_be_same(course.name, each.name, apart, language) for each in said)
            for entry in course.entries[-1:]
            if entry.frame.holds_at(moment, entry.fact.at) and timedelta(0) <= moment - entry.starts < LOOSE_FOR
            if entry.fact.order > min(each.entries[-1].fact.order for each in said)
        ]

    def whose(self, person: Person) -> Account:
        phrases, patients = self.timeline.view.language.phrases, self.timeline.patients
        if person not in patients.called:
            return Account(phrases.not_sure_whose, is_sure=False)
        return Account(phrases.for_whom.format(name=patients.say(person)), patients.called[person][:1])

    @property
    def _accounts(self) -> Accounts:
        return Accounts(self.timeline.view, self.now)


def _falls_on(standing: Standing, occasion: Occasion) -> bool:
    return not standing.doses or any(occasion.has(each.timing) for each in standing.doses)
