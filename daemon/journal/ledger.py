"""A record, outside the journal and without words, of what has been forgotten, made private or corrected.

A backup is always a little behind, and would otherwise undo those as it is restored.
"""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from daemon.journal.database import Database, explained, is_corruption
from daemon.journal.records import Cursor

log = logging.getLogger(__name__)

SCHEMA = """
    PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS followed (only INTEGER PRIMARY KEY, epoch, revision);
    CREATE TABLE IF NOT EXISTS marks (
        id PRIMARY KEY, kind, at, digest, erased, forgotten_at, owner, private, replaced_by, outdated_by
    ) WITHOUT ROWID;
"""
MARKS = """
    SELECT id, kind, at, digest, text = '', forgotten_at, iif(private, person, NULL), private, replaced_by, outdated_by
    FROM memories WHERE revision > ? AND revision <= ?
"""
HEAD = "SELECT epoch, (SELECT coalesce(max(revision), 0) FROM memories) FROM home"
MOST_UNSAVED = 1000  # revisions that changed no mark. The next start reads them again


class Mark(NamedTuple):
    """How one memory stands."""

    id: str
    kind: str
    at: str
    digest: str | None  # a document's, which keeps its file from being imported again
    erased: bool
    forgotten_at: str | None
    owner: str | None
    private: bool
    replaced_by: str | None
    outdated_by: str | None

    @property
    def withholds(self) -> bool:
        return bool(self.forgotten_at or self.private or self.replaced_by or self.outdated_by)


class Ledger:
    """It follows each commit. If the journal has gone back, it waits until that has been made to agree with it."""

    def __init__(self, path: Path, database: Database) -> None:
        self._path = path
        self._database = database
        self._connection: sqlite3.Connection | None = None
        self._saved: Cursor | None = None
        with self._coping():
            saved = self._connected().execute("SELECT epoch, revision FROM followed").fetchone()
            self._saved = saved and Cursor(*saved)
        saved, head = self._saved, self._head()
        self.is_ahead = saved is not None and (saved.epoch != head.epoch or saved.revision > head.revision)
        self._followed = saved.revision if saved and not self.is_ahead else 0

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def marks(self) -> list[Mark]:
        with self._coping():
            return [Mark(*row) for row in self._connected().execute("SELECT * FROM marks")]
        return []

    def mark(self, id: str) -> Mark | None:
        with self._coping():
            row = self._connected().execute("SELECT * FROM marks WHERE id = ?", (id,)).fetchone()
            return Mark(*row) if row else None
        return None

    def follow(self) -> None:
        """What can't be written now, as on a full disk, is written after a later commit."""
        if self.is_ahead:
            return
        head, saved = self._head(), self._saved
        marks = (Mark(*row) for row in self._database.read(MARKS, (self._followed, head.revision)))
        news = [mark for mark in marks if self.mark(mark.id) != (mark if mark.withholds else None)]
        with self._coping():
            if news or not saved or saved.epoch != head.epoch or head.revision - saved.revision > MOST_UNSAVED:
                self._save(news, head)
            self._followed = head.revision

    def _save(self, marks: list[Mark], head: Cursor) -> None:
        with self._connected() as ledger:
            ledger.executemany("DELETE FROM marks WHERE id = ?", [(mark.id,) for mark in marks])
            blanks = ", ".join("?" * len(Mark._fields))
            ledger.executemany(f"INSERT INTO marks VALUES ({blanks})", [mark for mark in marks if mark.withholds])
            ledger.execute("REPLACE INTO followed VALUES (1, ?, ?)", head)
        self._saved = head

    def _head(self) -> Cursor:
        return Cursor(*self._database.read(HEAD)[0])

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            connection = sqlite3.connect(self._path, check_same_thread=False)
            connection.executescript(SCHEMA)
            self._connection = connection
        return self._connection

    @contextmanager
    def _coping(self) -> Iterator[None]:
        """Its failure must not fail a commit that is already on the disk. A damaged one is made again."""
        try:
            yield
        except sqlite3.Error as error:
            log.warning("%s could not be kept: %s", self._path, explained(error, self._path))
            if is_corruption(error):
                self.close()
                self._path.unlink(missing_ok=True)
                self._connection, self._saved, self._followed = None, None, 0
