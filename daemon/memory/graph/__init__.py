"""The triples as a graph: one protocol, with a store in the journal's tables and one in Neo4j."""

from collections.abc import Collection
from typing import NamedTuple, Protocol


class Edge(NamedTuple):
    subject: str
    relation: str
    object: str
    memory: str


class GraphUnavailableError(Exception):
    """The server is down, slow or refusing. The message holds none of the user's words."""


class Graph(Protocol):
    def edges(self, names: Collection[str], per_name: int) -> set[Edge]:
        """The newest valid edges that touch each of the named entities."""
