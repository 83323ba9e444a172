"""Feeds systemd's watchdog, but only while every thread that matters gets on with its work."""

import logging
import os
import time
from collections.abc import Callable, Mapping

from daemon.appliance.notify import notify

log = logging.getLogger(__name__)

# A Pi 4 takes about two minutes over its slowest honest job, the first extraction after a start.
HUNG_AFTER_S = 300
FEEDS_PER_PERIOD = 4


class Watchdog:
    def __init__(self, busy_since: Mapping[str, Callable[[], float | None]]) -> None:
        """For each thread, when it began what it is doing, or None if it is idle."""
        self._busy_since = busy_since
        self._every_s = int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6 / FEEDS_PER_PERIOD
        self._next = 0.0

    def tick(self) -> None:
        """Called by the turn loop, once it has seen that sound still flows."""
        if not self._every_s or (now := time.monotonic()) < self._next:
            return
        self._next = now + self._every_s
        if hung := [name for name, since in self._busy_since.items() if now - (since() or now) > HUNG_AFTER_S]:
            log.error("The %s has hung", " and the ".join(hung))
        else:
            notify("WATCHDOG=1")
