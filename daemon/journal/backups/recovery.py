"""Goes on from a damaged, lost or older journal, with all that can be had of it and nothing that was withheld."""

import logging
from contextlib import suppress
from datetime import datetime
from typing import Any

from daemon.errors import MynahError
from daemon.journal.backups.copies import is_damaged, merge
from daemon.journal.backups.remains import keep_remains
from daemon.journal.backups.salvage import rebuild
from daemon.journal.erasure import Eraser
from daemon.journal.journal import Journal
from daemon.journal.ledger import Mark
from daemon.journal.leftovers import erase_from_leftovers, unsalvaged
from daemon.journal.records import TYPES, Kind, Memory
from daemon.journal.rows import revise
from daemon.system.home import Home

log = logging.getLogger(__name__)


def replace_if_damaged(home: Home) -> bool:
    """Call it before the journal is opened. Whether it was damaged."""
    if not home.journal.exists() or not is_damaged(home):
        return False
    aside = Home(home.folder / f"damaged-{datetime.now():%Y-%m-%d-%H%M%S-%f}")
    aside.folder.mkdir()
    for file in reversed(home.journal_files):
        file.rename(aside.folder / file.name)
    log.error("The journal was damaged, and has been moved to %s", aside.folder)
    with suppress(MynahError, OSError):  # `finish_recovering` tries again, and logs the cause
        rebuild(aside, home.journal)
    return True


def finish_recovering(home: Home, journal: Journal) -> None:
    """It covers any journal that was set aside, whether just now, before a power cut or by an older release."""
    gone = _agree_with_ledger(journal)
    for aside in unsalvaged(home):
        try:
            merge(aside, journal, only_adding=True)
            keep_remains(aside, journal)
            log.warning("All that could be read in %s is in the journal", aside.folder)
        except (MynahError, OSError) as error:
            log.error("%s", error)
    erase_from_leftovers(home, gone)


def was_replaced(home: Home, journal: Journal) -> bool:
    """Whether this is a new journal in a home that had another. If so it takes that one's id, and so its graph."""
    known_as = home.backed_up_as()
    if known_as in ("", journal.home_id):
        return False
    journal.adopt(known_as)
    return True


def _agree_with_ledger(journal: Journal) -> list[Memory]:
    """If the journal has gone back, forget, hide and retire again what has been since.

    Gives what was lost while it waited to be erased.
    """
    ledger, gone = journal.ledger, []
    if ledger and ledger.is_ahead:
        marks = {mark.id: mark for mark in ledger.marks()}
        with journal.transaction():
            held = {memory.id: memory for memory in journal.all.get(marks, Memory)}
            for id, mark in marks.items():
                if id not in held and mark.forgotten_at:
                    gone += [journal.insert(_tombstone(mark))] * (not mark.erased)
                elif id in held and held[id].text and (changes := journal.withheld(held[id], mark)):
                    revise(journal.database, held[id], **changes)
        Eraser(journal).erase([each for each in journal.all.get(held, Memory) if each.text and marks[each.id].erased])
        ledger.is_ahead = False
    if ledger:
        ledger.follow()
    return gone


def _tombstone(mark: Mark) -> Memory:
    at, forgotten_at = datetime.fromisoformat(mark.at), datetime.fromisoformat(mark.forgotten_at or mark.at)
    digest: dict[str, Any] = {"digest": mark.digest} if mark.digest else {}
    return TYPES[Kind(mark.kind)](id=mark.id, text="", at=at, forgotten_at=forgotten_at, **digest)
