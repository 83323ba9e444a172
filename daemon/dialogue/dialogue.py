"""One conversation: spoken and typed turns both come through here."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache

from audio.recognizer import Heard
from daemon.dialogue import handlers
from daemon.dialogue.context import (
    ATTENTION,
    READING,
    Asked,
    Choice,
    Context,
    Missing,
    Name,
    Rest,
    Secrecy,
    SoundsLike,
    Told,
)
from daemon.dialogue.grounding import checked
from daemon.dialogue.handlers.questions import rehearse
from daemon.dialogue.names import as_known, expected_people, only_introduced
from daemon.dialogue.read_back import with_its_numbers
from daemon.dialogue.response import Category, Response
from daemon.dialogue.turn import Box, Scope, Turn
from daemon.errors import SaveError
from daemon.journal import messages
from daemon.journal.records import Fact, Memory, Timer
from daemon.language.meaning import Wanted
from daemon.llm import Stop, never
from daemon.system.clock import ConversationClock
from daemon.understanding import nbest
from daemon.understanding.compounds import two_requests
from daemon.understanding.intents import ONLY_READ, Agree, Ask, Choose, Intent, Introduce, Request, Tell
from daemon.understanding.parser import Parser

log = logging.getLogger(__name__)

IN_THE_SAME_REPLY = timedelta(seconds=10)
MOST_TOLD = 100  # turns that "keep all that private" reaches


@dataclass
class Dialogue:
    box: Box
    parser: Parser
    scope_of: Callable[[str | None], Scope]
    clock: ConversationClock
    on_turn: Callable[[datetime], None]
    user: str | None = None  # who speaks unless someone else says so
    _context: Context = Context()  # noqa: RUF009 (it is frozen)

    def respond(
        self, said: str | Heard, at: datetime, stop: Stop = never, on_heard: Callable[[], None] = lambda: None
    ) -> Response:
        """`on_heard` is called once it has the words that it will go by."""
        self.on_turn(at)
        self.box.scheduler.rewind(at)
        context = self._lapsed(at)
        if isinstance(said, str):
            return self._respond_to(self.parser.understand(said, at, context.cue), said, context, stop)
        return self._respond_to_speech(said, at, context, stop, on_heard)

    def _respond_to_speech(
        self, said: Heard, at: datetime, context: Context, stop: Stop, on_heard: Callable[[], None]
    ) -> Response:
        """A slow board goes by the first hearing, unless that is in doubt or comes to nothing."""
        first, rival = nbest.rescore(said, self.scope_of(context.speaker).view, self.box.settings.memory.names)

        @cache
        def by_the_first() -> Response:
            on_heard()
            return self._respond_to(self.parser.understand(first, at, context.cue, said, rival), first, context, stop)

        def comes_to_nothing(response: Response) -> bool:
            return response.category in ("ask", "unclear") and not (response.known or response.changed)

        in_turn = self.box.in_turn()
        is_wanted = in_turn and (in_turn.is_worth_the_wait(said, first) or comes_to_nothing(by_the_first()))
        if not (in_turn and is_wanted and (merged := in_turn.merged(said, first))):
            return by_the_first()
        on_heard()
        asks = self.parser.language.questions.has_question_word
        other = first if asks(first) and not asks(merged.text) else ""
        heard = replace(said, text=merged.text, confidence=merged.confidence, others=())
        request = replace(
            self.parser.understand(merged.text, at, context.cue, heard, other), transcripts=merged.transcripts
        )
        return self._respond_to(request, merged.text, context, stop)

    def _respond_to(self, request: Request, text: str, context: Context, stop: Stop) -> Response:
        halves = None if context.pending else two_requests(text, context.cue, self.parser.tagger, self.parser.language)
        if halves is None and isinstance(request.intent, Ask):
            halves = self.box.readings.told_and_asked(text)
        return (
            self._both(request, text, halves, context, stop)
            if halves
            else self._carried_out(request, text, context, stop)
        )

    def _both(self, whole: Request, text: str, halves: tuple[str, str], context: Context, stop: Stop) -> Response:
        """If the first needs an answer, the reply names the second as not done. The clip is kept for neither."""
        language, heard = self.parser.language, whole.heard and replace(whole.heard, clip=b"")

        def carried_out(half: str, context: Context, cue: str) -> Response:
            request = replace(self.parser.understand(half, whole.at, cue, heard), transcripts=whole.transcripts)
            return self._carried_out(replace(request, private=request.private or whole.private), half, context, stop)

        one = carried_out(halves[0], context, context.cue)
        if one.fault or (one.pending and not isinstance(one.pending, Rest)):
            left = language.phrases.not_yet_done.format(what=language.retelling.retell(halves[1]))
            return replace(one, reply=f"{left} {one.reply}", heard=text)
        other = carried_out(halves[1], self._context, "none")
        self._context = replace(self._context, reply=(reply := f"{one.reply} {other.reply}"))
        sources, plays = (*one.sources, *other.sources), (*one.plays, *other.plays)
        is_known = all(each.known for each in (one, other) if each.category == "ask") and (one.known or other.known)
        return replace(other, reply=reply, sources=sources, plays=plays, heard=text, known=is_known)

    def _carried_out(self, request: Request, text: str, context: Context, stop: Stop) -> Response:
        at = request.at
        request = replace(request, private=request.private or context.secrecy is not Secrecy.OFF)
        request = self._as_choice(request, text, context)
        try:
            request, context = self._introduced(request, context)
            turn = self._turn(request, context, stop)
            response = with_its_numbers(handlers.respond(turn), turn)
        except SaveError as error:
            log.error("%s", error)
            return Response(self.parser.language.phrases.could_not_save, heard=text, category="unclear", fault=True)
        self._context = replace(_following(context, response, at), reading=_reading(context, response, at))
        self._note_topic(turn, response)
        return replace(response, category=_category(response), heard=text, more=self._noted(response.more))

    def tell(self, text: str, at: datetime) -> Response:
        """For a program, which knows that it is a statement. It is no part of the conversation."""
        request = self.parser.understand(text, at, "none")
        told = Tell(request.intent.annotation) if isinstance(request.intent, Tell) else Tell()
        return self._by_itself(replace(request, intent=told, text=request.text or text), text)

    def ask(self, text: str, at: datetime) -> Response:
        """The same for a question. The language model is not asked."""
        request = self.parser.understand(text, at, "none")
        asked = request.intent if isinstance(request.intent, ONLY_READ) else Ask(text)
        asked = Ask(asked.core, asked.lead_in) if isinstance(asked, Ask) else asked
        return self._by_itself(replace(request, intent=asked), text)

    def _by_itself(self, request: Request, text: str) -> Response:
        self.on_turn(request.at)
        turn = self._turn(replace(request, speaker=None), Context(self.user, request.at))
        response = checked(turn.carry_out(turn.request), text, turn.view)
        return replace(response, category=_category(response), heard=text)

    def played(self, response: Response, at: datetime) -> None:
        """The reply has reached its listener, to its end. If this is not noted, its messages are given again."""
        with suppress(SaveError):
            if response.delivers:
                messages.mark_heard(self.box.journal, response.delivers, at)

    def rehearse(self, so_far: str, at: datetime) -> str:
        """The likely answer to words that may yet change. Nothing is done, but the models remember their calls."""
        context = self._lapsed(at)
        request = self.parser.understand(so_far, at, context.cue, Heard(so_far, 1, gaps=False, clip=b""))
        if isinstance(request.intent, Tell):
            self.box.readings.frames(request.wording or request.text, at)
        return rehearse(request.intent, self._turn(request, context)) if isinstance(request.intent, Ask) else ""

    def perform(
        self, intent: Intent, at: datetime, text: str = "", chosen: tuple[Memory, ...] | None = None
    ) -> Response:
        """Carry out an intent that a command or the page has made. It is no part of the conversation."""
        self.on_turn(at)
        request = Request(text, at, intent, chosen=chosen, private=any(memory.private for memory in chosen or ()))
        return handlers.respond(self._turn(request, Context(self.user, at)))

    def said_besides(self, sentences: list[str], at: datetime, *, rang: bool = True) -> None:
        """What the box said unasked can be said again, snoozed or stopped."""
        if sentences:
            context = self._lapsed(at)
            before = [context.reply] if abs(at - context.at) < IN_THE_SAME_REPLY else []
            since = context.at if abs(at - context.at) <= ATTENTION else at  # it does not keep a speaker's name alive
            reply, plays = " ".join([*before, *sentences]).strip(), context.plays if before else ()
            self._context = replace(context, at=since, reply=reply, rang=rang, plays=plays)

    def _turn(self, request: Request, context: Context, stop: Stop = never) -> Turn:
        return Turn(request, context, self.box, self.scope_of(context.speaker), self.scope_of, self.clock, stop)

    def _lapsed(self, at: datetime) -> Context:
        """The context, less what has expired or drew on something that has since been forgotten or hidden."""
        context = self._context
        if abs(at - context.at) > ATTENTION:
            reading = context.reading if context.reading and abs(at - context.reading[1]) <= READING else None
            return Context(self.user, secrecy=_if_lasting(context.secrecy), reading=reading)
        held = self.scope_of(context.speaker).view.get((memory.id for memory in context.sources), Memory)
        gone = {memory.id for memory in context.sources if memory.live} - {memory.id for memory in held if memory.live}
        return Context(context.speaker, context.at, secrecy=context.secrecy, told=context.told) if gone else context

    def _as_choice(self, request: Request, text: str, context: Context) -> Request:
        """ "My brother" would be an introduction, had the box not just asked which Dave."""
        choice, terms = context.pending, self.parser.language.tokens.terms
        labels = choice.labels if isinstance(choice, Choice) and choice.entities and terms(text) else ()
        is_a_choice = sum(set(terms(text)) <= set(terms(label)) for label in labels) == 1
        return replace(request, text=text, intent=Choose(text), speaker=None) if is_a_choice else request

    def _introduced(self, request: Request, context: Context) -> tuple[Request, Context]:
        """A spoken name is taken on trust. Another named speaker starts with no last turn."""
        journal, waiting = self.box.journal, context.pending
        if isinstance(waiting, SoundsLike) and isinstance(request.intent, Agree):
            name = waiting.name if request.intent.yes else context.speaker
            request = replace(request, intent=Introduce(), speaker=name, heard=None)
            return request, replace(context, speaker=name, pending=waiting.before)
        if request.speaker is None and (known := only_introduced(request.text, journal.all)):
            request = replace(request, text="", intent=Introduce(), speaker=known)
        if request.speaker is None:
            return request, context
        name = as_known(request.speaker, expected_people(journal.all), journal.language, spoken=bool(request.heard))
        journal.lock_unowned_secrets()
        if context.speaker in (None, name):
            is_secret = any(memory.private for memory in context.sources) and not isinstance(waiting, Name)
            if context.speaker == name or not is_secret:
                return request, replace(context, speaker=name)
        return request, Context(name, context.at, secrecy=_if_lasting(context.secrecy))

    def _noted(self, sentences: Iterable[str]) -> Iterator[str]:
        """Each becomes part of the last reply as it is said."""
        for sentence in sentences:
            self._context = replace(self._context, reply=f"{self._context.reply} {sentence}")
            yield sentence

    def _note_topic(self, turn: Turn, response: Response) -> None:
        note, speaker = self.box.topics.note, turn.context.speaker
        match response.focus:
            case Told(fact=fact):
                note(turn.at, speaker, fact, asked=False)
            case Asked() if response.known and response.sources:
                note(turn.at, speaker, response.sources[0], asked=True)
            # A yes-or-no question holds its own answer, which is not to be kept.
            case Asked(question=asked) if not (asked.wanted is Wanted.YES_OR_NO or asked.leans or turn.request.private):
                note(turn.at, speaker, turn.language.statements.topic(asked.core), asked=True)


def _following(context: Context, response: Response, at: datetime) -> Context:
    if response.passing:
        return replace(context, at=at, pending=response.pending or context.pending)
    last, added = context.changed or context.undoable, response.changed.added if response.changed else ()
    did_nothing = response.action.endswith((".read", ".list", ".change")) and not response.changed
    return Context(
        context.speaker,
        at,
        response.reply,
        response.sources,
        response.focus,
        response.pending,
        response.changed,
        undoable=last if did_nothing and last and not any(isinstance(each, Fact) for each in last.added) else None,
        secrecy=response.secrecy or _secrecy_after(context.secrecy, response),
        told=(*context.told, added)[-MOST_TOLD:] if added else context.told,
        plays=response.plays,
    )


def _secrecy_after(secrecy: Secrecy, response: Response) -> Secrecy:
    """Privacy fails closed: the request for it holds until a statement has plainly been kept, or it is called off."""
    added = response.changed.added if response.changed else ()
    if any(isinstance(each, Fact) and not each.doubtful for each in added) and not isinstance(
        response.pending, Missing
    ):
        return Secrecy.OFF
    may_be_the_secret = any(not isinstance(each, Timer) for each in added)
    return Secrecy.BRIEF if secrecy is Secrecy.LASTING and may_be_the_secret else secrecy


def _if_lasting(secrecy: Secrecy) -> Secrecy:
    return secrecy if secrecy is Secrecy.LASTING else Secrecy.OFF


def _reading(context: Context, response: Response, at: datetime) -> tuple[Rest, datetime] | None:
    if isinstance(response.pending, Rest):
        return (response.pending, at) if response.pending.lasting else None
    last = context.reading[0].parts[-1][0] if context.reading else None
    return None if last and last in response.reply else context.reading


def _category(response: Response) -> Category:
    keeps_a_fact = response.changed is not None and any(isinstance(each, Fact) for each in response.changed.added)
    if response.category:
        return response.category
    if keeps_a_fact or response.action == "list.change":
        return "tell"
    categories: dict[str, Category] = {"ask": "ask", "list.read": "ask", "forget": "forget"}
    return categories.get(response.action, "command")
