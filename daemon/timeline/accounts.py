"""What stands of a medicine, in words. It picks no side in a conflict, and works out no dose."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from daemon.journal.records import Fact, Memory
from daemon.journal.view import View
from daemon.language.meaning import REGIMEN
from daemon.timeline.entries import Entry
from daemon.timeline.medicines import Part, Timing
from daemon.timeline.regimen import Course, Dose, Standing
from daemon.timeline.wording import say_dose, say_statement, say_told, say_when


class Account(NamedTuple):
    text: str = ""
    sources: tuple[Memory, ...] = ()
    is_sure: bool = True

    def __bool__(self) -> bool:
        return bool(self.text)


class Occasion(NamedTuple):
    """The doses that are asked about."""

    day: date | None = None
    parts: Collection[Part] = ()

    def has(self, timing: Timing) -> bool:
        """One with no time of day may fall in any part."""
        is_in_a_part = not (self.parts and timing.minutes) or not timing.parts.isdisjoint(self.parts)
        return is_in_a_part and (self.day is None or timing.falls_on(self.day))


ANY_TIME = Occasion()


def joined(accounts: Iterable[Account]) -> Account:
    said = [each for each in dict.fromkeys(accounts) if each]
    sources = dict.fromkeys(fact for each in said for fact in each.sources)
    return Account(" ".join(each.text for each in said), tuple(sources), all(each.is_sure for each in said))


@dataclass(frozen=True)
class Accounts:
    view: View
    now: datetime

    def standing(self, course: Course, moment: datetime, occasion: Occasion = ANY_TIME) -> Account:
        """Empty if none of it falls on the occasion."""
        standing, phrases = course.at(moment, as_it_was=moment < self.now), self.view.language.phrases
        is_today = moment >= self.now and moment.date() == self.now.date()
        if standing.is_in_conflict:
            entries = [*(entry for dose in standing.doses for entry in dose.entries), *filter(None, [standing.stop])]
            every = sorted({*entries, *standing.besides}, key=lambda each: each.fact.order)
            if every[1:]:
                medicine = next(filter(None, (each.medicine for each in every)), phrases.a_medicine)
                differ = Account(phrases.told_differently.format(medicine=medicine), is_sure=False)
                return joined([differ, *(self._uncut(each, course) for each in every)])
            only, fact = self.told(every[0]), every[0].fact
            if fact.outdated_by:
                return self._led(phrases.not_sure_if_current, only)
            return only._replace(is_sure=not fact.doubtful)  # its own words leave nothing to misread
        if standing.stop:
            lead = phrases.is_paused if standing.stop.frame.ends or course.coming(moment) else phrases.is_stopped
            said = Account(lead.format(medicine=standing.stop.medicine) * bool(course.name and is_today))
            return joined([said, self.told(standing.stop), self._afterwards(course, standing.stop, standing)])
        if standing.changes and standing.doses:  # the old dose must not pass for today's
            changed = Account(phrases.is_changed.format(medicine=standing.doses[0].entry.medicine), is_sure=False)
            before = self._led(phrases.before_that, joined(map(self.dose, standing.doses)))
            return joined([changed, *map(self.told, standing.besides), before])
        doses = [each for each in standing.doses if occasion.has(each.timing)]
        besides = [each for each in standing.besides if doses or occasion.has(each.timing)]
        passing = (each.entry for each in doses if each.entry.frame.ends and is_today)
        after = [self._afterwards(course, entry, standing) for entry in passing][:1]
        return joined([*(self._with_its_fellows(each, standing) for each in doses), *map(self.told, besides), *after])

    def over(self, course: Course, moment: datetime) -> Account:
        """Empty unless it has run its course."""
        if course.at(moment).entries or course.coming(moment):
            return Account()
        last, phrases = course.entries[-1], self.view.language.phrases
        return joined(
            [Account(phrases.course_is_over.format(medicine=last.medicine or phrases.a_medicine)), self.told(last)]
        )

    def coming(self, course: Course, moment: datetime) -> Account:
        """Less a stage that begins as a dose ends, which is said with that."""
        standing = course.at(moment)
        ends = {each.frame.ends for each in (standing.stop, *(dose.entry for dose in standing.doses)) if each}
        coming = course.coming(moment)
        is_a_taper = bool(coming) and coming[0].starts in ends
        return joined(self.change(each) for each in coming if not (is_a_taper and each.fact is coming[0].fact))

    def change(self, entry: Entry) -> Account:
        if entry.frame.kind in ("stops", "extra") or not (entry.frame.amount and entry.is_sure):
            return self.told(entry)
        return self._led(self.view.language.phrases.still_to_come, self.dose(Dose.of(entry)))

    def dose(self, dose: Dose) -> Account:
        return Account(say_dose(dose, self.now, self.view), tuple(each.fact for each in dose.entries))

    def told(self, entry: Entry) -> Account:
        return Account(say_told(entry, self.now, self.view), (entry.fact,), entry.is_sure)

    def whole(self, fact: Fact) -> Account:
        """Its own words, with nothing made of them."""
        language = self.view.language
        when, said = say_when(fact.at, self.now, language), say_statement(fact, self.now, self.view)
        return Account(language.retelling.sentence(language.phrases.also_told.format(when=when, said=said)), (fact,))

    def _uncut(self, entry: Entry, course: Course) -> Account:
        """Its whole statement, if that has other clauses on the medicine: in a conflict they may have been misread."""
        is_cut = any(each.fact is entry.fact and each is not entry for each in course.entries)
        return self.whole(entry.fact) if is_cut else self.told(entry)

    def _with_its_fellows(self, dose: Dose, standing: Standing) -> Account:
        """ "Two before breakfast and one before supper" is one instruction, and is never cut."""
        fact = dose.entry.fact
        fellows = [each for each in standing.doses if each.entry.fact is fact]
        told = [each for each in fact.frames if each.kind in REGIMEN]
        is_as_told = not any(each.entry.is_news or each.entries[1:] for each in fellows) and len(told) == len(fellows)
        if not (fellows[1:] and is_as_told):
            return self.dose(dose)
        return Account(self.view.language.retelling.sentence(say_statement(fact, self.now, self.view)), (fact,))

    def _afterwards(self, course: Course, passing: Entry, standing: Standing) -> Account:
        """What holds when it ends."""
        later = course.at(passing.frame.ends) if passing.frame.ends else Standing()
        doses = [each for each in later.doses if standing.stop or each not in standing.doses]
        if later.stop and later.stop is not passing and not later.is_in_conflict:
            return Account(self.view.language.phrases.then_it_stops, (later.stop.fact,))
        if later.stop or later.is_in_conflict or later.besides:
            return joined(self.told(each) for each in (later.stop, *later.besides) if each and each is not passing)
        return self._led(self.view.language.phrases.after_that, joined(map(self.dose, doses)))

    def _led(self, phrase: str, account: Account) -> Account:
        return account._replace(text=phrase.format(said=account.text)) if account else account
