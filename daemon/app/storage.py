"""The journal, the store of each kind of record, and all that follows the journal without a model."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from datetime import date
from pathlib import Path

from daemon.errors import SaveError
from daemon.graph.mirror import MirroredGraph
from daemon.graph.neo4j import Neo4jGraph
from daemon.journal.backups.recovery import finish_recovering, replace_if_damaged, was_replaced
from daemon.journal.backups.rotation import Rotation
from daemon.journal.documents import Documents
from daemon.journal.erasure import Eraser
from daemon.journal.facts import Facts
from daemon.journal.housekeeping import Housekeeping
from daemon.journal.journal import Journal
from daemon.journal.lists import Lists
from daemon.journal.records import Memory
from daemon.journal.reminders import Reminders
from daemon.journal.topics import Topics
from daemon.language import Language
from daemon.scheduling.scheduler import Scheduler
from daemon.settings import Settings
from daemon.system.clock import Clock
from daemon.system.egress import is_elsewhere
from daemon.system.home import Home
from daemon.system.units import is_renewed


class Storage:
    def __init__(
        self, home: Home, settings: Settings, language: Language, clock: Clock, opened: ExitStack, *, is_the_box: bool
    ) -> None:
        """The box sets a damaged journal aside and goes on. A command stops with the error."""
        if is_the_box:
            home.keep_reserve()
        was_damaged = is_the_box and replace_if_damaged(home)
        self.journal = journal = opened.enter_context(closing(Journal(home.journal, language, home.ledger)))
        finish_recovering(home, journal)
        journal.reindex()
        self.lost_journal = (is_the_box and was_replaced(home, journal)) or was_damaged

        self.eraser = Eraser(journal)
        self.facts = Facts(journal)
        self.lists = Lists(journal)
        self.documents = Documents(journal, self.eraser)
        self.reminders = Reminders(journal, self.eraser)
        self.topics = opened.enter_context(closing(Topics(journal, settings.memory.conversation_days)))
        self.scheduler = Scheduler(self.reminders, clock, settings.reminders)
        self.housekeeping = Housekeeping(self.eraser, self.topics, clock if is_the_box else None)
        with suppress(SaveError):  # a full disk must not stop a question
            self.eraser.sweep(clock.now())

        self.rotation = Rotation(home, journal, Path(settings.backup.folder) if settings.backup.folder else None)
        opened.callback(self.rotation.close)
        self.mirror: MirroredGraph | None = None
        if uri := settings.neo4j.uri:
            graph = Neo4jGraph(settings.neo4j, journal.home_id, self._day_of, home.erased_from_neo4j.touch)
            server = opened.enter_context(closing(graph))
            self.mirror = MirroredGraph(journal, server, elsewhere=is_elsewhere(uri), renewed=is_renewed(uri))

    def is_beyond_reach(self, memories: Sequence[Memory]) -> bool:
        return bool(self.mirror and not self.mirror.renewed and self.mirror.keeps_words_of(memories))

    def _day_of(self, memory: Memory) -> date | None:
        dated = self.journal.language.dates.find_day(memory.text, memory.at)
        return dated.day if dated else None
