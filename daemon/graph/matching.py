"""Finds the known entities that one mention may mean: by its name where that is plain, and else by the linker."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

from daemon.encoders.chooser import Chooser
from daemon.encoders.linker import LinkModel
from daemon.graph.entities import Alias, Entities
from daemon.graph.rewording import Wording, asking_about, is_part_of, marked_words
from daemon.journal.records import Fact
from daemon.journal.updates import Updates
from daemon.language.meaning import Mention

READ = 8  # statements, for each description
NEAREST = 24  # of which those are taken
COMPARED = 3
MOST_ALIASES = 5
# The rest are log odds.
PLAIN = 8.0  # of a link that needs no model
ONLY_NAME, SAME_NAME, SAME_WORDS, OUTDATED, UNRELATED = 9.0, 0.5, 3.0, -6.0, -6.0

THING = -1.5  # a thing is mostly found by its words, so a link that is missed costs little
SECOND, USUAL = 0.6, 0.0  # the share of the comparer's odds above the usual that counts
HOPELESS, UNREAD = -6.0, -3.0


class Match(NamedTuple):
    entity: int
    odds: float
    via: int | None  # the sequence of the statement that shows it
    label: str = ""  # of the mention that was matched


@dataclass(frozen=True)
class EntityMatcher:
    entities: Entities
    model: LinkModel
    nearest: Callable[[str, int], list[Fact]]
    comparer: Chooser  # it knows more of the world than the linker does
    cores: Executor

    def by_owners_name(self, name: str) -> list[Match]:
        found = name and (self.entities.named(name) or self.entities.labelled(name))
        return [_plain(found[0])] if found else []

    def by_name(self, mention: Mention, wording: Wording, before: Fact | None, *, is_told: bool) -> list[Match]:
        names = self.entities.view.language.entities
        own = names.untitled(mention.name)
        alike = [each for each in self.entities.named_like(own) if names.may_be_one_name(each.name, own)]
        # "Joy" is Joy Okoro by way of the statement that says so, unless she has been called just that before.
        parts = (each for each in alike if is_part_of(own, each.name) and each.kind == mention.kind)
        namesakes = {each.entity: _plain(each)._replace(via=each.memory) for each in parts}
        namesakes |= {each.entity: _plain(each) for each in alike[::-1] if each.name == mention.name}
        is_bare = mention.label == own
        if is_bare and namesakes and all(m == mention or m.is_pronoun for m in wording.of(mention.entity)):
            just_said = [each.entity for each in self.entities.wording(before).mentions] if before else []
            if before and len(namesakes) > 1 and len(meant := namesakes.keys() & just_said) == 1:
                return [Match(meant.pop(), PLAIN, before.sequence)]
            # Of two Tams, "Tam" is the one who has been called just that, if only one has.
            usual = {each.entity for each in alike if each.label == mention.label and each.uses > 1}
            return [namesakes[usual.pop()]] if len(usual) == 1 and is_told else list(namesakes.values())
        if not is_bare and len(same := [each for each in alike if each.label == mention.label]) == 1:
            return [_plain(same[0])]
        return self._among_namesakes(mention, wording, alike, namesakes)

    def by_description(self, mention: Mention, wording: Wording) -> list[Match]:
        same = self.entities.labelled(mention.label)[-MOST_ALIASES:]
        told = {fact.sequence: fact for fact in self.entities.told(alias.memory for alias in same)}
        same = [
            each
            for each in same
            if each.memory in told and not self._has_passed_on(mention, told[each.memory], each.entity)
        ]
        if len(same) == 1 and (
            same[0].uses > 1 or not mention.is_a_being or not self.entities.get(same[0].entity).is_named
        ):
            return [_plain(same[0])]
        holders = {each.entity for each in wording.within(mention) if each.entity and each.entity > 0}

        def may_show_it(fact: Fact) -> bool:
            mentions = [each for each in self.entities.wording(fact).mentions if each.entity]
            others = (each for each in mentions if each.entity not in holders)
            return any(each.name or each.is_a_being == mention.is_a_being for each in others)

        nearest = self.nearest(phrase := marked_words(self.asking(mention, wording)), NEAREST)
        # "The shop that Sam suggested" is in one of Sam's statements, whatever that calls him.
        of_holders = self.entities.statements(holders, NEAREST) if holders else []
        ranked = [*(fact for fact in nearest if fact in of_holders), *of_holders[: READ // 2], *nearest]
        read = [*told.values(), *filter(may_show_it, ranked)]
        read = list(dict.fromkeys(read))[:READ]
        found = [match for match in self._judged(mention, wording, read) if match.entity not in holders]
        second = self._second_opinions(mention, phrase, found, read)
        called_so = {alias.entity for alias in same}
        # "Sue's mum" is someone who has been spoken of together with Sue.
        has_an_owner = any(each.is_a_being for each in wording.within(mention))
        related = self.entities.spoken_of_with(holders) | called_so

        def weighed(match: Match) -> Match:
            odds = match.odds + second.get(match.via, UNREAD) + SAME_WORDS * (match.entity in called_so)
            odds += UNRELATED * (has_an_owner and match.entity not in related) + THING * (not mention.is_a_being)
            return match._replace(odds=odds)

        return [weighed(match) for match in found]

    def _second_opinions(
        self, mention: Mention, phrase: str, matches: Sequence[Match], read: Sequence[Fact]
    ) -> dict[int | None, float]:
        """Whether each of the likeliest statements says who or what fits the description."""
        likeliest = [match.via for match in sorted(matches, key=lambda each: -each.odds) if match.odds > HOPELESS]
        facts = [fact for fact in read if fact.sequence in [*dict.fromkeys(likeliest)][:COMPARED]]
        question = self.entities.view.language.entities.which_is(phrase, mention.is_a_being)
        odds = self.cores.map(lambda fact: self.comparer.relevance(question, self.entities.resolved(fact).text), facts)
        return {fact.sequence: SECOND * (each - USUAL) for fact, each in zip(facts, odds, strict=True)}

    def by_last_turn(self, marked: str, before: Fact) -> list[Match]:
        return self._read(marked, before, self.entities.resolved(before).as_just_said())

    def asking(self, mention: Mention, wording: Wording) -> str:
        return asking_about(mention, wording, self._inner_names(mention, wording), self.entities.view.language)

    def _among_namesakes(
        self, mention: Mention, wording: Wording, alike: Sequence[Alias], namesakes: Mapping[int, Match]
    ) -> list[Match]:
        """Only what describes an entity can tell it from another of its name."""
        pieces = self.entities.view.language.entities.pieces
        nearest = sorted(alike, key=lambda alias: -len({*pieces(alias.name)} & {*pieces(mention.name)}))
        candidates = list(dict.fromkeys([*namesakes, *(alias.entity for alias in nearest)]))[:MOST_ALIASES]
        read: list[int] = []
        for entity in candidates:
            aliases = [
                each
                for each in (self.entities.aliases(entity) if entity in namesakes else nearest)
                if each.entity == entity
            ]
            telling = [alias for alias in aliases if alias.label != mention.name] or aliases
            read += [alias.memory for alias in telling[: MOST_ALIASES if entity in namesakes else 1]]
        found = (
            match for match in self._judged(mention, wording, self.entities.told(read)) if match.entity in candidates
        )
        # Someone who has needed nothing but the name so far is likely to be the only one.
        qualified = {alias.entity for alias in alike if alias.label != mention.name}
        bonus = {entity: SAME_NAME if entity in qualified else ONLY_NAME for entity in namesakes}
        return [match._replace(odds=match.odds + bonus.get(match.entity, 0)) for match in found]

    def _judged(self, mention: Mention, wording: Wording, facts: Sequence[Fact]) -> list[Match]:
        names, marked = self._inner_names(mention, wording), self.asking(mention, wording)
        read = self.cores.map(lambda fact: self._read(marked, fact, self.entities.resolved(fact, names)), facts)
        return [
            match._replace(
                odds=match.odds
                + OUTDATED * (match.odds > OUTDATED and self._has_passed_on(mention, fact, match.entity))
            )
            for fact, matches in zip(facts, read, strict=True)
            for match in matches
        ]

    def _has_passed_on(self, mention: Mention, fact: Fact, entity: int) -> bool:
        """Whether what it said of the entity has since been said of another, as when there is a new plumber."""
        update, terms = Updates(self.entities.view).latest(fact), self.entities.view.language.tokens.terms
        if update is None or set(terms(mention.words)).isdisjoint(terms(update.later.text)):
            return False
        old, new = ({m.entity for m in self.entities.wording(each).mentions if m.name} for each in (fact, update.later))
        return entity not in new and bool(new - old)

    def _read(self, marked: str, fact: Fact, other: Wording) -> list[Match]:
        """The model's odds for each entity that the statement mentions."""
        known = [each for each in other.mentions if each.entity]
        odds = self.model.odds(marked, other.text, tuple(each.stretch for each in known)) if known else []
        return [Match(each.entity or 0, value, fact.sequence) for each, value in zip(known, odds, strict=True)]

    def _inner_names(self, mention: Mention, wording: Wording) -> dict[int, str]:
        """Of the mentions within it that have one. A pronoun makes do with a description."""
        names = {}
        for inner in wording.within(mention):
            if (entity := inner.entity or 0) > 0:
                name, is_named = self.entities.get(entity)
            else:
                first = next((each for each in wording.of(entity) if not each.is_pronoun), inner)
                name, is_named = first.name or first.words, bool(first.name)
            if is_named or inner.is_pronoun:
                names[entity] = inner.name or name.casefold()
        return names


def best(matches: Iterable[Match], bar: float, margin: float = 0) -> list[Match]:
    """The best entity if its odds pass the bar, and any that is within the margin of it."""
    by_entity: dict[int, Match] = {}
    for match in sorted(matches, key=lambda match: -match.odds):
        by_entity.setdefault(match.entity, match)
    top = max((match.odds for match in by_entity.values()), default=0)
    return [match for match in by_entity.values() if match.odds > bar and match.odds >= top - margin]


def _plain(alias: Alias) -> Match:
    return Match(alias.entity, PLAIN, alias.via)
