"""The journal's SQLite file: its format, its durability, and who may touch it when."""

import sqlite3
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from daemon.errors import MynahError

# Step N takes the format from version N to N + 1. A released step never changes: add another.
MIGRATIONS = (
    """
    CREATE TABLE home (id TEXT NOT NULL, epoch TEXT NOT NULL) STRICT;
    INSERT INTO home VALUES (new_id(), new_id());

    CREATE TABLE memories (
        sequence INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        text TEXT NOT NULL,
        at TEXT NOT NULL,
        moment TEXT NOT NULL,
        replaced_by TEXT,
        forgotten_at TEXT,
        doubtful INTEGER NOT NULL,
        emphasis INTEGER NOT NULL,
        revision INTEGER NOT NULL UNIQUE
    ) STRICT;
    CREATE INDEX memories_by_at ON memories (at);
    CREATE INDEX memories_in_order ON memories (moment, sequence);
    CREATE INDEX memories_replaced ON memories (replaced_by) WHERE replaced_by IS NOT NULL;
    CREATE INDEX memories_to_erase ON memories (forgotten_at) WHERE forgotten_at IS NOT NULL AND text != '';

    CREATE TABLE clips (memory INTEGER PRIMARY KEY REFERENCES memories, opus BLOB NOT NULL) STRICT;

    CREATE TABLE names (
        memory INTEGER PRIMARY KEY REFERENCES memories,  -- in which it was spelt out
        name TEXT NOT NULL
    ) STRICT;

    CREATE VIRTUAL TABLE keywords USING fts5 (terms, tokenize = 'unicode61');
    CREATE VIRTUAL TABLE sounds USING fts5 (terms, tokenize = 'unicode61');

    CREATE TABLE extractions (
        memory INTEGER PRIMARY KEY REFERENCES memories,
        attempts INTEGER NOT NULL DEFAULT 0,
        failure TEXT
    ) STRICT;
    CREATE INDEX extractions_waiting ON extractions (memory) WHERE failure IS NULL;

    CREATE TABLE triples (
        memory INTEGER NOT NULL REFERENCES memories,
        subject TEXT NOT NULL,
        relation TEXT NOT NULL,
        object TEXT NOT NULL,
        PRIMARY KEY (memory, subject, relation, object)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX triples_by_subject ON triples (subject, memory);
    CREATE INDEX triples_by_object ON triples (object, memory);
    """,
    """
    ALTER TABLE memories ADD COLUMN clock_mark TEXT;
    CREATE INDEX memories_undated ON memories (clock_mark) WHERE clock_mark IS NOT NULL;

    ALTER TABLE home ADD COLUMN language TEXT NOT NULL DEFAULT 'en';  -- of the keyword indexes
    ALTER TABLE memories ADD COLUMN kind TEXT NOT NULL DEFAULT 'fact';
    ALTER TABLE memories ADD COLUMN person TEXT;
    ALTER TABLE memories ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE memories ADD COLUMN outdated_by TEXT;
    ALTER TABLE memories ADD COLUMN part_of TEXT;
    ALTER TABLE memories ADD COLUMN digest TEXT;
    ALTER TABLE memories ADD COLUMN due TEXT;
    ALTER TABLE memories ADD COLUMN repeat TEXT;
    ALTER TABLE memories ADD COLUMN rung TEXT;
    CREATE INDEX memories_by_kind ON memories (kind, revision);
    CREATE INDEX memories_of_people ON memories (person) WHERE person IS NOT NULL;
    CREATE INDEX memories_private ON memories (person) WHERE private;
    CREATE INDEX memories_outdated ON memories (outdated_by) WHERE outdated_by IS NOT NULL;
    CREATE INDEX memories_in_parts ON memories (part_of) WHERE part_of IS NOT NULL;
    CREATE INDEX memories_pending ON memories (sequence) WHERE coalesce(due, rung) IS NOT NULL;
    CREATE INDEX memories_forgotten ON memories (kind, forgotten_at) WHERE forgotten_at IS NOT NULL;

    CREATE VIRTUAL TABLE passage_words USING fts5 (terms, tokenize = 'unicode61');

    CREATE TABLE aliases (
        memory INTEGER NOT NULL REFERENCES memories,  -- whose triples were renamed
        alias TEXT NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (memory, alias)
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE topics (
        began TEXT NOT NULL,  -- the conversation
        asked INTEGER NOT NULL,
        memory TEXT NOT NULL,
        words TEXT NOT NULL,  -- only where there is no memory to take them from
        person TEXT,
        private INTEGER NOT NULL,
        UNIQUE (began, asked, memory, words)
    ) STRICT;
    """,
)


class SaveError(MynahError):
    """Nothing of the transaction was kept."""


class Database:
    """Two connections, so that a question never waits for the writer's sync."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.commits = 0
        self.log_may_hold_erased = True  # the last run may have ended between an erasure and the cut
        self._write_lock = threading.RLock()
        self._read_lock = threading.Lock()
        self._writing_thread: int | None = None
        try:
            self._writer = _connect(path)
            self._migrate(path)
            self._reader = _connect(path)
        except sqlite3.Error as error:
            raise MynahError(f"The journal {path} can't be opened: {error}.") from error

    def read(self, query: str, parameters: Sequence[Any] = ()) -> list[sqlite3.Row]:
        if self._writing_thread == threading.get_ident():  # a transaction sees its own changes
            return self._writer.execute(query, parameters).fetchall()
        with self._read_lock:
            return self._reader.execute(query, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """When the outermost one ends without an error, its changes are on the disk."""
        with self._write_lock:
            if self._writer.in_transaction:
                yield self._writer
                return
            try:
                with self._writer:
                    self._writer.execute("BEGIN IMMEDIATE")
                    self._writing_thread = threading.get_ident()
                    yield self._writer
                self.commits += 1
            except sqlite3.Error as error:
                raise SaveError(f"The journal could not be written: {error}.") from error
            finally:
                self._writing_thread = None

    def empty_log(self) -> None:
        """The write-ahead log keeps old pages, and so erased words, until it is cut."""
        with self._write_lock, self._read_lock:
            self.log_may_hold_erased = True
            with suppress(sqlite3.OperationalError):  # a full disk, or a backup that is reading: the writer tries again
                self.log_may_hold_erased = bool(self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])

    def close(self) -> None:
        with self._write_lock, self._read_lock:
            self._reader.close()
            self._writer.close()

    def _migrate(self, path: Path) -> None:
        (version,) = self._writer.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise MynahError(f"{path} is in format {version}, from a newer Mynah. Upgrade Mynah to open it.")
        self._writer.create_function("new_id", 0, lambda: str(uuid.uuid4()))
        for number, step in enumerate(MIGRATIONS[version:], version + 1):
            self._writer.executescript(f"BEGIN; {step}; PRAGMA user_version = {number}; COMMIT")


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    # FULL syncs the log at every commit. WAL's usual NORMAL can lose the last ones in a power cut.
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
    )
    return connection
