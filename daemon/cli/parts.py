"""Where the parts are wired together."""

import threading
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
from daemon.cli.engines import Engines
from daemon.clock import Clock, ConversationClock
from daemon.control.examination import Finding, Hardware, examine
from daemon.control.speed import SpeedTrial
from daemon.dialogue.answering import Answerer
from daemon.dialogue.changes import Changes
from daemon.dialogue.controls import Controls
from daemon.dialogue.doubt import Doubt
from daemon.dialogue.evidence import Evidence
from daemon.dialogue.features import Measurer
from daemon.dialogue.forgetting import Forgetting, erase_overdue
from daemon.dialogue.guessing import Guesser
from daemon.dialogue.hearing import Hearing
from daemon.dialogue.lists import Lists
from daemon.dialogue.matching import Matcher
from daemon.dialogue.orchestrator import Dialogue
from daemon.dialogue.second_opinion import SecondOpinion
from daemon.dialogue.telling import Telling
from daemon.dialogue.twins import Twins
from daemon.dialogue.wording import Wording
from daemon.errors import MynahError
from daemon.home import Home
from daemon.language import LANGUAGES
from daemon.llm import LanguageModel
from daemon.memory.backups.recovery import salvage, set_aside_if_damaged, was_replaced
from daemon.memory.backups.rotation import Rotation
from daemon.memory.comparer import Comparer
from daemon.memory.database import Database
from daemon.memory.dictionary import Dictionary
from daemon.memory.encoders import Embedder, Ranker, Reader
from daemon.memory.extraction import Extractor
from daemon.memory.graph import Graph
from daemon.memory.graph.mirror import MirroredGraph
from daemon.memory.graph.neo4j import Neo4jGraph
from daemon.memory.graph.tables import TableGraph
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords
from daemon.memory.recall import Recall
from daemon.memory.records import Memory
from daemon.memory.redating import redate
from daemon.memory.stand_ins import NoRanker, NoReader, WordEmbedder
from daemon.memory.vectors import Vectors
from daemon.memory.writer import Job, Writer
from daemon.settings import Settings

T = TypeVar("T")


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
        self.language = LANGUAGES[settings.language]
        self.dictionary = Dictionary(self.language, settings.memory.aliases)
        self.on_real_time = False  # a scripted chat has a clock of its own, and erases by that
        self.turn_times = TurnTimes(maxlen=KEPT_TURNS)
        self.made: dict[str, Any] = {}
        self.making = threading.RLock()
        self.engines = Engines(home, settings)
        self.clock = Clock(home.clock, settings.clock)
        self.hardware: Hardware | None = None  # while this process is the box
        self._open = ExitStack()
        self._cores = self._open.enter_context(ThreadPoolExecutor(self.engines.threads, "encoder"))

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
        return Journal(self._open.enter_context(closing(Database(self.home.journal))), self.language)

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
        return self._open.enter_context(closing(Vectors(self.home.vectors, self.journal, self.embedder)))

    @property
    @part
    def mirror(self) -> MirroredGraph | None:
        if not self.settings.neo4j.uri:
            return None
        server = Neo4jGraph(self.settings.neo4j, self.journal.home_id, self._day_of)
        return MirroredGraph(self.journal, self._open.enter_context(closing(server)))

    @property
    @part
    def recall(self) -> Recall:
        return Recall(
            self.journal,
            self.keywords,
            self.vectors,
            self.graph,
            self.ranker,
            self.language,
            self.dictionary,
            self._cores,
        )

    @property
    @part
    def keywords(self) -> Keywords:
        return Keywords(self.journal)

    @property
    @part
    def graph(self) -> Graph:
        return self.mirror or TableGraph(self.journal)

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
    def writer(self) -> Writer:
        vectors, mirror = self.vectors, self.mirror
        jobs: list[Job] = [lambda _: vectors.advance()]
        if self.rotation:
            jobs.append(self.rotation.advance)
        if mirror:
            jobs.append(mirror.advance)
        if self.on_real_time:
            jobs.append(lambda _: redate(self.journal, self.clock))
            jobs.append(lambda _: erase_overdue(self.journal, self.clock.now()))
        if self.second_opinion:
            jobs.append(self.second_opinion.prepare)
        jobs.append(self.comparer.read_ahead)
        if self.llm:
            jobs.append(Extractor(self.journal, self.llm, self.language, self.dictionary.entity).advance)
        return self._open.enter_context(closing(Writer(jobs)))

    @property
    @part
    def second_opinion(self) -> SecondOpinion | None:
        budget_s = self.settings.model.budget_s
        return SecondOpinion(self.llm, self.language, budget_s) if budget_s and self.llm else None

    @property
    def running_writer(self) -> Writer | None:
        return self.writer if "writer" in self.made else None

    def dialogue(self, clock: ConversationClock | None = None) -> Dialogue:
        """A new conversation."""
        journal, keywords, recall, language = self.journal, self.keywords, self.recall, self.language
        settings, clock = self.settings.memory, clock or ConversationClock(self.clock)
        matcher = Matcher(keywords, self.embedder, self.reader, language)
        measurer = Measurer(matcher, self.comparer, self.ranker, self.reader, language, self.dictionary, self._cores)
        evidence = Evidence(journal, recall, keywords, self.graph, matcher, measurer, language)
        wording = Wording(self.reader, Twins(matcher, language), language)
        lists = Lists(journal, keywords, matcher, wording, language)
        return Dialogue(
            journal,
            matcher,
            Hearing(journal, keywords, language, settings.names),
            Doubt(journal, keywords, language),
            Telling(journal, keywords, language, settings, clock),
            Answerer(journal, evidence, Changes(matcher, language), lists, wording, self.second_opinion, language),
            Forgetting(journal, recall, keywords, matcher, language),
            Guesser(recall, self.llm, language) if settings.guesses and self.llm else None,
            Controls(self.health.report, language),
            clock,
            language,
        )

    def speed_trial(self) -> SpeedTrial:
        recognizer, voice, model = self.recognizer, self.voice, self.llm
        if not (recognizer and voice and model):
            raise MynahError(" ".join(self.engines.failures.values()))
        return SpeedTrial(recognizer, voice, self.reader, model, self.language)

    def examination(self) -> list[Finding]:
        return examine(self.home, self.settings, self.hardware, self.clock, self.mirror, self.rotation)

    def _day_of(self, memory: Memory) -> date | None:
        dated = self.language.find_day(memory.text, memory.at)
        return dated.day if dated else None
