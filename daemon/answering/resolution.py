"""The third stage: each candidate leads to what stands now, which may be a later statement."""

from dataclasses import dataclass
from datetime import datetime

from daemon.answering.answers import Answer, Option
from daemon.answering.guards import is_someone_elses
from daemon.answering.matching import weight
from daemon.answering.rendering import Renderer
from daemon.answering.scoring import Candidate
from daemon.journal.updates import Updates
from daemon.journal.view import View
from daemon.language.meaning import TYPED, FirstPerson, Question, Wanted
from daemon.language.weights import log_odds

NEGLIGIBLE = 0.01  # a candidate with less chance is not followed
BEARS_ON_IT = 0.3  # low, since giving an outdated answer costs more than giving a related one
PLAINLY_ENDS = 0.9
NO_SIGN = 0.02  # the chance of a change between two statements of which none is stored


@dataclass(frozen=True)
class Resolver:
    view: View
    updates: Updates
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
        options: dict[str, Option] = {}
        for candidate, chance in zip(candidates, chances, strict=True):
            answer = self._follow(candidate, candidates, question, now) if chance >= negligible else None
            if answer and self._is_another(answer, question):
                so_far = options.get(id := answer.sources[0].id, Option(answer, (), 0))
                options[id] = Option(so_far.answer, (*so_far.candidates, candidate), so_far.chance + chance)
        return sorted(options.values(), key=lambda option: option.chance, reverse=True)

    def measures(self, new: Candidate, old: Candidate, question: Question) -> dict[str, float] | None:
        """The signs that a later statement changes what was asked: a lesson may change its day and keep its room."""
        language = self.view.language
        if new.memory.order <= old.memory.order or new.memory.doubtful:
            return None
        direct, latest = self.updates.between(old.memory, new.memory), self.updates.latest(old.memory)
        update = direct or (latest if latest and latest.later.id == new.memory.id else None)
        if update is None and language.name_other_medicines(old.text, new.text):
            return None
        chance = update.chance if update and update.relation != "adds" else NO_SIGN
        ends = bool(update and update.relation == "ends")
        return {
            "stored": log_odds(min(chance, 1 - NO_SIGN)) / 4,
            "chooser": new.features["chooser"],
            "chooser_gap": min(0, new.features["chooser"] - old.features["chooser"]),
            "shares": weight(new.matched & old.matched) / (weight(old.matched) or 1),
            "changes": language.statements.cues(new.text).changes,
            "typed": question.wanted in TYPED,
            "wrong_kind": not (ends or language.questions.holds(new.text, question.wanted)),
        }

    def _follow(
        self, candidate: Candidate, candidates: list[Candidate], question: Question, now: datetime
    ) -> Answer | None:
        current = self._current(candidate, candidates, question)
        if question.earlier:
            holds = self.view.language.questions.holds
            older = [o for o in candidates if self._changes(current, o, question) and holds(o.text, question.wanted)]
            if not older:
                return None
            before = self.updates.before(current.memory)
            current = max(older, key=lambda other: (other.memory in before, other.odds))
        return self.renderer.answer(current, question, now)

    def _current(self, chosen: Candidate, candidates: list[Candidate], question: Question) -> Candidate:
        later = [other for other in candidates if self._changes(other, chosen, question)]
        newest = max(later, key=lambda candidate: candidate.memory.order, default=None)
        return self._current(newest, candidates, question) if newest else chosen

    def _changes(self, new: Candidate, old: Candidate, question: Question) -> bool:
        if self._ends_all_of(old, new):
            return True
        measures = self.measures(new, old, question)
        return measures is not None and self.view.language.weights.chances("change", [measures])[0] > BEARS_ON_IT

    def _ends_all_of(self, old: Candidate, new: Candidate) -> bool:
        """What has ended is said to have ended, whatever the question. One item's end leaves the others standing."""
        language, update = self.view.language, self.updates.between(old.memory, new.memory)
        if not (update and update.relation == "ends" and update.chance >= PLAINLY_ENDS):
            return False
        named = language.statements.bridging_terms(old.text) & language.gathering.removed_terms(new.text)
        return bool(named) and not language.gathering.without_item(old.text, named)

    def _is_another(self, answer: Answer, question: Question) -> bool:
        """ "What about Ann" is not answered by what was just said about Sam."""
        if question.instead is None:
            return True
        keys = self.view.language.sounds.keys
        named, told = set(keys(question.instead)), set(keys(" ".join(memory.text for memory in answer.sources)))
        return bool(named & told) if named else answer.text != question.already_said

    def _can_settle(self, candidate: Candidate, question: Question) -> bool:
        """A yes or no needs the very thing: "did I lock up last night" is not settled by another night or a habit."""
        if question.wanted is not Wanted.YES_OR_NO or not (question.past and question.day):
            return True
        dated = self.view.language.dates.find_day(candidate.text, candidate.memory.at)
        return (dated.day if dated else candidate.memory.at.date()) == question.day
