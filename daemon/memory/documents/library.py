"""Takes documents in, and finds their passages."""

import hashlib
import uuid
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Literal

from daemon.memory.dictionary import Dictionary
from daemon.memory.documents.passages import passages
from daemon.memory.encoders import Embedder, Ranker
from daemon.memory.erasure import erase, forget
from daemon.memory.graph import Graph
from daemon.memory.journal import STANDING, Journal
from daemon.memory.keywords import Keywords
from daemon.memory.recall import Hit, beyond_the_farthest, relative
from daemon.memory.records import Kind, Memory
from daemon.memory.vectors import Vectors

BATCH = 40
POOL = 30

Outcome = Literal["added", "replaced", "unchanged", "forgotten"]


@dataclass
class Library:
    journal: Journal
    vectors: Vectors
    graph: Graph
    embedder: Embedder
    ranker: Ranker
    dictionary: Dictionary
    cores: Executor

    def add(
        self, path: str, text: str, now: datetime, wait: Callable[[], None], *, triples: bool, again: bool
    ) -> Outcome:
        """The old version goes only once all of the new one is in. `wait` is called before each batch."""
        journal, digest = self.journal, hashlib.sha256(text.encode()).hexdigest()
        same = journal.select("kind = 'document' AND digest = ? ORDER BY forgotten_at IS NOT NULL", digest)
        older = journal.select(f"kind = 'document' AND text = ? AND {STANDING}", path)
        outcome: Outcome = "replaced" if any(document.digest for document in older) else "added"
        if same and same[0].live:
            document, outcome = same[0], "unchanged"
        elif same and not again:
            return "forgotten"
        else:
            document = journal.insert(Memory(str(uuid.uuid4()), path, now, kind=Kind.DOCUMENT))
            texts = passages(text, self.embedder.count_tokens, journal.language)
            while batch := list(islice(texts, BATCH)):
                wait()
                with journal.database.transaction():
                    for each in batch:
                        journal.insert(Memory(str(uuid.uuid4()), each, now, kind=Kind.PASSAGE, part_of=document.id))
            journal.revise(document, digest=digest)
        if triples:
            self._queue_for_extraction(document)
        for replaced in (each for each in older if each.id != document.id):
            journal.revise(replaced, digest=None)  # only the owner's forgetting keeps a text out
            erase(journal, forget(journal, [replaced], now))
        return outcome

    def search(self, query: str, limit: int, reranked: int) -> list[Hit]:
        journal = self.journal
        if not journal.head(Kind.PASSAGE).revision:
            return []
        terms = journal.language.terms(" ".join([query, *self.dictionary.other_names(query)]))
        signals: dict[str, dict[str, float]] = defaultdict(dict)
        for name, scores in (
            ("keywords", relative(Keywords(journal, "passage_words").search(terms, max(POOL, limit)))),
            ("vectors", beyond_the_farthest(self.vectors.search(query, max(POOL, limit)))),
            ("graph", {edge.memory: 1.0 for edge in self.graph.edges(self.dictionary.entities(query))}),
        ):
            for id, score in scores.items():
                signals[id][name] = score
        hits = [Hit(m, signals[m.id]) for m in journal.get(signals) if m.live and m.kind is Kind.PASSAGE]
        hits = sorted(hits, key=lambda hit: hit.score, reverse=True)[: max(limit, reranked)]
        for hit, odds in zip(
            hits, self.cores.map(lambda h: self.ranker.relevance(query, h.memory.text), hits), strict=True
        ):
            hit.signals["ranker"] = odds
        return sorted(hits, key=lambda hit: hit.score, reverse=True)[:limit]

    def _queue_for_extraction(self, document: Memory) -> None:
        with self.journal.database.transaction() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO extractions (memory) SELECT sequence FROM memories WHERE part_of = ? AND "
                f"{STANDING}"
                " AND sequence NOT IN (SELECT memory FROM triples)",
                (document.id,),
            )
