"""Starts afresh from a damaged journal, keeping the file and whatever can still be read of it."""

import logging
from datetime import datetime

from daemon.errors import MynahError
from daemon.journal.backups.copies import is_damaged, merge
from daemon.journal.journal import Journal
from daemon.system.home import Home

log = logging.getLogger(__name__)


def set_aside_if_damaged(home: Home) -> Home | None:
    """Call it before the journal is opened. Gives the folder that the damaged files went to."""
    if not home.journal.exists() or not is_damaged(home):
        return None
    aside = Home(home.folder / f"damaged-{datetime.now():%Y-%m-%d-%H%M%S}")
    aside.folder.mkdir()
    for file in (*home.journal_logs, home.journal):
        if file.exists():
            file.rename(aside.folder / file.name)
    log.error("The journal was damaged, and has been moved to %s", aside.folder)
    return aside


def salvage(aside: Home, journal: Journal) -> None:
    try:
        merge(aside, journal)
    except MynahError as error:
        log.error("%s", error)
    log.warning("%d memories could be read from the damaged journal", journal.all.count())


def was_replaced(home: Home, journal: Journal) -> bool:
    """Whether this is a new journal in a home that had another. If so it takes that one's id, and so its graph."""
    known_as = home.backed_up_as()
    if known_as in ("", journal.home_id):
        return False
    journal.adopt(known_as)
    return True
