"""Builds a whole journal from every row that can still be read in a damaged one."""

import re
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from daemon.errors import MynahError
from daemon.journal import links, migrations
from daemon.journal.database import explained
from daemon.journal.rows import AMONG, among, from_row
from daemon.system.files import sync
from daemon.system.home import Home

PAGE_BYTES = 4096  # SQLite's default, which no release has changed
LOG_HEADER_BYTES, FRAME_HEADER_BYTES = 32, 24
TABLE_LEAF = b"\x0d"
LEAST_ROW_BYTES = 64
UUID = rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Python raises the others for a garbled text, and for a garbled length.
UNREADABLE = (sqlite3.Error, UnicodeError, MemoryError)

INCOMPLETE = "incomplete"  # in place of a document's digest, so that importing its file again replaces it
FACTS = "SELECT sequence FROM memories WHERE kind = 'fact' AND text != ''"
# By table: the queue from which the writer works its lost rows out again.
REDONE = dict.fromkeys(("updates", "uncompared"), f"uncompared {FACTS}") | dict.fromkeys(
    ("triples", "extractions"), f"extractions (memory) {FACTS} AND sequence NOT IN (SELECT memory FROM triples)"
)
BEFORE_A_GAP = """
    SELECT coalesce(part_of, id) FROM memories
    WHERE sequence < ? AND sequence + 1 NOT IN (SELECT sequence FROM memories)
"""

Row = tuple[Any, ...]


class Damaged:
    """SQLite ends a scan at the first bad page, so each memory's rows are asked for by themselves."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._connection = sqlite3.connect(f"{home.journal.absolute().as_uri()}?mode=ro", uri=True)
        self.broken: set[str] = set()  # the tables that may have lost a row
        self.read("PRAGMA writable_schema = ON")  # reads past a bad line of the schema, and a file that is cut short
        self.version = self._first("PRAGMA user_version") or len(migrations.MIGRATIONS)
        self.home_id: str | None = self._first("SELECT id FROM home")
        most = sum(file.stat().st_size for file in home.journal_files) // LEAST_ROW_BYTES
        stated = map(self._first, ("SELECT seq FROM sqlite_sequence", "SELECT max(sequence) FROM memories"))
        self.last: int = max((each for each in stated if isinstance(each, int) and each <= most), default=0)

    def close(self) -> None:
        self._connection.close()

    def read(self, query: str, *parameters: Any, table: str = "") -> list[Row]:
        found: list[Row] = []
        try:
            found.extend(self._connection.execute(query, parameters))
        except UNREADABLE:
            self.broken.add(table)
        return found

    def rows(self, table: str, key: str) -> Iterator[Row]:
        self.broken.discard(table)
        yield from self.read(f"SELECT * FROM {table} NOT INDEXED", table=table)
        for sequence in range(1, self.last + 1) if key and table in self.broken else ():
            yield from self.read(f"SELECT * FROM {table} WHERE {key} = ?", sequence)

    def pages(self) -> Iterator[bytes]:
        """The file's, and then the newer ones in its log. What the disk can't give is left out."""
        layouts = (self._home.journal, 0, 0), (self._home.journal_logs[0], LOG_HEADER_BYTES, FRAME_HEADER_BYTES)
        for path, start, before in layouts:
            with suppress(FileNotFoundError), path.open("rb", buffering=0) as file:
                for offset in range(start + before, path.stat().st_size, before + PAGE_BYTES):
                    with suppress(OSError):
                        file.seek(offset)
                        yield file.read(PAGE_BYTES).ljust(PAGE_BYTES, b"\0")

    def _first(self, query: str) -> Any:
        return next((row[0] for row in self.read(query)), None)


def rebuild(home: Home, target: Path) -> None:
    """The new journal begins an epoch, and its keyword indexes are built as it is first opened."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        with closing(Damaged(home)) as damaged, closing(sqlite3.connect(partial, isolation_level=None)) as journal:
            journal.executescript("PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON")
            version = min(max(damaged.version, 1), len(migrations.MIGRATIONS))
            migrations.migrate(journal, 0, version)
            _fill(journal, damaged)
            migrations.migrate(journal, version)
            _make_consistent(journal, damaged)
        sync(partial)
        partial.replace(target)
        sync(target.parent)
    except sqlite3.Error as error:
        raise MynahError(f"{home.journal} could not be salvaged: {explained(error, partial)}.") from error
    finally:
        partial.unlink(missing_ok=True)


