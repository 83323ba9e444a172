"""Where the parts are wired together."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import date
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

from audio.recognizer import Recognizer
from audio.voice import Voice
from daemon.appliance.health import Health
from daemon.appliance.notices import Notices
from daemon.appliance.timing import KEPT_TURNS, TurnTimes
from daemon.cli.conversation import new_dialogue
from daemon.cli.engines import Engines
from daemon.clock import Clock, ConversationClock
from daemon.control.examination import Finding, Hardware, examine
from daemon.control.pairing import Pairing
from daemon.control.parts import Stores
from daemon.control.speed import SpeedTrial
from daemon.dialogue.orchestrator import Dialogue
from daemon.dialogue.ringing import Ringing
from daemon.dialogue.second_opinion import SecondOpinion
from daemon.errors import MynahError
from daemon.heap import Heap
from daemon.home import Home
from daemon.language import load_language
from daemon.llm import LanguageModel
from daemon.llm.server import Server
from daemon.manner import Manner
from daemon.memory.backups.recovery import salvage, set_aside_if_damaged, was_replaced
from daemon.memory.backups.rotation import Rotation
from daemon.memory.comparer import Comparer
from daemon.memory.conversations import Conversations
from daemon.memory.database import Database
from daemon.memory.dictionary import Dictionary
from daemon.memory.documents.library import Library
from daemon.memory.encoders import Embedder, Ranker, Reader
from daemon.memory.erasure import erase_overdue, finish_erasing
from daemon.memory.extraction import Extractor
from daemon.memory.graph.mirror import MirroredGraph, MirrorView
from daemon.memory.graph.neo4j import Neo4jGraph
from daemon.memory.graph.tables import TableGraph
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords
from daemon.memory.recall import Recall
from daemon.memory.records import Kind, Memory
from daemon.memory.redating import redate
from daemon.memory.stand_ins import NoRanker, NoReader, WordEmbedder
from daemon.memory.vectors import Vectors
from daemon.memory.writer import Job, Writer
from daemon.outside import is_elsewhere
from daemon.settings import Settings

T = TypeVar("T")

NEWS_CHECK_S = 0.2


def part(make: Callable[["Parts"], T]) -> Callable[["Parts"], T]:
    """Made once, on first use, whichever thread asks."""

    @wraps(make)
    def made(parts: "Parts") -> T:
        if make.__name__ not in parts.made:
            with parts.making:
                if make.__name__ not in parts.made:
                    parts.made[make.__name__] = make(parts)
        result: T = parts.made[make.__name__]
        return result

    return made


class Parts:
    """A home's stores and engines. Only the holder of the home's lock may make one."""

    def __init__(self, home: Home, settings: Settings) -> None:
        self.home = home
        self.settings = settings
        self.language = load_language(settings.language)
        self.on_real_time = False  # a scripted chat has a clock of its own, and erases by that
        self.turn_times = TurnTimes(maxlen=KEPT_TURNS)
        self.made: dict[str, Any] = {}
        self.making = threading.RLock()
        self.engines = Engines(home, settings)
        self.clock = Clock(home.clock, settings.clock)
        self.manner = Manner(home.manner)
        self.pairing = Pairing(home.paired)
        self.server = Server(settings.server) if settings.server.url else None
        self.hardware: Hardware | None = None  # while this process is the box
        self._heap = Heap()
        self._open = ExitStack()
        self.cores = self._open.enter_context(ThreadPoolExecutor(self.engines.threads, "encoder"))

    def start(self) -> Writer:
        """Load all that a typed turn needs, and set the writer going."""
        self.dialogue()
        return self.writer

    def recover(self) -> None:
        """Deal with a damaged or lost journal. It must come before any other use of the journal."""
        self.home.keep_reserve()
        aside = set_aside_if_damaged(self.home)
        replaced = was_replaced(self.home, self.journal)
        if aside:
            salvage(aside, self.journal)
        self.notices.lost_journal = replaced or aside is not None

    def close(self) -> None:
        self._open.close()
        self.made.clear()

    @property
    @part
    def journal(self) -> Journal:
        journal = Journal(self._open.enter_context(closing(Database(self.home.journal))), self.language)
        journal.index_in(self.settings.language)
        return journal

    @property
    @part
    def conversations(self) -> Conversations:
        conversations = Conversations(self.journal, self.settings.memory.conversation_days)
        return self._open.enter_context(closing(conversations))

    @property
    @part
    def ringing(self) -> Ringing:
        return Ringing(self.journal, self.clock, self.settings.reminders)

    @property
    @part
    def rotation(self) -> Rotation | None:
        folder = self.settings.backup.folder
        return Rotation(self.home, self.journal, Path(folder)) if folder else None

    @property
    @part
    def health(self) -> Health:
        rotation, warn = self.rotation, self.settings.backup.warn
        return Health(
            self.home, self.journal, rotation, self.mirror, self.clock, self.engines.failures, self.language, warn
        )

    @property
    @part
    def notices(self) -> Notices:
        return Notices(self.health, self.rotation, self.language)

    @property
    @part
    def embedder(self) -> Embedder:
        return self.engines.load("embedder") or WordEmbedder(self.language)

    @property
    @part
    def fine_embedder(self) -> Embedder:
        return self.engines.load("comparer") or self.embedder

    @property
    @part
    def comparer(self) -> Comparer:
        return Comparer(self.fine_embedder, self.journal, self.language)

    @property
    @part
    def vectors(self) -> Vectors:
        return self._open.enter_context(
            closing(Vectors(self.home.vectors, self.journal, self.embedder, self.cores, Kind.FACT))
        )

    @property
    @part
    def passage_vectors(self) -> Vectors:
        vectors = Vectors(self.home.passage_vectors, self.journal, self.embedder, self.cores, Kind.PASSAGE)
        return self._open.enter_context(closing(vectors))

    @property
    @part
    def mirror(self) -> MirroredGraph | None:
        if not self.settings.neo4j.uri:
            return None
        server = Neo4jGraph(self.settings.neo4j, self.journal.home_id, self._day_of)
        return MirroredGraph(
            self.journal, self._open.enter_context(closing(server)), elsewhere=is_elsewhere(self.settings.neo4j.uri)
        )

    @property
    @part
    def ranker(self) -> Ranker:
        return self.engines.load("ranker") or NoRanker()

    @property
    @part
    def reader(self) -> Reader:
        return self.engines.load("reader") or NoReader()

    @property
    @part
    def llm(self) -> LanguageModel | None:
        model = self.engines.load("llm")
        return self._open.enter_context(closing(model)) if model else None

    @property
    @part
    def recognizer(self) -> Recognizer | None:
        return self.engines.load("recognizer") or None

    @property
    @part
    def voice(self) -> Voice | None:
        return self.engines.load("voice") or None

    @property
    @part
    def extractor(self) -> Extractor | None:
        if not (self.llm or self.server):
            return None
        dictionary = Dictionary(self.journal.view(None), self.language, self.settings.memory.aliases)
        elsewhere = is_elsewhere(self.settings.server.url)
        return Extractor(self.journal, self.llm, self.language, dictionary, self.server, elsewhere=elsewhere)

    @property
    @part
    def writer(self) -> Writer:
        journal, conversations, vectors, passages = self.journal, self.conversations, self.vectors, self.passage_vectors
        jobs: list[Job] = [
            lambda _: vectors.advance(),
            lambda _: finish_erasing(journal),
            lambda _: conversations.advance(),
            lambda _: self._heap.trim(),
        ]
        jobs += [follower.advance for follower in (self.rotation, self.mirror) if follower]
        if self.on_real_time:
            jobs.append(lambda _: redate(journal, self.clock))
            jobs.append(lambda _: erase_overdue(journal, self.clock.now()) or conversations.expire(self.clock.now()))
        if opinion := self.second_opinion(self.llm):
            jobs.append(opinion.prepare)
        jobs.append(self.comparer.read_ahead)
        extractor = self.extractor
        jobs.append(lambda _: not (extractor and extractor.has_news()) and passages.advance())
        if extractor:
            jobs.append(extractor.advance)
        return self._open.enter_context(closing(Writer(jobs)))

    @property
    def running_writer(self) -> Writer | None:
        return self.writer if "writer" in self.made else None

    def wait_for_quiet(self) -> None:
        """An import gives way to a turn, and then to the writer's work on what was said."""
        while writer := self.running_writer:
            writer.wait_for_quiet()
            if not (self.extractor and self.extractor.has_news()):
                return
            time.sleep(NEWS_CHECK_S)

    def second_opinion(self, model: LanguageModel | None) -> SecondOpinion | None:
        budget_s = self.settings.model.budget_s
        return SecondOpinion(model, self.language, budget_s) if budget_s and model else None

    def stores(self, view: Journal) -> Stores:
        keywords, dictionary = Keywords(view), Dictionary(view, self.language, self.settings.memory.aliases)
        graph = MirrorView(self.mirror, view) if self.mirror else TableGraph(view)
        recall = Recall(view, keywords, self.vectors, graph, self.ranker, self.language, dictionary, self.cores)
        library = Library(view, self.passage_vectors, graph, self.embedder, self.ranker, dictionary, self.cores)
        return Stores(keywords, graph, dictionary, recall, library)

    def dialogue(self, clock: ConversationClock | None = None, user: str | None = None) -> Dialogue:
        return new_dialogue(self, clock or ConversationClock(self.clock), user)

    def speed_trial(self) -> SpeedTrial:
        recognizer, voice, model = self.recognizer, self.voice, self.llm
        if not (recognizer and voice and model):
            raise MynahError(" ".join(self.engines.failures.values()))
        return SpeedTrial(recognizer, voice, self.reader, model, self.language)

    def examination(self) -> list[Finding]:
        return examine(self.home, self.settings, self.hardware, self.clock, self.mirror, self.rotation, self.server)

    def _day_of(self, memory: Memory) -> date | None:
        dated = self.language.find_day(memory.text, memory.at)
        return dated.day if dated else None
