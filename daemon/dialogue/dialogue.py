"""One conversation: spoken and typed turns both come through here."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from audio.recognizer import Heard
from daemon.dialogue import handlers
from daemon.dialogue.context import ATTENTION, READING, Asked, Changed, Context, Name, Rest, Secret, Told
from daemon.dialogue.handlers.questions import rehearse
from daemon.dialogue.response import Category, Response
from daemon.dialogue.turn import Box, Scope, Turn
from daemon.errors import SaveError
from daemon.journal.records import UNCLAIMED, Fact, Memory
from daemon.language.meaning import Wanted
from daemon.llm import Stop, never
from daemon.system.clock import ConversationClock
from daemon.understanding import nbest
from daemon.understanding.intents import Ask, Intent, Request
from daemon.understanding.parser import Parser

log = logging.getLogger(__name__)

IN_THE_SAME_REPLY = timedelta(seconds=10)


@dataclass
class Dialogue:
    box: Box
    parser: Parser
    scope_of: Callable[[str | None], Scope]
    clock: ConversationClock
    on_turn: Callable[[datetime], None]
    user: str | None = None  # who speaks unless someone else says so
    _context: Context = Context()  # noqa: RUF009 (it is frozen)

    def respond(self, said: str | Heard, at: datetime, stop: Stop = never) -> Response:
        self.on_turn(at)
        self.box.scheduler.rewind(at)
        context = self._lapsed(at)
        if isinstance(said, str):
            text, request = said, self.parser.understand(said, at, context.cue)
        else:
            text, rival = nbest.rescore(said, self.scope_of(context.speaker).view, self.box.settings.memory.names)
            request = self.parser.understand(text, at, context.cue, said, rival)
        awaits_secret = context.pending if isinstance(context.pending, Secret) else None
        request = replace(request, private=True) if awaits_secret else request
        try:
            context = self._introduced(request, context)
            turn = Turn(request, context, self.box, self.scope_of(context.speaker), self.clock, stop)
            response = handlers.respond(turn)
        except SaveError as error:
            log.error("%s", error)
            return Response(self.parser.language.phrases.could_not_save, heard=text, category="unclear", fault=True)
        self._context = replace(_following(context, response, at), reading=_reading(context, response, at))
        self._note_topic(turn, response)
        return replace(response, category=_category(response), heard=text, more=self._noted(response.more))

    def rehearse(self, so_far: str, at: datetime, stop: Stop) -> None:
        """Run the models on words that may yet change. Nothing is kept or done, but the models remember their calls."""
        context = self._lapsed(at)
        request = self.parser.understand(so_far, at, context.cue)
        if isinstance(request.intent, Ask) and not stop():
            rehearse(request.intent, Turn(request, context, self.box, self.scope_of(context.speaker), self.clock, stop))

    def perform(
        self, intent: Intent, at: datetime, text: str = "", chosen: tuple[Memory, ...] | None = None
    ) -> Response:
        """Carry out an intent that a command or the page has made. It is no part of the conversation."""
        self.on_turn(at)
        request = Request(text, at, intent, chosen=chosen, private=any(memory.private for memory in chosen or ()))
        return handlers.respond(Turn(request, Context(self.user, at), self.box, self.scope_of(self.user), self.clock))

    def said_besides(self, sentences: list[str], at: datetime, *, rang: bool = True) -> None:
        """What the box said unasked can be said again, snoozed or stopped."""
        if sentences:
            context = self._lapsed(at)
            before = [context.reply] if abs(at - context.at) < IN_THE_SAME_REPLY else []
            since = context.at if abs(at - context.at) <= ATTENTION else at  # it does not keep a speaker's name alive
            reply, plays = " ".join([*before, *sentences]).strip(), context.plays if before else ()
            self._context = replace(context, at=since, reply=reply, rang=rang, plays=plays)

    def _lapsed(self, at: datetime) -> Context:
        """The context, less what has expired or drew on something that has since been forgotten or hidden."""
        context = self._context
        secret = context.pending if context.pending == Secret(lasting=True) else None
        if abs(at - context.at) > ATTENTION:
            reading = context.reading if context.reading and abs(at - context.reading[1]) <= READING else None
            return Context(self.user, pending=secret, reading=reading)
        held = self.scope_of(context.speaker).view.get((memory.id for memory in context.sources), Memory)
        gone = {memory.id for memory in context.sources if memory.live} - {memory.id for memory in held if memory.live}
        return Context(context.speaker, context.at, pending=secret) if gone else context

    def _introduced(self, request: Request, context: Context) -> Context:
        """A spoken name is taken on trust. Another named speaker starts with no last turn."""
        if request.speaker is None:
            return context
        journal = self.box.journal
        known = [person for person in journal.all.people() if person != UNCLAIMED]
        name = request.speaker
        name = name if name in known else journal.language.sounds.mend_hearing(name, known)
        journal.lock_unowned_secrets()
        if context.speaker in (None, name):
            is_secret = any(memory.private for memory in context.sources) and not isinstance(context.pending, Name)
            if context.speaker == name or not is_secret:
                return replace(context, speaker=name)
        return Context(name, context.at, pending=context.pending if isinstance(context.pending, Secret) else None)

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
    # Privacy fails closed: the request for it holds until something has been kept, or it is called off.
    was_used = response.changed is not None and (bool(response.changed.added) or response.changed == Changed())
    secret = context.pending if isinstance(context.pending, Secret) and not was_used else None
    pending, changed = response.pending or secret, response.changed
    last = context.changed or context.undoable
    only_read = response.action.endswith((".read", ".list"))
    undoable = last if only_read and last and not any(isinstance(each, Fact) for each in last.added) else None
    following = Context(
        context.speaker, at, response.reply, response.sources, response.focus, pending, changed, undoable
    )
    return replace(following, plays=response.plays)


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
