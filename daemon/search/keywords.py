"""Search by words and by their sounds, in the journal's FTS5 indexes."""

import math
from collections.abc import Iterable

from daemon.journal.rows import SETTLED, STANDING
from daemon.journal.view import View

COMMON = 500


class Keywords:
    def __init__(self, view: View, index: str = "keywords") -> None:
        self._view = view
        self._index = index
        self._database = view.database

    def search(self, terms: Iterable[str], limit: int) -> dict[str, float]:
        """The BM25 score of the live memories that hold any of the terms, by id."""
        return self._search(self._index, terms, limit)

    def search_settled(self, terms: Iterable[str], limit: int) -> dict[str, float]:
        """Only among the facts that `View.settled_facts` would give."""
        return self._search(self._index, terms, limit, SETTLED.format("memories"))

    def search_sounds(self, keys: Iterable[str], limit: int) -> dict[str, float]:
        return self._search("sounds", keys, limit)

    def newest(self, terms: Iterable[str], limit: int) -> list[str]:
        """The ids of the latest live memories that hold any of the terms."""
        select = f"SELECT id {self._matching(self._index)} ORDER BY {self._index}.rowid DESC LIMIT ?"
        return [row["id"] for row in self._database.read(select, (_any_of(terms), limit))]

    def holds(self, term: str) -> bool:
        """Whether any live memory has the term."""
        return bool(self._database.read(f"SELECT 1 {self._matching(self._index)} LIMIT 1", (_literal(term),)))

    def frequency(self, term: str) -> int:
        """How many live memories hold the term, up to the number at which it is simply common."""
        query = f"SELECT count(*) FROM (SELECT 1 {self._matching(self._index)} LIMIT {COMMON})"
        return int(self._database.read(query, (_literal(term),))[0][0])

    def rarity(self, term: str) -> float:
        """From 1 for a term that at most one memory holds, falling towards 0."""
        return 1 / (1 + math.log(max(1, self.frequency(term))))

    def _search(self, index: str, terms: Iterable[str], limit: int, only: str = "true") -> dict[str, float]:
        query = _any_of(terms)
        found = f"SELECT id, -bm25({index}) AS score {self._matching(index)} AND {only}"
        select = f"{found} ORDER BY score DESC, sequence DESC LIMIT ?"
        return {row["id"]: row["score"] for row in self._database.read(select, (query, limit))} if query else {}

    def _matching(self, index: str) -> str:
        wanted = f"{index} MATCH ? AND {STANDING} AND {self._view.visible}"
        return f"FROM {index} CROSS JOIN memories ON sequence = {index}.rowid WHERE {wanted}"


def _any_of(terms: Iterable[str]) -> str:
    return " OR ".join(map(_literal, sorted(set(terms))))


def _literal(term: str) -> str:
    """Quoted, so that FTS5 sees no operator in it."""
    return '"' + term.replace('"', '""') + '"'
