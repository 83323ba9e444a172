"""Search by words, in the journal's FTS5 index."""

import math
from collections.abc import Iterable

from daemon.memory.journal import LIVE, Journal


class Keywords:
    def __init__(self, journal: Journal) -> None:
        self._database = journal.database

    def search(self, terms: Iterable[str], limit: int) -> dict[str, float]:
        """The BM25 score of the live memories that hold any of the terms, by id."""
        query = " OR ".join(map(_literal, dict.fromkeys(terms)))
        if not query:
            return {}
        rows = self._database.read(
            "SELECT id, -bm25(keywords) AS score FROM keywords JOIN memories ON sequence = keywords.rowid"
            f" WHERE keywords MATCH ? AND {LIVE} ORDER BY score DESC, sequence DESC LIMIT ?",
            (query, limit),
        )
        return {row["id"]: row["score"] for row in rows}

    def frequency(self, term: str) -> int:
        """How many memories hold the term."""
        query = (
            "SELECT count(*) FROM keywords JOIN memories ON sequence = keywords.rowid"
            f" WHERE keywords MATCH ? AND {LIVE}"
        )
        return int(self._database.read(query, (_literal(term),))[0][0])

    def rarity(self, term: str) -> float:
        """From 1 for a term that at most one memory holds, falling towards 0."""
        return 1 / (1 + math.log(max(1, self.frequency(term))))


def _literal(term: str) -> str:
    """Quoted, so that FTS5 sees no operator in it."""
    return '"' + term.replace('"', '""') + '"'
