"""Measures how well each memory answers a question. `judgement` weighs the measures."""

import statistics
from dataclasses import dataclass

from daemon.dialogue.matching import Matcher, Term, coverage
from daemon.language import Language
from daemon.language.meaning import Question
from daemon.memory.dictionary import Dictionary
from daemon.memory.encoders import Ranker, Reader, Span
from daemon.memory.records import Memory

LOG_ODDS_UNIT = 10  # brings the models' scores to about the range of the other measures
MIN_CHAIN_GAIN = 0.1
# A new memory has few candidates and a large one has many good ones. Neither should move the bar.
USUAL_CANDIDATES = 10
USUAL_RANGE = {"cosine": (0.1, 0.35), "ranker": (-1.1, -0.7)}

Features = dict[str, float]


@dataclass(frozen=True)
class Link:
    """How a memory is reached from another, which may say who or what it is about."""

    start: Memory
    strength: float
    in_graph: bool
    same_breath: bool = False


@dataclass
class Candidate:
    memory: Memory
    text: str  # the memory's, tidied
    span: Span  # where in `text` the answer seems to be
    matched: set[Term]
    features: Features
    support: Memory | None = None  # the link's start, if it accounts for more of the question


@dataclass
class Measurer:
    matcher: Matcher
    ranker: Ranker
    reader: Reader
    language: Language
    dictionary: Dictionary

    def measure(
        self, question: Question, terms: list[Term], found: list[tuple[Memory, Link | None]], focus: list[Memory]
    ) -> list[Candidate]:
        candidates = []
        for memory, link in found:
            candidate = self._candidate(question, terms, memory, link)
            candidate.features["in_focus"] = memory in focus
            candidate.features["follows_focus"] = bool(link and link.same_breath and link.start in focus)
            candidates.append(candidate)
        for candidate in candidates:
            candidate.features |= _among(candidate, candidates)
        return candidates

    def _candidate(self, question: Question, terms: list[Term], memory: Memory, link: Link | None) -> Candidate:
        tidied = self.language.tidy(memory.text)
        text = self.matcher.as_asked(terms, self.dictionary.in_terms_of(tidied, question.text))
        # A lead-in may hold the clue or only distract, so the question is read with it and without.
        whole = self.reader.read(question.text, text)
        core = self.reader.read(f"{question.core}?", text) if question.lead_in else whole
        span = max(whole, core, key=lambda read: read.odds)
        likeness = self.matcher.likeness(terms, text)
        features = self._relevance(question, text, span)
        features["cosine_alone"] = features["cosine"]
        answer = text[span.start : span.end]
        place = span if text == tidied else Span(0, len(tidied), span.odds)
        candidate = Candidate(memory, tidied, place, self.matcher.exact(terms, text), features)
        if link:
            likeness = self._follow(candidate, question, link, likeness)
        features |= self._gaps(candidate, question, likeness, answer) | self._form(question, text, answer)
        return candidate

    def _relevance(self, question: Question, text: str, span: Span) -> Features:
        return {
            "reader": _scaled(span.odds),
            "ranker": _scaled(self.ranker.relevance(question.text, text)),
            "cosine": self.matcher.similarity(question.text, text),
        }

    def _follow(
        self, candidate: Candidate, question: Question, link: Link, own: dict[Term, float]
    ) -> dict[Term, float]:
        """Read the candidate together with the link's start, and give the likeness of the two."""
        support = self.language.tidy(link.start.text)
        joint = {term: max(own[term], alike) for term, alike in self.matcher.likeness(list(own), support).items()}
        gain = coverage(joint) - coverage(own)
        if gain < MIN_CHAIN_GAIN:
            return own
        candidate.support = link.start
        both = f"{support}. {candidate.text}"
        span = self.reader.read(question.text, both)
        features = candidate.features
        features |= {"chain": 1, "chain_gain": gain, "chain_strength": link.strength, "chain_in_graph": link.in_graph}
        features["same_breath"] = link.same_breath
        features["chain_answers"] = span.start > len(support)
        if features["chain_answers"]:
            features |= {
                name: max(features[name], value) for name, value in self._relevance(question, both, span).items()
            }
        return joint

    def _gaps(self, candidate: Candidate, question: Question, likeness: dict[Term, float], answer: str) -> Features:
        """Signs that the memory is about another person or thing than the question."""
        language, text = self.language, candidate.text
        lacking = [term for term, alike in likeness.items() if alike < 1]
        stems = {term.stem for term in lacking}
        asked, held = language.modifiers(question.core), language.modifiers(text)
        others = set(language.content_words(text)) - set(language.content_words(f"{question.text} {answer}"))
        return {
            "nothing_exact": not candidate.matched,
            "only_a_name": bool(lacking and candidate.matched) and all(term.rare for term in candidate.matched),
            "lacks_known": sum(term.weight * (1 - likeness[term]) for term in lacking if term.known),
            "lacks_known_name": any(term.rare and term.known for term in lacking),
            "lacks_head": any(head in stems and modifier not in stems for head, modifier in asked.items()),
            "other_modifier": any(modifier in stems and head in held for head, modifier in asked.items()),
            "other_name": any(term.rare for term in lacking) and any(map(self.matcher.is_rare, others)),
        }

    def _form(self, question: Question, text: str, answer: str) -> Features:
        language = self.language
        return {
            "wrong_kind": not language.holds(text, question.wanted),
            "answer_is_asked": set(language.terms(answer)) <= set(language.terms(question.text)),
            "both_negative": language.cues(question.core).negative and language.cues(text).negative,
            "changes": language.cues(text).changes,
        }


def _among(candidate: Candidate, candidates: list[Candidate]) -> Features:
    """A low score means more if the others are lower still, and a step towards an answer is not the answer."""
    onward = [other for other in candidates if other.support == candidate.memory and other.features["chain_answers"]]
    step = max([0, *(other.features["reader"] - candidate.features["reader"] for other in onward)])
    return {"only_a_step": step} | {f"{name}_usual": _usual(name, candidates) for name in USUAL_RANGE}


def _usual(name: str, candidates: list[Candidate]) -> float:
    unrelated, highest = USUAL_RANGE[name]
    values = [candidate.features[name] for candidate in candidates]
    return min(highest, statistics.fmean(values + [unrelated] * (USUAL_CANDIDATES - len(values))))


def _scaled(log_odds: float) -> float:
    return max(-2, min(2, log_odds / LOG_ODDS_UNIT))
