"""Which statement is the current one. It depends on the question: a lesson may change its day and keep its room."""

from dataclasses import dataclass

from daemon.answering.matching import Matcher, weight
from daemon.answering.scoring import Candidate
from daemon.language import Language
from daemon.language.meaning import TYPED, Question, Wanted
from daemon.memory.outdating import are_of_two_people

REPLACES = 0.22  # low, since giving an outdated answer costs more than giving a related one
SAME_THING = 0.6
MAX_ANSWER_TERMS = 4


@dataclass
class Updates:
    matcher: Matcher
    language: Language

    def current(self, chosen: Candidate, candidates: list[Candidate], question: Question) -> Candidate:
        """The latest statement that replaces this one, or else itself."""
        later = [other for other in candidates if self._replaces(other, chosen, question)]
        return max([chosen, *later], key=lambda candidate: candidate.memory.order)

    def previous(self, current: Candidate, candidates: list[Candidate], question: Question) -> Candidate | None:
        older = [other for other in candidates if self._replaces(current, other, question)]
        fitting = [candidate for candidate in older if self.language.questions.holds(candidate.text, question.wanted)]
        return max(fitting, key=lambda candidate: candidate.memory.order, default=None)

    def measures(self, new: Candidate, old: Candidate, question: Question) -> dict[str, float] | None:
        """The signs that `new` replaces `old`. None if it can't."""
        language = self.language
        if (
            new.memory.order <= old.memory.order
            or new.memory.doubtful
            or not language.questions.holds(new.text, question.wanted)
        ):
            return None
        if are_of_two_people(new.memory, old.memory, language):
            return None
        shared = new.matched & old.matched
        if any(language.statements.fills_place_of(term.stem, old.text, new.text) for term in old.matched - shared):
            return None  # it is about another thing of the same kind
        if old.support and old.features["same_breath"] and not language.statements.cues(new.text).leans:
            named = language.statements.bridging_terms(old.support.text)
            if named.isdisjoint(language.tokens.terms(new.text)):
                return None  # the old one's "she" is somebody else
        kinds = [
            {kind for kind in TYPED if language.questions.holds(c.text[c.span.start : c.span.end], kind)}
            for c in (new, old)
        ]
        return {
            "changes": language.statements.cues(new.text).changes,
            "shares": weight(shared) / (weight(old.matched) or 1),
            "changes_what_it_shares": language.statements.cues(new.text).changes
            and any(not language.tokens.is_light(t.stem) for t in shared),
            "shares_words": min(
                3, len(language.statements.bridging_terms(new.text) & language.statements.bridging_terms(old.text))
            )
            / 3,
            "cosine": self.matcher.similarity(new.text, old.text),
            "cosine_to_question": new.features["cosine_alone"],
            "meaning_to_question": new.features["meaning"],
            "reader": new.features["reader"],
            "same_kind": bool(kinds[0] & kinds[1]),
            "typed": question.wanted in TYPED,
            "other_modifier": new.features["other_modifier"] > old.features["other_modifier"],
            "old_changes": language.statements.cues(old.text).changes,
        }

    def _replaces(self, new: Candidate, old: Candidate, question: Question) -> bool:
        measures = self.measures(new, old, question)
        if measures is None:
            return False
        has_moved = question.wanted is Wanted.PLACE and measures["changes"] and measures["shares"] >= SAME_THING
        return (
            bool(has_moved)
            or self._restates(new, old)
            or self.language.weights.chances("change", [measures])[0] > REPLACES
        )

    def _restates(self, new: Candidate, old: Candidate) -> bool:
        """The same statement, but for its answer or a "not". That needs no weighing."""
        frame = self.language.tokens.terms(old.text[: old.span.start] + " " + old.text[old.span.end :])
        stems, cues = set(self.language.tokens.terms(new.text)), self.language.statements.cues(new.text)
        if cues.negative != self.language.statements.cues(old.text).negative:
            frame = self.language.tokens.terms(old.text)
        elif cues.adds or len(stems) > len(frame) + MAX_ANSWER_TERMS:
            return False
        return bool(old.matched and frame) and old.matched <= new.matched and stems.issuperset(frame)
