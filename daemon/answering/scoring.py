"""The second stage: measures how well each fact answers a question. The language's weights judge the measures."""

import statistics
from concurrent.futures import Executor
from dataclasses import dataclass
from datetime import timedelta
from typing import cast

from daemon.answering.features import LOG_ODDS_UNIT, Features, scaled
from daemon.answering.matching import Matcher, Term, coverage
from daemon.answering.retrieval import Link, Retrieved
from daemon.encoders import Chooser
from daemon.graph.dictionary import Dictionary
from daemon.journal.records import Fact
from daemon.language import Language
from daemon.language.meaning import Question, Wanted
from daemon.search.comparer import Comparer

LONG_AFTER = timedelta(days=45)  # so that no day is still called by a word such as "tomorrow"
MIN_CHAIN_GAIN = 0.1
WEAK_CHAIN = 0.1  # a link's strength times its gain


@dataclass
class Candidate:
    memory: Fact
    text: str  # the memory's, tidied
    matched: set[Term]
    features: Features
    support: Fact | None = None  # the link's start, if it accounts for more of the question

    @property
    def odds(self) -> float:
        """The chooser's log odds that it answers."""
        return self.features["chooser"] * LOG_ODDS_UNIT

    @property
    def with_start(self) -> float:
        return self.features["chooser"] + self.features.get("chooser_with_start", 0)


@dataclass
class Scorer:
    matcher: Matcher
    comparer: Comparer
    chooser: Chooser
    language: Language
    dictionary: Dictionary
    cores: Executor

    def begin(self, question: Question) -> None:
        """Start on what needs only the question, while the memories are looked for."""
        self.cores.submit(self.comparer.embed, question.text)

    def score(self, question: Question, retrieved: Retrieved) -> list[Candidate]:
        asked = sum(map(self.comparer.embed, question.wordings)) / len(question.wordings)

        def measured(found: tuple[Fact, Link | None]) -> Candidate:
            memory, link = found
            text, alike = self._as_asked(memory, question, retrieved.terms)
            own = cast(Features, self.language.questions.overlap(question, text))  # a language may add measures
            features = self._nearness(question, self._dated(text, memory, question)) | own | self._form(question, text)
            features |= {
                "meaning": float(asked @ self.comparer.embed(text)),
                "other_sound": alike and 4 * (1 - alike),
                "in_focus": memory in retrieved.focus,
                "follows_focus": bool(link and link.same_breath and link.start in retrieved.focus),
            }
            tidied, matched = self.language.retelling.tidy(memory.text), self.matcher.exact(retrieved.terms, text)
            candidate, likeness = (
                Candidate(memory, tidied, matched, features),
                self.matcher.likeness(retrieved.terms, text),
            )
            likeness = self._follow(candidate, question, link, likeness) if link else likeness
            features |= self._gaps(candidate, question, likeness)
            return candidate

        candidates = list(self.cores.map(measured, retrieved.found))
        for candidate in candidates:  # "my neighbour is Ann" is only a step towards "Ann has the key"
            onward = (other for other in candidates if other.support == candidate.memory)
            gains = (other.with_start - candidate.features["chooser"] for other in onward)
            candidate.features["only_a_step"] = max([0, *gains])
        return candidates

    def _as_asked(self, memory: Fact, question: Question, terms: list[Term]) -> tuple[str, float]:
        """The memory in the question's names and spellings, and how alike a misheard word sounded, if one did."""
        text = self.matcher.as_asked(
            terms, self.dictionary.in_terms_of(self.language.retelling.tidy(memory.text), question.text)
        )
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
        self, candidate: Candidate, question: Question, link: Link, own: dict[Term, float]
    ) -> dict[Term, float]:
        """Read the candidate together with the link's start, and give the likeness of the two."""
        support = self.language.retelling.tidy(link.start.text)
        given = self.matcher.likeness(list(own), support)
        joint = {term: max(own[term], given[term]) for term in own}
        gain = coverage(joint) - coverage(own)
        needs_no_chain = min(given.values(), default=0) == 1 and not link.same_breath
        if gain < MIN_CHAIN_GAIN or needs_no_chain:
            return own
        candidate.support, features = link.start, candidate.features
        features |= {"chain": 1, "chain_gain": gain, "chain_in_graph": link.in_graph, "same_breath": link.same_breath}
        if link.same_breath or link.strength * gain >= WEAK_CHAIN:
            together = self._nearness(question, f"{support}. {candidate.text}")
            features["chooser_with_start"] = max(0, together["chooser"] - features["chooser"])
            features["cosine"] = max(features["cosine"], together["cosine"])
        return joint

    def _gaps(self, candidate: Candidate, question: Question, likeness: dict[Term, float]) -> Features:
        """Signs that the memory is about another person or thing than the question."""
        lacking = [term for term, alike in likeness.items() if alike < 1]
        stems, modifiers = {term.stem for term in lacking}, self.language.statements.modifiers
        asked, held = modifiers(question.core), modifiers(candidate.text)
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
