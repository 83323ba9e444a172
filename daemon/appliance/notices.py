"""What the box has to say about itself. It says it after a reply, and never to an empty room."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from daemon.home import Home
from daemon.language import Language
from daemon.memory.backups.rotation import Rotation
from daemon.memory.journal import Journal

UNPROTECTED = timedelta(days=2)


@dataclass
class Notices:
    home: Home
    journal: Journal
    rotation: Rotation | None
    language: Language
    warn_of_no_backup: bool
    lost_journal: bool = False
    _warned_on: date | None = None

    def due(self, now: datetime) -> list[str]:
        """Each is given once, and the lack of a backup once a day."""
        phrases, due = self.language.phrases, []
        if self.rotation and (made := self.rotation.restored_to):
            self.rotation.restored_to = None
            due.append(
                phrases.restored.format(day=self.language.say_day(made.date(), now.date()), time=f"{made:%H:%M}")
            )
        elif self.lost_journal:
            due.append(phrases.lost_journal)
        self.lost_journal = False
        if self._warned_on != now.date() and self._is_unprotected(now):
            self._warned_on = now.date()
            due.append(phrases.no_backup)
        return due

    def _is_unprotected(self, now: datetime) -> bool:
        if not self.warn_of_no_backup:
            return False
        marker = self.home.backed_up
        since = datetime.fromtimestamp(marker.stat().st_mtime) if marker.exists() else datetime.min
        uncopied = self.journal.select("at > ? AND text != '' ORDER BY at LIMIT 1", since.isoformat())
        return (
            bool(uncopied) and now - uncopied[0].at > UNPROTECTED and not (self.rotation and self.rotation.up_to_date)
        )