def _fill(journal: sqlite3.Connection, damaged: Damaged) -> None:
    journal.execute("BEGIN")
    for table, columns in _tables(journal).items():
        key = next((column for column in columns if column in ("sequence", "memory") and table != "topics"), "")
        for row in damaged.rows(table, key):
            _insert(journal, table, row)
    if "memories" in damaged.broken:
        held = {id.encode() for (id,) in journal.execute("SELECT id FROM memories")}
        leaves = (page for page in damaged.pages() if page.startswith(TABLE_LEAF))
        loose = [page for page in leaves if not held.issuperset(re.findall(UUID, page))]
        for row in _read_alone(loose[::-1], journal):  # the newest of a row's versions comes first
            _insert(journal, "memories", row)
    journal.execute("COMMIT")


def _tables(journal: sqlite3.Connection) -> dict[str, list[str]]:
    """Those whose rows are kept, with their columns."""
    names = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name != 'home' AND name NOT GLOB 'sqlite_*'"
    columns = "SELECT name FROM pragma_table_info(?)"
    return {name: [row[0] for row in journal.execute(columns, (name,))] for (name,) in journal.execute(names)}


def _insert(journal: sqlite3.Connection, table: str, row: Row) -> None:
    with suppress(sqlite3.IntegrityError):  # the tables are strict, and refuse a garbled row
        journal.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def _read_alone(leaves: list[bytes], journal: sqlite3.Connection) -> Iterator[Row]:
    """The memories on pages that the tree no longer leads to. Each is read as the only page of a new database."""
    ((definition,),) = journal.execute("SELECT sql FROM sqlite_schema WHERE name = 'memories'")
    with closing(sqlite3.connect(":memory:")) as alone:
        alone.execute(definition)
        empty = alone.serialize()
        for leaf in leaves:
            alone.deserialize(empty[:PAGE_BYTES] + leaf + empty[2 * PAGE_BYTES :])
            with suppress(*UNREADABLE):
                for key in alone.execute("SELECT sequence FROM memories NOT INDEXED").fetchall():
                    with suppress(*UNREADABLE):
                        yield from alone.execute("SELECT * FROM memories WHERE sequence = ?", key).fetchall()


def _make_consistent(journal: sqlite3.Connection, damaged: Damaged) -> None:
    journal.execute("BEGIN")
    journal.row_factory = sqlite3.Row
    garbled = [row["sequence"] for row in journal.execute("SELECT * FROM memories") if not _is_sound(row)]
    journal.execute(f"DELETE FROM memories WHERE sequence {AMONG}", (among(garbled),))
    for table in _tables(journal):
        for (column,) in journal.execute('SELECT "from" FROM pragma_foreign_key_list(?)', (table,)).fetchall():
            journal.execute(f"DELETE FROM {table} WHERE {column} NOT IN (SELECT sequence FROM memories)")
    for table in damaged.broken & REDONE.keys():
        journal.execute(f"INSERT OR IGNORE INTO {REDONE[table]}")
    for statement in links.RELINK_ALL:  # a link may rest on a statement that is lost
        journal.execute(statement)
    cut_short = f"UPDATE memories SET digest = ? WHERE digest IS NOT NULL AND text != '' AND id IN ({BEFORE_A_GAP})"
    journal.execute(cut_short, (INCOMPLETE, damaged.last))
    journal.execute("UPDATE home SET id = coalesce(?, id), language = ''", (_as_uuid(damaged.home_id),))
    journal.execute("COMMIT")


def _is_sound(row: sqlite3.Row) -> bool:
    with suppress(ValueError, OverflowError):
        return bool(from_row(row)) and bool(_as_uuid(row["id"])) and "\0\0" not in row["text"]  # as in a wiped sector
    return False


def _as_uuid(value: object) -> str | None:
    with suppress(ValueError):
        return str(uuid.UUID(str(value)))
    return None
