"""How near two texts are in meaning, by an embedding model that is too slow for the index and better than its own."""

import heapq
from collections.abc import Callable, Collection
from functools import lru_cache

from daemon.encoders import Embedder, Floats
from daemon.journal.journal import Journal
from daemon.journal.records import Kind
from daemon.language import Language
from daemon.llm import Stop

READ_AHEAD = 2000  # the newest memories. An older one is embedded when a question reaches it
OLDEST_WANTED = f"SELECT revision FROM memories WHERE kind = 'fact' ORDER BY revision DESC LIMIT 1 OFFSET {READ_AHEAD}"


class Comparer:
    def __init__(self, embedder: Embedder, journal: Journal, language: Language) -> None:
        self.embed: Callable[[str], Floats] = lru_cache(maxsize=2 * READ_AHEAD)(embedder.embed)
        self._journal = journal
        self._language = language
        self._read_to: int | None = None
        self._read: dict[str, Floats] = {}  # by id, the oldest first

    def nearest(self, query: str, count: int, among: Collection[str] | None = None) -> list[str]:
        """The ids of those that it has read ahead, whoever they belong to."""
        read, asked = self._read.copy(), self.embed(query)
        return heapq.nlargest(
            count, read if among is None else sorted(read.keys() & among), key=lambda id: float(read[id].dot(asked))
        )

    def similarity(self, one: str, other: str) -> float:
        return float(self.embed(one) @ self.embed(other))

    def read_ahead(self, _stop: Stop) -> bool:
        """A job for the writer. The vectors are kept in memory alone, so it starts again at each boot."""
        if self._read_to is None:
            newest = self._journal.database.read(OLDEST_WANTED)
            self._read_to = newest[0][0] if newest else 0
        unread = self._journal.changes(self._read_to, 1, Kind.FACT)
        for memory, _, revision, *_ in unread:
            self._read.pop(memory.id, None)
            if memory.live:
                self._read[memory.id] = self.embed(self._language.retelling.tidy(memory.text))
            if len(self._read) > READ_AHEAD:
                del self._read[next(iter(self._read))]
            self._read_to = revision
        return bool(unread)
