"""Keeps the latest, daily and monthly copies in the backup folder, or the latest alone on the journal's own disk."""

import logging
import shutil
import threading
import time
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path

from daemon.errors import MynahError
from daemon.journal.backups.copies import home_id_of, ids_in, is_damaged, make_copy, merge, readable, scrub
from daemon.journal.journal import Journal
from daemon.journal.records import Cursor, Memory
from daemon.llm import InterruptedCallError, Stop, never
from daemon.system.files import LOW_DISK_BYTES, free_bytes, write_whole
from daemon.system.home import Home

log = logging.getLogger(__name__)

LATEST = "latest"
EVERY_S = 120
KEPT = {"daily": ("%Y-%m-%d", 7), "monthly": ("%Y-%m", 12)}
# An SD card wears out, so the larger the journal is, the less often it is copied there.
FREELY_COPIED_BYTES, BYTES_A_DAY = 8 << 20, 400 << 20
DAY_S = 24 * 3600
ERASED_SINCE = "revision > ? AND text = ''"


class Rotation:
    def __init__(self, home: Home, journal: Journal, folder: Path | None) -> None:
        self._home = home
        self._journal = journal
        self.on_own_disk = folder is None
        self._folder = folder or home.own_backups
        self._latest = Home(self._folder / LATEST)
        self._own = Home(home.own_backups / LATEST)
        self._copied: Cursor | None = None
        self._copied_as: tuple[int, int] | None = None
        self._scrubbed_to = 0  # a revision
        self._opened_at = journal.head().revision
        self._working = threading.Lock()
        self._next_try = 0.0
        self.failure: str | None = None
        self.restored_to: datetime | None = None  # when the copy was made, if memories had to be taken from it

    @property
    def up_to_date(self) -> bool:
        return self._copied == self._journal.head()

    @property
    def is_scrubbed(self) -> bool:
        return not self._journal.all.select(Memory, f"{ERASED_SINCE} LIMIT 1", self._scrubbed_to)

    def advance(self, stop: Stop) -> bool:
        """A job for the writer."""
        if self._copied and self._copied_as != self._signature():  # the folder was emptied, or its disk has gone
            self._copied, self._next_try = None, 0.0
        if self.up_to_date or (time.monotonic() < self._next_try and (self.failure or self.is_scrubbed)):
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

    def close(self) -> None:
        """A command may end before the writer has followed its erasures."""
        since = max(self._opened_at, self._scrubbed_to)
        with suppress(MynahError, OSError):
            if erased := self._journal.all.select(Memory, ERASED_SINCE, since):
                scrub(self._own, erased, self._journal.language)

    def _back_up(self, stop: Stop) -> None:
        if self.on_own_disk:
            self._folder.mkdir(mode=0o700, exist_ok=True)
        elif self._own.journal.exists():  # from before there was a second disk. It stays until that has a copy
            self._take_back_what_is_missing([self._own], stop)
            self._scrub([self._own])
        # It is never made here: with its disk absent, that would put the copies on the card.
        if not self._folder.is_dir():
            raise MynahError(f"The backup folder {self._folder} is not there. Is its disk plugged in?")
        self._take_back_what_is_missing(self._copies(), stop)
        head = self._journal.head()
        unscrubbed = self._scrub(self._copies())  # first, since a disk too full for a copy can still be erased from
        if self.on_own_disk and not unscrubbed and self._is_too_soon():
            self._scrubbed_to = head.revision
            return
        self._copy(stop)
        unscrubbed.pop(self._latest, None)
        for copy in [copy for copy in unscrubbed if is_damaged(copy)]:
            del unscrubbed[copy]
            log.warning("%s is damaged and may hold what was erased, so it is removed", copy.folder)
            shutil.rmtree(copy.folder)
        if not self.on_own_disk:
            self._rotate(stop)
            if self._folder != self._home.own_backups:
                shutil.rmtree(self._own.folder, ignore_errors=True)
        if unscrubbed:
            raise MynahError(f"A copy still holds what was erased, and is tried again. {' '.join(unscrubbed.values())}")
        self._copied, self._copied_as, self._scrubbed_to = head, self._signature(), head.revision

    def _copy(self, stop: Stop) -> None:
        if self.on_own_disk and free_bytes(self._folder) < self._home.journal.stat().st_size + LOW_DISK_BYTES:
            raise MynahError(f"The disk of {self._folder} is too full for a copy.")
        make_copy(self._home, self._latest, stop)
        write_whole(self._home.backed_up, self._journal.home_id)

    def _rotate(self, stop: Stop) -> None:
        for kind, (form, count) in KEPT.items():
            if not (dated := Home(self._folder / f"{kind}-{date.today():{form}}")).journal.exists():
                make_copy(self._latest, dated, stop)
            for old in [copy for copy in self._dated(kind) if copy != dated][count - 1 :]:
                shutil.rmtree(old.folder)

    def _is_too_soon(self) -> bool:
        if not (self._latest.journal.exists() and self._home.backed_up.exists()):
            return False
        days = min(1, (self._home.journal.stat().st_size - FREELY_COPIED_BYTES) / BYTES_A_DAY)
        return 0 <= time.time() - self._home.backed_up.stat().st_mtime < days * DAY_S

    def _signature(self) -> tuple[int, int] | None:
        with suppress(OSError):
            return (status := self._latest.journal.stat()).st_size, status.st_mtime_ns
        return None

    def _scrub(self, copies: list[Home]) -> dict[Home, str]:
        """Gives the copies that could not be erased from, each with the cause."""
        erased, failed = self._journal.all.select(Memory, ERASED_SINCE, self._scrubbed_to), {}
        for copy in copies if erased else ():
            try:
                scrub(copy, erased, self._journal.language)
            except MynahError as error:
                failed[copy] = str(error)
        return failed

    def _copies(self) -> list[Home]:
        return [self._latest, *self._dated("daily"), *self._dated("monthly")]

    def _take_back_what_is_missing(self, copies: list[Home], stop: Stop) -> None:
        """A journal never loses an id. If a copy has one that it lacks, nothing may be overwritten or pruned."""
        for copy in (copy for copy in copies if copy.journal.exists()):
            with suppress(MynahError):
                if ids_in(copy, stop) <= ids_in(self._home, stop):
                    return
            with readable(copy, self._home.folder) as whole:
                if not ids_in(whole, stop) <= ids_in(self._home, stop):
                    self._take_back(copy, whole)
                if whole == copy:  # or else the next newest may have what this one has lost
                    return

    def _take_back(self, copy: Home, whole: Home) -> None:
        is_ours = copy.folder.parent == self._home.own_backups or self._home.backed_up_as() == home_id_of(whole)
        if not is_ours:
            raise MynahError(
                f"{self._folder} holds another home's backups. Take them in with `mynah restore`, or name another."
            )
        made = datetime.fromtimestamp(copy.journal.stat().st_mtime)
        log.warning("Restored %d memories from %s", merge(whole, self._journal), copy.folder)
        self.restored_to = self.restored_to or made

    def _dated(self, kind: str) -> list[Home]:
        """The newest first."""
        return [Home(folder) for folder in sorted(self._folder.glob(f"{kind}-[0-9]*"), reverse=True)]
