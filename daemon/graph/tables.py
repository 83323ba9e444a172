"""The embedded graph. It reads the journal's own triples, so it never lags."""

from collections.abc import Collection

from daemon.graph import MAX_DEGREE, MOST_MENTIONING, Edge
from daemon.journal.view import View

# With no ORDER BY, the limit stops the scan: a hub costs no more than any other entity.
EDGES = """
    SELECT subject, relation, object, id, replaced_by IS NULL FROM triples JOIN memories ON sequence = memory
    WHERE (subject = ?1 OR object = ?1) AND forgotten_at IS NULL AND {visible} LIMIT ?2
"""
MENTIONING = """
    SELECT id FROM mentions CROSS JOIN memories ON sequence = memory
    WHERE entity IN (SELECT id FROM entities WHERE name = ?) AND {visible} ORDER BY memory DESC LIMIT ?
"""


class TableGraph:
    def __init__(self, view: View) -> None:
        self._view = view

    def edges(self, names: Collection[str], most: int = MAX_DEGREE) -> set[Edge]:
        query = EDGES.format(visible=self._view.visible)
        found = (self._view.database.read(query, (name, most + 1)) for name in names)
        return {Edge(*edge) for rows in found if len(rows) <= most for *edge, valid in rows if valid}

    def mentioning(self, names: Collection[str]) -> set[str]:
        query = MENTIONING.format(visible=self._view.visible)
        return {row[0] for name in names for row in self._view.database.read(query, (name, MOST_MENTIONING))}
