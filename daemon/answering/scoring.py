"""The second stage: measures how well each fact answers a question. The language's weights judge the measures."""

import statistics
from concurrent.futures import Executor
from dataclasses import dataclass
from datetime import timedelta
from typing import cast

from daemon.answering.features import LOG_ODDS_UNIT, Features, scaled
from daemon.answering.matching import Matcher, Term, coverage
from daemon.answering.subjects import Subjects
from daemon.encoders import Chooser
from daemon.graph.dictionary import Dictionary
from daemon.journal.records import Fact
from daemon.language import Language
from daemon.language.meaning import Question, Wanted
from daemon.search.comparer import Comparer

LONG_AFTER = timedelta(days=45)  # so that no day is still called by a word such as "tomorrow"
MIN_CHAIN_GAIN = 0.1


@dataclass
class Candidate:
    memory: Fact
    text: str  # the memory's, as it is to be said
    matched: set[Term]
    features: Features
    support: Fact | None = None  # the remark before it, if that accounts for more of the question

    @property
    def odds(self) -> float:
        """The chooser's log odds that it answers."""
        return self.features["chooser"] * LOG_ODDS_UNIT


@dataclass
class Scorer:
    matcher: Matcher
    comparer: Comparer
    chooser: Chooser
    language: Language
    dictionary: Dictionary
    subjects: Subjects
    cores: Executor

    def begin(self, question: Question) -> None:
        """Start on what needs only the question, while the memories are looked for."""
        self.cores.submit(self.comparer.embed, question.text)

    def score(self, question: Question, found: list[tuple[Fact, Fact | None]], focus: list[Fact]) -> list[Candidate]:
        asked, terms = (
            sum(map(self.comparer.embed, question.wordings)) / len(question.wordings),
            self.matcher.terms(question),
        )

        def measured(memory: Fact, before: Fact | None) -> Candidate:
            text, alike = self._as_asked(memory, question, terms)
            own = cast(Features, self.language.questions.overlap(question, text))  # a language may add measures
            features = self._nearness(question, self._dated(text, memory, question)) | own | self._form(question, text)
            features |= {
                "meaning": float(asked @ self.comparer.embed(text)),
                "other_sound": alike and 4 * (1 - alike),
                "in_focus": memory in focus,
                "follows_focus": before in focus,
            }
            candidate = Candidate(
                memory, self.subjects.saying(memory, question), self.matcher.exact(terms, text), features
            )
            likeness = self.matcher.likeness(terms, text)
            likeness = self._follow(candidate, text, question, before, likeness) if before else likeness
            features |= self._gaps(candidate, text, question, likeness)
            features |= self.subjects.measures(question, [memory, *filter(None, [candidate.support])])
            if question.wanted is Wanted.PERSON and any(step.via == memory.sequence for step in question.steps):
                # "What is the plumber called" has become "what is Declan called".
                odds = self.chooser.relevance(question.as_asked, self.subjects.entities.resolved(memory).text)
                features["step_answers"] = max(0, scaled(odds) - features["chooser"])
            return candidate

        return list(self.cores.map(lambda pair: measured(*pair), found))

    def _as_asked(self, memory: Fact, question: Question, terms: list[Term]) -> tuple[str, float]:
        """The memory in the question's names and spellings, and how alike a misheard word sounded, if one did."""
        text = self.dictionary.in_terms_of(self.subjects.reading(memory, question), question.text)
        text = self.matcher.as_asked(terms, text)
        is_by_sound = question.spoken or self.language.sounds.IS_TYPED_BY_SOUND
        doubted = {term.stem for term in terms if is_by_sound and not term.known}
        return self.language.sounds.in_words_of(text, f"{question.lead_in} {question.core}", doubted)

    def _dated(self, text: str, memory: Fact, question: Question) -> str:
        """To the chooser, "next Thursday" is no answer to "what date"."""
        if question.wanted is not Wanted.DAY:
            return text
        return self.language.dates.with_dates(text, memory.at, memory.at.date() + LONG_AFTER)

    def _nearness(self, question: Question, text: str) -> Features:
        odds = statistics.fmean(self.chooser.relevance(wording, text) for wording in question.wordings)
        return {"chooser": scaled(odds), "cosine": self.matcher.similarity(question.text, text)}

    def _follow(
        self, candidate: Candidate, text: str, question: Question, before: Fact, own: dict[Term, float]
    ) -> dict[Term, float]:
        """Read the candidate together with the remark that it leans on, and give the likeness of the two."""
        support = self.subjects.reading(before, question)
        given = self.matcher.likeness(list(own), support)
        joint = {term: max(own[term], given[term]) for term in own}
        if (gain := coverage(joint) - coverage(own)) < MIN_CHAIN_GAIN:
            return own
        candidate.support, features = before, candidate.features
        together = self._nearness(question, f"{support}. {text}")
        features |= {"same_breath": 1, "chain_gain": gain, "cosine": max(features["cosine"], together["cosine"])}
        features["chooser_with_start"] = max(0, together["chooser"] - features["chooser"])
        return joint

    def _gaps(self, candidate: Candidate, text: str, question: Question, likeness: dict[Term, float]) -> Features:
        """Signs that the memory is about another person or thing than the question."""
        lacking = [term for term, alike in likeness.items() if alike < 1]
        stems, modifiers = {term.stem for term in lacking}, self.language.statements.modifiers
        asked, held = modifiers(question.core), modifiers(text)
        return {
            "covers": coverage(likeness),
            "nothing_exact": not candidate.matched,
            "only_a_name": bool(lacking and candidate.matched) and all(term.rare for term in candidate.matched),
            "lacks_known": sum(term.weight * (1 - likeness[term]) for term in lacking if term.known),
            "lacks_known_name": any(term.rare and term.known for term in lacking),
            "lacks_head": any(head in stems and modifier not in stems for head, modifier in asked.items()),
            "other_modifier": any(modifier in stems and head in held for head, modifier in asked.items()),
        }

    def _form(self, question: Question, text: str) -> Features:
        cues = self.language.statements.cues
        return {
            "wrong_kind": not self.language.questions.holds(text, question.wanted),
            "both_negative": cues(question.core).negative and cues(text).negative,
        }
