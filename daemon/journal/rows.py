"""Records as rows of the table `memories`. Only this package may import it."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import fields
from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import Any

from daemon.journal import links
from daemon.journal.database import NEXT_REVISION, Database
from daemon.journal.records import TYPES, Annotation, Fact, Kind, Memory, Transcripts
from daemon.times.recurrence import Schedule

STANDING = "replaced_by IS NULL AND forgotten_at IS NULL"
# The plus keeps SQLite from choosing the index of kinds. The items of a list speak for the note that ordered them.
LIVE_FACT = f"""+kind = 'fact' AND {STANDING} AND json_extract(annotation, '$.role') IS NOT 'list'"""
HIDDEN = "forgotten_at IS NOT NULL AND text != ''"  # forgotten, and not yet erased
LIKELY = 0.5  # the chance from which one statement is taken to change another
CHANGES = f"relation != 'amends' AND chance >= {LIKELY} AND NOT bounded"  # of a row of `updates`
# A fact that has been compared with the others, and that no live one has changed since.
SETTLED = f"""sequence NOT IN (SELECT memory FROM uncompared) AND NOT EXISTS (
    SELECT 1 FROM updates JOIN memories AS newer ON newer.sequence = later
    WHERE memory = {{0}}.sequence AND {CHANGES} AND newer.replaced_by IS NULL AND newer.forgotten_at IS NULL)"""
AMONG = "IN (SELECT value FROM json_each(?))"
LINKED_BY = ("text", "forgotten_at", "replaced_by", "private", "person")  # the columns that a link rests on
INDEXES = {Kind.FACT: ("keywords", "sounds"), Kind.PASSAGE: ("passage_words",)}

DECODERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("at", "moment", "forgotten_at", "due", "rung", "rang_at", "delivered_at"), datetime.fromisoformat),
    **dict.fromkeys(("doubtful", "private", "loud"), bool),
    **dict.fromkeys(("length", "remaining"), lambda seconds: timedelta(seconds=seconds)),
    "schedule": lru_cache(1024)(Schedule.parse),
    "annotation": Annotation.model_validate_json,
    "transcripts": Transcripts.model_validate_json,
}


def among(values: Iterable[str | int]) -> str:
    """The parameter for AMONG."""
    return json.dumps(list(values))


def encoded(value: Any) -> Any:
    match value:
        case datetime():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case Schedule():
            return str(value)
        case Annotation() | Transcripts():
            return value.model_dump_json(exclude_defaults=True)
    return value


@cache
def _columns(kind: Kind) -> list[str]:
    return [field.name for field in fields(TYPES[kind]) if field.name != "verbatim"]


def from_row(row: sqlite3.Row) -> Memory:
    kind = Kind(row["kind"])
    values = {name: row[name] for name in _columns(kind) if row[name] is not None}
    return TYPES[kind](**{name: DECODERS[name](value) if name in DECODERS else value for name, value in values.items()})


def insert(database: Database, memory: Memory) -> int:
    """Gives the row's sequence number."""
    row = {"kind": memory.kind, "doubtful": False, "emphasis": 0}
    row |= {name: encoded(getattr(memory, name)) for name in _columns(memory.kind) if name != "sequence"}
    statement = f"INSERT INTO memories ({', '.join(row)}, revision) VALUES ({'?, ' * len(row)}{NEXT_REVISION})"
    with database.transaction() as connection:
        return int(connection.execute(f"{statement} RETURNING sequence", list(row.values())).fetchone()[0])


def revise(database: Database, memory: Memory, **columns: Any) -> None:
    """Change a row, and give it the next revision, which derived stores follow."""
    assignments = "".join(f"{column} = ?, " for column in columns)
    with database.transaction() as connection:
        statement = f"UPDATE memories SET {assignments}revision = {NEXT_REVISION} WHERE id = ? RETURNING sequence"
        for (sequence,) in connection.execute(statement, (*map(encoded, columns.values()), memory.id)).fetchall():
            if isinstance(memory, Fact) and not columns.keys().isdisjoint(LINKED_BY):
                links.unlink(database, sequence)
        if isinstance(memory, Fact) and not columns.keys().isdisjoint(("forgotten_at", "replaced_by", "private")):
            # What it had changed may now stand again, or no longer.
            changed = f"SELECT memory FROM updates JOIN memories ON sequence = later WHERE id = ? AND {CHANGES}"
            for (sequence,) in connection.execute(changed, (memory.id,)).fetchall():
                connection.execute(f"UPDATE memories SET revision = {NEXT_REVISION} WHERE sequence = ?", (sequence,))
