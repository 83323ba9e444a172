"""Finds memories by their words, their meaning, their place in the graph and their time."""

from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import Executor
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import Generic

from daemon.encoders.chooser import Chooser
from daemon.graph import Graph
from daemon.graph.dictionary import Dictionary
from daemon.journal.records import Fact, in_one_breath
from daemon.journal.view import M, View
from daemon.language import Language
from daemon.language.meaning import ME
from daemon.search.keywords import Keywords
from daemon.search.vectors import Vectors

POOL = 100
RERANKED = 30
BRIDGING = 8  # memories from which the second hop is made
HALF_LIFE = timedelta(days=30)
RECENCY_FLOOR = 0.25
# The share of a memory's score that goes to the one told this many places later.
SPILL = {1: 0.4, -1: 0.25, 2: 0.15, -2: 0.1}
WEIGHTS = {
    "keywords": 1.0,
    "sounds": 0.3,
    "vectors": 1.5,
    "graph": 0.1,
    "neighbours": 1.0,
    "day": 0.5,
    "chooser": 0.1,
    # These two only break ties.
    "recency": 0.02,
    "importance": 0.02,
}


@dataclass(frozen=True)
class Hit(Generic[M]):
    memory: M
    signals: dict[str, float] = field(default_factory=dict)

    @property
    def parts(self) -> dict[str, float]:
        return {name: WEIGHTS[name] * value for name, value in self.signals.items()}

    @property
    def score(self) -> float:
        return _weighed(self.signals)


class Recall:
    def __init__(
        self,
        view: View,
        keywords: Keywords,
        vectors: Vectors,
        graph: Graph,
        chooser: Chooser,
        language: Language,
        dictionary: Dictionary,
        cores: Executor,
    ) -> None:
        self._view = view
        self._keywords = keywords
        self._vectors = vectors
        self._graph = graph
        self._chooser = chooser
        self._language = language
        self._dictionary = dictionary
        self._cores = cores

    def search(self, query: str, limit: int, now: datetime) -> list[Hit[Fact]]:
        """The best live memories. There are always some, if any exist: whether one answers is decided later."""
        ranked = self.unread(query, max(limit, min(RERANKED, 3 * limit)), now)
        texts = [self._dictionary.in_terms_of(self._language.retelling.tidy(hit.memory.text), query) for hit in ranked]
        for hit, relevance in zip(ranked, self._cores.map(partial(self._chooser.relevance, query), texts), strict=True):
            hit.signals["chooser"] = relevance
            age = max(timedelta(0), now - hit.memory.at)
            hit.signals["recency"] = max(RECENCY_FLOOR, 0.5 ** (age / HALF_LIFE))
            hit.signals["importance"] = min(hit.memory.emphasis, 3)
        return _best_first(ranked)[:limit]

    def unread(self, query: str, limit: int, now: datetime) -> list[Hit[Fact]]:
        """The best before the chooser has read them."""
        hits = self._gather(query, max(POOL, limit), now)
        self._spill(hits)
        return _best_first(list(hits.values()))[:limit]

    def among(self, ids: Collection[str], query: str, limit: int) -> list[Fact]:
        """The nearest of these in meaning."""
        cosines = self._vectors.search(query, limit, only=ids) if len(ids) > limit else dict.fromkeys(ids, 0.0)
        return sorted(self._view.facts(cosines), key=lambda fact: (cosines[fact.id], fact.order), reverse=True)

    def nearest(self, query: str, limit: int) -> list[Fact]:
        """By words and meaning alone, which is quick, and asks no server."""
        self._vectors.catch_up()
        by_words = relative(self._keywords.search(self._language.tokens.terms(query), limit))
        by_meaning = beyond_the_farthest(self._vectors.search(query, limit, self._view.hidden()))
        hits = [
            Hit(fact, {"keywords": by_words.get(fact.id, 0), "vectors": by_meaning.get(fact.id, 0)})
            for fact in self._view.facts({*by_words, *by_meaning})
        ]
        return [hit.memory for hit in _best_first(hits)[:limit]]

    def _gather(self, query: str, pool: int, now: datetime) -> dict[int, Hit[Fact]]:
        self._vectors.catch_up()
        self._dictionary.refresh()
        terms = self._language.tokens.terms(" ".join([query, *self._dictionary.other_names(query)]))
        by_words = self._keywords.search(terms, pool)
        unknown = {term for term in terms if not self._keywords.holds(term)}  # so perhaps misheard
        keys = [key for key, stems in self._language.sounds.keys(query).items() if stems & unknown]
        by_sound = self._keywords.search_sounds(keys, pool)
        by_meaning = self._vectors.search(query, pool, self._view.hidden())
        named = self._language.dates.find_day(query, now)
        signals: dict[str, dict[str, float]] = defaultdict(dict)
        for name, scores in (
            ("keywords", relative(by_words)),
            ("sounds", relative(by_sound)),
            ("vectors", beyond_the_farthest(by_meaning)),
            ("day", {memory.id: 1.0 for memory in self._view.said_on(named.day, pool)} if named else {}),
        ):
            for id, score in scores.items():
                signals[id][name] = score
        for id, score in self._walk(query, {id: _weighed(found) for id, found in signals.items()}).items():
            signals[id]["graph"] = score
        return {m.sequence: Hit(m, signals[m.id]) for m in self._view.facts(signals)}

    def _walk(self, query: str, scores: dict[str, float]) -> dict[str, float]:
        """Two hops from the entities that the query names, and never through "me", which reaches everything."""
        names = self._dictionary.entities(query) - {ME}
        near = self._graph.edges(names)
        best = sorted({edge.memory for edge in near}, key=lambda id: (scores.get(id, 0), id), reverse=True)[:BRIDGING]
        bridges = {name for edge in near if edge.memory in best for name in (edge.subject, edge.object)}
        far = self._graph.edges(bridges - names - {ME})
        return {edge.memory: 0.5 for edge in far} | {edge.memory: 1.0 for edge in near}

    def _spill(self, hits: dict[int, Hit[Fact]]) -> None:
        """A remark such as "she can't do Fridays" is found by way of what was said just before it."""
        best = _best_first(list(hits.values()))[:RERANKED]
        around = self._view.neighbours((hit.memory for hit in best), max(SPILL))
        for memory, score in [(hit.memory, hit.score) for hit in best]:
            for step, share in SPILL.items():
                other = around.get(memory.sequence + step)
                if other and in_one_breath(memory, other):
                    signals = hits.setdefault(other.sequence, Hit(other)).signals
                    signals["neighbours"] = max(signals.get("neighbours", 0), share * score)


def _weighed(signals: dict[str, float]) -> float:
    return sum(WEIGHTS[name] * value for name, value in signals.items())


def relative(scores: dict[str, float]) -> dict[str, float]:
    best = max(scores.values(), default=1.0)
    return {id: score / best for id, score in scores.items()}


def beyond_the_farthest(cosines: dict[str, float]) -> dict[str, float]:
    """What the vectors did not return is no nearer than the last that they did."""
    farthest = min(cosines.values(), default=0.0)
    return {id: cosine - farthest for id, cosine in cosines.items()}


def _best_first(hits: list[Hit[Fact]]) -> list[Hit[Fact]]:
    return sorted(hits, key=lambda hit: (hit.score, hit.memory.order), reverse=True)
