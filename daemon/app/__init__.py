"""The application: the one place where the parts are wired together."""

import shutil
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

from daemon.app.answering import Answering
from daemon.app.engines import Engines
from daemon.app.once import once
from daemon.app.search import Search
from daemon.app.storage import Storage
from daemon.appliance.health import Health
from daemon.appliance.notices import Notices
from daemon.appliance.pairing import Pairing
from daemon.appliance.panel import Hardware
from daemon.appliance.timing import KEPT_TURNS, TurnTimes
from daemon.dialogue.dialogue import Dialogue
from daemon.dialogue.turn import Box, Scope
from daemon.errors import MynahError
from daemon.graph.dictionary import Dictionary
from daemon.graph.extraction import Extractor
from daemon.hearing.in_turn import InTurn
from daemon.hearing.listener import Listener
from daemon.hearing.second_hearing import SecondHearing
from daemon.hearing.words import HouseholdWords
from daemon.journal.hearings import Hearings
from daemon.journal.journal import Journal
from daemon.journal.readings import Readings
from daemon.journal.view import Viewer
from daemon.journal.writer import Job, Writer
from daemon.language import load_language
from daemon.llm import LanguageModel, Stop
from daemon.llm.server import Server
from daemon.settings import Settings
from daemon.system.clock import Clock, ConversationClock
from daemon.system.egress import is_elsewhere
from daemon.system.home import Home
from daemon.system.home_assistant import HomeAssistant
from daemon.system.malloc import Heap
from daemon.system.voice_settings import VoiceSettings
from daemon.understanding.annotator import Annotator
from daemon.understanding.parser import Parser
from models import ModelError
from models.catalogue import NONE, ON_LLAMA_CPP

NEWS_CHECK_S = 0.2
LLM_STAYS_S = 120  # as long as a follow-up may come


