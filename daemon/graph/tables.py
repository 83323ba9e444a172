"""The embedded graph. It reads the journal's own triples, so it never lags."""

from collections.abc import Collection

from daemon.graph import MAX_DEGREE, MOST_MENTIONING, Edge
from daemon.journal.rows import AMONG, among
from daemon.journal.view import View

# With no ORDER BY, the limit stops the scan: a hub costs no more than any other entity.
EDGES = """
    SELECT subject, relation, object, id, replaced_by IS NULL FROM triples JOIN memories ON sequence = memory
    WHERE (subject = ?1 OR object = ?1) AND forgotten_at IS NULL AND {visible} LIMIT ?2
"""
# For one entity, the index is read backwards and nothing is sorted.
MENTIONING = """
    SELECT id FROM mentions CROSS JOIN memories ON sequence = memory
    WHERE entity = ? AND {visible} ORDER BY memory DESC LIMIT ?
"""


class TableGraph:
    def __init__(self, view: View) -> None:
        self._view = view

    def edges(self, names: Collection[str], most: int = MAX_DEGREE) -> set[Edge]:
        query = EDGES.format(visible=self._view.visible)
        found = (self._view.database.read(query, (name, most + 1)) for name in names)
        return {Edge(*edge) for rows in found if len(rows) <= most for *edge, valid in rows if valid}

    def mentioning(self, names: Collection[str]) -> set[str]:
        read, query = self._view.database.read, MENTIONING.format(visible=self._view.visible)
        entities = read(f"SELECT id FROM entities WHERE name {AMONG}", (among(names),))
        return {row[0] for (entity,) in entities for row in read(query, (entity, MOST_MENTIONING))}
