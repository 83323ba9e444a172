"""The embedded graph. It reads the journal's own triples, so it never lags."""

from collections.abc import Collection

from daemon.memory.graph import Edge
from daemon.memory.journal import LIVE, Journal

EDGES = f"""
    SELECT subject, relation, object, id FROM triples JOIN memories ON sequence = memory
    WHERE (subject = ? OR object = ?) AND {LIVE}
    ORDER BY memory DESC, subject, relation, object LIMIT ?
"""


class TableGraph:
    def __init__(self, journal: Journal) -> None:
        self._database = journal.database

    def edges(self, names: Collection[str], per_name: int) -> set[Edge]:
        return {Edge(*row) for name in names for row in self._database.read(EDGES, (name, name, per_name))}
