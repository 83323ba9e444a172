"""The graph in a Neo4j server. Any call may block: `mirror` keeps them off the turn's path."""

import logging
from collections.abc import Callable, Collection, Sequence
from datetime import date
from typing import Any

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from daemon.graph import MAX_DEGREE, MOST_MENTIONING, Edge, GraphUnavailableError
from daemon.journal.records import Change, Cursor, Fact, Memory
from daemon.settings import Neo4jSettings

# The driver's own log lines quote queries' parameters, and repeat for as long as the server is down.
logging.getLogger("neo4j").setLevel(logging.CRITICAL)

CONNECT_TIMEOUT_S = 2.0
CLEAR_BATCH = 1000

SCHEMA = (
    "CREATE CONSTRAINT entity_name IF NOT EXISTS FOR (e:Entity) REQUIRE (e.home, e.name) IS UNIQUE",
    "CREATE CONSTRAINT home_id IF NOT EXISTS FOR (h:Home) REQUIRE h.id IS UNIQUE",
    "CREATE INDEX entity_home IF NOT EXISTS FOR (e:Entity) ON (e.home)",
    "CREATE INDEX rel_source IF NOT EXISTS FOR ()-[r:REL]-() ON (r.source)",
    "CREATE CONSTRAINT statement_id IF NOT EXISTS FOR (s:Statement) REQUIRE (s.home, s.id) IS UNIQUE",
    "CREATE INDEX mention_order IF NOT EXISTS FOR ()-[m:MENTIONS]-() ON (m.home, m.entity, m.sequence)",
)

# One statement, so one transaction: the cursor moves with the batch or not at all.
# Old edges are deleted and new ones created, since a MERGE would go through all of a hub's.
APPLY = """
    CALL () {
        UNWIND $sources AS source
        MATCH (s:Entity {home: $home})-[r:REL {source: source}]->(o:Entity)
        USING INDEX r:REL(source)
        DELETE r
        WITH [s, o] AS ends UNWIND ends AS entity
        RETURN collect(DISTINCT entity) AS related
    }
    CALL () {
        UNWIND $sources AS source
        MATCH (s:Statement {home: $home, id: source})-[:MENTIONS]->(entity)
        DETACH DELETE s
        RETURN collect(DISTINCT entity) AS mentioned
    }
    CALL () {
        UNWIND $statements AS statement
        CREATE (s:Statement {home: $home, id: statement.id})
        SET s += statement.properties
        FOREACH (link IN statement.links |
            MERGE (e:Entity {home: $home, name: link.entity})
            SET e.kind = link.kind
            CREATE (s)-[:MENTIONS {
                words: link.words, alias: nullIf(link.alias, ''), home: $home, entity: e.name, sequence: s.sequence
            }]->(e))
    }
    CALL () {
        UNWIND $edges AS edge
        MERGE (s:Entity {home: $home, name: edge.subject})
        MERGE (o:Entity {home: $home, name: edge.object})
        CREATE (s)-[r:REL {source: edge.source, type: edge.type}]->(o)
        SET r += edge.properties
    }
    CALL (related, mentioned) {
        UNWIND related + mentioned AS entity
        WITH DISTINCT entity WHERE NOT EXISTS { (entity)--() }
        DELETE entity
    }
    MERGE (h:Home {id: $home})
    SET h.epoch = $epoch, h.revision = $revision
"""

# The count is read from the node, so a hub's edges are never touched.
# Without the hint, statistics from when the graph was small can have every entity scanned.
EDGES = """
    UNWIND $names AS name
    MATCH (e:Entity {home: $home, name: name}) USING INDEX SEEK e:Entity(home, name)
    WHERE COUNT { (e)-[:REL]-() } <= $most
    MATCH (e)-[r:REL]-() WHERE r.valid OR r.until IS NOT NULL
    RETURN startNode(r).name, r.type, endNode(r).name, r.source
"""

# The index is read backwards, so a hub's older mentions are never touched.
MENTIONING = """
    UNWIND $names AS name
    CALL (name) {
        MATCH (s)-[m:MENTIONS]->() USING INDEX SEEK m:MENTIONS(home, entity, sequence)
        WHERE m.home = $home AND m.entity = name AND m.sequence > 0
        WITH s, m ORDER BY m.home DESC, m.entity DESC, m.sequence DESC LIMIT $most
        RETURN s.id AS id
    }
    RETURN collect(id)
"""

