"""Everything the box was told, in order."""

import json
import sqlite3
import uuid
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from daemon.language import Language
from daemon.memory.database import Database
from daemon.memory.records import Change, Cursor, Memory, Triple

LIVE = "replaced_by IS NULL AND forgotten_at IS NULL"
NEXT_REVISION = "(SELECT coalesce(max(revision), 0) + 1 FROM memories)"
AMONG = "IN (SELECT value FROM json_each(?))"


class Journal:
    """Each change to a memory gives it the next revision: derived stores follow those numbers."""

    def __init__(self, database: Database, language: Language) -> None:
        self.database = database
        self.language = language
        self._indexes: dict[str, Callable[[str], Iterable[str]]] = {
            "keywords": language.terms,
            "sounds": language.sounds,
        }
        self.home_id, self._epoch = database.read("SELECT id, epoch FROM home")[0]

    def adopt(self, home_id: str) -> None:
        """Go on under a lost journal's id. The epoch differs, so the derived stores are rebuilt."""
        with self.database.transaction() as connection:
            connection.execute("UPDATE home SET id = ?", (home_id,))
        self.home_id = home_id

    def renew(self) -> None:
        """Begin an epoch, so that each derived store is built again, and give what was set aside another try."""
        epoch = str(uuid.uuid4())
        with self.database.transaction() as connection:
            connection.execute("UPDATE home SET epoch = ?", (epoch,))
            connection.execute("UPDATE extractions SET attempts = 0, failure = NULL")
        self._epoch = epoch

    def record(self, text: str, at: datetime, **details: Any) -> Memory:
        """Keep what was just said, with any other fields of `Memory`. It is on the disk when this returns."""
        with self.database.transaction() as connection:
            (latest,) = connection.execute("SELECT max(moment) FROM memories").fetchone()
            moment = max(at, datetime.fromisoformat(latest)) if latest else at
            return self.insert(Memory(str(uuid.uuid4()), text, at, moment=moment, **details))

    def insert(self, memory: Memory) -> Memory:
        """Keep a memory as it is given, and queue it for extraction."""
        with self.database.transaction() as connection:
            row = _row(memory)
            (sequence,) = connection.execute(
                f"INSERT INTO memories ({', '.join(row)}, revision)"
                f" VALUES ({'?, ' * len(row)}{NEXT_REVISION}) RETURNING sequence",
                list(row.values()),
            ).fetchone()
            if memory.text:
                for table, analyse in self._indexes.items():
                    entry = (sequence, " ".join(analyse(memory.text)))
                    connection.execute(f"INSERT INTO {table} (rowid, terms) VALUES (?, ?)", entry)
                connection.execute("INSERT INTO extractions (memory) VALUES (?)", (sequence,))
        return replace(memory, sequence=sequence)

    def set_triples(self, memory: Memory, triples: Iterable[Triple]) -> None:
        """Finish a memory's extraction. One that was erased meanwhile is no longer queued, and gets none."""
        with self.database.transaction() as connection:
            if connection.execute("DELETE FROM extractions WHERE memory = ?", (memory.sequence,)).rowcount:
                rows = [(memory.sequence, *triple) for triple in triples]
                connection.executemany("INSERT OR IGNORE INTO triples VALUES (?, ?, ?, ?)", rows)
                self._revise(memory)

    def set_clip(self, memory: Memory, opus: bytes) -> None:
        with self.database.transaction() as connection:
            connection.execute("INSERT INTO clips VALUES (?, ?)", (memory.sequence, opus))

    def set_name(self, memory: Memory, name: str) -> None:
        """Note a name that was spelt out for this memory. It is forgotten with it."""
        with self.database.transaction() as connection:
            connection.execute("INSERT INTO names VALUES (?, ?)", (memory.sequence, name))

    def supersede(self, memory: Memory, newer: Memory) -> None:
        """Retire a memory, and keep it as history."""
        self._revise(memory, replaced_by=newer.id)

    def reinstate(self, memory: Memory) -> None:
        self._revise(memory, replaced_by=None)

    def confirm(self, memory: Memory) -> None:
        self._revise(memory, doubtful=False)

    def emphasise(self, memory: Memory) -> None:
        self._revise(memory, emphasis=memory.emphasis + 1)

    def redate(self, memory: Memory, at: datetime) -> None:
        self._revise(memory, at=at.isoformat(), moment=max(at, memory.order[0]).isoformat(), clock_mark=None)

    def forget(self, memory: Memory, at: datetime) -> None:
        """Hide a memory. Its words stay until `erase`."""
        self._revise(memory, forgotten_at=at.isoformat())

    def restore(self, memory: Memory) -> None:
        self._revise(memory, forgotten_at=None)

    def erase(self, memories: Sequence[Memory]) -> None:
        """Leave only a tombstone of each of these forgotten memories."""
        if not memories:
            return
        with self.database.transaction() as connection:
            for memory in memories:
                for table in ("clips", "extractions", "names", "triples"):
                    connection.execute(f"DELETE FROM {table} WHERE memory = ?", (memory.sequence,))
                for table in self._indexes:
                    connection.execute(f"DELETE FROM {table} WHERE rowid = ?", (memory.sequence,))
                self._revise(memory, text="")
            # Until its segments are merged, an index keeps deleted terms.
            for table in self._indexes:
                connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        self.database.empty_log()

    def get(self, ids: Iterable[str]) -> list[Memory]:
        """In any state."""
        return self.select(f"id {AMONG}", json.dumps(list(ids)))

    def select(self, condition: str, *parameters: Any) -> list[Memory]:
        """For this package's own queries. `condition` is SQL, and never holds a user's words."""
        rows = self.database.read(f"SELECT * FROM memories WHERE {condition}", parameters)
        return [_memory(row) for row in rows]

    def said_on(self, day: date, limit: int) -> list[Memory]:
        bounds = (day.isoformat(), (day + timedelta(1)).isoformat())
        return self.select(f"at >= ? AND at < ? AND {LIVE} ORDER BY at, sequence LIMIT ?", *bounds, limit)

    def neighbours(self, memories: Iterable[Memory], reach: int) -> dict[int, Memory]:
        """The live memories told up to `reach` places from these, by sequence."""
        wanted = {memory.sequence + step for memory in memories for step in range(-reach, reach + 1)}
        return {m.sequence: m for m in self.select(f"sequence {AMONG} AND {LIVE}", json.dumps(list(wanted)))}

    def replaced_by(self, memory: Memory) -> list[Memory]:
        """What this memory repeated or corrected, in any state."""
        return self.select("replaced_by = ?", memory.id)

    def forgotten(self, limit: int) -> list[Memory]:
        """Those not yet erased, the latest first."""
        return self.select("forgotten_at IS NOT NULL AND text != '' ORDER BY forgotten_at DESC LIMIT ?", limit)

    def names(self, memory: Memory | None = None) -> list[str]:
        query = "SELECT name FROM names JOIN memories ON sequence = memory WHERE forgotten_at IS NULL"
        rows = (
            self.database.read(f"{query} AND memory = ?", (memory.sequence,)) if memory else self.database.read(query)
        )
        return [row[0] for row in rows]

    def clip(self, memory: Memory) -> bytes | None:
        rows = self.database.read("SELECT opus FROM clips WHERE memory = ?", (memory.sequence,))
        return rows[0][0] if rows else None

    def triples(self, memory: Memory) -> list[Triple]:
        query = "SELECT subject, relation, object FROM triples WHERE memory = ?"
        return [Triple(*row) for row in self.database.read(query, (memory.sequence,))]

    def count(self) -> int:
        return int(self.database.read(f"SELECT count(*) FROM memories WHERE {LIVE}")[0][0])

    def head(self) -> Cursor:
        return Cursor(self._epoch, self.database.read("SELECT coalesce(max(revision), 0) FROM memories")[0][0])

    def changes(self, after: int, limit: int) -> list[Change]:
        query = "SELECT * FROM memories WHERE revision > ? ORDER BY revision LIMIT ?"
        found = [(_memory(row), row["revision"]) for row in self.database.read(query, (after, limit))]
        return [Change(memory, self.triples(memory), revision) for memory, revision in found]

    def _revise(self, memory: Memory, **columns: Any) -> None:
        assignments = "".join(f"{column} = ?, " for column in columns)
        with self.database.transaction() as connection:
            statement = f"UPDATE memories SET {assignments}revision = {NEXT_REVISION} WHERE id = ?"
            connection.execute(statement, (*columns.values(), memory.id))


def _row(memory: Memory) -> dict[str, Any]:
    values = vars(memory) | {"moment": memory.order[0]}
    del values["sequence"]
    return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in values.items()}


def _memory(row: sqlite3.Row) -> Memory:
    return Memory(
        id=row["id"],
        text=row["text"],
        at=datetime.fromisoformat(row["at"]),
        sequence=row["sequence"],
        moment=datetime.fromisoformat(row["moment"]),
        replaced_by=row["replaced_by"],
        forgotten_at=row["forgotten_at"] and datetime.fromisoformat(row["forgotten_at"]),
        doubtful=bool(row["doubtful"]),
        emphasis=row["emphasis"],
        clock_mark=row["clock_mark"],
    )
