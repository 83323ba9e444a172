"""Compares each new statement with those that stand, and stores which of them it replaces, ends or amends."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from daemon.encoders import Floats
from daemon.encoders.relations import Relation, UpdateModel
from daemon.errors import SaveError
from daemon.graph.entities import Entities
from daemon.graph.rewording import is_part_of
from daemon.journal import updates
from daemon.journal.journal import Journal
from daemon.journal.readings import Readings
from daemon.journal.records import Fact, Message, Reading, in_one_breath
from daemon.journal.updates import LIKELY, Update, Updates
from daemon.language import Language
from daemon.language.meaning import REGIMEN
from daemon.llm import Stop, never
from daemon.search.keywords import Keywords
from daemon.search.vectors import Vectors

POOL = 20
COMPARED = 4
NEAR = 0.42  # a cosine, with the bonus
SHARED_WORD_BONUS = 0.15
WORTH_STORING = 0.05
MOVES_IT = 0.8
MOST_IN_A_TURN = 50


@dataclass
class UpdateFinder:
    journal: Journal
    model: UpdateModel
    readings: Readings
    vectors: Vectors
    embed: Callable[[str], Floats]
    cores: Executor
    _working: threading.Lock = field(default_factory=threading.Lock)

    def advance(self, stop: Stop = never, only: Iterable[int] | None = None) -> bool:
        """A job for the writer."""
        with self._working:
            waiting = updates.uncompared(self.journal, 1, only)
            for fact in waiting:
                self._compare(fact, stop)
        return bool(waiting)

    def advance_on_news(self, stop: Stop) -> bool:
        return self.advance(stop, self.journal.just_told())

    def catch_up(self, facts: Iterable[Fact] = ()) -> None:
        """For a turn that can't wait for the writer: compare these, and whatever was just told."""
        wanted = [*self.journal.just_told()[-MOST_IN_A_TURN:], *(fact.sequence for fact in facts)]
        with self._working, suppress(SaveError):  # a full disk must not stop a question
            for fact in updates.uncompared(self.journal, len(wanted), wanted):
                self._compare(fact, never)

    def _compare(self, fact: Fact, stop: Stop) -> None:
        # Any that it was once taken to change are judged again.
        rivals = list(dict.fromkeys([*self._rivals(fact), *Updates(self.journal.all).before(fact)]))
        if stop():
            return
        pairs = (sorted((other, fact), key=lambda each: each.order) for other in rivals)
        found = [
            each for each in self.cores.map(lambda pair: self._update(*pair), pairs) if each.chance >= WORTH_STORING
        ]
        updates.store(self.journal, fact, rivals, found)

    def _update(self, earlier: Fact, later: Fact) -> Update:
        if not self._may_change(earlier, later):
            return Update(earlier, later, "unrelated", 0)
        chances = self.model.relate(self._wording(earlier), self._wording(later))
        whole = max(chances["replaces"] + chances["ends"], MOVES_IT * self._moves(earlier, later))
        bridging = self.journal.language.statements.bridging_terms
        if bridging(earlier.text) <= bridging(later.text):  # it has no other part
            whole, chances = min(1, whole + chances["amends"]), chances | {"amends": 0}
        relation: Relation = "ends" if chances["ends"] > whole / 2 else "replaces"
        # A statement is hidden only if the whole of it is likely to have gone.
        if whole < LIKELY < whole + chances["amends"] or chances["amends"] > whole:
            relation = "amends"
        return Update(earlier, later, relation, min(1, whole + chances["amends"]) if relation == "amends" else whole)

    def _moves(self, earlier: Fact, later: Fact) -> bool:
        """Whether the intent model read one as an event, and the other as a new time for the same."""
        old, new, terms = earlier.annotation, later.annotation, self.journal.language.tokens.terms
        if not (old and new and old.role in ("event", "moved") and new.role == "moved"):
            return False
        return set(terms(old.subject)) == set(terms(new.subject)) != set()

    def _may_change(self, earlier: Fact, later: Fact) -> bool:
        """A doubt or a wish ends nothing. Nor does a second medicine replace the first, unless its words say so."""
        language, reading = self.journal.language, self.readings.of(later)
        bridging = language.statements.bridging_terms
        if (
            earlier.holds_despite(later)
            or not reading.is_vouched_for
            or _are_two_events(earlier, later, reading, language)
        ):
            return False
        if earlier.tells_of(REGIMEN) and not (later.tells_of(REGIMEN) or reading.may_change):
            return False
        people = language.tokens.terms(" ".join(name for group in language.vocabulary.relatives for name in group))
        shared = bridging(earlier.text) & bridging(later.text)
        is_a_second = (shared and shared.issubset(people)) or language.name_other_medicines(earlier.text, later.text)
        return not is_a_second or reading.may_change

    def _rivals(self, fact: Fact) -> list[Fact]:
        """The nearest of those that have had their own turn and are unchanged, so 200 updates cost no more than 2."""
        view, language, keywords = self.journal.all, self.journal.language, Keywords(self.journal.all)
        said, bridging = self._wording(fact), language.statements.bridging_terms
        before = view.neighbours([fact], 1).get(fact.sequence - 1)
        leans_on = [before] if before and in_one_breath(fact, before) and language.statements.leans(said) else []
        alike = [*keywords.search_settled(bridging(said), POOL), *self.vectors.search(said, POOL)]
        mentioned = (each.entity for each in self._entities.wording(fact).mentions if each.entity and each.is_a_being)
        alike += [other.id for other in self._entities.statements(mentioned, POOL)]

        vector = self.embed(said)

        def nearness(other: Fact) -> float:
            shares_a_word = bool(bridging(said) & bridging(other.text))
            return float(vector @ self.embed(self._wording(other))) + SHARED_WORD_BONUS * shares_a_word

        others = [other for other in view.settled_facts(alike) if other not in leans_on]
        near = dict(zip(others, self.cores.map(nearness, others), strict=True))
        nearest = sorted((other for other in others if near[other] >= NEAR), key=near.__getitem__, reverse=True)
        return [other for other in (*leans_on, *nearest) if not _are_of_two_people(fact, other, language)][:COMPARED]

    def _wording(self, fact: Fact) -> str:
        """Without a slip, or the "tell David" of a message, and with one name for each person."""
        message = next((part.text for part in self.journal.all.parts_of([fact]) if isinstance(part, Message)), "")
        if message:
            return self.journal.language.retelling.tidy(message)
        entities, said = self._entities, replace(fact, text=fact.without_slips)
        named = {each.entity: each.name for each in entities.wording(said).mentions if each.entity and each.name}
        usual = {entity: entities.get(entity).name.casefold() for entity in named}
        return entities.resolved(
            said, {e: name for e, name in usual.items() if name and not is_part_of(named[e], name)}
        ).text

    @cached_property
    def _entities(self) -> Entities:
        """A private name has no bearing on what others hear."""
        return Entities(self.journal.view(at_the_box=False))


def _are_two_events(earlier: Fact, later: Fact, reading: Reading, language: Language) -> bool:
    """The vet at four does not end the doctor at ten, and no event of another calendar ends one of its others."""
    old, new = earlier.annotation, later.annotation
    if not (old and new and old.role in ("event", "moved") and (new.role == "event" or new.about)):
        return False
    one, other = (language.statements.bridging_terms(note.subject) for note in (old, new))
    says_so = new.role == "event" and reading.changes
    return bool(new.schedule) or not (says_so or one <= other or other <= one)


def _are_of_two_people(one: Fact, other: Fact, language: Language) -> bool:
    """Ann's "my locker" is not Bob's."""
    return len({one.person, other.person} - {None}) == 2 and all(
        language.people.first_person(memory.as_said) for memory in (one, other)
    )
