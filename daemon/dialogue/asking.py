"""A question goes to the facts, then to the reminders and the documents, and last to a guess."""

from dataclasses import dataclass, replace

from daemon.clock import ConversationClock
from daemon.dialogue.answering import Answerer
from daemon.dialogue.follow_ups import completed
from daemon.dialogue.guessing import Guesser
from daemon.dialogue.looking_up import LookingUp
from daemon.dialogue.matching import Matcher
from daemon.dialogue.overviews import Overviews
from daemon.dialogue.people import People
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.language import Language
from daemon.language.meaning import Question
from daemon.memory.records import Kind


@dataclass
class Asking:
    answerer: Answerer
    overviews: Overviews
    looking_up: LookingUp
    guesser: Guesser | None
    matcher: Matcher
    people: People
    clock: ConversationClock
    language: Language

    def ask(self, turn: Turn, last: Turn, text: str) -> Response:
        asked = question = replace(self.language.parse_question(text, turn.at), spoken=bool(turn.heard))
        if asked.leans and last.question:
            question = replace(completed(asked, last.question, self.matcher, self.language), already_said=last.reply)
        turn.question = question
        if self.guesser and question.open_ended:
            return self.guesser.guess(question, turn.at, turn.stop)
        focus = [memory for memory in last.sources[:1] if asked.leans and memory.kind is Kind.FACT]
        response = self.answerer.answer(question, focus, turn.at, turn.stop)
        if self.people.must_ask_who(text, response):
            turn.awaits_name = True
            return Response("ask", self.language.phrases.ask_who)
        if not response.known:
            response = self.overviews.when_due(question, turn.at) or response
        if from_document := self.looking_up.answer(question, response if response.known else None):
            return from_document
        if self.guesser and question.general and not response.known and not self._names_something_known(question):
            return self.guesser.guess(question, turn.at, turn.stop)
        return self.with_doubt_of_dates(response, turn)

    def from_documents(self, turn: Turn) -> Response | None:
        question = self.language.parse_question(turn.text, turn.at)
        response = self.looking_up.answer(question)
        turn.question = question if response else None
        return response

    def with_doubt_of_dates(self, response: Response, turn: Turn) -> Response:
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

    def _names_something_known(self, question: Question) -> bool:
        return any(term.rare and term.known for term in self.matcher.terms(question))
