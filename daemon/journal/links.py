"""The mentions in each statement, and the entities that they are linked to. All of it is derived."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace
from itertools import count

from daemon.journal.database import NEXT_REVISION, Database
from daemon.journal.records import Link, Triple
from daemon.language.meaning import Mention

COLUMNS = "start, end, words, mentions.kind, label, mentions.name, is_pronoun, entity, via"
DEPENDENTS = """
    WITH RECURSIVE onward (memory) AS (
        SELECT ? UNION SELECT mentions.memory FROM onward JOIN mentions ON via = onward.memory)
    SELECT memory FROM onward
"""
QUEUE = """INSERT OR IGNORE INTO unlinked SELECT sequence FROM memories
    WHERE +kind = 'fact' AND replaced_by IS NULL AND forgotten_at IS NULL"""
RELINK_ALL = ("DELETE FROM mentions", "DELETE FROM entities", QUEUE)
MENTIONING = "SELECT memory FROM mentions WHERE entity = ?"
# The owner's name for it, then proper names, then descriptions. What anyone may hear comes before any secret.
NAMING = """
    SELECT private, mentions.kind, mentions.name, label, words, person, aliases.name IS NOT NULL AS is_owners
    FROM mentions CROSS JOIN memories ON sequence = mentions.memory
        LEFT JOIN aliases ON aliases.memory = mentions.memory AND alias = label
    WHERE entity = ? AND (is_owners OR NOT is_pronoun) AND {visible} ORDER BY mentions.memory, start LIMIT 200
"""


def mentions_in(database: Database, sequence: int) -> tuple[Mention, ...]:
    rows = database.read(f"SELECT {COLUMNS} FROM mentions WHERE memory = ?", (sequence,))
    return tuple(Mention(*row) for row in rows)


def naming(rows: Sequence[sqlite3.Row]) -> sqlite3.Row:
    """Of an entity's rows of NAMING, the one that it goes by. "Joy Okoro" is taken for "Joy", and "Mo" is not."""
    first = min(rows, key=lambda row: (row["private"], not row["is_owners"], not row["name"]))
    fuller = [row for row in rows if row["private"] <= first["private"] and f" {first['name']} " in f" {row['name']} "]
    return first if first["is_owners"] or not first["name"] else max(fuller, key=lambda row: len(row["name"]))


def still_hold(database: Database, mentions: Sequence[Mention], own: int) -> bool:
    """Whether the entities and the statements that these were linked by are still there."""
    wanted = [("entities WHERE id", each.entity) for each in mentions if (each.entity or 0) > 0]
    wanted += [("mentions WHERE memory", each.via) for each in mentions if each.via not in (None, own)]
    return all(database.read(f"SELECT 1 FROM {table} = ? LIMIT 1", (key,)) for table, key in wanted)


def links_of(database: Database, sequence: int) -> list[Link]:
    columns = "entities.name, entities.kind, words, iif(is_pronoun, '', label)"
    query = f"SELECT {columns} FROM mentions JOIN entities ON id = entity WHERE memory = ?"
    return [Link(*row) for row in database.read(query, (sequence,))]


def store(database: Database, sequence: int, mentions: Sequence[Mention], merged: Iterable[tuple[int, int]]) -> None:
    """Finish a statement's linking. Entities below 0 are new. In each pair, the first is shown to be the second."""
    with database.transaction() as connection:
        connection.execute("DELETE FROM unlinked WHERE memory = ?", (sequence,))
        ids = {entity: entity if entity > 0 else new_entity(connection) for entity in _entities_of(mentions)}
        for mention in mentions:
            row = sequence, *astuple(replace(mention, entity=ids.get(mention.entity or 0)))
            connection.execute(f"INSERT INTO mentions VALUES ({', '.join('?' * len(row))})", row)
        moved, touched = [sequence], set(ids.values())
        for old, new in merged:
            statement = "UPDATE mentions SET entity = ?, via = coalesce(via, ?) WHERE entity = ? RETURNING memory"
            moved += [row[0] for row in connection.execute(statement, (ids.get(new, new), sequence, old))]
            touched.add(old)
        follow(database, touched, moved if mentions else ())


