"""Chooses the memories that a suggestion is to go on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from daemon.answering.matching import Matcher
from daemon.answering.overviews import CONSIDERED, Overviews
from daemon.answering.restrictions import Restrictions
from daemon.journal.records import Fact
from daemon.language.data import Need
from daemon.language.meaning import ME, OF_MEDICINES, Question
from daemon.search.recall import Recall

MOST_LIMITS, MOST_OTHERS, NEAREST = 3, 3, 6
BEARS, BEARS_BY_ITSELF = 0.1, 0.33  # cosines: for what is about someone in the request, and for anything else
LIMIT_BEARS = 0.25


class Grounds(NamedTuple):
    facts: tuple[Fact, ...] = ()
    ruled_out: frozenset[str] = frozenset()  # by these, and by any others that are not said
    people: tuple[int, ...] = ()
    task: str = ""  # what the model is told to give


@dataclass(frozen=True)
class GroundsFinder:
    recall: Recall
    overviews: Overviews
    matcher: Matcher
    restrictions: Restrictions

    def find(self, question: Question, now: datetime, people: Sequence[int] = ()) -> Grounds:
        """`people` are those of the last request, who are still meant unless it names others."""
        language, entities = self.overviews.language, self.overviews.references.entities
        people, needs = self._people(question) or people, language.prompts.needs
        names = {term for each in people for term in language.tokens.terms(entities.get(each).name)}

        def nearness(text: str, probes: Iterable[str]) -> float:
            nameless = " ".join(word for word in text.split() if names.isdisjoint(language.tokens.terms(word)))
            return max((self.matcher.similarity(each, nameless) for each in probes), default=0)

        def need_of(limit: Fact) -> Need:
            return max(needs, key=lambda each: nearness(limit.text, each.limits))

        asked, about = question.core, entities.statements(people, CONSIDERED)
        need = max(needs, key=lambda each: nearness(asked, each.like))
        limits = self._limits(people, about, now)
        said = [
            each for each in limits if need_of(each) is need and (need.at_home or not self._is_of_others(each, people))
        ]
        said = [each for each in said if nearness(each.text, [asked, *need.limits]) > LIMIT_BEARS]
        said.sort(key=lambda each: (each in about, nearness(each.text, [asked, *need.limits])), reverse=True)

        probes, ids = [asked, *need.about_them, *need.at_home], [each.id for each in about]
        least = BEARS_BY_ITSELF if need.at_home else BEARS  # a hobby has no bearing on a meal
        theirs = {each for probe in probes for each in self.recall.among(ids, probe, NEAREST)}
        scores = {each: nearness(each.text, probes) - least for each in theirs}
        for fact in self._nearest([asked, *need.at_home]):
            if fact not in theirs and not self._is_of_others(fact, people):
                scores[fact] = nearness(fact.text, [asked, *need.at_home]) - BEARS_BY_ITSELF
        ranked = sorted(scores, key=lambda each: (-scores[each], each.sequence))
        others = (each for each in ranked if scores[each] > 0 and each not in limits and self._stands(each, now))
        facts = *said[:MOST_LIMITS], *islice(others, MOST_OTHERS)
        return Grounds(facts, frozenset[str]().union(*limits.values()) - names, tuple(people), need.task)

    def _people(self, question: Question) -> list[int]:
        """By the linker, and by any name that it has missed. 0 stands for someone who is not known."""
        references, words = self.overviews.references, self.overviews.language.tokens.content_words(question.text)
        beings = (each for each in references.plain(question, None).about if each.mention.is_a_being)
        linked = [
            each.entities[0] if each.entities and each.odds > 0 else 0 for each in beings if each.mention.label != ME
        ]
        named = (
            each
            for word in words
            for each in references.entities.named(word) or references.entities.named(word.removesuffix("s").rstrip("'"))
        )
        return list(dict.fromkeys([*linked, *(each.entity for each in named if each.kind in ("person", "animal"))]))

    def _limits(self, people: Sequence[int], about: list[Fact], now: datetime) -> dict[Fact, set[str]]:
        """Everyone's, unless the request names just whom it is for. "The twins" may be anyone."""
        entities, needs = self.overviews.references.entities, self.overviews.language.prompts.needs
        is_for_anyone = not (people and all(entities.get(each).is_named for each in people))
        by_words = entities.view.facts(self.overviews.keywords.newest(self.restrictions.terms, CONSIDERED))
        found = dict.fromkeys([*about, *by_words, *self._nearest(each for need in needs for each in need.limits)])
        ruling = ((each, ruled) for each in found if (ruled := self.restrictions.ruled_out(each.text)))
        theirs = ((each, ruled) for each, ruled in ruling if is_for_anyone or not self._is_of_others(each, people))
        return {each: ruled for each, ruled in theirs if self._stands(each, now)}

    def _nearest(self, probes: Iterable[str]) -> list[Fact]:
        return [each for probe in probes for each in self.recall.nearest(probe, NEAREST)]

    def _stands(self, fact: Fact, now: datetime) -> bool:
        is_its_own = fact.text.startswith(self.overviews.language.phrases.idea_kept.partition("{")[0])
        return not (is_its_own or fact.tells_of(OF_MEDICINES)) and self.overviews.is_current(fact, now)

    def _is_of_others(self, fact: Fact, people: Sequence[int]) -> bool:
        mentions = self.overviews.references.entities.wording(fact).mentions
        beings = {each.entity for each in mentions if each.is_a_being and each.entity and each.label != ME}
        return bool(beings) and beings.isdisjoint(people)
