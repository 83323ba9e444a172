"""Everything the box was told, in order."""

import copy
import json
import sqlite3
import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any

from daemon.language import Language
from daemon.memory.database import Database
from daemon.memory.records import Change, Cursor, Kind, Memory, Triple

STANDING = "replaced_by IS NULL AND forgotten_at IS NULL"
LIVE = f"+kind = 'fact' AND {STANDING}"  # the plus keeps SQLite from choosing the index of kinds
NEXT_REVISION = "(SELECT coalesce(max(revision), 0) + 1 FROM memories)"
AMONG = "IN (SELECT value FROM json_each(?))"
INDEXES = {Kind.FACT: ("keywords", "sounds"), Kind.PASSAGE: ("passage_words",)}
TIMES = ("at", "moment", "forgotten_at", "due", "rung")
TOMBSTONE = {"text": "", "private": False} | dict.fromkeys(("person", "outdated_by", "due", "repeat", "rung"))
ERASED_AT_ONCE = 200  # a statement's confirmation may wait for this many
JUST_TOLD_S = 120


class Journal:
    """Each change to a memory gives it the next revision: derived stores follow those numbers.

    As it is made it holds everything. Whatever reaches a person is read through a `view`.
    """

    def __init__(self, database: Database, language: Language) -> None:
        self.database = database
        self.language = language
        self.whole = self
        self.viewer: str | None = None
        self._retold = False
        self._home = dict(database.read("SELECT id, epoch, language FROM home")[0])
        self._told: dict[int, float] = {}

    def view(self, viewer: str | None, *, retold: bool = False) -> "Journal":
        """Without other people's private memories. If `retold`, their "I" and "my" give way to their names."""
        view = copy.copy(self)
        view.viewer, view._retold = viewer, retold
        return view

    @property
    def visible(self) -> str:
        """The SQL condition that every store's query holds."""
        if self is self.whole:
            return "true"
        viewer = "NULL" if self.viewer is None else f"CAST(x'{self.viewer.encode().hex()}' AS TEXT)"
        return f"(NOT private OR person IS {viewer})"

    @property
    def home_id(self) -> str:
        return str(self._home["id"])

    def adopt(self, home_id: str) -> None:
        """Go on under a lost journal's id. The epoch differs, so the derived stores are rebuilt."""
        with self.database.transaction() as connection:
            connection.execute("UPDATE home SET id = ?", (home_id,))
        self._home["id"] = home_id

    def renew(self) -> None:
        """Begin an epoch, so that each derived store is built again, and give what was set aside another try."""
        epoch = str(uuid.uuid4())
        with self.database.transaction() as connection:
            connection.execute("UPDATE home SET epoch = ?", (epoch,))
            connection.execute("UPDATE extractions SET attempts = 0, failure = NULL")
        self._home["epoch"] = epoch

    def index_in(self, language: str) -> None:
        """Build the keyword indexes again, if they were built for another language."""
        if self._home["language"] != language:
            with self.database.transaction() as connection:
                for memory in self.select("text != ''"):
                    self._index(connection, memory)
                connection.execute("UPDATE home SET language = ?", (language,))
            self._home["language"] = language

    def record(self, text: str, at: datetime, **details: Any) -> Memory:
        """Keep what was just said, with any other fields of `Memory`. It is on the disk when this returns."""
        with self.database.transaction() as connection:
            (latest,) = connection.execute("SELECT max(moment) FROM memories").fetchone()
            moment = max(at, datetime.fromisoformat(latest)) if latest else at
            details = {"moment": moment, "person": self.viewer} | details
            memory = self.insert(Memory(str(uuid.uuid4()), text, at, **details))
        self._told[memory.sequence] = time.monotonic()
        return memory

    def just_told(self) -> list[int]:
        """The sequences of what was said in the last two minutes."""
        for sequence, told_at in self._told.copy().items():
            if time.monotonic() - told_at > JUST_TOLD_S:
                self._told.pop(sequence, None)
        return list(self._told)

    def insert(self, memory: Memory, *, extract: bool = False) -> Memory:
        """Keep a memory as it is given. A fact is always queued for extraction."""
        with self.database.transaction() as connection:
            row = _row(memory)
            (sequence,) = connection.execute(
                f"INSERT INTO memories ({', '.join(row)}, revision)"
                f" VALUES ({'?, ' * len(row)}{NEXT_REVISION}) RETURNING sequence",
                list(row.values()),
            ).fetchone()
            memory = replace(memory, sequence=sequence)
            if memory.text:
                self._index(connection, memory)
                if extract or memory.kind is Kind.FACT:
                    connection.execute("INSERT INTO extractions (memory) VALUES (?)", (sequence,))
        return memory

    def set_triples(self, memory: Memory, triples: Iterable[Triple]) -> None:
        """Finish a memory's extraction. One that was erased meanwhile is no longer queued, and gets none."""
        with self.database.transaction() as connection:
            if connection.execute("DELETE FROM extractions WHERE memory = ?", (memory.sequence,)).rowcount:
                rows = [(memory.sequence, *triple) for triple in triples]
                connection.executemany("INSERT OR IGNORE INTO triples VALUES (?, ?, ?, ?)", rows)
                self.revise(memory)

    def set_clip(self, memory: Memory, opus: bytes) -> None:
        with self.database.transaction() as connection:
            connection.execute("INSERT INTO clips VALUES (?, ?)", (memory.sequence, opus))

    def set_name(self, memory: Memory, name: str) -> None:
        """Note a name that was spelt out for this memory. It is forgotten with it."""
        with self.database.transaction() as connection:
            connection.execute("INSERT INTO names VALUES (?, ?)", (memory.sequence, name))

    def supersede(self, memory: Memory, newer: Memory) -> None:
        """Retire a memory, and keep it as history."""
        self.revise(memory, replaced_by=newer.id)

    def reinstate(self, memory: Memory) -> None:
        self.revise(memory, replaced_by=None)

    def confirm(self, memory: Memory) -> None:
        self.revise(memory, doubtful=False)

    def emphasise(self, memory: Memory) -> None:
        self.revise(memory, emphasis=memory.emphasis + 1)

    def redate(self, memory: Memory, at: datetime) -> None:
        is_a_wait = memory.due and memory.due.tzinfo  # "in ten minutes" moves with the time that it was said
        due = memory.due + (at - memory.at) if memory.due and is_a_wait else memory.due
        self.revise(memory, at=at, moment=max(at, memory.order[0]), clock_mark=None, due=due)

    def give(self, memory: Memory, person: str | None, *, private: bool) -> Memory:
        """Make it this person's, together with its earlier wordings."""
        with self.database.transaction() as connection:
            for each in self.whole.with_earlier_wordings([memory]):
                self.revise(each, person=person, private=private)
                self._index(connection, replace(each, text=each.as_said, person=person))
        return replace(memory, person=person, private=private)

    def forget(self, memory: Memory, at: datetime) -> None:
        """Hide a memory. Its words stay until `erase`."""
        self.revise(memory, forgotten_at=at)

    def restore(self, memory: Memory) -> None:
        with self.database.transaction():
            self.revise(memory, forgotten_at=None)
            for older in self.whole.select("outdated_by = ?", memory.id):
                self.revise(older, outdated_by=None)

    def erase(self, memories: Sequence[Memory]) -> None:
        """Leave only a tombstone of each of these forgotten memories."""
        if not memories:
            return
        # The keyword indexes go first, since a memory that still has its text is erased again after a crash.
        for table in {table for memory in memories for table in INDEXES.get(memory.kind, ())}:
            with self.database.transaction() as connection:
                connection.executemany(f"DELETE FROM {table} WHERE rowid = ?", [(m.sequence,) for m in memories])
                # Until its segments are merged, an index keeps deleted terms.
                connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        for start in range(0, len(memories), ERASED_AT_ONCE):
            with self.database.transaction() as connection:
                for memory in memories[start : start + ERASED_AT_ONCE]:
                    for table in ("aliases", "clips", "extractions", "names", "triples"):
                        connection.execute(f"DELETE FROM {table} WHERE memory = ?", (memory.sequence,))
                    self.revise(memory, **TOMBSTONE)
        self.database.empty_log()

    def get(self, ids: Iterable[str]) -> list[Memory]:
        """In any state."""
        return self.select(f"id {AMONG}", json.dumps(list(ids)))

    def select(self, condition: str, *parameters: Any) -> list[Memory]:
        """For this package's own queries. `condition` is SQL, and never holds a user's words."""
        query = f"SELECT * FROM (SELECT * FROM memories WHERE {self.visible}) WHERE {condition}"
        return [self._as_seen(_memory(row)) for row in self.database.read(query, parameters)]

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

    def with_earlier_wordings(self, memories: Iterable[Memory]) -> list[Memory]:
        found = {memory.id: memory for memory in memories}
        newer = list(found)
        while newer:
            older = {m.id: m for m in self.select(f"replaced_by {AMONG}", json.dumps(newer)) if m.id not in found}
            found, newer = found | older, list(older)
        return list(found.values())

    def people(self) -> list[str]:
        """Everyone who has something in the journal."""
        rows = self.database.read("SELECT DISTINCT person FROM memories WHERE person IS NOT NULL")
        return [row[0] for row in rows]

    def hidden(self) -> list[str]:
        """The ids of what this view leaves out, for a store that can't test `visible`."""
        return [row[0] for row in self.database.read(f"SELECT id FROM memories WHERE private AND NOT {self.visible}")]

    def holds_private(self) -> bool:
        return bool(self.select("private LIMIT 1"))

    def names(self, memory: Memory | None = None) -> list[str]:
        query = (
            f"SELECT name FROM names JOIN memories ON sequence = memory WHERE forgotten_at IS NULL AND {self.visible}"
        )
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

    def count(self, kind: Kind = Kind.FACT) -> int:
        query = f"SELECT count(*) FROM memories WHERE kind = ? AND {STANDING} AND {self.visible}"
        return int(self.database.read(query, (kind,))[0][0])

    def head(self, kind: Kind | None = None) -> Cursor:
        query = f"SELECT coalesce(max(revision), 0) FROM memories WHERE {_of(kind)}"
        return Cursor(self._home["epoch"], self.database.read(query)[0][0])

    def changes(self, after: int, limit: int, kind: Kind | None = None) -> list[Change]:
        query = f"SELECT * FROM memories WHERE {_of(kind)} AND revision > ? ORDER BY revision LIMIT ?"
        found = [(_memory(row), row["revision"]) for row in self.database.read(query, (after, limit))]
        return [Change(memory, self.triples(memory), revision) for memory, revision in found]

    def count_changes(self, after: int, kind: Kind) -> int:
        return int(
            self.database.read(f"SELECT count(*) FROM memories WHERE {_of(kind)} AND revision > ?", (after,))[0][0]
        )

    def revise(self, memory: Memory, **columns: Any) -> None:
        assignments = "".join(f"{column} = ?, " for column in columns)
        with self.database.transaction() as connection:
            statement = f"UPDATE memories SET {assignments}revision = {NEXT_REVISION} WHERE id = ?"
            connection.execute(statement, (*map(_stored, columns.values()), memory.id))

    def _index(self, connection: sqlite3.Connection, memory: Memory) -> None:
        # So that Ann's "my passport" is found as "Ann's passport".
        text = self.language.said_of(memory.text, memory.person) if memory.person else memory.text
        for table in INDEXES.get(memory.kind, ()):
            terms = self.language.sounds(text) if table == "sounds" else self.language.terms(text)
            entry = (memory.sequence, " ".join(terms))
            connection.execute(f"INSERT OR REPLACE INTO {table} (rowid, terms) VALUES (?, ?)", entry)

    def _as_seen(self, memory: Memory) -> Memory:
        if not self._retold or memory.person is None or memory.person == self.viewer:
            return memory
        text = self.language.said_of(memory.text, memory.person)
        return memory if text == memory.text else replace(memory, text=text, verbatim=memory.text)


def _of(kind: Kind | None) -> str:
    return f"kind = '{kind}'" if kind else "true"


def _stored(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime) else value


def _row(memory: Memory) -> dict[str, Any]:
    values = vars(memory) | {"moment": memory.order[0]}
    return {name: _stored(value) for name, value in values.items() if name not in ("sequence", "verbatim")}


def _memory(row: sqlite3.Row) -> Memory:
    values: dict[str, Any] = dict(row)
    del values["revision"]
    values |= {name: datetime.fromisoformat(row[name]) for name in TIMES if row[name]}
    values |= {"kind": Kind(row["kind"]), "doubtful": bool(row["doubtful"]), "private": bool(row["private"])}
    return Memory(**values)
