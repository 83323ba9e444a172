"""The second stage: measures how well each fact answers a question. The language's weights judge the measures."""

import statistics
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import cast

from daemon.answering.features import LOG_ODDS_UNIT, UNREAD_ODDS, Features, scaled
from daemon.answering.matching import Matcher, Term, coverage
from daemon.answering.retrieval import Link, Retrieved
from daemon.encoders import Ranker, Reader, Span
from daemon.language import Language
from daemon.language.meaning import Question
from daemon.memory.comparer import Comparer
from daemon.memory.dictionary import Dictionary
from daemon.memory.records import Fact

MIN_CHAIN_GAIN = 0.1
WEAK_CHAIN = 0.1  # a link's strength times its gain
HOPELESS = 1.8  # log odds below the best, by nearness alone
# A new memory has few candidates and a large one has many good ones. Neither should move the bar.
USUAL_CANDIDATES = 10
USUAL_COSINES, USUAL_RANKS = (0.1, 0.35), (-1.1, -0.7)


@dataclass
class Candidate:
    memory: Fact
    text: str  # the memory's, tidied
    span: Span  # where in `text` the answer seems to be
    matched: set[Term]
    features: Features
    support: Fact | None = None  # the link's start, if it accounts for more of the question

    @property
    def odds(self) -> float:
        """The chooser's log odds that it answers."""
        return self.features["ranker"] * LOG_ODDS_UNIT


