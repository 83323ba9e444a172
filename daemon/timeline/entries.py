"""Frames with their statements, and with whom and which medicine each is about."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from daemon.journal.records import Fact, Frame, in_one_breath
from daemon.language import Language
from daemon.language.meaning import DEEDS, DOSES, REGIMEN
from daemon.timeline.medicines import EVERY_DAY, Name, Part, Timing, timing_of
from daemon.timeline.nicknames import Nicknames
from daemon.timeline.patients import Patients, Person


@dataclass(frozen=True, eq=False)
class Entry:
    fact: Fact
    frame: Frame
    person: Person = None
    name: Name = frozenset()
    medicine: str = ""  # in words, which may be another clause's
    timing: Timing = Timing()  # noqa: RUF009 (it is frozen)

    @property
    def is_sure(self) -> bool:
        return not (self.frame.in_doubt or self.fact.doubtful or self.fact.outdated_by)

    @property
    def starts(self) -> datetime:
        return self.frame.starts or self.fact.at

    @property
    def happened(self) -> datetime:
        return self.frame.happened or self.fact.at

    @property
    def is_news(self) -> bool:
        """Whether its words tell of a change."""
        return self.frame.kind != "takes" or self.frame.has_a_span(self.fact.at)

    @property
    def is_a_dose(self) -> bool:
        return self.frame.kind in DOSES or (self.frame.kind == "retracts" and bool(self.medicine))

    @property
    def was_done(self) -> bool:
        return self.frame.kind in ("given", "did") and self.is_sure

    @property
    def part(self) -> Part:
        """Morning tablets are the morning's, however late they were had."""
        named = self.timing.parts
        return named.pop() if len(named) == 1 else Part.of(self.happened)

    def but(self, **changes: object) -> "Entry":
        return replace(self, frame=self.frame.model_copy(update=changes))

    def is_of(self, person: Person) -> bool:
        """Or may be."""
        return None in (person, self.person) or person == self.person


def entries_of(facts: Iterable[Fact], patients: Patients, nicknames: Nicknames) -> list[Entry]:
    """In the order of telling. A clause that leaves out the person or the medicine goes on with the last one's."""
    found: list[Entry] = []
    language = patients.view.language
    for fact in sorted(facts, key=lambda each: each.order):
        for frame in (each for each in fact.frames if each.kind in (*REGIMEN, *DEEDS)):
            last = found[-1] if found and in_one_breath(fact, found[-1].fact) else None
            goes_on = last and last.fact is fact and frame.kind != "retracts" and last.frame.kind != "retracts"
            medicine = frame.medicine or (last.medicine if last and goes_on else "")
            person, timing = patients.named(frame.who, fact.person), _timing(frame, fact, language)
            entry = Entry(fact, frame, person, nicknames.name(medicine), medicine, timing)
            found.append(entry := replace(entry, person=entry.person or _meant(entry, last, patients)))
            if entry.person and frame.kind in (*REGIMEN, *DOSES):
                patients.note(entry.person, fact, frame, entry.name if frame.kind in REGIMEN else frozenset())
    return [each if each.person else replace(each, person=_guessed(each, patients)) for each in found]


def _timing(frame: Frame, fact: Fact, language: Language) -> Timing:
    timing = timing_of(frame.when, frame.medicine, language)
    if frame.has_a_span(fact.at) and not (frame.since or frame.until):  # its day says when it begins
        return Timing(timing.minutes)
    if frame.kind not in ("takes", "changes", "then"):
        return timing
    if not timing.weekdays and language.times.parse_time(frame.when, fact.at).unit == "week":
        return replace(timing, weekdays=timing_of(frame.words, "", language).weekdays)  # "weekly, from Tuesday"
    fellows = (each for each in fact.frames if each.amount not in ("", frame.amount) and each.starts == frame.starts)
    fellows = (each for each in fellows if each.kind in ("takes", "changes") and not (each.medicine and frame.medicine))
    named = frozenset[int]().union(*(timing_of(each.when, "", language).weekdays for each in fellows))
    if named and frame.amount and not timing.weekdays:  # "and three on the other days"
        return replace(timing, weekdays=EVERY_DAY - named)
    before, _, after = (language.tokens.words(each) for each in frame.words.partition(frame.when or frame.words))
    beside = {*before[-1:], *language.tokens.words(frame.when), *after[:1] * (len(after) == 1)}
    return replace(timing, is_all=bool(timing and beside.intersection(language.vocabulary.exclusives)))


def _meant(entry: Entry, last: Entry | None, patients: Patients) -> Person:
    pronoun, guessed = entry.frame.who, _guessed(entry, patients)
    follows = last and last.person and patients.fits(pronoun, last.person) and not _is_of_several(entry, patients)
    is_shown = patients.takes(guessed, entry.name) or guessed in patients.in_text(entry.fact.text)
    if last and follows and (last.fact is entry.fact or not is_shown):
        return last.person
    return patients.linked(entry.fact) if pronoun and not patients.takers else guessed


def _guessed(entry: Entry, patients: Patients) -> Person:
    """Its statement may name them in another clause."""
    if _is_of_several(entry, patients):
        return None
    named = [each for each in patients.in_text(entry.fact.text) if patients.fits(entry.frame.who, each)]
    is_the_giver = entry.frame.happened and entry.name and not any(patients.takes(each, entry.name) for each in named)
    return named[0] if len(named) == 1 and not is_the_giver else patients.guess(entry.frame.who, entry.name)


def _is_of_several(entry: Entry, patients: Patients) -> bool:
    vocabulary, said = patients.view.language.vocabulary, patients.view.language.tokens.words(entry.frame.who)
    return not set(said).isdisjoint([*vocabulary.joiners, *vocabulary.every])
