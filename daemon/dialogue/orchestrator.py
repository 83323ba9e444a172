"""One conversation: spoken and typed turns both come through here."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from audio.recognizer import Heard
from daemon.clock import ConversationClock
from daemon.dialogue import choosing
from daemon.dialogue.asking import Asking
from daemon.dialogue.citing import cite, play
from daemon.dialogue.controls import STEPS, Controls
from daemon.dialogue.doubt import LIKELY, PERHAPS, SURELY, Doubt
from daemon.dialogue.forgetting import Forgetting
from daemon.dialogue.hearing import Hearing
from daemon.dialogue.overviews import Overviews
from daemon.dialogue.people import People
from daemon.dialogue.reminding import Reminding
from daemon.dialogue.response import Response
from daemon.dialogue.telling import Telling
from daemon.dialogue.turn import ATTENTION, Turn
from daemon.language import Language
from daemon.language.meaning import Act, Meaning, Wanted
from daemon.llm import Stop, never
from daemon.memory.conversations import Conversations
from daemon.memory.database import SaveError
from daemon.memory.erasure import erase_overdue
from daemon.memory.journal import Journal
from daemon.memory.records import Memory

log = logging.getLogger(__name__)

IN_THE_SAME_REPLY = timedelta(seconds=10)


@dataclass
class Dialogue:
    journal: Journal  # as the speaker may see it
    hearing: Hearing
    people: People
    doubt: Doubt
    telling: Telling
    asking: Asking
    overviews: Overviews
    forgetting: Forgetting
    reminding: Reminding
    controls: Controls
    conversations: Conversations
    clock: ConversationClock
    language: Language
    _last: Turn | None = None

    def respond(self, said: str | Heard, at: datetime, stop: Stop = never) -> tuple[str, Response]:
        """The words as they were understood, and the response."""
        self.people.lapse(at)
        if isinstance(said, str):
            turn = Turn(said, None, at, stop)
        else:
            text, as_question = self.hearing.understood(said, at)
            turn = Turn(text, said, at, stop, as_question)
        with suppress(SaveError):  # a full disk must not stop a question
            while erase_overdue(self.journal, at):
                pass
            self.conversations.expire(at)
        whole = turn.text
        try:
            response = self._from_whoever_speaks(turn)
        except SaveError as error:
            log.error("%s", error)
            response = Response("unclear", self.language.phrases.could_not_save, fault=True)
        if response.intent != "unclear" and not response.repeats:
            turn.speaker, turn.reply, turn.sources = self.journal.viewer, response.reply, list(response.sources)
            self._last, response = turn, replace(response, more=_noted(response.more, turn))
            self._note_topic(turn, response)
        return turn.text if turn.text == turn.as_question else whole, response

    def said_besides(self, sentences: list[str], at: datetime) -> None:
        """What the box said unasked can be said again too."""
        if sentences:
            self.people.lapse(at, heard=False)
            last = self._last = self._recent(at)
            last.reply = " ".join([*[last.reply] * (abs(at - last.at) < IN_THE_SAME_REPLY), *sentences]).strip()

    def _from_whoever_speaks(self, turn: Turn) -> Response:
        phrases, waiting = self.language.phrases, self._last
        waiting = waiting if waiting and waiting.awaits_name and abs(turn.at - waiting.at) <= ATTENTION else None
        is_a_name = waiting is not None and self.language.interpret(turn.text).act in (Act.TELL, Act.ASK)
        rest = self.people.introduced(turn.text, expected=is_a_name)
        if rest is None:
            return self._with_privacy(turn, self._recent(turn.at))
        if waiting and waiting.unclaimed:
            self.people.claim(waiting.unclaimed)
        elif waiting:
            rest, self._last = rest or waiting.text, None
        if rest:
            turn.text, turn.as_question = rest, None
            return self._with_privacy(turn, self._recent(turn.at))
        turn.awaits_secret = self._recent(turn.at).awaits_secret
        hello = phrases.hello.format(name=(self.journal.viewer or "").title())
        return Response("command", " ".join([hello, *[phrases.private_waiting] * self.reminding.has_private_waiting()]))

    def _with_privacy(self, turn: Turn, last: Turn) -> Response:
        turn.private = last.awaits_secret
        rest = self.language.without_privacy(turn.text)
        if rest is None or self.language.interpret(turn.text).act in (Act.FORGET, Act.SHARE):
            return self._route(turn, last)
        if rest:
            turn.text, turn.as_question, turn.private = rest, None, True
            return self._route(turn, last)
        if told := last.kept or last.reminder:
            return self.people.make_private(turn, told)
        turn.awaits_secret = True
        return Response("command", self.language.phrases.next_is_private)

    def _recent(self, at: datetime) -> Turn:
        """The last turn. A blank one if that was someone else's, or drew on what has since been forgotten or hidden."""
        last = self._last
        if last is None or abs(at - last.at) > ATTENTION or last.speaker not in (None, self.journal.viewer):
            return Turn("", None, at)
        standing = {memory.id: memory for memory in self.journal.get(m.id for m in last.sources) if memory.live}
        if any(memory.id not in standing for memory in last.sources):
            return Turn("", None, at)
        return last

    def _route(self, turn: Turn, last: Turn) -> Response:
        phrases, meaning = self.language.phrases, self.language.interpret(turn.text)
        if excuse := self.hearing.excuse(turn.text, turn.heard, meaning.act):
            return Response("unclear", excuse)
        if response := (
            choosing.settle(turn, last, meaning, self.language)
            or self.reminding.respond(turn, last, meaning)
            or self._amend(turn, last, meaning)
            or self.controls.respond(meaning, turn.at)
        ):
            return response
        match meaning.act:
            case Act.TELL if self.forgetting.names_a_memory(meaning.about):
                return self._forget(turn, last, meaning.about)
            case Act.ASK | Act.TELL | Act.STATE_TIME:
                return self._ask_or_keep(turn, last, meaning)
            case Act.CHECK | Act.AGENDA | Act.RECAP | Act.KNOWN_ABOUT:
                return self._survey(turn, last, meaning)
            case Act.REMIND:
                kept = self._keep(turn, turn.text)
                return replace(kept, reply=f"{kept.reply} {phrases.say_when}")
            case Act.CORRECT:
                return self._keep(turn, turn.text)
            case Act.SPELL:
                return self._keep(turn, turn.text, name=meaning.about)
            case Act.FORGET:
                return self._forget(turn, last, meaning.about)
            case Act.FORGET_ALL:
                return self.forgetting.forget_everything(turn, last, meaning.about)
            case Act.BRING_BACK:
                return self.forgetting.bring_back()
            case Act.HOW_KNOWN if last.sources:
                return cite(last.sources, turn.at, self.journal, self.language)
            case Act.PLAY if told := self.forgetting.fitting(meaning.about, turn.at) if meaning.about else last.sources:
                return play(told[0], self.journal, self.language)
            case Act.SHARE if secrets := [memory for memory in last.sources if memory.private]:
                return self.people.share(turn, secrets[0])
            case act if act in STEPS or (act is Act.AGAIN and last.reply):
                return self._again(turn, last, act)
            case Act.SCRAP | Act.PLAY | Act.HOW_KNOWN | Act.WAS_A_QUESTION | Act.IMPORTANT | Act.AGAIN | Act.SHARE:
                return Response("command", phrases.nothing_recent, repeats=True)
            case _:
                return Response("unclear", phrases.nothing_to_keep)

    def _again(self, turn: Turn, last: Turn, act: Act) -> Response:
        """The last turn stays the one that the next refers to."""
        phrases, last.at = self.language.phrases, turn.at
        said = self.controls.adjust(act) if act in STEPS else phrases.done
        reply = last.reply if last.reply and said == phrases.done and act not in (Act.FASTER, Act.QUIETER) else said
        return Response("command", reply, sources=tuple(last.sources) if reply == last.reply else (), repeats=True)

    def _amend(self, turn: Turn, last: Turn, meaning: Meaning) -> Response | None:
        """A turn about the statement that was just kept."""
        if (kept := last.kept) is None:
            return None
        match meaning.act:
            case Act.YES if kept.doubtful:
                turn.kept = replace(kept, doubtful=False)
                return self.telling.confirm(kept, last.corrects)
            case Act.NO if kept.doubtful:
                return self.forgetting.scrap(kept, turn.at)
            case Act.SCRAP:
                return self.forgetting.scrap(kept, turn.at)
            case Act.WAS_A_QUESTION:
                self.forgetting.scrap(kept, turn.at)
                return self.asking.ask(turn, Turn("", None, turn.at), kept.text)
            case Act.IMPORTANT:
                turn.kept = kept
                return self.telling.emphasise(kept)
            case Act.SPELL if response := self.telling.respell(kept, meaning.about, turn.at):
                turn.kept = response.sources[0]
                return response
            case Act.CORRECT if text := self.language.substituted(self.language.tidy(kept.text), meaning.about):
                return self._keep(turn, text, corrects=kept)
        return None

    def _survey(self, turn: Turn, last: Turn, meaning: Meaning) -> Response:
        if overview := self.overviews.respond(meaning, turn.at):
            return self.asking.with_doubt_of_dates(overview, turn)
        phrases = self.language.phrases
        if meaning.act is Act.RECAP and not meaning.about:
            return Response("ask", phrases.no_conversation)
        response = self.asking.ask(turn, last, turn.text)
        if response.known or meaning.act is Act.KNOWN_ABOUT:
            return response
        if meaning.act is Act.CHECK:
            return Response("command", phrases.unable)
        return Response("ask", phrases.nothing_on if meaning.act is Act.AGENDA else phrases.no_conversation)

    def _ask_or_keep(self, turn: Turn, last: Turn, meaning: Meaning) -> Response:
        """A statement that is taken for a question is lost, so in doubt it is kept."""
        follows = last.question and self.language.parse_question(turn.text, turn.at).instead is not None
        if turn.text.endswith(("?", "？")) or (follows and not self.language.cues(turn.text).adds):
            return self.asking.ask(turn, last, turn.text)
        chance = self.doubt.chance_of_question(turn.text, turn.at)
        asked = turn.text
        if turn.as_question and self.doubt.chance_of_question(turn.as_question, turn.at) >= SURELY:
            asked = turn.as_question
        if chance >= LIKELY or asked != turn.text:
            response = self.asking.ask(turn, last, asked)
            if chance >= SURELY or response.known:
                turn.text = asked
                return response
            turn.question, turn.awaits_name, chance = None, False, max(chance, PERHAPS)
        elif meaning.act is Act.ASK and (answer := self.asking.from_documents(turn)):
            return answer  # a question about a document is full of words that no fact has, and so seems to be news
        kept = self._keep(turn, turn.text, important=meaning.important)
        in_doubt = self.language.phrases.kept_in_doubt.format(kept=kept.reply)
        return replace(kept, reply=in_doubt) if chance >= PERHAPS else kept

    def _keep(
        self, turn: Turn, text: str, *, important: bool = False, corrects: Memory | None = None, name: str = ""
    ) -> Response:
        owner = self.people.owner(private=turn.private)
        response = self.telling.keep(
            text,
            turn.heard,
            turn.at,
            important=important,
            corrects=corrects,
            name=name,
            owner=owner,
            private=turn.private,
        )
        turn.kept, turn.corrects = response.sources[0], corrects
        return self.people.with_owner(turn, response)

    def _forget(self, turn: Turn, last: Turn, about: str) -> Response:
        fitting = self.forgetting.fitting(about, turn.at) if about else []
        if last.kept in fitting or (not fitting and self.language.points_back(turn.text)):
            fitting = last.sources[:1]  # what was said a moment ago
        if not fitting:
            return Response("forget", self.language.phrases.nothing_to_forget)
        if len(fitting) > 1 or not self.forgetting.is_exactly(about, fitting[0]):
            choices = {memory: self.language.retell(memory.text) for memory in fitting}
            return choosing.offer(turn, "forget", choices, self.forgetting.forget, self.language)
        return self.forgetting.forget(fitting, turn.at)

    def _note_topic(self, turn: Turn, response: Response) -> None:
        question = turn.question
        if response.sources and (response.intent == "tell" or (question and response.known)):
            self.conversations.note(turn.at, turn.speaker, response.sources[0], asked=question is not None)
        # A yes-or-no question holds its own answer, which is not to be kept.
        elif question and question.wanted is not Wanted.YES_OR_NO and not (question.leans or turn.private):
            self.conversations.note(turn.at, turn.speaker, self.language.topic(question.core), asked=True)


def _noted(sentences: Iterable[str], turn: Turn) -> Iterator[str]:
    """Each becomes part of the reply as it is said."""
    for sentence in sentences:
        turn.reply += f" {sentence}"
        yield sentence
