"""Chooses the memories that a suggestion is to go on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from daemon.answering.matching import Matcher
from daemon.answering.overviews import CONSIDERED, Overviews
from daemon.answering.restrictions import Restrictions
from daemon.journal.records import Fact
from daemon.language.meaning import ME, OF_MEDICINES, Question
from daemon.search.recall import Recall

MOST_RULING, MOST_OTHERS, NEAREST = 3, 4, 12
# Cosines.
BEARS, BEARS_BY_ITSELF = 0.2, 0.4
OF_A_NAMED_ONE = 0.15  # what a statement gains by being about someone or something in the request


class Grounds(NamedTuple):
    facts: tuple[Fact, ...] = ()
    ruled_out: frozenset[str] = frozenset()  # by these, and by any others that are not said
    people: tuple[int, ...] = ()


@dataclass(frozen=True)
class GroundsFinder:
    recall: Recall
    overviews: Overviews
    matcher: Matcher
    restrictions: Restrictions

    def find(self, question: Question, now: datetime, people: Sequence[int] = ()) -> Grounds:
        """`people` are those of the last request, who are still meant unless it names others."""
        overviews, language, entities = self.overviews, self.overviews.language, self.overviews.references.entities
        plain = overviews.references.plain(question, None)
        named = [each for each in plain.about if each.entities and each.odds > 0 and each.mention.label != ME]
        people = [each.entities[0] for each in named if each.mention.is_a_being] or people
        about = entities.statements([*people, *(each.entities[0] for each in named)], CONSIDERED)
        limits = entities.view.facts(overviews.keywords.newest(self.restrictions.terms, CONSIDERED))
        # What someone else can't have is no matter, unless it is not known whom the idea is for.
        limits = [each for each in limits if not people or each in about or not self._is_of_others(each, people)]
        ruling = {each: ruled for each in limits if self._stands(each, now) and (ruled := self._ruled_out(each))}
        names = {term for each in people for term in language.tokens.terms(entities.get(each).name)}

        def topic(text: str) -> str:
            return " ".join(word for word in text.split() if names.isdisjoint(language.tokens.terms(word)))

        asked = topic(plain.text)
        wanted = [asked, *language.prompts.tastes * bool(people)]
        near = [*self.recall.among([each.id for each in about], asked, NEAREST), *self.recall.nearest(asked, NEAREST)]
        near += self.recall.among([each.id for each in about], " ".join(wanted[1:]), NEAREST) if people else []

        def bearing(fact: Fact) -> float:
            cosines = [self.matcher.similarity(each, topic(fact.text)) for each in wanted[: 1 + 9 * (fact in about)]]
            return max(cosines) + OF_A_NAMED_ONE * (fact in about)

        scores = {each: bearing(each) for each in {*near, *ruling} if each in ruling or self._stands(each, now)}
        ranked = sorted(scores, key=lambda each: (scores[each], each.order), reverse=True)
        said = [each for each in ranked if each in ruling and scores[each] > BEARS and (each in about or not people)]
        others = [
            each
            for each in ranked
            if each not in ruling and scores[each] > BEARS_BY_ITSELF
            if each in about or not (people and self._is_of_others(each, people))
        ]
        ruled_out = frozenset[str]().union(*ruling.values()) - names
        return Grounds((*said[:MOST_RULING], *others[:MOST_OTHERS]), ruled_out, tuple(people))

    def _ruled_out(self, fact: Fact) -> set[str]:
        return self.restrictions.ruled_out(fact.text)

    def _stands(self, fact: Fact, now: datetime) -> bool:
        return not fact.tells_of(OF_MEDICINES) and self.overviews.is_current(fact, now)

    def _is_of_others(self, fact: Fact, people: Sequence[int]) -> bool:
        beings = {each.entity for each in self.overviews.references.entities.wording(fact).mentions if each.is_a_being}
        return bool(beings - {None}) and beings.isdisjoint(people)
