"""The journal's SQLite file: its durability, and who may touch it when."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from daemon.errors import MynahError, SaveError
from daemon.journal import migrations
from daemon.llm import Stop
from daemon.system.files import disk_trouble

BUSY_MS = 5000
STEPS_BETWEEN_CHECKS = 10_000
NEXT_REVISION = "(SELECT coalesce(max(revision), 0) + 1 FROM memories)"


class Database:
    """Two connections, so that a question never waits for the writer's sync."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.commits = 0
        self.after_commit: Callable[[], None] = lambda: None  # before any other thread may write
        self.log_may_hold_erased = True  # the last run may have ended between an erasure and the cut
        self._write_lock = threading.RLock()
        self._read_lock = threading.Lock()
        self._writing_thread: int | None = None
        try:
            version = _version(path)
            self._writer = _connect(path)
            migrations.migrate(self._writer, version)
            self._reader = _connect(path)
        except sqlite3.Error as error:
            raise MynahError(f"The journal {path} can't be opened: {explained(error, path)}.") from error

    def read(self, query: str, parameters: Sequence[Any] = ()) -> list[sqlite3.Row]:
        try:
            if self._writing_thread == threading.get_ident():  # a transaction sees its own changes
                return self._writer.execute(query, parameters).fetchall()
            with self._read_lock:
                return self._reader.execute(query, parameters).fetchall()
        except sqlite3.Error as error:
            if is_corruption(error):
                raise MynahError(f"The journal {self.path} can't be read: {explained(error, self.path)}.") from error
            raise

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
                raise SaveError(f"The journal could not be written: {explained(error, self.path)}.") from error
            finally:
                self._writing_thread = None
            self.after_commit()

    def empty_log(self) -> None:
        """The write-ahead log keeps old pages, and so erased words, until it is cut."""
        with self._write_lock, self._read_lock:
            self.log_may_hold_erased = True
            # It waits for nobody: if a backup is reading, or the disk is full, the writer tries again.
            self._writer.execute("PRAGMA busy_timeout = 0")
            with suppress(sqlite3.OperationalError):
                self.log_may_hold_erased = bool(self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])
            self._writer.execute(f"PRAGMA busy_timeout = {BUSY_MS}")

    def vacuum(self, stop: Stop) -> None:
        """Write the file anew. A row that SQLite has moved can leave a copy behind, which `secure_delete` misses."""
        with self._write_lock, suppress(sqlite3.OperationalError):  # stopped, or no room: the writer tries again
            self._writer.set_progress_handler(stop, STEPS_BETWEEN_CHECKS)
            try:
                self._writer.execute("VACUUM")
            finally:
                self._writer.set_progress_handler(None, 0)
            self.log_may_hold_erased = True
            self._writer.execute("UPDATE home SET needs_vacuum = 0")

    @property
    def needs_vacuum(self) -> bool:
        return bool(self.read("SELECT needs_vacuum FROM home")[0][0])

    def close(self) -> None:
        with self._write_lock, self._read_lock:
            self._reader.close()
            self._writer.close()


def is_corruption(error: sqlite3.Error) -> bool:
    """A lock, a full disk or a newer format says nothing against the file."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def explained(error: sqlite3.Error, path: Path) -> str:
    """SQLite calls a full or read-only disk an "I/O error"."""
    if is_corruption(error):
        return "it is damaged. `mynah run` salvages a journal as it starts"
    return disk_trouble(path.parent) or str(error)


def _version(path: Path) -> int:
    """Asked before anything is set, so that a newer format is left untouched."""
    with closing(sqlite3.connect(path)) as connection:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations.MIGRATIONS):
        raise MynahError(f"{path} is in format {version}, from a newer Mynah. Upgrade Mynah to open it.")
    return version


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, BUSY_MS / 1000, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    # FULL syncs the log at every commit. WAL's usual NORMAL can lose the last ones in a power cut.
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON"
    )
    return connection