HOLDS_ANY = """
    UNWIND $sources AS source
    MATCH (:Entity {home: $home})-[r:REL {source: source}]->()
    USING INDEX r:REL(source)
    RETURN true AS held LIMIT 1
    UNION UNWIND $sources AS source
    MATCH (:Statement {home: $home, id: source})
    RETURN true AS held LIMIT 1
"""
HOLDS_ANYTHING = "MATCH (:Entity {home: $home}) RETURN true LIMIT 1"
CURSOR = "MATCH (h:Home {id: $home}) RETURN h.epoch, h.revision"
CLEAR_CURSOR = "MATCH (h:Home {id: $home}) DELETE h"
CLEAR_SOME = "MATCH (e:Entity|Statement {home: $home}) WITH e LIMIT $limit DETACH DELETE e RETURN count(*)"


class Neo4jGraph:
    def __init__(
        self,
        settings: Neo4jSettings,
        home: str,
        day_of: Callable[[Memory], date | None],
        before_dropping: Callable[[], None] = lambda: None,
    ) -> None:
        """`before_dropping` is called when words are about to leave the graph, and stay in the server's files."""
        self._before_dropping = before_dropping
        self._home = home
        self._database = settings.database
        self._day_of = day_of
        # The driver takes a certificate only with an address that says nothing of TLS.
        tls: dict[str, Any] = (
            {"encrypted": True, "trusted_certificates": neo4j.TrustCustomCAs(settings.ca)} if settings.ca else {}
        )
        self._driver = neo4j.GraphDatabase.driver(
            settings.uri.replace("+s://", "://") if tls else settings.uri,
            **tls,
            auth=(settings.user, settings.password.get_secret_value()),
            connection_timeout=CONNECT_TIMEOUT_S,
            connection_acquisition_timeout=2 * CONNECT_TIMEOUT_S,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )

    def edges(self, names: Collection[str], most: int = MAX_DEGREE) -> set[Edge]:
        return {Edge(*row) for row in self._run(EDGES, names=list(names), most=most)}

    def mentioning(self, names: Collection[str]) -> set[str]:
        return set(self._run(MENTIONING, names=list(names), most=MOST_MENTIONING)[0][0])

    def cursor(self) -> Cursor | None:
        rows = self._run(CURSOR)
        return Cursor(*rows[0]) if rows else None

    def make_schema(self) -> None:
        """A graph from an earlier release may lack some of it."""
        for statement in SCHEMA:
            self._run(statement)
        self._run("CALL db.awaitIndexes()")

    def clear(self) -> None:
        """Leave this home empty, with the schema in place."""
        self.make_schema()
        if self._run(HOLDS_ANYTHING):
            self._before_dropping()
        self._run(CLEAR_CURSOR)
        while self._run(CLEAR_SOME, limit=CLEAR_BATCH)[0][0]:
            pass

    def apply(self, changes: Sequence[Change], cursor: Cursor) -> None:
        withheld = {change.memory.id for change in changes if change.memory.forgotten_at or change.memory.private}
        if withheld and self._run(HOLDS_ANY, sources=list(withheld)):
            self._before_dropping()
        shared = [(change, self._properties(change)) for change in changes if change.memory.id not in withheld]
        edges = [
            {
                "subject": subject,
                "object": object,
                "type": relation,
                "source": change.memory.id,
                "properties": properties,
            }
            for change, properties in shared
            for subject, relation, object in change.triples
        ]
        statements = [
            {"id": change.memory.id, "properties": properties, "links": [link._asdict() for link in change.links]}
            for change, properties in shared
            if change.links
        ]
        sources = [change.memory.id for change in changes]
        self._run(APPLY, sources=sources, edges=edges, statements=statements, **cursor._asdict())

    def close(self) -> None:
        self._driver.close()

    def _properties(self, change: Change) -> dict[str, Any]:
        memory = change.memory
        spans = (
            [each for each in memory.frames if each.starts] if isinstance(memory, Fact) and memory.is_bounded else []
        )
        ends = [each.ends for each in spans if each.ends]
        return {
            "starts": min((each.starts for each in spans if each.starts), default=None),
            "ends": max(ends) if spans and len(ends) == len(spans) else None,
            "utterance": memory.text,
            "at": memory.at,
            "on": self._day_of(memory) if change.triples or change.links else None,
            "sequence": memory.sequence,
            "valid": memory.live and change.until is None,
            "until": change.until if memory.live else None,
        }

    def _run(self, query: str, **parameters: Any) -> list[list[Any]]:
        # An auto-commit query is not retried by the driver, which would take a minute to give up.
        try:
            with self._driver.session(database=self._database) as session:
                return session.run(query, parameters, home=self._home).values()
        except Neo4jError as error:
            raise GraphUnavailableError(error.code) from error
        except (DriverError, OSError) as error:
            raise GraphUnavailableError(type(error).__name__) from error