def unlink(database: Database, sequence: int, *, itself: bool = True) -> None:
    """Drop a statement's links and all that rest on it, and queue those that still stand to be linked again."""
    with database.transaction() as connection:
        memories = [row[0] for row in connection.execute(DEPENDENTS, (sequence,)) if itself or row[0] != sequence]
        entities: set[int] = set()
        changed = []
        for memory in memories:
            dropped = connection.execute("DELETE FROM mentions WHERE memory = ? RETURNING entity", (memory,)).fetchall()
            entities.update(row[0] for row in dropped if row[0])
            changed += [memory] * bool(dropped)
            connection.execute("DELETE FROM unlinked WHERE memory = ?", (memory,))
            connection.execute(f"{QUEUE} AND sequence = ?", (memory,))
        follow(database, entities, changed)


def new_entity(connection: sqlite3.Connection) -> int:
    """It has no name until `follow` gives it one."""
    return int(connection.execute("INSERT INTO entities VALUES (NULL, '', '', 1) RETURNING id").fetchone()[0])


def follow(database: Database, entities: Iterable[int], memories: Iterable[int]) -> None:
    """After their mentions have changed: name the entities afresh, and have the triples and Neo4j use those names."""
    with database.transaction() as connection:
        changed = set(memories)
        # Those that have no mention left go first, so that their names are free.
        rows_of = {id: connection.execute(NAMING.format(visible="true"), (id,)).fetchall() for id in entities}
        for entity, rows in sorted(rows_of.items(), key=lambda each: (bool(each[1]), each[0])):
            if _name_afresh(connection, entity, rows):
                changed.update(row[0] for row in connection.execute(MENTIONING, (entity,)))
            if not rows:
                connection.execute("UPDATE mentions SET entity = NULL WHERE entity = ?", (entity,))
        for memory in sorted(changed):
            name_triples(connection, memory)
            connection.execute(f"UPDATE memories SET revision = {NEXT_REVISION} WHERE sequence = ?", (memory,))


def name_triples(connection: sqlite3.Connection, memory: int, added: Iterable[Triple] = ()) -> None:
    """Give the ends of a memory's triples their entities' names. The words that were extracted are kept beside them."""
    dropped = "DELETE FROM triples WHERE memory = ? RETURNING said_subject, relation, said_object"
    triples = [Triple(*row) for row in (*connection.execute(dropped, (memory,)).fetchall(), *added)]
    if not triples:
        return
    names = dict(connection.execute("SELECT alias, name FROM aliases WHERE memory = ?", (memory,)).fetchall())
    linked = (
        "SELECT words, label, mentions.name, entities.name FROM mentions JOIN entities ON id = entity WHERE memory = ?"
    )
    for words, label, own, name in connection.execute(linked, (memory,)):
        names |= dict.fromkeys((words.casefold(), label, own), name)
    for said in triples:
        subject, object = names.get(said.subject, said.subject), names.get(said.object, said.object)
        if subject == object:  # "bronwen is a midwife" says what she is
            object = next((end for end in (said.object, said.subject) if end != subject), object)
        row = memory, subject, said.relation, object, said.subject, said.object
        connection.execute("INSERT OR IGNORE INTO triples VALUES (?, ?, ?, ?, ?, ?)", row)


def _name_afresh(connection: sqlite3.Connection, entity: int, rows: Sequence[sqlite3.Row]) -> bool:
    """Whether its name or its kind has changed. No two entities that anyone may hear of share a name."""
    if not rows:
        return bool(connection.execute("DELETE FROM entities WHERE id = ?", (entity,)).rowcount)
    chosen = naming(rows)
    name, rows = chosen["name"] or chosen["label"], [row for row in rows if row["private"] <= chosen["private"]]
    described = (row["label"] if name in row["label"] else f"{name} ({row['label']})" for row in rows)
    numbered = (f"{name} {number}" for number in count(2))
    taken = "SELECT 1 FROM entities WHERE name = ? AND id != ? AND NOT private"
    unique = next(
        each
        for names in ([name], described, numbered)
        for each in names
        if not connection.execute(taken, (each, entity)).fetchone()
    )
    values = unique, Counter(row["kind"] for row in rows).most_common(1)[0][0], chosen["private"], entity
    statement = (
        "UPDATE entities SET name = ?1, kind = ?2, private = ?3 WHERE id = ?4 AND (name, kind, private) != (?1, ?2, ?3)"
    )
    return bool(connection.execute(statement, values).rowcount)


def _entities_of(mentions: Iterable[Mention]) -> list[int]:
    return list(dict.fromkeys(mention.entity for mention in mentions if mention.entity))
