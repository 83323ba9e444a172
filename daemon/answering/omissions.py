"""The frame model can misread. So an answer on medicines ends with any words that bear on it and that it left out."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from daemon.journal.facts import told_between
from daemon.journal.records import Fact
from daemon.language.meaning import REGIMEN
from daemon.timeline.accounts import Account, Accounts, joined
from daemon.timeline.entries import Entry
from daemon.timeline.medicines import Name, are_same, is_of_the_sort
from daemon.timeline.patients import Person
from daemon.timeline.timeline import Timeline

LOOKED_AT, MOST_SAID = 200, 3
FOLLOWS_WITHIN = timedelta(minutes=45)


@dataclass(frozen=True)
class Omissions:
    timeline: Timeline
    now: datetime

    def of_doses(self, said: Account, person: Person, name: Name, since: datetime) -> Account:
        """Statements that name it, or may put an entry right, and that are no dose in the log."""
        timeline, patients = self.timeline, self.timeline.patients
        placed = {each.fact.id for each in timeline.entries if are_same(each.name, name) and _is_plain(each)}
        logged = [each.at for each in said.sources if isinstance(each, Fact) and each.at >= since]

        def bears(fact: Fact) -> bool:
            if (people := patients.in_text(fact.text)) and person and person not in people:
                return False
            is_a_reversal = any(each.kind in ("retracts", "refused", "unsure") for each in fact.frames)
            if is_a_reversal and not timeline.nicknames.in_text(fact.text):
                return any(timedelta(0) < fact.at - each < FOLLOWS_WITHIN for each in logged)
            return fact.id not in placed and self._names(fact.text, name)

        told = told_between(timeline.view, since, self.now, LOOKED_AT)
        return self._quoted(each for each in told if each not in said.sources and bears(each))

    def of_strays(self, said: Account, person: Person) -> Account:
        """A medicine of someone who was heard of only in that clause, where "he" or "she" may be this person."""
        timeline, is_pronoun = self.timeline, self.timeline.view.language.entities.is_pronoun
        words = timeline.view.language.tokens.words
        strays = (
            entry.fact
            for course in timeline.courses
            if person and course.person not in (None, person) and not course.is_off(self.now)
            for entry in course.entries[:1]
            if all(each.fact is entry.fact for each in timeline.entries if each.person == course.person)
            if any(is_pronoun(each) and timeline.patients.may_mean(each, person) for each in words(entry.frame.words))
        )
        return self._quoted(each for each in strays if each not in said.sources)

    def _names(self, text: str, name: Name) -> bool:
        language = self.timeline.view.language
        named = self.timeline.nicknames.in_text(text)
        is_spelt_out = bool(name) and name <= set(language.tokens.terms(text))
        return is_spelt_out or any(are_same(name, each) or is_of_the_sort(each, name, language) for each in named)

    def _quoted(self, facts: Iterable[Fact]) -> Account:
        latest = sorted(set(facts), key=lambda each: each.order)[-MOST_SAID:]
        return joined(map(Accounts(self.timeline.view, self.now).whole, latest))


def _is_plain(entry: Entry) -> bool:
    """It was read as a dose, or as an instruction with something in it."""
    frame = entry.frame
    return entry.is_a_dose or (frame.kind in REGIMEN and bool(entry.is_news or frame.amount or frame.when))
