"""Finds documents' passages."""

from collections import defaultdict
from concurrent.futures import Executor
from dataclasses import dataclass

from daemon.encoders import Ranker
from daemon.memory.dictionary import Dictionary
from daemon.memory.graph import Graph
from daemon.memory.keywords import Keywords
from daemon.memory.recall import Hit, beyond_the_farthest, relative
from daemon.memory.records import Document, Kind, Passage
from daemon.memory.vectors import Vectors
from daemon.memory.view import View

POOL = 30


@dataclass
class Library:
    view: View
    vectors: Vectors
    graph: Graph
    ranker: Ranker
    dictionary: Dictionary
    cores: Executor

    def search(self, query: str, limit: int, reranked: int) -> list[Hit[Passage]]:
        view = self.view
        if not view.count(Kind.DOCUMENT):
            return []
        terms = view.language.tokens.terms(" ".join([query, *self.dictionary.other_names(query)]))
        signals: dict[str, dict[str, float]] = defaultdict(dict)
        for name, scores in (
            ("keywords", relative(Keywords(view, "passage_words").search(terms, max(POOL, limit)))),
            ("vectors", beyond_the_farthest(self.vectors.search(query, max(POOL, limit)))),
            ("graph", {edge.memory: 1.0 for edge in self.graph.edges(self.dictionary.entities(query))}),
        ):
            for id, score in scores.items():
                signals[id][name] = score
        hits = [Hit(m, signals[m.id]) for m in view.get(signals, Passage) if m.live]
        hits = sorted(hits, key=lambda hit: hit.score, reverse=True)[: max(limit, reranked)]
        for hit, odds in zip(
            hits, self.cores.map(lambda h: self.ranker.relevance(query, h.memory.text), hits), strict=True
        ):
            hit.signals["ranker"] = odds
        return sorted(hits, key=lambda hit: hit.score, reverse=True)[:limit]


def document_of(passage: Passage, view: View) -> Document:
    found = view.get([passage.part_of or ""], Document)
    return found[0] if found else Document(text="", at=passage.at)
