"""Answers a question from memory, or says that it can't."""

import logging
from dataclasses import dataclass, replace
from datetime import datetime

from daemon.dialogue.changes import Changes
from daemon.dialogue.evidence import Evidence
from daemon.dialogue.features import Candidate
from daemon.dialogue.lists import Lists
from daemon.dialogue.people import is_someone_elses
from daemon.dialogue.response import Response
from daemon.dialogue.second_opinion import OutOfTimeError, SecondOpinion
from daemon.dialogue.wording import Answer, Wording
from daemon.language import Language
from daemon.language.meaning import FirstPerson, Question, Wanted
from daemon.language.weights import log_odds
from daemon.llm import ModelOutputError, Stop
from daemon.memory.journal import Journal
from daemon.memory.records import Memory

log = logging.getLogger(__name__)

# Lower bars give more right answers and more misleading ones. `benchmarks.evaluate` shows the trade.
SURE = 0.45
WORTH_MENTIONING = 0.15
IN_THE_BALANCE = (0.25, SURE)
CONVINCED = 0.67  # the bar for a chance that has the model's opinion in it
CLOSE_SECOND = 0.25
MAX_CHAIN_WORDS = 36
MOST_RECOUNTED = 3


@dataclass(frozen=True)
class Option:
    """An answer that could be given, and the candidates that lead to it."""

    answer: Answer
    candidates: list[Candidate]
    chance: float
    reconsidered: bool = False
    hurried: bool = False  # the model would have been asked, had there been time


