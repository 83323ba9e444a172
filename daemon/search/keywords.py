"""Search by words and by their sounds, in the journal's FTS5 indexes."""

import math
from collections.abc import Iterable

from jellyfish import damerau_levenshtein_distance

from daemon.journal.rows import SETTLED, STANDING
from daemon.journal.view import View

COMMON = 500
ONE_SLIP_FROM, TWO_SLIPS_FROM, LONGEST_ENDING = 4, 7, 4  # letters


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

    def search_as_typed(self, terms: Iterable[str], limit: int) -> list[str]:
        """The ids of the live memories that have every term, a word that begins with it, or else one spelt like it."""
        query = " AND ".join(f"({self._as_typed(term)})" for term in sorted(set(terms)))
        select = f"SELECT id {self._matching(self._index)} ORDER BY bm25({self._index}), sequence DESC LIMIT ?"
        return [row["id"] for row in self._database.read(select, (query, limit))] if query else []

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

    def _as_typed(self, term: str) -> str:
        """A number is never taken for another, and nor is a word that some memory has."""
        begun = f"{_literal(term)}*"
        if not term.isalpha() or self._database.read(f"SELECT 1 {self._matching(self._index)} LIMIT 1", (begun,)):
            return begun
        return _any_of([term, *(known for known in self._vocabulary() if _may_be_meant(term, known))])

    def _vocabulary(self) -> list[str]:
        table = f"temp.{self._index}_terms"
        self._database.read(f"CREATE VIRTUAL TABLE IF NOT EXISTS {table} USING fts5vocab(main, {self._index}, row)")
        return [row["term"] for row in self._database.read(f"SELECT term FROM {table}")]

    def _matching(self, index: str) -> str:
        wanted = f"{index} MATCH ? AND {STANDING} AND {self._view.visible}"
        return f"FROM {index} CROSS JOIN memories ON sequence = {index}.rowid WHERE {wanted}"


def _may_be_meant(typed: str, known: str) -> bool:
    """The index holds stems, so an unfinished word such as "insuran" may run on past its own."""
    if len(typed) < ONE_SLIP_FROM or abs(len(typed) - len(known)) > LONGEST_ENDING:
        return False
    is_run_on = len(known) >= ONE_SLIP_FROM and typed.startswith(known)
    return is_run_on or damerau_levenshtein_distance(typed, known) <= (2 if len(typed) >= TWO_SLIPS_FROM else 1)


def _any_of(terms: Iterable[str]) -> str:
    return " OR ".join(map(_literal, sorted(set(terms))))


def _literal(term: str) -> str:
    """Quoted, so that FTS5 sees no operator in it."""
    return '"' + term.replace('"', '""') + '"'
