"""Answers from a document, with its own sentence and its name."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from daemon.dialogue.response import Response
from daemon.dialogue.wording import Wording
from daemon.language import Language
from daemon.language.meaning import Question, Wanted
from daemon.memory.documents.library import Library
from daemon.memory.encoders import Reader
from daemon.memory.keywords import Keywords
from daemon.memory.recall import Hit

RERANKED = 6
READ = 2
MAX_WORDS = 45
SHORTEST_SENTENCE = 4  # words. A shorter line is a heading


class Signs(NamedTuple):
    covered: float  # the share of the question's words that the text has
    relevance: float  # the ranker's log odds
    answers: float  # the reader's

    def reach(self, bars: Iterable["Signs"]) -> bool:
        return any(all(sign >= least for sign, least in zip(self, bar, strict=True)) for bar in bars)


# A shelf of documents has something like an answer to almost anything, so a weak sign needs the others strong.
FOR_A_PASSAGE = (Signs(1, -5, 2), Signs(0.5, 0, 5), Signs(0.25, 2, 7))
# For a row of a table, or a yes or no, which the reader was not taught.
FOR_A_LINE = (Signs(1, -5, -math.inf), Signs(0.6, 2, -6))


@dataclass
class LookingUp:
    library: Library
    keywords: Keywords  # of the passages
    reader: Reader
    wording: Wording
    language: Language

    def answer(self, question: Question) -> Response | None:
        is_about_a_deed = question.about_telling or (question.past and question.wanted is Wanted.YES_OR_NO)
        if is_about_a_deed or not self.language.terms(question.core):
            return None
        hits = self.library.search(question.text, READ, RERANKED)
        return next(filter(None, (self._from(hit, question) for hit in hits)), None)

    def _from(self, hit: Hit, question: Question) -> Response | None:
        language, passage = self.language, hit.memory
        (document,) = self.library.journal.get([passage.part_of or ""]) or [passage]
        asked = {term for term in language.terms(question.core) if not language.is_light(term)}
        weights = {term: math.sqrt(self.keywords.rarity(term)) for term in asked}

        def covered(text: str) -> float:
            held = set(language.terms(text))
            return sum(weight for term, weight in weights.items() if term in held) / (sum(weights.values()) or 1)

        relevance, share = hit.signals["ranker"], covered(f"{document.title} {passage.text}")
        if not Signs(share, relevance, math.inf).reach(FOR_A_PASSAGE):
            return None
        lines = passage.text.split("\n")
        span = self.reader.read(question.text, " ".join(lines))
        number = passage.text.count("\n", 0, (span.start + span.end) // 2)
        is_tied = covered(lines[number]) or language.cues(lines[number]).leans
        if not (is_tied and Signs(share, relevance, span.odds).reach(FOR_A_PASSAGE)):
            number = max(range(len(lines)), key=lambda n: covered(lines[n]))
            signs = Signs(covered(f"{document.title} {lines[number]}"), relevance, span.odds)
            if len(asked) < 2 or not signs.reach(FOR_A_LINE) or not language.holds(lines[number], question.wanted):
                return None
        said = lines[number]
        if number and language.cues(said).leans and len(language.words(lines[number - 1])) >= SHORTEST_SENTENCE:
            said = f"{language.sentence(lines[number - 1])} {said}"
        if len(said.split()) > MAX_WORDS:
            said = self.wording.gist(said, question)
        reply = language.phrases.from_document.format(name=document.title, said=language.sentence(said))
        return Response("ask", reply, known=True, sources=(passage,))
