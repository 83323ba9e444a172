"""What is wrong with the box just now, in words that it can say."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from daemon.graph.mirror import MirroredGraph
from daemon.journal.backups.rotation import Rotation
from daemon.journal.journal import Journal
from daemon.language import Language
from daemon.system import board
from daemon.system.clock import Clock
from daemon.system.files import LOW_DISK_BYTES, free_bytes
from daemon.system.home import Home
from daemon.system.power import since_sag_s
from models.catalogue import ON_LLAMA_CPP, Role
from models.postponed import Postponed

UNPROTECTED = timedelta(days=2)
SAG_MENTIONED_S = 24 * 3600


@dataclass
class Health:
    home: Home
    journal: Journal
    rotation: Rotation
    mirror: MirroredGraph | None
    clock: Clock
    failed_models: Mapping[Role, str]
    postponed: Postponed
    language: Language
    warn_of_no_backup: bool

    def troubles(self, now: datetime) -> list[str]:
        """Those that need someone to act."""
        phrases = self.language.phrases
        found = {
            phrases.no_backup: self._is_unprotected(now),
            phrases.low_disk: free_bytes(self.home.folder) < LOW_DISK_BYTES,
            phrases.no_llm: not self.failed_models.keys().isdisjoint(ON_LLAMA_CPP),
            phrases.damaged_model: bool(self.failed_models.keys() - {*ON_LLAMA_CPP}),
            phrases.clock_unset: not self.clock.sure,
            phrases.low_power: board.lacks_power() or since_sag_s(self.home.sagged) < SAG_MENTIONED_S,
        }
        return [phrase for phrase, holds in found.items() if holds]

    def report(self, now: datetime) -> str:
        """For "how are you": the troubles, and also what the box is getting by without."""
        phrases, troubles = self.language.phrases, self.troubles(now)
        lesser = {
            phrases.backup_failing: self.rotation.failure and phrases.no_backup not in troubles,
            phrases.no_graph: self.mirror and self.mirror.failure,
            phrases.too_hot: board.is_hot(),
        }
        said = [*troubles, *(phrase for phrase, holds in lesser.items() if holds)] or [phrases.well]
        return " ".join([*said, *self._still_to_come(), phrases.holding.format(count=self.journal.view(None).count())])

    def _still_to_come(self) -> list[str]:
        phrases = self.language.phrases
        parts = {"transcriber": phrases.the_transcriber, "extractor": phrases.the_extractor, "llm": phrases.the_llm}
        stages = {"compiling": phrases.compiling, "fetching": phrases.fetching, "failed": phrases.not_fetched}
        return [
            stages.get(each["stage"], phrases.to_come).format(part=parts[each["role"]], mb=each["fetched_bytes"] >> 20)
            for each in self.postponed.progress()
        ]

    def _is_unprotected(self, now: datetime) -> bool:
        if not self.warn_of_no_backup:
            return False
        marker = self.home.backed_up
        # A file's time is the system's, and a memory's is the box's own, which may have been set by voice.
        ahead = self.clock.now() - datetime.now()
        since = datetime.fromtimestamp(marker.stat().st_mtime) + ahead if marker.exists() else datetime.min
        uncopied = self.journal.all.first_told_after(since)
        return bool(uncopied and now - uncopied.at > UNPROTECTED and not self.rotation.up_to_date)
