"""The verdicts of `mynah doctor`, less the checks that chime or shine."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from datetime import datetime
from typing import Any

from daemon.app import App
from daemon.control.diagnostics import Finding, examine_board, examine_servers
from daemon.graph.extraction import backlog
from daemon.journal.records import Kind
from daemon.page.wording import translated
from daemon.system.background import in_background
from daemon.system.board import is_single_board

SERVERS_EVERY_S = 20
WAIT_S = 2
LONG_S = 10
COUNTED = (Kind.FACT, Kind.DOCUMENT, Kind.REMINDER)
# What each part's trouble means to an owner. Doctor's own line goes with it, for whoever mends the box.
MEANINGS = {
    "button": "The button is not working.",
    "LED": "The light is not working.",
    "microphone": "The microphone is not working.",
    "speaker": "The speaker is not working.",
    "home disk": "The box is running out of room.",
    "backup disk": "Backups are failing. Check that the backup disk is plugged in and has room.",
    "backup disk warn": "There is no backup on a second disk, so one broken disk could lose everything.",
    "swap": "The box uses its disk as spare memory, which slows it and may keep erased words.",
    "clock": "The box is not sure of the time, so reminders may be wrong.",
    "power": "The box is short of power, or too hot.",
    "power warn": "The box has been short of power, or too hot, since it started.",
    "Neo4j": "The graph’s server can’t be used. Nothing is lost meanwhile.",
    "model server": "The model server is not answering, so the box is using its own model.",
    "model server warn": "The model server is too slow to help with questions.",
    "servers": "The box is still waiting for a server to answer.",
    "model": "One of the box’s models is missing or damaged.",
    "work": "Some of the box’s background work is stuck.",
    "": "A part of the box needs attention.",
}


class Checkup:
    def __init__(self, app: App) -> None:
        self._app = app
        self._lock = threading.Lock()
        self._asking: Future[list[Finding]] | None = None
        self._asked_at = 0.0
        self._last_heard: list[Finding] | None = None

    def report(self) -> dict[str, Any]:
        app, marker = self._app, self._app.home.backed_up
        board = examine_board(app.home, app.settings, app.clock, app.storage.rotation)
        troubles = [
            {
                "verdict": verdict,
                "meaning": translated(
                    MEANINGS.get(f"{part} {verdict}", MEANINGS.get(part, MEANINGS[""])), app.language
                ),
                "detail": f"{part}: {seen.rstrip('.')}. {remedy}".strip(),
            }
            for verdict, part, seen, remedy in (*self._known(), *board, *self._servers())
            if verdict != "ok"
        ]
        if (overdue := app.language.phrases.no_backup) in app.health.troubles(app.clock.now()):
            troubles.append({"verdict": "warn", "meaning": overdue, "detail": ""})
        last = None
        if marker.exists():  # its time is the system's, and the box's own may have been set by voice
            last = datetime.fromtimestamp(marker.stat().st_mtime) + (app.clock.now() - datetime.now())
        return {
            "troubles": sorted(troubles, key=lambda each: each["verdict"] != "FAIL"),
            "last_backup": last and last.isoformat(timespec="seconds"),
            "counts": {kind.value: app.journal.view(at_the_box=False).count(kind) for kind in COUNTED},
            "journal_bytes": app.journal.path.stat().st_size,
            "waiting": backlog(app.journal)[0] if app.makes_triples else 0,
        }

    def _known(self) -> Iterator[Finding]:
        """What the running box has already found."""
        app = self._app
        if app.hardware:
            panel, cards = app.hardware
            for part, error in (("button", panel.button_error), ("LED", panel.light_error)):
                if error and is_single_board():  # a desktop has neither
                    yield Finding("FAIL", part, str(error), error.remedy)
            if cards.mixer_failure:
                yield Finding("FAIL", "sound card", cards.mixer_failure)
            for part, end in (("microphone", cards.microphone), ("speaker", cards.speaker)):
                if end.device is None:
                    yield Finding("FAIL", part, cards.failures.get(end.direction, "not open"))
        yield from (Finding("FAIL", "model", f"{role}: {cause}") for role, cause in app.engines.failures.items())
        yield from (
            Finding("FAIL", "work", each) for each in (app.running_writer.failures if app.running_writer else ())
        )

    def _servers(self) -> list[Finding]:
        """They are asked in the background, since one may hang for a minute."""
        app = self._app
        with self._lock:
            if self._asking is None or (self._asking.done() and time.monotonic() > self._asked_at + SERVERS_EVERY_S):
                self._asking = in_background(
                    lambda: examine_servers(app.settings, app.storage.mirror, app.server), "checkup"
                )
                self._asked_at = time.monotonic()
            asking = self._asking
        if wait([asking], WAIT_S).done:
            self._last_heard = asking.result()
        elif self._last_heard is None or time.monotonic() > self._asked_at + LONG_S:
            return [Finding("warn", "servers", "no reply yet")]
        return self._last_heard
