"""One conversation: spoken and typed turns both come through here."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from audio.recognizer import Heard
from daemon.clock import ConversationClock
from daemon.dialogue.answering import Answerer
from daemon.dialogue.citing import cite, play
from daemon.dialogue.controls import Controls
from daemon.dialogue.doubt import LIKELY, PERHAPS, SURELY, Doubt
from daemon.dialogue.follow_ups import completed
from daemon.dialogue.forgetting import Forgetting, erase_overdue
from daemon.dialogue.guessing import Guesser
from daemon.dialogue.hearing import Hearing
from daemon.dialogue.matching import Matcher
from daemon.dialogue.response import Response
from daemon.dialogue.telling import Telling
from daemon.language import Language
from daemon.language.meaning import Act, Meaning, Question
from daemon.llm import Stop, never
from daemon.memory.database import SaveError
from daemon.memory.journal import Journal
from daemon.memory.records import Memory

log = logging.getLogger(__name__)

ATTENTION = timedelta(minutes=2)  # how long "she" and "that" still mean the last turn
NOISE_CONFIDENCE = 0.8  # a lone word heard less well than this is a knock or a cough


@dataclass
class Turn:
    """What was said, and what the next turn may refer to."""

    text: str
    heard: Heard | None
    at: datetime
    stop: Stop = never
    as_question: str | None = None  # how it was heard, if it was a question
    question: Question | None = None
    kept: Memory | None = None
    corrects: Memory | None = None  # what `kept` replaces once it is confirmed
    offered: Sequence[Memory] = ()  # the box asked which of these to forget
    reply: str = ""
    sources: list[Memory] = field(default_factory=list)


@dataclass
class Dialogue:
    journal: Journal
    matcher: Matcher
    hearing: Hearing
    doubt: Doubt
    telling: Telling
    answerer: Answerer
    forgetting: Forgetting
    guesser: Guesser | None
    controls: Controls
    clock: ConversationClock
    language: Language
    _last: Turn | None = None

    def respond(self, said: str | Heard, at: datetime, stop: Stop = never) -> tuple[str, Response]:
        """The words as they were understood, and the response."""
        if isinstance(said, str):
            turn = Turn(said, None, at, stop)
        else:
            text, as_question = self.hearing.understood(said, at)
            turn = Turn(text, said, at, stop, as_question)
        with suppress(SaveError):  # a full disk must not stop a question
            erase_overdue(self.journal, at)
        try:
            response = self._with_doubt_of_dates(self._route(turn, self._recent(at)), turn)
        except SaveError as error:
            log.error("%s", error)
            response = Response("unclear", self.language.phrases.could_not_save, fault=True)
        if response.intent != "unclear":
            turn.reply, turn.sources = response.reply, list(response.sources)
            self._last = turn
        return turn.text, response

    def _with_doubt_of_dates(self, response: Response, turn: Turn) -> Response:
        """An answer that rests on when something was said, or on what day it is, needs a clock that was right."""
        if not response.known or not (self.clock.mark() or any(memory.clock_mark for memory in response.sources)):
            return response
        language, question = self.language, turn.question
        told = [language.find_day(memory.text, memory.at) for memory in response.sources]
        said = language.find_day(response.reply, turn.at)
        is_worked_out = said and not any(dated and not dated.relative and dated.day == said.day for dated in told)
        if is_worked_out or (question and question.day):
            return replace(response, known=False, reply=language.phrases.not_sure_of_date.format(said=response.reply))
        return response

    def _recent(self, at: datetime) -> Turn:
        """The last turn, less anything that has been forgotten since; or a blank one."""
        last = self._last
        if last is None or abs(at - last.at) > ATTENTION:
            return Turn("", None, at)
        last.sources = [memory for memory in last.sources if self.journal.get([memory.id])[0].live]
        last.kept = last.kept if last.kept and last.sources else None
        return last

    def _route(self, turn: Turn, last: Turn) -> Response:
        phrases = self.language.phrases
        if not turn.text or self._is_noise(turn):
            return Response("unclear", phrases.heard_nothing)
        meaning = self.language.interpret(turn.text)
        if response := self._settle_choice(turn, last, meaning) or self._amend(turn, last, meaning):
            return response
        if response := self.controls.respond(meaning, turn.at, self.clock):
            return response
        match meaning.act:
            case Act.TELL if self.forgetting.names_a_memory(meaning.about):
                return self._forget(turn, last, meaning.about)
            case Act.ASK | Act.TELL | Act.STATE_TIME:
                return self._ask_or_keep(turn, last, meaning)
            case Act.CORRECT:
                return self._keep(turn, turn.text)
            case Act.SPELL:
                return self._keep(turn, turn.text, name=meaning.about)
            case Act.FORGET:
                return self._forget(turn, last, meaning.about)
            case Act.BRING_BACK:
                return self.forgetting.bring_back()
            case Act.HOW_KNOWN if last.sources:
                return cite(last.sources, turn.at, self.language)
            case Act.PLAY if told := self.forgetting.fitting(meaning.about, turn.at) if meaning.about else last.sources:
                return play(told[0], self.journal, self.language)
            case Act.UNABLE:
                return Response("command", phrases.unable)
            case Act.SCRAP | Act.PLAY | Act.HOW_KNOWN | Act.WAS_A_QUESTION | Act.IMPORTANT:
                return Response("command", phrases.nothing_recent)
            case _:
                return Response("unclear", phrases.nothing_to_keep)

    def _amend(self, turn: Turn, last: Turn, meaning: Meaning) -> Response | None:
        """A turn about the statement that was just kept."""
        if (kept := last.kept) is None:
            return None
        match meaning.act:
            case Act.YES if kept.doubtful:
                return self.telling.confirm(kept, last.corrects)
            case Act.NO if kept.doubtful:
                return self.forgetting.scrap(kept, turn.at)
            case Act.SCRAP:
                return self.forgetting.scrap(kept, turn.at)
            case Act.WAS_A_QUESTION:
                self.forgetting.scrap(kept, turn.at)
                return self._ask(turn, Turn("", None, turn.at), kept.text)
            case Act.IMPORTANT:
                return self.telling.emphasise(kept)
            case Act.SPELL if response := self.telling.respell(kept, meaning.about, turn.at):
                turn.kept = response.sources[0]
                return response
            case Act.CORRECT if text := self.language.substituted(self.language.tidy(kept.text), meaning.about):
                return self._keep(turn, text, corrects=kept)
        return None

    def _settle_choice(self, turn: Turn, last: Turn, meaning: Meaning) -> Response | None:
        """The reply to "do you mean this, or that?"."""
        if not last.offered:
            return None
        if meaning.act in (Act.NO, Act.SCRAP):
            return Response("command", self.language.phrases.left_alone)
        if meaning.act is Act.YES and len(last.offered) == 1:
            return self.forgetting.forget(last.offered, turn.at)
        chosen = self.language.choose(turn.text, [memory.text for memory in last.offered])
        return self.forgetting.forget([last.offered[i] for i in chosen], turn.at) if chosen else None

    def _ask_or_keep(self, turn: Turn, last: Turn, meaning: Meaning) -> Response:
        """A statement that is taken for a question is lost, so in doubt it is kept."""
        follows = last.question and self.language.parse_question(turn.text, turn.at).instead is not None
        if turn.text.endswith("?") or (follows and not self.language.cues(turn.text).adds):
            return self._ask(turn, last)
        chance = self.doubt.chance_of_question(turn.text, turn.at)
        asked = turn.text
        if turn.as_question and self.doubt.chance_of_question(turn.as_question, turn.at) >= SURELY:
            asked = turn.as_question
        if chance >= LIKELY or asked != turn.text:
            response = self._ask(turn, last, asked)
            if chance >= SURELY or response.known:
                turn.text = asked
                return response
            turn.question, chance = None, max(chance, PERHAPS)
        kept = self._keep(turn, turn.text, important=meaning.important)
        in_doubt = self.language.phrases.kept_in_doubt.format(kept=kept.reply)
        return replace(kept, reply=in_doubt) if chance >= PERHAPS else kept

    def _keep(
        self, turn: Turn, text: str, *, important: bool = False, corrects: Memory | None = None, name: str = ""
    ) -> Response:
        response = self.telling.keep(text, turn.heard, turn.at, important=important, corrects=corrects, name=name)
        turn.kept, turn.corrects = response.sources[0], corrects
        return response

    def _ask(self, turn: Turn, last: Turn, text: str | None = None) -> Response:
        asked = question = replace(self.language.parse_question(text or turn.text, turn.at), spoken=bool(turn.heard))
        if asked.leans and last.question:
            question = replace(completed(asked, last.question, self.matcher, self.language), already_said=last.reply)
        turn.question = question
        focus = last.sources[:1] if asked.leans else []
        if self.guesser and question.open_ended:
            return self.guesser.guess(question, turn.at, turn.stop)
        response = self.answerer.answer(question, focus, turn.at, turn.stop)
        if self.guesser and question.general and not response.known and not self._names_something_known(question):
            return self.guesser.guess(question, turn.at, turn.stop)
        return response

    def _forget(self, turn: Turn, last: Turn, about: str) -> Response:
        fitting = self.forgetting.fitting(about, turn.at) if about else []
        if last.kept in fitting or (not fitting and self.language.points_back(turn.text)):
            fitting = last.sources[:1]  # what was said a moment ago
        if not fitting:
            return Response("forget", self.language.phrases.nothing_to_forget)
        if len(fitting) > 1 or not self.forgetting.is_exactly(about, fitting[0]):
            turn.offered = fitting
            return self.forgetting.ask_which(fitting)
        return self.forgetting.forget(fitting, turn.at)

    def _names_something_known(self, question: Question) -> bool:
        return any(term.rare and term.known for term in self.matcher.terms(question))

    def _is_noise(self, turn: Turn) -> bool:
        heard = turn.heard
        return bool(heard and heard.confidence < NOISE_CONFIDENCE and len(turn.text.split()) == 1)
