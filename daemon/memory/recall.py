"""Finds memories by their words, their meaning and their place in the graph."""

from collections import defaultdict
from dataclasses import dataclass

from daemon.language import Language
from daemon.language.meaning import ME
from daemon.memory.graph import Graph
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords
from daemon.memory.records import Memory
from daemon.memory.vectors import Vectors

POOL = 50
EDGES_PER_NAME = 50
WEIGHTS = {"keywords": 0.5, "vectors": 1.0, "graph": 0.1}


@dataclass(frozen=True)
class Hit:
    memory: Memory
    signals: dict[str, float]

    @property
    def score(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.signals.items())


class Recall:
    def __init__(self, journal: Journal, vectors: Vectors, graph: Graph, language: Language) -> None:
        self._journal = journal
        self._keywords = Keywords(journal)
        self._vectors = vectors
        self._graph = graph
        self._language = language

    def search(self, query: str, limit: int) -> list[Hit]:
        self._vectors.advance()  # what was said a moment ago
        pool = max(POOL, limit)
        by_words = self._keywords.search(self._language.terms(query), pool)
        best = max(by_words.values(), default=1.0)
        signals: dict[str, dict[str, float]] = defaultdict(dict)
        for name, scores in (
            ("keywords", {id: score / best for id, score in by_words.items()}),
            ("vectors", self._vectors.search(query, pool)),
            ("graph", self._walk(query)),
        ):
            for id, score in scores.items():
                signals[id][name] = score
        hits = [Hit(memory, signals[memory.id]) for memory in self._journal.get(signals) if memory.live]
        return sorted(hits, key=lambda hit: (hit.score, hit.memory.order), reverse=True)[:limit]

    def _walk(self, query: str) -> dict[str, float]:
        said = self._language.words(query)
        spans = (said[start : start + size] for start in range(len(said)) for size in (1, 2, 3))
        names = {self._language.entity(" ".join(span)) for span in spans} - {"", ME}
        near = self._graph.edges(names, EDGES_PER_NAME)
        bridges = {name for edge in near for name in (edge.subject, edge.object)} - names - {ME}
        far = self._graph.edges(bridges, EDGES_PER_NAME)
        return {edge.memory: 0.5 for edge in far} | {edge.memory: 1.0 for edge in near}
