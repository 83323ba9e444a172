"""The entities as a graph: one protocol, with a store in the journal's tables and one in Neo4j."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

# Like "me", an entity with more edges than this leads everywhere. Its edges are still found from their other ends.
MAX_DEGREE = 200
MOST_MENTIONING = 500


class Edge(NamedTuple):
    subject: str
    relation: str
    object: str
    memory: str


class GraphUnavailableError(Exception):
    """The server is down, slow or refusing. The message holds none of the user's words."""


class Graph(Protocol):
    def edges(self, names: Collection[str], most: int = MAX_DEGREE) -> set[Edge]:
        """The valid edges that touch the named entities. A hub, with more than `most` edges, gives none."""

    def mentioning(self, names: Collection[str]) -> set[str]:
        """The ids of the statements that mention the named entities: the newest of each, if it has very many."""
