"""What a handler is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import singledispatch

from daemon.answering.amendments import Amendments
from daemon.answering.answerer import Answerer
from daemon.answering.care import Care
from daemon.answering.documents import DocumentAnswers
from daemon.answering.matching import Matcher
from daemon.answering.overviews import Overviews
from daemon.answering.suggester import Suggester
from daemon.dialogue.context import Context
from daemon.dialogue.response import Response
from daemon.hearing.in_turn import InTurn
from daemon.journal.erasure import Eraser
from daemon.journal.facts import Facts
from daemon.journal.hearings import Hearings
from daemon.journal.journal import Journal
from daemon.journal.lists import Lists
from daemon.journal.readings import Readings
from daemon.journal.records import Memory
from daemon.journal.reminders import Reminders
from daemon.journal.topics import Topics
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.data import Phrases
from daemon.llm import Stop, never
from daemon.scheduling.scheduler import Scheduler
from daemon.search.keywords import Keywords
from daemon.search.recall import Recall
from daemon.search.update_finder import UpdateFinder
from daemon.settings import Settings
from daemon.system.clock import ConversationClock
from daemon.system.home_assistant import HomeAssistant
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
    readings: Readings
    update_finder: UpdateFinder
    voice_settings: VoiceSettings
    health: Callable[[datetime], str]
    pairing_code: Callable[[], str | None]
    beyond_reach: Callable[[Sequence[Memory]], bool]  # whether someone else's server may keep their words
    hearings: Hearings | None = None  # None if nothing is heard twice
    in_turn: Callable[[], InTurn | None] = lambda: None  # its model may come later
    home_assistant: HomeAssistant | None = None


@dataclass(frozen=True)
class Scope:
    """The memory as one speaker may search it."""

    view: View
    keywords: Keywords
    recall: Recall
    matcher: Matcher
    answerer: Answerer
    care: Care
    documents: DocumentAnswers
    amendments: Amendments
    overviews: Overviews
    suggester: Suggester | None


@dataclass(frozen=True)
class Turn:
    request: Request
    context: Context  # as the last turn left it
    box: Box
    scope: Scope
    scope_of: Callable[[str | None], Scope]  # anyone else's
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

    def carry_out(self, request: Request) -> "Response":
        """Handle another request in this turn, such as an earlier one that is now complete."""
        request = replace(request, at=self.at, private=request.private or self.request.private)
        response = handle(request.intent, replace(self, request=request))
        return replace(response, action=response.action or request.intent.action)

    def instead(self, intent: Intent) -> "Response":
        """Take the same words in another way."""
        return self.carry_out(replace(self.request, intent=intent))


@singledispatch
def handle(intent: Intent, turn: Turn) -> Response:
    """Each module of `handlers` registers a function for each of its intents."""
    raise NotImplementedError(type(intent).__name__)
