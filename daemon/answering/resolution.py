"""The third stage: each candidate leads to what stands now, be that a later statement or a gathered list."""

from dataclasses import dataclass
from datetime import datetime

from daemon.answering.gathering import Gatherer
from daemon.answering.rendering import Answer, Renderer
from daemon.answering.scoring import Candidate
from daemon.answering.trace import Option
from daemon.answering.updates import Updates
from daemon.language.meaning import FirstPerson, Question, Wanted
from daemon.memory.records import Memory
from daemon.memory.view import View

NEGLIGIBLE = 0.01  # a candidate with less chance is not followed


@dataclass(frozen=True)
class Resolver:
    view: View
    updates: Updates
    gatherer: Gatherer
    renderer: Renderer

    def resolve(
        self, question: Question, candidates: list[Candidate], now: datetime, negligible: float = NEGLIGIBLE
    ) -> list[Option]:
        """The likeliest first. An outdated statement counts towards the one that replaced it."""
        language = self.view.language
        candidates = [candidate for candidate in candidates if self._can_settle(candidate, question)]
        if language.people.first_person(question.text) is FirstPerson.OWNS:
            candidates = [c for c in candidates if not is_someone_elses(c.memory, question.text, self.view)]
        chances = language.weights.chances("answer", [candidate.features for candidate in candidates])
        options: dict[tuple[str, ...], Option] = {}
        for candidate, chance in zip(candidates, chances, strict=True):
            followed = self._follow(candidate, candidates, question, now) if chance >= negligible else None
            if followed and self._is_another(followed[1], question):
                so_far = options.get(followed[0], Option(followed[1], (), 0))
                options[followed[0]] = Option(so_far.answer, (*so_far.candidates, candidate), so_far.chance + chance)
        return sorted(options.values(), key=lambda option: option.chance, reverse=True)

    def _follow(
        self, candidate: Candidate, candidates: list[Candidate], question: Question, now: datetime
    ) -> tuple[tuple[str, ...], Answer] | None:
        """The ids of the facts that it leads to, and their answer."""
        if gathered := self.gatherer.answer(question, candidate, now):
            return ("gathered", *(source.id for source in gathered.sources)), gathered
        current: Candidate | None = self.updates.current(candidate, candidates, question)
        if question.earlier and current:
            current = self.updates.previous(current, candidates, question)
        return ((current.memory.id,), self.renderer.answer(current, question, now)) if current else None

    def _is_another(self, answer: Answer, question: Question) -> bool:
        """ "What about Ann" is not answered by what was just said about Sam."""
        if question.instead is None:
            return True
        keys = self.view.language.sounds.keys
        named, told = set(keys(question.instead)), set(keys(" ".join(memory.text for memory in answer.sources)))
        return bool(named & told) if named else answer.text != question.already_said

    def _can_settle(self, candidate: Candidate, question: Question) -> bool:
        """A yes or no needs the very thing: "did I lock up last night" is not settled by another night or a habit."""
        if question.wanted is not Wanted.YES_OR_NO or not question.past:
            return True
        if not (candidate.matched and question.day):
            return bool(candidate.matched)
        dated = self.view.language.dates.find_day(candidate.text, candidate.memory.at)
        return (dated.day if dated else candidate.memory.at.date()) == question.day


def is_someone_elses(memory: Memory, asked: str, view: View) -> bool:
    """Whether it is about another member of the household than the one who asks about themselves."""
    first_person, terms = view.language.people.first_person, view.language.tokens.terms
    if view.person is None or not first_person(asked) or first_person(memory.text):
        return False
    told, named = set(terms(memory.text)), set(terms(asked))
    about = [name for person in view.people() if (name := set(terms(person))) and name <= told]
    return bool(about) and not any(name <= named or name == set(terms(view.person)) for name in about)
