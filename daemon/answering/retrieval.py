"""The first stage: finds the facts that might answer a question."""

from dataclasses import dataclass
from datetime import datetime

from daemon.answering.matching import Matcher, Term, coverage
from daemon.graph import Graph
from daemon.journal.records import Fact
from daemon.journal.updates import Updates
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import ME, Question
from daemon.search.comparer import Comparer
from daemon.search.keywords import Keywords
from daemon.search.recall import Recall, in_one_breath
from daemon.search.update_finder import UpdateFinder

RECALLED = 7
RERANKED = 8
BY_MEANING = 3  # for a question that shares no word with its answer
CHAIN_STARTS = 3
CHAINED = 4
COMPARED = 10
MAX_BRIDGE_FREQUENCY = 8  # a word in more memories than this links nothing in particular
GRAPH_STRENGTH = 0.5


@dataclass(frozen=True)
class Link:
    """How a memory is reached from another, which may say who or what it is about."""

    start: Fact
    strength: float
    in_graph: bool
    same_breath: bool = False


@dataclass(frozen=True)
class Retrieved:
    terms: list[Term]  # the question's
    found: list[tuple[Fact, Link | None]]
    focus: list[Fact]


@dataclass(frozen=True)
class Retriever:
    view: View
    recall: Recall
    keywords: Keywords
    graph: Graph
    matcher: Matcher
    language: Language
    update_finder: UpdateFinder
    comparer: Comparer

    def retrieve(self, question: Question, focus: list[Fact], now: datetime) -> Retrieved:
        terms = self.matcher.terms(question)
        recalled = [hit.memory for hit in self.recall.search(question.text, RECALLED, now, RERANKED)]
        nearest = self.view.facts(self.comparer.nearest(question.text, BY_MEANING))
        recalled += [fact for fact in nearest if fact not in recalled]
        links = self._links(terms, [*focus, *recalled[:CHAIN_STARTS]])
        linked = [fact for fact in self.view.facts(links) if fact not in recalled]
        strongest = sorted(linked, key=lambda memory: (links[memory.id].strength, memory.order))[-COMPARED:]
        chained = sorted(
            strongest,
            key=lambda memory: links[memory.id].strength + self.matcher.similarity(question.core, memory.text),
            reverse=True,
        )
        memories = list(dict.fromkeys([*recalled, *chained[:CHAINED], *focus]))
        self.update_finder.catch_up(recalled[:CHAIN_STARTS])
        memories = list(dict.fromkeys([*memories, *self._changes_of(recalled[:CHAIN_STARTS], question)]))
        around = self.view.neighbours(memories, 1)
        for memory in memories:
            before = around.get(memory.sequence - 1)
            if before and in_one_breath(memory, before) and self.language.statements.cues(memory.text).leans:
                links[memory.id] = Link(before, 1.0, in_graph=False, same_breath=True)
        return Retrieved(terms, [(memory, links.get(memory.id)) for memory in memories], focus)

    def _changes_of(self, facts: list[Fact], question: Question) -> list[Fact]:
        """What has since been said of them need not share a word with the question."""
        updates = Updates(self.view)
        later = [update.later for update in map(updates.latest, facts) if update]
        return later + [older for fact in (*facts, *later) if question.earlier for older in updates.before(fact)[:1]]

    def _links(self, terms: list[Term], starts: list[Fact]) -> dict[str, Link]:
        """The memories one step on from each start, by a name that the question does not itself use."""
        links: dict[str, Link] = {}
        asked = {term.stem for term in terms}
        bridges = {start: self._bridges(start, asked) for start in starts}
        edges = self.graph.edges(set().union(*bridges.values()))
        for start in starts:
            fit = coverage(self.matcher.likeness(terms, start.text))
            in_graph = {edge.memory for edge in edges if bridges[start] & {edge.subject, edge.object}}
            reached = dict.fromkeys(in_graph, GRAPH_STRENGTH)
            # The model misses many names, and any rare word that two memories share may be one.
            for stem in self.language.statements.bridging_terms(start.text) - asked:
                if len(holders := self.keywords.search([stem], MAX_BRIDGE_FREQUENCY + 1)) <= MAX_BRIDGE_FREQUENCY:
                    reached |= {id: max(reached.get(id, 0), self.keywords.rarity(stem)) for id in holders}
            for id, rarity in reached.items():
                link = Link(start, fit * (rarity + GRAPH_STRENGTH * (id in in_graph)), id in in_graph)
                if id != start.id and (id not in links or link.strength > links[id].strength):
                    links[id] = link
        return links

    def _bridges(self, start: Fact, asked: set[str]) -> set[str]:
        names = {name for triple in self.view.triples(start) for name in (triple.subject, triple.object)}
        return {name for name in names - {ME} if asked.isdisjoint(self.language.tokens.terms(name))}
