"""Where the parts are wired together."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import date, datetime
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

from audio.recognizer import Recognizer
from audio.voice import Voice
from daemon.appliance.notices import Notices
from daemon.appliance.timing import KEPT_TURNS, TurnTimes
from daemon.control.speed import SpeedTrial
from daemon.dialogue.answering import Answerer
from daemon.dialogue.changes import Changes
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
from daemon.home import Home, models_folder
from daemon.language import LANGUAGES
from daemon.llm import LanguageModel
from daemon.llm.llama import LlamaModel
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
from daemon.memory.vectors import Vectors
from daemon.memory.writer import Job, Writer
from daemon.settings import Settings
from models.catalogue import Role, choose, locate

MAX_THREADS = 4  # beyond a Pi's four cores, memory bandwidth is the limit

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
        self._models = models_folder()
        self.threads = settings.model.threads or min(MAX_THREADS, len(os.sched_getaffinity(0)))
        self._open = ExitStack()
        self._cores = self._open.enter_context(ThreadPoolExecutor(self.threads, "encoder"))

    def start(self) -> Writer:
        """Load all that a typed turn needs, and set the writer going."""
        self.dialogue()
        return self.writer

    def recover(self) -> None:
        """Deal with a damaged or lost journal. It must come before any other use of the journal."""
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
    def notices(self) -> Notices:
        return Notices(self.home, self.journal, self.rotation, self.language, self.settings.backup.warn)

    @property
    @part
    def embedder(self) -> Embedder:
        return Embedder(self.model_path("embedder"))

    @property
    @part
    def fine_embedder(self) -> Embedder:
        return Embedder(self.model_path("comparer"))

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
        return Ranker(self.model_path("ranker"))

    @property
    @part
    def reader(self) -> Reader:
        return Reader(self.model_path("reader"))

    @property
    @part
    def llm(self) -> LanguageModel:
        return self._open.enter_context(closing(LlamaModel(self.model_path("llm"), self.threads)))

    @property
    @part
    def recognizer(self) -> Recognizer:
        return Recognizer(self.model_path("recognizer"))

    @property
    @part
    def voice(self) -> Voice:
        return Voice(self.model_path("voice"), self.threads)

    @property
    @part
    def writer(self) -> Writer:
        vectors, mirror = self.vectors, self.mirror
        extractor = Extractor(self.journal, self.llm, self.language, self.dictionary.entity)
        jobs: list[Job] = [lambda _: vectors.advance()]
        if self.rotation:
            jobs.append(self.rotation.advance)
        if mirror:
            jobs.append(mirror.advance)
        if self.on_real_time:
            jobs.append(lambda _: erase_overdue(self.journal, datetime.now()))
        if self.second_opinion:
            jobs.append(self.second_opinion.prepare)
        jobs += [self.comparer.read_ahead, extractor.advance]
        return self._open.enter_context(closing(Writer(jobs)))

    @property
    @part
    def second_opinion(self) -> SecondOpinion | None:
        budget_s = self.settings.model.budget_s
        return SecondOpinion(self.llm, self.language, budget_s) if budget_s else None

    @property
    def running_writer(self) -> Writer | None:
        return self.writer if "writer" in self.made else None

    def dialogue(self) -> Dialogue:
        """A new conversation."""
        journal, keywords, recall, language = self.journal, self.keywords, self.recall, self.language
        settings = self.settings.memory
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
            Telling(journal, keywords, language, settings),
            Answerer(journal, evidence, Changes(matcher, language), lists, wording, self.second_opinion, language),
            Forgetting(journal, recall, keywords, matcher, language),
            Guesser(recall, self.llm, language) if settings.guesses else None,
            language,
        )

    def speed_trial(self) -> SpeedTrial:
        return SpeedTrial(self.recognizer, self.voice, self.reader, self.llm, self.language)

    def model_path(self, role: Role) -> Path:
        return locate(choose(role, self.settings.language, getattr(self.settings.model, role)), self._models)

    def _day_of(self, memory: Memory) -> date | None:
        dated = self.language.find_day(memory.text, memory.at)
        return dated.day if dated else None
