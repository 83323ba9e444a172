"""A question on medicines: whose and which they are, and whether the courses or the log answer it."""

from dataclasses import dataclass, replace
from datetime import datetime

from daemon.answering.answers import Answer
from daemon.answering.doses import RECENTLY, Doses
from daemon.answering.medicines import Medicines
from daemon.answering.omissions import Omissions
from daemon.answering.references import References
from daemon.answering.rendering import Renderer
from daemon.journal.records import Fact
from daemon.journal.spans import midnight
from daemon.language.meaning import ME, OF_MEDICINES, AboutDoses, Question, Wanted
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
        doses = Doses(timeline, self._person(question, asked, name, timeline), name, now)
        medicines = Medicines(timeline, self.renderer, now)
        if asked.kind in ("had", "last", "times", "missed"):
            return _as_an_answer(_of_the_log(question, asked, doses, medicines))
        if asked.kind == "changed" and not question.as_of:
            return _as_an_answer(_of_changes(question, doses, medicines))
        if asked.kind == "advice" and not name:
            return Answer(timeline.view.language.phrases.no_advice) if timeline.courses else None
        is_the_speaker = doses.person in (ME, timeline.view.person or ME)
        if is_the_speaker and name and not medicines.courses(doses.person, name):  # "do I give the warfarin today"
            doses = replace(doses, person=timeline.patients.guess("", name))
            said = _of_what_stands(question, asked, doses, medicines)
            return _as_an_answer(joined([medicines.whose(doses.person), said]) if doses.person and said else said)
        return _as_an_answer(_of_what_stands(question, asked, doses, medicines))

    def under_another_name(self, question: Question, now: datetime) -> Answer | None:
        """ "Which insulin does he have" may be about any of his medicines."""
        asked = question.doses
        if not (asked and asked.medicine and asked.kind in ("takes", "due")):
            return None
        every = self.answer(replace(question, lead_in="", core="", doses=asked._replace(medicine="")), now)
        lead = self.references.entities.view.language.phrases.not_by_that_name
        return Answer(f"{lead} {every.text}", every.sources) if every and every.sources else None

    def in_place_of(self, found: Answer, question: Question, now: datetime) -> Answer:
        """A statement on a dose may have been found as any other is. It is never left to pass for today's."""
        told = [each for each in found.sources if isinstance(each, Fact) and each.tells_of(OF_MEDICINES)]
        is_of_other_things = question.is_gathered and not question.doses and len(told) < len(found.sources)
        if not told or is_of_other_things or question.form in ("earlier", "told"):
            return found
        timeline = Timeline(self.references.entities.view)
        medicines, moment = Medicines(timeline, self.renderer, now), question.as_of or now
        own = [each for each in timeline.entries if each.fact in told and each.frame.kind in OF_MEDICINES]
        if not (own := [each for each in own if each.name or each.frame.amount or (each.medicine and each.is_a_dose)]):
            return found
        named, people = timeline.nicknames.in_text(question.text), timeline.patients.in_text(question.text)
        own = [each for each in own if not named or not each.name or any(are_same(name, each.name) for name in named)]
        if not (own := [each for each in own if not people or each.person in (None, *people)]):
            return Answer(timeline.view.language.phrases.not_found, trace=found.trace) if named or people else found
        telling = timeline.view.language.statements.bridging_terms
        asked = telling(question.core) - telling(" ".join(each.frame.who for each in own))
        is_only_a_dose = all(each.frame.happened and each.frame.words in each.fact.text for each in own)
        if (
            is_only_a_dose
            and asked
            and not (question.doses or named or any(asked & telling(each.text) for each in told))
        ):
            return Answer(timeline.view.language.phrases.not_found, trace=found.trace)
        is_outdated = any(course.is_outdated(each.fact, moment) for each in own for course in timeline.courses)
        deeds = [Accounts(timeline.view, now).told(each) for each in own if each.frame.happened]
        needs_the_dose = is_outdated or (named and deeds and not question.past)
        account = joined([*(medicines.taken(each.person, each.name, moment) for each in own if needs_the_dose), *deeds])
        answer = _as_an_answer(account._replace(is_sure=account.is_sure and found.known))
        is_dated = question.past and question.form != "one" and not is_outdated  # by `Occasions`
        return replace(answer, trace=found.trace) if answer and not is_dated else found

    def _person(self, question: Question, asked: AboutDoses, name: Name, timeline: Timeline) -> Person:
        patients, who = timeline.patients, asked.who
        if (person := patients.named(who, timeline.view.person)) is None:
            if len(unmarked := patients.in_text(question.text)) == 1 and patients.fits(who, unmarked[0]):
                return unmarked[0]
            last = patients.named(asked.meant, timeline.view.person)
            is_meant = last in patients.takers and (not name or patients.takes(last, name)) and patients.fits(who, last)
            return last if is_meant else patients.guess(who, name)
        if person in patients.takers:
            return person
        return next(filter(None, map(patients.with_entity, self.references.meant_by(who))), person)


