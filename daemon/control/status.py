"""How the home stands."""

import statistics
from contextlib import nullcontext

from daemon.control.base import Base, method
from daemon.control.diagnostics import examine
from daemon.control.results import Backlog, Examined, Stats, Status
from daemon.control.speed import SpeedTrial
from daemon.errors import MynahError
from daemon.graph.entities import Entities
from daemon.graph.extraction import backlog
from daemon.journal import hearings
from daemon.journal.records import Kind
from daemon.language.meaning import ME

MOST_ENTITIES = 100_000
SUSPECT_DEGREE, SUSPECT_TIMES_USUAL = 20, 10


class StatusMethods(Base):
    @method
    def status(self) -> Status:
        app = self._app
        mirror, rotation, writer = app.storage.mirror, app.storage.rotation, app.running_writer
        return {
            "memories": self._view.count(),
            "extraction": self._backlog(),
            "makes_triples": app.makes_triples,
            "to_hear_again": None if app.engines.is_left_out("transcriber") else hearings.backlog(app.journal),
            "setting_up": app.engines.postponed.progress(),
            "neo4j": {"in_step": mirror.in_step, "failure": mirror.failure, "reads": mirror.reads} if mirror else None,
            "backup": {
                "up_to_date": rotation.up_to_date,
                "failure": rotation.failure,
                "on_own_disk": rotation.on_own_disk,
            },
            "troubles": app.health.troubles(self._clock.now()),
            "blocked": writer.failures if writer else [],
            "turns_ms": list(app.turn_times.copy()),
            "gave_way_ms": round(1000 * writer.gave_way_in_s) if writer else 0,
        }

    @method
    def stats(self) -> Stats:
        view = self._view
        degrees = {name: edges for name, edges, _ in Entities(view).counts(MOST_ENTITIES)}
        usual, expected = statistics.median([*filter(None, degrees.values())] or [0]), {ME, *view.people()}
        bar = max(SUSPECT_DEGREE, SUSPECT_TIMES_USUAL * usual)
        return {
            "counts": {kind.value: view.count(kind) for kind in Kind} | {"entity": len(degrees)},
            "journal_bytes": self._app.journal.path.stat().st_size,
            "growth": view.facts_by_month(),
            "extraction": self._backlog(),
            "hubs": [
                {"name": name, "relations": n} for name, n in degrees.items() if n >= bar and name not in expected
            ],
        }

    @method
    def examine(self) -> Examined:
        app, storage = self._app, self._app.storage
        findings = examine(
            app.home, app.settings, app.hardware, app.clock, storage.mirror, storage.rotation, app.server
        )
        return {"findings": [*findings], "failed_models": {role: cause for role, cause in app.engines.failures.items()}}  # noqa: C416

    @method
    def speed(self) -> dict[str, float]:
        engines, writer = self._app.engines, self._app.running_writer
        if not (engines.recognizer and engines.voice):
            raise MynahError(" ".join(engines.failures.values()))
        with writer.giving_way() if writer else nullcontext():
            return SpeedTrial(engines.recognizer, engines.voice, engines.chooser, self._app.language).run()

    @method
    def pair(self) -> str:
        """A code that lets one browser use the page."""
        if (code := self._app.pairing.new_code()) is None:
            raise MynahError("No page is being served. Set page.enabled=true, and start `mynah run`.")
        return code

    @method
    def unpair(self) -> None:
        self._app.pairing.reset()

    def _backlog(self) -> Backlog:
        waiting, failed = backlog(self._app.journal)
        return {"waiting": waiting, "failed": failed}
