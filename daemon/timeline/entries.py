"""Frames with their statements, and with whom and which medicine each is about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from daemon.graph.entities import Entities
from daemon.journal.records import Fact, Frame, in_one_breath
from daemon.journal.view import View
from daemon.language.meaning import DOSES, ME, REGIMEN
from daemon.search.keywords import Keywords
from daemon.timeline.medicines import Name, Part, Timing, are_same, common_in, is_common, name_of, timing_of

Person = int | str | None  # an entity, or else the words for one. None if that is not known
MOST_EXPLAINING = 8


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

    def is_of(self, person: Person) -> bool:
        """Or may be."""
        return None in (person, self.person) or person == self.person


@dataclass
class Patients:
    """Who takes what. A carer says "he" all day, long after anyone was named."""

    view: View
    takers: dict[Person, set[Name]] = field(default_factory=dict)
    called: dict[Person, Entry] = field(default_factory=dict)  # an entry that names each
    _genders: dict[Person, int] = field(default_factory=dict)
    _people: dict[tuple[str, str | None], Person] = field(default_factory=dict)
    _names: dict[str, Name] = field(default_factory=dict)

    def entries(self, facts: Iterable[Fact], kinds: Sequence[str]) -> list[Entry]:
        """In the order of telling. A clause that leaves out the person or the medicine goes on with the last one's."""
        found: list[Entry] = []
        for fact in sorted(set(facts), key=lambda each: each.order):
            for frame in (each for each in fact.frames if each.kind in kinds):
                last = found[-1] if found and in_one_breath(fact, found[-1].fact) else None
                found.append(self._entry(fact, frame, last))
        return [
            replace(each, person=self.guess(each.frame.who, each.name)) if not each.person else each for each in found
        ]

    def named(self, who: str, speaker: str | None, fact: Fact | None = None) -> Person:
        """None for a pronoun."""
        language = self.view.language
        if language.people.first_person(who) and not language.entities.entity(who).removeprefix(ME):
            who, fact = speaker or "", None
            if not who:
                return ME
        label = (
            ""
            if language.entities.is_pronoun(who.partition("'")[0])
            else language.entities.entity(who.removesuffix("'s"))
        )
        if label and (label, speaker) not in self._people:
            known = {each.entity for each in (*self._entities.labelled(label), *self._entities.named(label))}
            if len(known) > 1 and fact:  # namesakes
                linked = (each.entity for each in self._entities.wording(fact).mentions if each.entity in known)
                return next(linked, label)
            self._people[label, speaker] = known.pop() if len(known) == 1 else label
        return self._people.get((label, speaker))

    def guess(self, pronoun: str, name: Name) -> Person:
        """The only one whom the pronoun fits, of those who take the medicine, or else of all."""
        fitting = [person for person in self.takers if self.fits(pronoun, person)]
        fitting = [each for each in fitting if any(are_same(name, own) for own in self.takers[each])] or fitting
        return fitting[0] if len(fitting) == 1 else None

    def say(self, entry: Entry) -> str:
        """Whose it is, by the words of one that names them."""
        language = self.view.language
        if entry.person == ME or (entry.fact.person and language.people.first_person(entry.frame.who)):
            who = language.people.said_of(entry.frame.who, entry.fact.person or "")
            is_own = entry.fact.person in (None, self.view.person)
            return language.retelling.retell(entry.frame.who) if is_own else who.removesuffix("'s")
        return entry.frame.who.removesuffix("'s")

    def name(self, words: str) -> Name:
        """With the name that a statement has given to a description: "the water tablet is furosemide"."""
        language = self.view.language
        if words not in self._names:
            name = name_of(words, language)
            ids = Keywords(self.view).search(name, MOST_EXPLAINING) if name and not is_common(name, language) else []
            having = (fact for fact in self.view.facts(ids) if name <= set(language.tokens.terms(fact.text)))
            plain = (fact for fact in having if all(name_of(f.medicine, language) != name for f in fact.frames))
            meant = {common[0] for fact in plain if len(common := common_in(fact.text, language)) == 1}
            self._names[words] = name.union(*meant) if len(meant) == 1 else name
        return self._names[words]

    def _entry(self, fact: Fact, frame: Frame, last: Entry | None) -> Entry:
        language, goes_on = self.view.language, last is not None and last.fact is fact
        medicine = frame.medicine or (last.medicine if last and goes_on and frame.kind != "retracts" else "")
        name, person = self.name(medicine), self.named(frame.who, fact.person, fact)
        entry = Entry(fact, frame, person, name, medicine, timing_of(frame.when, frame.medicine, language))
        if person is None:
            return replace(entry, person=self._meant(entry, last))
        if frame.kind in (*REGIMEN, *DOSES):
            self.called.setdefault(person, entry)
            self.takers.setdefault(person, set()).update([name] if name and frame.kind in REGIMEN else [])
            if (gender := self._gender(frame.who) or self._gender(frame.words, pronouns_only=True)) and person != ME:
                self._genders.setdefault(person, gender)
        return entry

    def _meant(self, entry: Entry, last: Entry | None) -> Person:
        pronoun, guessed = entry.frame.who, self.guess(entry.frame.who, entry.name)
        takes_it = any(are_same(entry.name, own) for own in self.takers.get(guessed, ()))
        follows = last and last.person and self.fits(pronoun, last.person)
        if last and follows and (last.fact is entry.fact or not takes_it):
            guessed = last.person
        elif pronoun and not self.takers:
            mentions = self._entities.wording(entry.fact).mentions
            guessed = next((each.entity for each in mentions if each.is_pronoun and each.is_a_being), None)
        if guessed and entry.name and entry.frame.kind in REGIMEN:
            self.takers.setdefault(guessed, set()).add(entry.name)
        return guessed

    def fits(self, pronoun: str, person: Person) -> bool:
        gender = self._gender(pronoun)
        return not gender or (person != ME and self._genders.get(person, gender) == gender)

    def _gender(self, words: str, *, pronouns_only: bool = False) -> int:
        """0 if the words do not show it, or show both."""
        language = self.view.language
        said = {word.partition("'")[0] for word in language.tokens.words(words)}
        said = set(filter(language.entities.is_pronoun, said)) if pronouns_only else said
        shown = [number for number, group in enumerate(language.vocabulary.genders, 1) if said.intersection(group)]
        return shown[0] if len(shown) == 1 else 0

    @cached_property
    def _entities(self) -> Entities:
        return Entities(self.view)
