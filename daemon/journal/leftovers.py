"""Whole or broken journals that Mynah has left in the home folder. Nothing can be erased from one, so it goes whole."""

import logging
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from daemon.journal.records import Memory, Passage
from daemon.system.home import Home

log = logging.getLogger(__name__)

SCRATCH = ("restoring-*", "salvaging-*", "self-test-*")


def erase_from_leftovers(home: Home, memories: Sequence[Memory]) -> None:
    """A damaged journal goes only once all that can be read of it is elsewhere."""
    named = [memory for memory in memories if not isinstance(memory, Passage)]  # its document stands for it
    words = {text.encode() for memory in named for text in (memory.text, memory.first_heard) if text}
    marks = words | {memory.id.encode() for memory in named}
    for folder in (folder for pattern in SCRATCH for folder in home.folder.glob(pattern)):
        if _hold_any(folder.rglob("journal.db*"), marks):
            shutil.rmtree(folder)
    for aside in (aside for aside in home.damaged() if aside.remains.exists()):
        if _hold_any(aside.journal_files, marks):
            log.warning("%s held what was erased, and is removed. It had been salvaged", aside.journal)
            for file in aside.journal_files:
                file.unlink()
        told_again = (file.stem for file in aside.remains.glob("*.txt") if _words_in(file) in words)
        ids = {*told_again, *(memory.id for memory in memories)}
        for file in [file for file in aside.remains.iterdir() if file.stem in ids]:
            file.unlink()


def unsalvaged(home: Home) -> list[Home]:
    return [aside for aside in home.damaged() if aside.journal.exists() and not aside.remains.exists()]


def remove_damaged(home: Home) -> None:
    """For when everything is erased, what was lost included."""
    for aside in home.damaged():
        shutil.rmtree(aside.folder)


def _hold_any(files: Iterable[Path], marks: set[bytes]) -> bool:
    return bool(marks) and any(mark in content for content in map(Path.read_bytes, files) for mark in marks)


def _words_in(file: Path) -> bytes:
    return file.read_bytes().partition(b" ")[2].strip()
