"""How near two texts are in meaning, by an embedding model that is too slow for the index and better than its own."""

from collections.abc import Callable
from functools import lru_cache

from daemon.language import Language
from daemon.llm import Stop
from daemon.memory.encoders import Embedder, Floats
from daemon.memory.journal import LIVE, Journal

READ_AHEAD = 2000  # the newest memories. An older one is embedded when a question reaches it


class Comparer:
    def __init__(self, embedder: Embedder, journal: Journal, language: Language) -> None:
        self.embed: Callable[[str], Floats] = lru_cache(maxsize=2 * READ_AHEAD)(embedder.embed)
        self._journal = journal
        self._language = language
        self._read_to = 0

    def read_ahead(self, _stop: Stop) -> bool:
        """A job for the writer. The vectors are kept in memory alone, so it starts again at each boot."""
        newest = f"sequence > max(?, (SELECT max(sequence) FROM memories) - {READ_AHEAD})"
        unread = self._journal.select(f"{newest} AND {LIVE} ORDER BY sequence LIMIT 1", self._read_to)
        for memory in unread:
            self.embed(self._language.tidy(memory.text))
            self._read_to = memory.sequence
        return bool(unread)
