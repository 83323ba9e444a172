"""Of two like facts told in one breath, the one that is asked for."""

from dataclasses import dataclass

from daemon.answering.guards import holds_a_dose
from daemon.answering.matching import Matcher, telling_terms, weight
from daemon.answering.scoring import Candidate
from daemon.journal.readings import Readings
from daemon.language import Language
from daemon.language.meaning import TYPED, Question, Wanted

CUT = 0.5


@dataclass
class CompoundStatements:
    matcher: Matcher
    readings: Readings
    language: Language

    def half(self, candidate: Candidate, question: Question) -> str | None:
        """None if the whole statement is the better answer."""
        if question.instead == "":
            return self._the_other(candidate, question)
        measures = self.measures(candidate, question)
        likelihood = dict(zip(measures, self.language.weights.chances("half", list(measures.values())), strict=True))
        return max(likelihood, key=likelihood.__getitem__) if sum(likelihood.values()) > CUT else None

    def measures(self, candidate: Candidate, question: Question) -> dict[str, dict[str, float]]:
        """For each way of taking half of the statement."""
        return {
            half: self._measure(candidate, question, half, rest) | {"second": half is second}
            for first, second in self._pairs(candidate, question)
            for half, rest in ((first, second), (second, first))
            if half is first or self._has_its_subject(second, first, question)
            if question.instead or not candidate.members or any(words not in rest for words in candidate.members)
        }

    def _has_its_subject(self, half: str, rest: str, question: Question) -> bool:
        """ "Hates mushrooms" has not."""
        own, others = (set(self.language.tokens.terms(each)) for each in (half, rest))
        beings = (each for each in question.about if each.is_outermost and each.mention.is_a_being)
        names = (set(self.language.tokens.terms(each.name)) for each in beings)
        return not any(name & others and not name & own for name in names)

    def _pairs(self, candidate: Candidate, question: Question) -> list[tuple[str, str]]:
        """What takes something back is never cut off. Nor is a part of a dose: "and six at night" names nothing new."""
        statements, terms = self.language.statements, self.language.tokens.terms
        is_a_dose = holds_a_dose(candidate.text, self.language)
        values = set(terms(candidate.text)) - statements.bridging_terms(candidate.text)
        picks_one = question.instead is not None or not values.isdisjoint(telling_terms(question.text, self.language))

        def stands_apart(second: str) -> bool:
            if is_a_dose:
                return statements.is_whole(second) and not statements.leans(second)
            return picks_one or bool(statements.bridging_terms(second))

        halves = statements.halves(candidate.text)
        return [pair for pair in halves if stands_apart(pair[1]) and not self.readings.of(pair[1]).may_change]

    def _measure(self, candidate: Candidate, question: Question, half: str, rest: str) -> dict[str, float]:
        language, matcher = self.language, self.matcher
        own, others = set(language.tokens.terms(half)), set(language.tokens.terms(rest))
        named = set(language.tokens.terms(question.instead or ""))
        asked = [term for term in candidate.matched if not named or term.stem in named]
        here, there = ([term for term in asked if term.stem in stems] for stems in (own - others, others - own))
        kinds = [question.wanted] if question.wanted in TYPED else [Wanted.NUMBER, Wanted.DAY]
        both_hold = any(language.questions.holds(half, kind) and language.questions.holds(rest, kind) for kind in kinds)
        is_second = not candidate.text.startswith(half)
        return {
            "names_nothing": own.isdisjoint(term.stem for term in candidate.matched),
            "read_here": bool(candidate.members) and all(words in half for words in candidate.members),
            "named_here": min(1, weight(here)),
            "named_there": min(1, weight(there)),
            # The second half leaves out what it shares with the first, so any word of its own points to it.
            "names_second": bool(here if is_second else there) * (1 if is_second else -1),
            "nearer": 3 * (matcher.similarity(question.core, half) - matcher.similarity(question.core, rest)),
            "both_hold": both_hold,
            "both_whole": language.statements.is_whole(half) and language.statements.is_whole(rest),
            "share_a_term": bool(own & others),
            "alike": matcher.similarity(half, rest),
            "wrong_kind": not language.questions.holds(half, question.wanted),
            "wants_one": question.wanted in TYPED,
            "wants_several": question.several,
        }

    def _the_other(self, candidate: Candidate, question: Question) -> str | None:
        said = set(self.language.tokens.terms(question.already_said))
        for pair in self._pairs(candidate, question)[:1]:
            first, second = (set(self.language.tokens.terms(half)) for half in pair)
            return pair[len(said & (second - first)) < len(said & (first - second))]
        return None
