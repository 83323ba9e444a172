"""A question on medicines: whose and which they are, and whether the courses or the log answer it."""

from dataclasses import dataclass, replace
from datetime import datetime

from daemon.answering.answers import Answer
from daemon.answering.doses import Doses
from daemon.answering.medicines import Medicines
from daemon.answering.references import References
from daemon.answering.rendering import Renderer
from daemon.journal.records import Fact
from daemon.language.meaning import DOSES, REGIMEN, AboutDoses, Question
from daemon.timeline.accounts import Account, Accounts, Occasion, joined
from daemon.timeline.medicines import Name, Part, are_same, timing_of
from daemon.timeline.patients import Person
from daemon.timeline.timeline import Timeline


@dataclass(frozen=True)
class Care:
    references: References
    renderer: Renderer

    def answer(self, question: Question, now: datetime) -> Answer | None:
        """None if no medicine like it is on record, so that a note or a leaflet may answer."""
        if (asked := question.doses) is None:
            return None
        timeline = Timeline(self.references.entities.view)
        missed = timeline.nicknames.in_text(question.text)  # the model may not have marked it
        name = missed[0] if len(missed) == 1 and not asked.medicine else timeline.nicknames.name(asked.medicine)
        unmarked = timeline.patients.in_text(question.text)
        asked = asked._replace(meant=unmarked[0]) if len(unmarked) == 1 and not asked.who else asked
        person = self._person(asked, name, timeline)
        if asked.kind in ("had", "last", "times", "missed"):
            is_on_record = any(each.is_a_dose for each in timeline.log) or timeline.courses
            found = self._of_the_log(question, asked, Doses(timeline, person, name, now)) if is_on_record else Account()
            # "Not today" must not sound like a dose to give, if there is none to be given.
            medicines = Medicines(timeline, self.renderer, now)
            is_off = any(each.is_off(now) for each in medicines.courses(person, name))
            wants_an_amount = question.wanted is Wanted.NUMBER and asked.kind == "had" and not question.past
            found = (
                joined([found, medicines.taken(person, name, now)]) if name and (is_off or wants_an_amount) else found
            )
        else:
            found = self._of_the_courses(question, asked, Doses(timeline, person, name, now))
        return _as_an_answer(found)

    def in_place_of(self, found: Answer, question: Question, now: datetime) -> Answer:
        """A statement on a dose may have been found as any other is. It is never left to pass for today's."""
        told = [each for each in found.sources if isinstance(each, Fact) and _tells_of_doses(each)]
        if not told or question.form in ("earlier", "told"):
            return found
        timeline = Timeline(self.references.entities.view)
        medicines, moment = Medicines(timeline, self.renderer, now), question.as_of or now
        own = [each for each in timeline.entries if each.fact in told and each.frame.kind in (*REGIMEN, *DOSES)]
        named, people = timeline.nicknames.in_text(question.text), timeline.patients.in_text(question.text)
        own = [each for each in own if not named or not each.name or any(are_same(name, each.name) for name in named)]
        if not (own := [each for each in own if not people or each.person in (None, *people)]):
            return Answer(timeline.view.language.phrases.not_found, trace=found.trace) if named or people else found
        is_outdated = any(course.is_outdated(each.fact, moment) for each in own for course in timeline.courses)
        if is_outdated or (named and not question.past and any(each.frame.happened for each in own)):
            accounts = [medicines.taken(each.person, each.name, moment) for each in own]
        else:
            accounts = []
        accounts += [Accounts(timeline.view, now).told(each) for each in own if each.frame.happened]
        account = joined(accounts)
        answer = _as_an_answer(account._replace(is_sure=account.is_sure and found.known))
        is_dated = question.past and question.form != "one" and not is_outdated  # by `Occasions`
        return replace(answer, trace=found.trace) if answer and not is_dated else found

    def _person(self, asked: AboutDoses, name: Name, timeline: Timeline) -> Person:
        patients, who = timeline.patients, asked.who
        if (person := patients.named(who, timeline.view.person)) is None:
            last = patients.named(asked.meant, timeline.view.person)
            is_meant = last in patients.takers and (not name or patients.takes(last, name)) and patients.fits(who, last)
            return last if is_meant else patients.guess(who, name)
        if person in patients.takers:
            return person
        return next(filter(None, map(patients.with_entity, self.references.meant_by(who))), person)

    def _of_the_log(self, question: Question, asked: AboutDoses, doses: Doses) -> Account:
        language, now = doses.timeline.view.language, doses.now
        spec = language.times.parse_time(asked.when, now)
        is_today = spec.weekdays == (now.weekday(),) and not (spec.direction or spec.within)
        days = None if is_today or spec.recurs else spec.days(now, past=True) or question.days
        days = None if days == (now.date(), now.date()) and asked.kind == "had" else days
        match asked.kind:
            case "last" if days is None:
                return doses.last(question.how_many)
            case "times":
                return doses.times(days)
            case "missed":
                return doses.missed(days)
        return doses.had(days, sorted(timing_of(asked.when, asked.medicine, language).parts))

    def _of_the_courses(self, question: Question, asked: AboutDoses, doses: Doses) -> Account:
        timeline, person, name, now = doses.timeline, doses.person, doses.name, doses.now
        medicines, language = Medicines(timeline, self.renderer, now), timeline.view.language
        if asked.kind == "changed" and not question.as_of:
            before = medicines.before(person, name) if question.form == "earlier" else Account()
            changes, taken = medicines.changes(person, name), medicines.taken(person, name, now)
            standing = (
                joined([Account(language.phrases.as_it_stands), taken]) if name and changes.sources[1:] else Account()
            )
            return before or joined([changes, standing]) or taken
        spec, timing = language.times.parse_time(asked.when, now), timing_of(asked.when, asked.medicine, language)
        moment, parts = question.as_of or now, sorted(timing.parts)
        is_for_now = asked.kind in ("due", "advice") or spec.ahead == 0 or spec.same_time
        is_one_day = is_for_now or (spec.has_day and len(set(spec.days(now) or ())) == 1)
        if asked.kind == "due" and not (name or parts or question.as_of):
            parts = [each for each in Part if each >= Part.of(now)]
        if parts and spec.ahead == 0:  # a change may begin tonight
            moment = max(now, now.replace(hour=0, minute=0) + timing.first_time)
        taken = medicines.taken(person, name, moment, Occasion(moment.date() if is_one_day else None, parts))
        lead = language.phrases.no_advice if asked.kind == "advice" else ""
        if not is_for_now or question.as_of:
            return taken
        had, is_only_listed = doses.today(parts), asked.kind == "takes" or not taken
        if had and not is_only_listed:  # it comes first, so that nobody gives it again on hearing the list
            said = joined([had, Account(language.phrases.is_to_be_taken), taken])
        elif is_only_listed or name:
            said = joined([taken, had if is_only_listed else doses.last(1)])
        else:
            said = joined([taken, Account(language.phrases.no_dose_today * (not doses.today(())))])
        return joined([Account(lead, is_sure=not lead), said]) if said else said


def is_of_doses(found: Answer) -> bool:
    return any(isinstance(each, Fact) and _tells_of_doses(each) for each in found.sources)


def _tells_of_doses(fact: Fact) -> bool:
    return any(each.kind in (*REGIMEN, *DOSES) for each in fact.frames)


def _as_an_answer(account: Account) -> Answer | None:
    return Answer(account.text, account.sources, known=account.is_sure and bool(account.sources)) if account else None