def _of_the_log(question: Question, asked: AboutDoses, doses: Doses, medicines: Medicines) -> Account:
    timeline, person, name, now = doses.timeline, doses.person, doses.name, doses.now
    if not (timeline.courses or any(each.is_a_dose for each in timeline.log)):
        return Account()
    spec = timeline.view.language.times.parse_time(asked.when, now)
    is_today = spec.weekdays == (now.weekday(),) and not (spec.direction or spec.within)
    days = None if is_today or spec.recurs else spec.days(now, past=True) or question.days
    if asked.kind == "last" and days is None:
        found = doses.last(question.how_many)
    elif asked.kind in ("times", "missed"):
        found = doses.times(days) if asked.kind == "times" else doses.missed(days)
    else:
        parts = sorted(timing_of(asked.when, asked.medicine, timeline.view.language).parts)
        found = doses.had(None if days == (now.date(), now.date()) else days, parts)
    since = midnight(days[0]) if days else now - RECENTLY
    if name and (left_out := Omissions(timeline, now).of_doses(found, person, name, since)):
        found = joined([Account(timeline.view.language.phrases.please_check, is_sure=False), left_out, found])
    # "Not today" must not sound like a dose to give, if there is none to be given.
    is_off = any(each.is_off(now) for each in medicines.courses(person, name))
    wants_an_amount = question.wanted is Wanted.NUMBER and asked.kind == "had" and not question.past
    wants_an_amount |= asked.kind == "times" and not (found.is_sure and question.past)  # "how much today?"
    return joined([found, medicines.taken(person, name, now)]) if name and (is_off or wants_an_amount) else found


def _of_changes(question: Question, doses: Doses, medicines: Medicines) -> Account:
    person, name, phrases = doses.person, doses.name, doses.timeline.view.language.phrases
    if question.form == "earlier" and (before := medicines.before(person, name)):
        return before
    changes, taken = medicines.changes(person, name), medicines.taken(person, name, doses.now)
    return joined([changes, Account(phrases.as_it_stands), taken]) if name and changes.sources[1:] else changes or taken


def _of_what_stands(question: Question, asked: AboutDoses, doses: Doses, medicines: Medicines) -> Account:
    """For today, with what has been had."""
    language, name, now = doses.timeline.view.language, doses.name, doses.now
    spec, timing = language.times.parse_time(asked.when, now), timing_of(asked.when, asked.medicine, language)
    moment, parts = question.as_of or now, sorted(timing.parts)
    is_for_now = not question.as_of and (asked.kind in ("due", "advice") or spec.ahead == 0 or spec.same_time)
    is_one_day = is_for_now or (spec.has_day and len(set(spec.days(now) or ())) == 1)
    if is_for_now and asked.kind == "due" and not (name or parts):
        parts = [each for each in Part if each >= Part.of(now)]
    if timing.minutes and (is_one_day or not spec.has_day):  # a change may begin tonight
        moment = max(now, midnight(moment.date()) + timing.first_time) if moment >= now else moment
    taken = medicines.taken(doses.person, name, moment, Occasion(moment.date() if is_one_day else None, parts))
    had, omissions = doses.today(parts) if is_for_now else Account(), Omissions(doses.timeline, now)
    if taken and not name:
        taken = joined([taken, omissions.of_strays(taken, doses.person)])
    elif taken and is_for_now:
        had = joined([had, omissions.of_doses(joined([had, taken]), doses.person, name, midnight(now.date()))])
    if asked.kind == "takes" or not (taken and is_for_now):
        said = joined([taken, had])
    elif had:  # it comes first, so that nobody gives it again on hearing the list
        said = joined([had, Account(language.phrases.is_to_be_taken), taken, doses.still_untold(parts)])
    else:
        said = joined(
            [taken, doses.last(1) if name else Account(language.phrases.no_dose_today * (not doses.today(())))]
        )
    return (
        joined([Account(language.phrases.no_advice, is_sure=False), said]) if said and asked.kind == "advice" else said
    )


def is_of_doses(found: Answer) -> bool:
    return any(isinstance(each, Fact) and each.tells_of(OF_MEDICINES) for each in found.sources)


def _as_an_answer(account: Account) -> Answer | None:
    return Answer(account.text, account.sources, known=account.is_sure and bool(account.sources)) if account else None
