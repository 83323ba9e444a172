"""Keeps the latest, daily and monthly copies in the backup folder."""

import logging
import shutil
import threading
import time
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from daemon.errors import MynahError
from daemon.journal.backups.copies import home_id_of, ids_in, is_damaged, make_copy, merge, scrub
from daemon.journal.journal import Journal
from daemon.journal.records import Cursor, Memory
from daemon.llm import InterruptedCallError, Stop, never
from daemon.system.home import Home

log = logging.getLogger(__name__)

LATEST = "latest"
EVERY_S = 120
KEPT = {"daily": ("%Y-%m-%d", 7), "monthly": ("%Y-%m", 12)}


class Rotation:
    def __init__(self, home: Home, journal: Journal, folder: Path) -> None:
        self._home = home
        self._journal = journal
        self._folder = folder
        self._latest = Home(folder / LATEST)
        self._copied: Cursor | None = None
        self._scrubbed_to = 0  # a revision
        self._working = threading.Lock()
        self._next_try = 0.0
        self.failure: str | None = None
        self.restored_to: datetime | None = None  # when the copy was made, if memories had to be taken from it

    @property
    def up_to_date(self) -> bool:
        return self._copied == self._journal.head()

    def advance(self, stop: Stop) -> bool:
        """A job for the writer."""
        if self.up_to_date or time.monotonic() < self._next_try:
            return False
        try:
            with self._working:
                self._back_up(stop)
            self.failure = None
        except InterruptedCallError:
            return True
        except (MynahError, OSError) as error:
            if str(error) != self.failure:
                log.error("The backup is not complete: %s", error)
            self.failure, self._scrubbed_to = str(error), 0  # another disk may come in this one's place
        self._next_try = time.monotonic() + EVERY_S
        return False

    def catch_up(self) -> None:
        self.retry_now()
        self.advance(never)

    def retry_now(self) -> None:
        self._next_try = 0.0

    def _back_up(self, stop: Stop) -> None:
        # It is never made here: with its disk absent, that would put the copies on the card.
        if not self._folder.is_dir():
            raise MynahError(f"The backup folder {self._folder} is not there. Is its disk plugged in?")
        self._take_back_what_is_missing(stop)
        head = self._journal.head()
        unscrubbed = self._scrub()  # first, since a disk too full for a copy can still be erased from
        make_copy(self._home, self._latest, stop)
        unscrubbed.pop(self._latest, None)
        for copy in [copy for copy in unscrubbed if is_damaged(copy)]:
            del unscrubbed[copy]
            log.warning("%s is damaged and may hold what was erased, so it is removed", copy.folder)
            shutil.rmtree(copy.folder)
        self._home.backed_up.write_text(self._journal.home_id)
        for kind, (form, count) in KEPT.items():
            if not (dated := Home(self._folder / f"{kind}-{date.today():{form}}")).journal.exists():
                make_copy(self._latest, dated, stop)
            for old in [copy for copy in self._dated(kind) if copy != dated][count - 1 :]:
                shutil.rmtree(old.folder)
        if unscrubbed:
            raise MynahError(f"A copy still holds what was erased, and is tried again. {' '.join(unscrubbed.values())}")
        self._copied, self._scrubbed_to = head, head.revision

    def _scrub(self) -> dict[Home, str]:
        """Gives the copies that could not be erased from, each with the cause."""
        erased, failed = self._journal.all.select(Memory, "revision > ? AND text = ''", self._scrubbed_to), {}
        for copy in self._copies() if erased else ():
            try:
                scrub(copy, erased, self._journal.language)
            except MynahError as error:
                failed[copy] = str(error)
        return failed

    def _copies(self) -> list[Home]:
        return [self._latest, *self._dated("daily"), *self._dated("monthly")]

    def _take_back_what_is_missing(self, stop: Stop) -> None:
        """A journal never loses an id. If a copy has one that it lacks, nothing may be overwritten or pruned."""
        for copy in self._copies():
            held = None
            with suppress(MynahError):  # absent or damaged: the next newest stands in
                held = ids_in(copy, stop)
            if held is None:
                continue
            if held <= ids_in(self._home, stop):
                return
            if self._home.backed_up_as() != home_id_of(copy):
                raise MynahError(
                    f"{self._folder} holds another home's backups. Take them in with `mynah restore`, or name another."
                )
            made = datetime.fromtimestamp(copy.journal.stat().st_mtime)
            log.warning("Restored %d memories from %s", merge(copy, self._journal), copy.folder)
            self.restored_to = made
            return

    def _dated(self, kind: str) -> list[Home]:
        """The newest first."""
        return [Home(folder) for folder in sorted(self._folder.glob(f"{kind}-[0-9]*"), reverse=True)]
