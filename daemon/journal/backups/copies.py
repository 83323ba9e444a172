"""Making, reading and scrubbing one copy."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from daemon.errors import MynahError
from daemon.journal.backups.salvage import rebuild
from daemon.journal.database import STEPS_BETWEEN_CHECKS, explained, is_corruption
from daemon.journal.erasure import Eraser
from daemon.journal.export import records_after, take_in
from daemon.journal.journal import Journal
from daemon.journal.records import Memory
from daemon.language import Language
from daemon.llm import InterruptedCallError, Stop, never
from daemon.system.files import disk_trouble, sync
from daemon.system.home import Home

PAGE = 100
PARTIAL = "partial.db"


def make_copy(source: Home, target: Home, stop: Stop = never) -> None:
    """The target's journal is replaced only by one that is whole and on the disk."""
    target.folder.mkdir(mode=0o700, exist_ok=True)
    partial = target.folder / PARTIAL
    for stale in target.folder.glob(f"{PARTIAL}*"):
        stale.unlink()
    try:
        with _reading(source.journal, stop, writing_to=target.folder) as journal:
            journal.execute("VACUUM INTO ?", (str(partial),))  # one moment's rows, and no freed page
        with _reading(partial, stop) as copy:
            # Summaries expire, and a copy would keep them.
            if copy.execute("SELECT 1 FROM sqlite_schema WHERE name = 'topics'").fetchone():
                copy.executescript("PRAGMA secure_delete = ON; PRAGMA journal_mode = OFF; DELETE FROM topics")
        sync(partial)
        with _reading(partial, stop) as copy:
            if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise MynahError(f"The copy in {target.folder} did not read back whole. The disk may be failing.")
        if source.config.exists():
            shutil.copy(source.config, target.config)
            sync(target.config)
        for log in target.journal_logs:  # an old log would be played into the new file
            log.unlink(missing_ok=True)
        partial.replace(target.journal)
        sync(target.folder)
    finally:
        partial.unlink(missing_ok=True)


def merge(copy: Home, journal: Journal, *, only_adding: bool = False) -> int:
    """Add the copy's memories that the journal lacks, and say how many. What was forgotten on either side stays so."""
    added = 0
    with readable(copy, journal.path.parent) as whole, _opened(whole, journal.language) as older:
        records, after = records_after(older.all, 0, PAGE)
        while records:
            added += take_in(journal, records, datetime.now(), only_adding=only_adding)
            records, after = records_after(older.all, after, PAGE)
    return added


@contextmanager
def readable(copy: Home, folder: Path) -> Iterator[Home]:
    """The copy itself, or if it is damaged, what can be salvaged of it. That is put in `folder` meanwhile."""
    if not (copy.journal.is_file() and is_damaged(copy)):
        yield copy
        return
    with tempfile.TemporaryDirectory(prefix="salvaging-", dir=folder) as scratch:
        rebuild(copy, (salvaged := Home(Path(scratch))).journal)
        yield salvaged


def scrub(copy: Home, tombstones: Iterable[Memory], language: Language) -> None:
    """Erase these memories from the copy too. Raises MynahError if it may still hold them."""
    erased = {memory.id: memory.forgotten_at or memory.at for memory in tombstones}
    (copy.folder / PARTIAL).unlink(missing_ok=True)
    if not copy.journal.exists():
        return
    with _opened(copy, language) as older:
        held, eraser = older.all.get(erased, Memory), Eraser(older)
        eraser.erase([replace(memory, forgotten_at=erased[memory.id]) for memory in held if memory.text])
        if not eraser.finish_erasing():
            raise MynahError(f"{copy.journal} is being read by another program, or its disk is full.")


def is_damaged(home: Home) -> bool:
    """Only if SQLite says so."""
    try:
        with closing(sqlite3.connect(home.journal)) as journal:
            return bool(journal.execute("PRAGMA quick_check(1)").fetchone() != ("ok",))
    except UnicodeError:  # the complaint quotes a garbled schema
        return True
    except sqlite3.Error as error:
        return is_corruption(error)


def is_unfinished(copy: Home) -> bool:
    """Whether the folder holds only what a backup that was cut short leaves."""
    left = {file.name for file in copy.folder.iterdir()}
    return PARTIAL in left and left <= {PARTIAL, f"{PARTIAL}-journal", copy.config.name}


def ids_in(home: Home, stop: Stop = never) -> set[str]:
    with _reading(home.journal, stop) as journal:
        return {id for (id,) in journal.execute("SELECT id FROM memories")}


def home_id_of(copy: Home) -> str:
    with _reading(copy.journal) as journal:
        return str(journal.execute("SELECT id FROM home").fetchone()[0])


@contextmanager
def _reading(path: Path, stop: Stop = never, writing_to: Path | None = None) -> Iterator[sqlite3.Connection]:
    """A connection of its own, so that a slow disk holds up no turn."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as connection:
            connection.set_progress_handler(stop, STEPS_BETWEEN_CHECKS)
            yield connection
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
            raise InterruptedCallError from None
        if writing_to and (trouble := disk_trouble(writing_to)):
            raise MynahError(f"No copy can be made in {writing_to}: {trouble}.") from error
        raise MynahError(f"{path} could not be copied or read: {explained(error, path)}.") from error


@contextmanager
def _opened(copy: Home, language: Language) -> Iterator[Journal]:
    if not copy.journal.is_file():
        raise MynahError(f"{copy.folder} holds no {copy.journal.name}, so it is not a backup.")
    try:
        with closing(Journal(copy.journal, language)) as journal:
            yield journal
    except sqlite3.Error as error:
        raise MynahError(f"{copy.journal} is damaged: {error}.") from error
