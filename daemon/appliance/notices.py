"""What the box has to say about itself. It says it after a reply, and never to an empty room."""

from dataclasses import dataclass, field
from datetime import date, datetime

from daemon.appliance.health import Health
from daemon.journal.backups.rotation import Rotation
from daemon.language import Language


@dataclass
class Notices:
    health: Health
    rotation: Rotation
    language: Language
    lost_journal: bool = False
    _said_on: dict[str, date] = field(default_factory=dict)

    def due(self, now: datetime, just_said: str = "") -> list[str]:
        """What has happened is given once, and a lasting trouble once a day."""
        phrases, due = self.language.phrases, []
        if made := self.rotation.restored_to:
            self.rotation.restored_to = None
            due.append(
                phrases.restored.format(day=self.language.dates.say_day(made.date(), now.date()), time=f"{made:%H:%M}")
            )
        elif self.lost_journal:
            due.append(phrases.lost_journal)
        self.lost_journal = False
        for trouble in self.health.troubles(now):
            if self._said_on.get(trouble) != now.date():
                self._said_on[trouble] = now.date()
                due.append(trouble)
        return [notice for notice in due if notice not in just_said]
