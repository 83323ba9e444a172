"""The thread that does the slow work while the box is idle."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from daemon.errors import describe
from daemon.llm import Stop

log = logging.getLogger(__name__)

# Does a little, and says whether there may be more. A slow one returns early once `stop()` is true.
Job = Callable[[Stop], bool]

POLL_S = 3.0


class Writer:
    """Its work is whatever the journal says is undone, so a crash loses none. Earlier jobs go first."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs
        self._changed = threading.Condition()
        self.turns = 0
        self._closing = False
        self._asked_to_stop_at = 0.0
        self.busy_since: float | None = None
        self.gave_way_in_s = 0.0  # the last time that a turn found it at work
        self._asked = 1  # rounds of work asked for
        self._finished = 0
        self._failures: dict[Job, str] = {}
        self._thread = threading.Thread(target=self._run, name="writer", daemon=True)
        self._thread.start()

    @property
    def failures(self) -> list[str]:
        return list(self._failures.copy().values())

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Stop work, in mid-call if need be, for as long as a turn lasts."""
        with self._changed:
            self.turns += 1
            self._asked_to_stop_at = time.monotonic()
        try:
            yield
        finally:
            with self._changed:
                self.turns -= 1
                self._asked += 1
                self._changed.notify_all()

    def wait_for_quiet(self) -> None:
        """For slow work on other threads, which gives way to a turn as the writer does."""
        with self._changed:
            self._changed.wait_for(lambda: self.turns == 0 or self._closing)

    def settle(self) -> None:
        """Wait until every job is done or blocked."""
        with self._changed:
            self._asked += 1
            asked = self._asked
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._finished >= asked or self._closing)

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._thread.join()

    def _should_stop(self) -> bool:
        return self.turns > 0 or self._closing

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._asked > self._finished or self._closing, POLL_S)
                self._changed.wait_for(lambda: self.turns == 0 or self._closing)
                if self._closing:
                    return
                asked = self._asked
            if not any(self._attempt(job) for job in self._jobs):
                with self._changed:
                    self._finished = asked
                    self._changed.notify_all()

    def _attempt(self, job: Job) -> bool:
        if self._should_stop():
            return True
        self.busy_since = time.monotonic()
        try:
            more = job(self._should_stop)
        except Exception as error:  # one broken store must not stop the others
            failure = describe(error)
            if self._failures.get(job) != failure:  # once, so that a lasting fault leaves a short log
                log.error("Background work is blocked: %s", failure)
            self._failures[job] = failure
            return False
        finally:
            self.busy_since = None
        if self.turns:
            self.gave_way_in_s = time.monotonic() - self._asked_to_stop_at
        self._failures.pop(job, None)
        return more
