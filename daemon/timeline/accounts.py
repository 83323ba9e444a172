"""What stands of a medicine, in words. It picks no side in a conflict, and works out no dose."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from daemon.journal.records import Fact
from daemon.journal.view import View
from daemon.timeline.entries import Entry
from daemon.timeline.medicines import Part, Timing
from daemon.timeline.regimen import Course, Dose, Standing
from daemon.timeline.wording import say_clause, say_dose, say_told


class Account(NamedTuple):
    text: str = ""
    sources: tuple[Fact, ...] = ()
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
        if standing.is_in_conflict:
            entries = [*(entry for dose in standing.doses for entry in dose.entries), *filter(None, [standing.stop])]
            every = sorted({*entries, *standing.besides}, key=lambda each: each.fact.order)
            lead = phrases.told_differently if every[1:] else phrases.not_sure_what_meant
            return joined([Account(lead.format(medicine=every[0].medicine), is_sure=False), *map(self.told, every)])
        if standing.stop:
            return joined([self.told(standing.stop), self._afterwards(course, standing.stop, standing)])
        doses = [each for each in standing.doses if occasion.has(each.timing)]
        besides = [each for each in standing.besides if doses or occasion.has(each.timing)]
        passing = (each.entry for each in doses if each.entry.frame.ends and moment == self.now)
        after = [self._afterwards(course, entry, standing) for entry in passing][:1]
        return joined([*map(self.dose, doses), *map(self.told, besides), *after])

    def coming(self, course: Course, moment: datetime) -> Account:
        """Less a stage that begins as a dose ends, which is said with that."""
        standing = course.at(moment)
        ends = {each.frame.ends for each in (standing.stop, *(dose.entry for dose in standing.doses)) if each}
        return joined(self.change(each) for each in course.coming(moment) if each.starts not in ends)

    def change(self, entry: Entry) -> Account:
        if entry.frame.kind in ("stops", "extra") or not (entry.frame.amount and entry.is_sure):
            return self.told(entry)
        return self._led(self.view.language.phrases.still_to_come, self.dose(Dose.of(entry)))

    def dose(self, dose: Dose) -> Account:
        return Account(say_dose(dose, self.now, self.view), tuple(each.fact for each in dose.entries))

    def told(self, entry: Entry) -> Account:
        return Account(say_told(entry, self.now, self.view), (entry.fact,), entry.is_sure)

    def clause(self, entry: Entry) -> Account:
        return Account(self.view.language.retelling.sentence(say_clause(entry, self.now, self.view)), (entry.fact,))

    def _afterwards(self, course: Course, passing: Entry, standing: Standing) -> Account:
        """What holds when it ends."""
        later = course.at(passing.frame.ends) if passing.frame.ends else Standing()
        doses = [each for each in later.doses if standing.stop or each not in standing.doses]
        is_open = later.is_in_conflict or later.besides
        if later.stop or is_open:
            return joined(self.told(each) for each in (later.stop, *later.besides) if each and each is not passing)
        return self._led(self.view.language.phrases.after_that, joined(map(self.dose, doses)))

    def _led(self, phrase: str, account: Account) -> Account:
        return account._replace(text=phrase.format(said=account.text)) if account else account