class App:
    """A home, opened. Only the holder of the home's lock may make one.

    It is built in the order of this class, and closed in the reverse. Each stage uses only those above it, and is built
    when it is first needed, so an export stops at `storage` and loads no model.
    """

    def __init__(self, home: Home, settings: Settings, engines: Engines | None = None) -> None:
        self.home = home
        self.settings = settings
        self.language = load_language(settings.language)
        self.clock = Clock(home.clock, settings.clock)
        self.voice_settings = VoiceSettings(home.voice_settings)
        self.pairing = Pairing(home.paired)
        self.server = Server(settings.server) if settings.server.url else None
        self.turn_times = TurnTimes(maxlen=KEPT_TURNS)
        self.hardware: Hardware | None = None  # while the button and the sound cards are this process's
        self._is_the_box = False
        self._in_turn: InTurn | None = None
        self._heap = Heap()
        self._opened = ExitStack()
        self.engines = self._opened.enter_context(closing(engines or Engines(home, settings)))

    def become_the_box(self) -> None:
        """Before any stage is built. The box recovers a damaged journal, and goes on without a model that fails."""
        self._is_the_box = self.engines.forgiving = True

    @once
    def storage(self) -> Storage:
        return Storage(self.home, self.settings, self.language, self.clock, self._opened, is_the_box=self._is_the_box)

    @property
    def journal(self) -> Journal:
        return self.storage.journal

    @once
    def health(self) -> Health:
        storage, engines, warn = self.storage, self.engines, self.settings.backup.warn
        parts = storage.rotation, storage.mirror, self.clock, engines.failures, engines.postponed
        return Health(self.home, self.journal, *parts, self.language, warn)

    @once
    def notices(self) -> Notices:
        return Notices(self.health, self.storage.rotation, self.language, self.storage.lost_journal)

    @once
    def search(self) -> Search:
        return Search(self.home, self.settings, self.storage, self.engines, self._opened)

    @once
    def annotator(self) -> Annotator:
        storage, tagger = self.storage, self.engines.tagger
        readings = Readings(tagger, self.engines.framer, self.language)
        return Annotator(
            Parser(tagger, self.language), readings, storage.facts, storage.lists, storage.eraser, self.engines.cores
        )

    @once
    def answering(self) -> Answering:
        answering = Answering(self.settings, self.storage, self.search, self.engines, self.server)
        self._opened.callback(self._finish_housekeeping)
        return answering

    @once
    def extractor(self) -> Extractor | None:
        return self._new_extractor()

    @once
    def listener(self) -> Listener | None:
        return self._new_listener()

    @once
    def writer(self) -> Writer:
        """Earlier jobs go first. The listener and the extractor are looked up each time, since they may come later."""
        storage, search, answering = self.storage, self.search, self.answering
        _ = self.extractor, self.listener

        def after_news(job: Job) -> Job:
            return lambda stop: not (self.extractor and self.extractor.has_news()) and job(stop)

        jobs: list[Job] = [lambda _: search.vectors.advance(), storage.housekeeping.advance, search.purge]
        jobs += [lambda _: self._heap.trim(), lambda _: self._take_up_models()]
        jobs += [follower.advance for follower in (storage.rotation, storage.mirror) if follower]
        jobs += [
            answering.link_finder.advance_on_news,
            answering.update_finder.advance_on_news,
            self.annotator.advance,
            lambda stop: bool(self.listener and self.listener.advance_on_news(stop)),
            after_news(lambda stop: bool(self.listener and self.listener.advance(stop))),
            after_news(answering.link_finder.advance),
            after_news(answering.update_finder.advance),
            after_news(lambda _: search.passage_vectors.advance()),
            self._extract,
        ]
        return self._opened.enter_context(closing(Writer(jobs)))

    def dialogue(self, clock: ConversationClock | None = None, viewer: Viewer = Viewer()) -> Dialogue:  # noqa: B008
        """A new conversation."""

        def scope_of(speaker: str | None) -> Scope:
            return self.answering.scope_of(replace(viewer, name=speaker))

        storage, user, house = self.storage, viewer.name, self.settings.home_assistant
        stores = storage.journal, storage.facts, storage.lists, storage.reminders, storage.eraser, storage.topics
        answering = self.answering
        hears_twice = self.listener or "transcriber" in self.engines.awaited
        hearings = Hearings(self.journal) if hears_twice else None
        controls = self.voice_settings, self.health.report, self.pairing.new_code, storage.is_beyond_reach, hearings
        box = Box(
            self.settings,
            *stores,
            storage.scheduler,
            self.annotator,
            answering.readings,
            answering.update_finder,
            *controls,
            lambda: self._in_turn,
            HomeAssistant(house, self.language.code) if house.url else None,
        )
        scope_of(user)  # loads the models now, and not in the first turn
        clock = clock or ConversationClock(self.clock)
        return Dialogue(box, self.annotator.parser, scope_of, clock, storage.housekeeping.note_turn, user)

    def start(self) -> Writer:
        """Load all that a typed turn needs, and set the writer going."""
        self.dialogue()
        return self.writer

    def close(self) -> None:
        self._opened.close()

    @property
    def running_writer(self) -> Writer | None:
        return self.writer if "writer" in vars(self) else None

    def wait_for_quiet(self) -> None:
        """An import gives way to a turn, and then to the writer's work on what was said."""
        while writer := self.running_writer:
            writer.wait_for_quiet()
            if not (self.extractor and self.extractor.has_news()):
                return
            time.sleep(NEWS_CHECK_S)

    def purge_vectors(self) -> None:
        """After an erasure. Indexes that can't be opened or copied are removed, and built again later."""
        folders = [folder for folder in (self.home.vectors, self.home.passage_vectors) if folder.exists()]
        try:
            if folders:
                self.search.purge()
        except (ModelError, MynahError):
            for folder in folders:
                shutil.rmtree(folder, ignore_errors=True)

    @property
    def makes_triples(self) -> bool:
        """Whether the settings name a model that will ever work off the extraction queue."""
        return any(self.settings.model.choice(role) != NONE for role in ON_LLAMA_CPP) or self.server is not None

    def _new_extractor(self) -> Extractor | None:
        engines = self.engines
        if not (engines.extractor or engines.llm or self.server):
            return None

        def model() -> LanguageModel | None:
            return next((each for each in (engines.extractor, engines.llm) if each and each.wake()), None)

        dictionary = Dictionary(self.journal.view(at_the_box=False), self.language, self.settings.memory.aliases)
        elsewhere = is_elsewhere(self.settings.server.url)
        return Extractor(self.journal, model, self.language, dictionary, self.server, elsewhere=elsewhere)

    def _extract(self, stop: Stop) -> bool:
        """The extractor's model is let go as soon as nothing waits for it, and the big one a little later."""
        has_worked = bool(self.extractor and self.extractor.advance(stop))
        if self.engines.extractor and not has_worked:
            self.engines.extractor.rest()
        if self.engines.llm:
            self.engines.llm.rest(LLM_STAYS_S)
        return has_worked

    def _new_listener(self) -> Listener | None:
        if not (self.language.hearing and (transcriber := self.engines.transcriber)):
            return None
        words = HouseholdWords(self.journal, self.engines.reader.is_rare, self.settings.memory.names)
        second = SecondHearing(transcriber, self.language.hearing, self.language.tokens, words.is_rare)
        is_a_question = self.annotator.parser.is_a_question
        self._in_turn = InTurn(second, words, self.language.code, is_a_question) if transcriber.is_for_turns else None
        if self._in_turn and self._is_the_box:
            self._in_turn.wake()
        return Listener(Hearings(self.journal), second, words, is_a_question)

    def _take_up_models(self) -> bool:
        role = self.engines.take_up()
        if role in ON_LLAMA_CPP:
            self.extractor = self._new_extractor()
            self.answering.scope_of.cache_clear()
        elif role == "transcriber":
            self.listener = self._new_listener()
        return role is not None

    def _finish_housekeeping(self) -> None:
        """A chat may end before the writer has erased what its last turn made overdue."""
        with suppress(MynahError):
            if not self._is_the_box:
                self.storage.housekeeping.advance()
                self.purge_vectors()