@dataclass
class Scorer:
    matcher: Matcher
    comparer: Comparer
    ranker: Ranker
    reader: Reader
    language: Language
    dictionary: Dictionary
    cores: Executor

    def begin(self, question: Question) -> None:
        """Start on what needs only the question, while the memories are looked for."""
        self.cores.submit(self.comparer.embed, question.text)

    def score(self, question: Question, retrieved: Retrieved) -> list[Candidate]:
        terms, found, focus = retrieved.terms, retrieved.found, retrieved.focus
        asked = self.comparer.embed(question.text)

        def near(memory: Fact) -> tuple[str, Features]:
            text, alike = self._as_asked(memory, question, terms)
            meaning = float(asked @ self.comparer.embed(text))
            own = cast(Features, self.language.questions.overlap(question, text))  # a language may add measures
            return text, self._nearness(question, text) | own | {
                "meaning": meaning,
                "other_sound": alike and 4 * (1 - alike),
            }

        texts = list(self.cores.map(near, (memory for memory, _ in found)))
        promise = [self.language.weights.weighed("answer", each) for _, each in texts]

        def measured(position: int) -> Candidate:
            (memory, link), (text, features) = found[position], texts[position]
            follows = bool(link and link.same_breath and link.start in focus)
            features |= {"in_focus": memory in focus, "follows_focus": follows}
            # Reading takes most of an answer's time. What has no chance of its own may still be a later change.
            slack = HOPELESS * (1 + (follows or self.language.statements.cues(text).changes))
            return self._candidate(
                question, terms, memory, text, link, features, max(promise) - promise[position] < slack
            )

        candidates = list(self.cores.map(measured, range(len(found))))
        for candidate in candidates:
            candidate.features |= _among(candidate, candidates)
        return candidates

    def _as_asked(self, memory: Fact, question: Question, terms: list[Term]) -> tuple[str, float]:
        """The memory in the question's names and spellings, and how alike a misheard word sounded, if one did."""
        text = self.matcher.as_asked(
            terms, self.dictionary.in_terms_of(self.language.retelling.tidy(memory.text), question.text)
        )
        doubted = {term.stem for term in terms if question.spoken and not term.known}
        return self.language.sounds.in_words_of(text, f"{question.lead_in} {question.core}", doubted)

    def _candidate(
        self,
        question: Question,
        terms: list[Term],
        memory: Fact,
        text: str,
        link: Link | None,
        features: Features,
        worth_reading: bool,
    ) -> Candidate:
        tidied = self.language.retelling.tidy(memory.text)
        # A lead-in may hold the clue or only distract, so the question is read with it and without.
        wordings = dict.fromkeys([question.text, f"{question.core}?"] if worth_reading else [])
        spans = (self.reader.read(wording, text) for wording in wordings)
        span = max(spans, key=lambda read: read.odds, default=Span(0, len(text), UNREAD_ODDS))
        likeness = self.matcher.likeness(terms, text)
        features |= {"reader": scaled(span.odds), "cosine_alone": features["cosine"]}
        answer = text[span.start : span.end]
        start = span.start if text == tidied else tidied.find(answer)
        place = Span(start, start + len(answer), span.odds) if start >= 0 else Span(0, len(tidied), span.odds)
        candidate = Candidate(memory, tidied, place, self.matcher.exact(terms, text), features)
        if link:
            likeness = self._follow(candidate, question, link, likeness)
        if not self.reader.reads:
            features["covers"] = coverage(likeness)
        features |= self._gaps(candidate, question, likeness, answer) | self._form(question, text, answer)
        return candidate

    def _nearness(self, question: Question, text: str) -> Features:
        odds = statistics.fmean(self.ranker.relevance(wording, text) for wording in question.wordings)
        return {
            "ranker": scaled(odds),
            "cosine": self.matcher.similarity(question.text, text),
        }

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
        candidate.support = link.start
        both = f"{support}. {candidate.text}"
        worth_reading = link.same_breath or link.strength * gain >= WEAK_CHAIN
        span = self.reader.read(question.text, both) if worth_reading else Span(0, 0, UNREAD_ODDS)
        features = candidate.features
        features |= {"chain": 1, "chain_gain": gain, "chain_strength": link.strength, "chain_in_graph": link.in_graph}
        features["same_breath"] = link.same_breath
        features["chain_answers"] = span.start > len(support) if self.reader.reads else worth_reading
        if features["chain_answers"]:
            together = self._nearness(question, both)
            features["ranker"] = max(features["ranker"], together["ranker"])
            features["cosine"] = max(features["cosine"], together["cosine"])
            features["reader"] = max(features["reader"], scaled(span.odds))
        return joint

    def _gaps(self, candidate: Candidate, question: Question, likeness: dict[Term, float], answer: str) -> Features:
        """Signs that the memory is about another person or thing than the question."""
        language, text = self.language, candidate.text
        lacking = [term for term, alike in likeness.items() if alike < 1]
        stems = {term.stem for term in lacking}
        asked, held = language.statements.modifiers(question.core), language.statements.modifiers(text)
        others = set(language.tokens.content_words(text)) - set(
            language.tokens.content_words(f"{question.text} {answer}")
        )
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
            "wrong_kind": not language.questions.holds(text, question.wanted),
            "answer_is_asked": set(language.tokens.terms(answer)) <= set(language.tokens.terms(question.text)),
            "both_negative": language.statements.cues(question.core).negative
            and language.statements.cues(text).negative,
            "changes": language.statements.cues(text).changes,
        }


def _among(candidate: Candidate, candidates: list[Candidate]) -> Features:
    """A low score means more if the others are lower still, and a step towards an answer is not the answer."""
    onward = [other for other in candidates if other.support == candidate.memory and other.features["chain_answers"]]
    step = max([0, *(other.features["reader"] - candidate.features["reader"] for other in onward)])
    return {
        "only_a_step": step,
        "cosine_usual": _usual([each.features["cosine"] for each in candidates], *USUAL_COSINES),
        "meaning_usual": _usual([each.features["meaning"] for each in candidates], *USUAL_COSINES),
        "ranker_usual": _usual([each.features["ranker"] for each in candidates], *USUAL_RANKS),
    }


def _usual(values: list[float], unrelated: float, highest: float) -> float:
    return min(highest, statistics.fmean(values + [unrelated] * (USUAL_CANDIDATES - len(values))))