@dataclass
class Answerer:
    journal: Journal
    evidence: Evidence
    changes: Changes
    lists: Lists
    wording: Wording
    second_opinion: SecondOpinion | None
    language: Language
    negligible: float = 0.01  # a candidate with less chance is not put into words

    def answer(self, question: Question, focus: list[Memory], now: datetime, stop: Stop) -> Response:
        if recounted := self._recount(question, now):
            return self._given(recounted)
        options = self.options(question, focus, now)
        own = [o for o in options if not is_someone_elses(o.answer.sources[0], question.text, self.journal)]
        if own != options:  # "what am I allergic to": what others said of themselves is only worth a mention
            total = max(1e-6, 1 - sum(option.chance for option in options if option not in own))
            own = [replace(option, chance=option.chance / total) for option in own]
            if (not own or own[0].chance < SURE) and options[0].chance >= WORTH_MENTIONING:
                return self._unsure(options[0].answer)
            options = own
        best = self.reconsidered(_with_its_chain(options), question, stop) if options else None
        if best is None or best.chance < WORTH_MENTIONING:
            return Response("ask", self.language.phrases.not_told)
        if best.answer.sources[0].outdated_by:
            reply = self.language.phrases.not_sure_if_current.format(said=best.answer.text)
            return Response("ask", reply, sources=best.answer.sources)
        bar = CONVINCED if best.reconsidered else SURE
        if best.chance < bar or any(memory.doubtful for memory in best.answer.sources):
            return self._unsure(best.answer, hurried=best.hurried)
        return self._given(best.answer)

    def options(self, question: Question, focus: list[Memory], now: datetime) -> list[Option]:
        """The likeliest first. An outdated statement counts towards the one that replaced it."""
        candidates = [c for c in self.evidence.gather(question, focus, now) if self._can_settle(c, question)]
        if self.language.first_person(question.text) is FirstPerson.OWNS:
            candidates = [c for c in candidates if not is_someone_elses(c.memory, question.text, self.journal)]
        options: dict[str, Option] = {}
        for candidate, chance in zip(
            candidates, self.language.weights.chances("answer", [c.features for c in candidates]), strict=True
        ):
            answer = self._answer_from(candidate, candidates, question, now) if chance >= self.negligible else None
            if answer and self._is_another(answer, question):
                so_far = options.get(answer.text, Option(answer, [], 0))
                options[answer.text] = Option(so_far.answer, [*so_far.candidates, candidate], so_far.chance + chance)
        return sorted(options.values(), key=lambda option: option.chance, reverse=True)

    def reconsidered(self, option: Option, question: Question, stop: Stop) -> Option:
        """The language model is slow, so it is asked only where its word could tip the balance."""
        if self.second_opinion and IN_THE_BALANCE[0] < option.chance < IN_THE_BALANCE[1]:
            try:
                opinion = self.second_opinion.on(option.answer.sources, question, stop)
            except (OutOfTimeError, ModelOutputError):
                return replace(option, hurried=True)
            measures = {"first": log_odds(option.chance), "second": opinion}
            return replace(option, chance=self.language.weights.chances("opinion", [measures])[0], reconsidered=True)
        return option

    def _answer_from(
        self, candidate: Candidate, candidates: list[Candidate], question: Question, now: datetime
    ) -> Answer | None:
        if listed := self.lists.answer(question, candidate, now):
            return listed
        current: Candidate | None = self.changes.current(candidate, candidates, question)
        if question.earlier and current:
            current = self.changes.previous(current, candidates, question)
        return self.wording.answer(current, question, now) if current else None

    def _is_another(self, answer: Answer, question: Question) -> bool:
        """ "What about Ann" is not answered by what was just said about Sam."""
        if question.instead is None:
            return True
        named = set(self.language.sounds(question.instead))
        told = set(self.language.sounds(" ".join(memory.text for memory in answer.sources)))
        return bool(named & told) if named else answer.text != question.already_said

    def _can_settle(self, candidate: Candidate, question: Question) -> bool:
        """A yes or no needs the very thing: "did I lock up last night" is not settled by another night or a habit."""
        if question.wanted is not Wanted.YES_OR_NO or not question.past:
            return True
        if not (candidate.matched and question.day):
            return bool(candidate.matched)
        dated = self.language.find_day(candidate.text, candidate.memory.at)
        return (dated.day if dated else candidate.memory.at.date()) == question.day

    def _recount(self, question: Question, now: datetime) -> Answer | None:
        """ "What did I tell you on Monday"."""
        told = self.journal.said_on(question.day, 1000) if question.about_telling and question.day else []
        asked = set(self.language.terms(question.core))
        told = [memory for memory in told if asked & self.language.bridging_terms(memory.text)] or told
        if not told:
            return None
        parts = [self.wording.retold(memory, now) for memory in told[:MOST_RECOUNTED]]
        text = " ".join(self.language.sentence(said) for said, _ in parts)
        if more := len(told[MOST_RECOUNTED:]):
            text += " " + self.language.phrases.and_more.format(count=more)
        return Answer(text, tuple(told[:MOST_RECOUNTED]), " ".join([str(more), *(day for _, day in parts)]))

    def _given(self, answer: Answer) -> Response:
        if not self.wording.is_grounded(answer):
            log.error("An answer held a word that was never said, and was withheld")
            return self._unsure(Answer(self.language.sentence(answer.sources[0].text), answer.sources[:1]))
        return Response("ask", answer.text, known=True, sources=answer.sources)

    def _unsure(self, answer: Answer, *, hurried: bool = False) -> Response:
        phrases = self.language.phrases
        reply = (phrases.not_sure_in_time if hurried else phrases.not_sure).format(said=answer.text)
        return Response("ask", reply, sources=answer.sources)


def _with_its_chain(options: list[Option]) -> Option:
    """The best option. If the next best is the other link of the same chain, both are said."""
    best, *others = options
    for rival in others[:1]:
        for start, end in ((best, rival), (rival, best)):
            text = f"{start.answer.text} {end.answer.text}"
            is_chain = end.answer.sources[1:] == start.answer.sources[:1] and not end.candidates[0].features["changes"]
            if is_chain and rival.chance > CLOSE_SECOND * best.chance and len(text.split()) <= MAX_CHAIN_WORDS:
                answer = Answer(text, end.answer.sources, f"{start.answer.computed} {end.answer.computed}")
                return Option(answer, [*start.candidates, *end.candidates], best.chance)
    return best
