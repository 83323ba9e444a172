"""Answers from a document, with its own sentence and its name."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from daemon.answering.features import UNREAD_ODDS, scaled
from daemon.answering.matching import Matcher, telling_terms
from daemon.answering.rendering import Answer, Renderer
from daemon.answering.trace import Finding, Line, Trace
from daemon.encoders import Reader
from daemon.language import Language
from daemon.language.meaning import TYPED, Question, Wanted
from daemon.memory.documents.library import Library, document_of
from daemon.memory.keywords import Keywords
from daemon.memory.recall import Hit
from daemon.memory.records import Passage

RERANKED = 6
READ = 3
LINES_A_PASSAGE = 3
HOPELESS = 6  # the ranker's log odds, below the best passage's
SURE = 0.65
MAX_WORDS = 36
SHORTEST_SENTENCE = 4  # words. A shorter line is a heading
LABEL = re.compile(r"\w(?:: |：)\S")

Covered = Callable[[str], float]


@dataclass
class DocumentAnswers:
    library: Library
    keywords: Keywords  # of the passages
    matcher: Matcher
    reader: Reader
    renderer: Renderer
    language: Language

    def answer(self, question: Question, of_facts: Finding) -> Finding:
        """What the facts gave, unless a document outweighs it."""
        lines = self._lines(question, of_facts if of_facts.known else None)
        trace = replace(of_facts.trace or Trace(question), lines=tuple(lines))
        chances = self.language.weights.chances("document", [line.measures for line in lines])
        if max(chances, default=0) < SURE:
            return replace(of_facts, trace=trace)
        best = lines[chances.index(max(chances))].answer
        return Finding(best.text, True, best.sources, trace)

    def _lines(self, question: Question, fact: Finding | None) -> list[Line]:
        language = self.language
        asked = telling_terms(question.core, language)
        asked = asked if len(asked) > 1 else telling_terms(question.text, language)  # "..., what does that mean"
        told = " ".join(memory.text for memory in fact.sources) if fact else ""
        is_about_a_deed = question.about_telling or (question.past and question.wanted is Wanted.YES_OR_NO)
        # Facts come first: one is in question only if documents have a word of the question that it lacks.
        if is_about_a_deed or not any(map(self.keywords.holds, asked - set(language.tokens.terms(told)))):
            return []
        weights = {term: math.sqrt(self.keywords.rarity(term)) for term in asked}

        def covered(text: str) -> float:
            held = set(language.tokens.terms(text))
            return sum(weight for term, weight in weights.items() if term in held) / sum(weights.values())

        hits = self.library.search(question.text, READ, RERANKED)
        best = max((hit.signals["ranker"] for hit in hits), default=0)
        hopeful = [hit for hit in hits if best - hit.signals["ranker"] < HOPELESS]
        found = self.library.cores.map(lambda hit: self._lines_of(hit, question, covered, told), hopeful)
        # Passages overlap.
        distinct: dict[str, Line] = {}
        for line in (line for lines in found for line in lines):
            distinct.setdefault(line.answer.text, line)
        return list(distinct.values())

    def _lines_of(self, hit: Hit[Passage], question: Question, covered: Covered, told: str) -> list[Line]:
        language, passage = self.language, hit.memory
        document = document_of(passage, self.library.view)
        lines = passage.text.split("\n")
        span = self.reader.read(question.text, " ".join(lines))
        read = passage.text.count("\n", 0, (span.start + span.end) // 2) if self.reader.reads else None
        numbers = sorted(range(len(lines)), key=lambda n: (n == read, covered(lines[n])), reverse=True)
        found = []
        for number in numbers[:LINES_A_PASSAGE]:
            said = self._said(lines, number, question)
            titled = f"{document.title}. {said}"
            measures = self._measures(question, titled, said, covered) | {
                "passage_ranker": scaled(hit.signals["ranker"]),
                "passage_covers": covered(f"{document.title} {passage.text}"),
                "passage_reader": scaled(span.odds if number == read else UNREAD_ODDS),
                "is_read": number == read,
            }
            reply = language.phrases.from_document.format(name=document.title, said=language.retelling.sentence(said))
            measures |= self._of_fact(question, told, said, covered) if told else {}
            found.append(Line(Answer(reply, (passage,)), measures))
        return found

    def _said(self, lines: list[str], number: int, question: Question) -> str:
        language, said = self.language, lines[number]
        if (
            number
            and language.statements.cues(said).leans
            and len(language.tokens.words(lines[number - 1])) >= SHORTEST_SENTENCE
        ):
            said = f"{language.retelling.sentence(lines[number - 1])} {said}"
        return self.renderer.gist(said, question) if len(said.split()) > MAX_WORDS else said

    def _measures(self, question: Question, titled: str, said: str, covered: Covered) -> dict[str, float]:
        language, labels = self.language, len(LABEL.findall(said))
        return {
            "ranker": scaled(self.library.ranker.relevance(question.text, titled)),
            "cosine": self.matcher.similarity(question.text, titled),
            "covers": covered(titled),
            "covers_by_itself": covered(said),
            "wrong_kind": not language.questions.holds(said, question.wanted),
            "has_kind": question.wanted in TYPED and language.questions.holds(said, question.wanted),
            "yes_or_no": question.wanted is Wanted.YES_OR_NO,  # which the reader was not taught
            "is_row": labels > 1,  # nor these
            "is_labelled": labels == 1,
            "only_a_heading": len(language.tokens.words(said)) < SHORTEST_SENTENCE and not labels,
            "about_the_past": question.past,
        }

    def _of_fact(self, question: Question, told: str, said: str, covered: Covered) -> dict[str, float]:
        return {
            "fact": 1,
            "fact_ranker": scaled(self.library.ranker.relevance(question.text, told)),
            "fact_covers": covered(told),
            "fact_changes": self.language.statements.cues(told).changes,
            "fact_is_alike": self.matcher.similarity(told, said),
        }
