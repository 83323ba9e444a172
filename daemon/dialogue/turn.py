"""What a handler is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import singledispatch

from daemon.answering.amendments import Amendments
from daemon.answering.answerer import Answerer
from daemon.answering.documents import DocumentAnswers
from daemon.answering.fallback import Guesser
from daemon.answering.matching import Matcher
from daemon.answering.overviews import Overviews
from daemon.answering.trace import Trace
from daemon.dialogue.context import Changed, Context, Focus, Pending
from daemon.dialogue.response import Category, Recording
from daemon.language import Language
from daemon.language.data import Phrases
from daemon.llm import Stop, never
from daemon.memory.erasure import Eraser
from daemon.memory.facts import Facts
from daemon.memory.hearings import Hearings
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords
from daemon.memory.linker import Linker
from daemon.memory.lists import Lists
from daemon.memory.recall import Recall
from daemon.memory.records import Memory
from daemon.memory.reminders import Reminders
from daemon.memory.topics import Topics
from daemon.memory.view import View
from daemon.scheduling.scheduler import Scheduler
from daemon.settings import Settings
from daemon.system.clock import ConversationClock
from daemon.system.voice_settings import VoiceSettings
from daemon.understanding.annotator import Annotator
from daemon.understanding.intents import Intent, Request


@dataclass(frozen=True)
class Box:
    """What is the same whoever speaks."""

    settings: Settings
    journal: Journal
    facts: Facts
    lists: Lists
    reminders: Reminders
    eraser: Eraser
    topics: Topics
    scheduler: Scheduler
    annotator: Annotator
    linker: Linker
    voice_settings: VoiceSettings
    health: Callable[[datetime], str]
    pairing_code: Callable[[], str | None]
    hearings: Hearings | None = None  # None if nothing is heard twice


@dataclass(frozen=True)
class Scope:
    """The memory as one speaker may search it."""

    view: View
    keywords: Keywords
    recall: Recall
    matcher: Matcher
    answerer: Answerer
    documents: DocumentAnswers
    amendments: Amendments
    overviews: Overviews
    guesser: Guesser | None


@dataclass(frozen=True)
class Turn:
    request: Request
    context: Context  # as the last turn left it
    box: Box
    scope: Scope
    clock: ConversationClock
    stop: Stop = never

    @property
    def at(self) -> datetime:
        return self.request.at

    @property
    def view(self) -> View:
        return self.scope.view

    @property
    def language(self) -> Language:
        return self.view.language

    @property
    def phrases(self) -> Phrases:
        return self.language.phrases

    def carry_out(self, request: Request) -> "Outcome":
        """Handle another request in this turn, such as an earlier one that is now complete."""
        request = replace(request, at=self.at, private=request.private or self.request.private)
        outcome = handle(request.intent, replace(self, request=request))
        return replace(outcome, action=outcome.action or request.intent.action)

    def instead(self, intent: Intent) -> "Outcome":
        """Take the same words in another way."""
        return self.carry_out(replace(self.request, intent=intent))


@dataclass(frozen=True)
class Outcome:
    """The reply, and what the next turn's context is to hold."""

    reply: str
    sources: tuple[Memory, ...] = ()
    known: bool = False
    focus: Focus | None = None
    pending: Pending | None = None
    changed: Changed | None = None
    action: str = ""  # if it is not the intent's own
    passing: bool = False  # the turn before is still the one that the next refers to
    category: Category | None = None  # if it is not the one that goes with the action
    more: Iterable[str] = ()
    plays: tuple[Recording, ...] = ()
    trace: Trace | None = None

    def then(self, *sentences: str) -> "Outcome":
        return replace(self, reply=" ".join(filter(None, (self.reply, *sentences))))


@singledispatch
def handle(intent: Intent, turn: Turn) -> Outcome:
    """Each module of `handlers` registers a function for each of its intents."""
    raise NotImplementedError(type(intent).__name__)
