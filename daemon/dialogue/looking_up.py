"""Answers from a document, with its own sentence and its name."""

import math
from dataclasses import dataclass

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
# A shelf of documents has something like an answer to almost anything, so each sign must be clear.
RELEVANT = 0.0  # the ranker's log odds
ANSWERS = 2.0  # the reader's
COVERED = 0.6
MAX_WORDS = 45


@dataclass
class LookingUp:
    library: Library
    keywords: Keywords  # of the passages
    reader: Reader
    wording: Wording
    language: Language

    def answer(self, question: Question) -> Response | None:
        if question.about_telling or not self.language.terms(question.core):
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

        share = covered(f"{document.title} {passage.text}")
        if share < (COVERED if hit.signals["ranker"] >= RELEVANT else 1):
            return None
        lines = passage.text.split("\n")
        span = self.reader.read(question.text, passage.text.replace("\n", " "))
        if span.odds >= ANSWERS:
            number = passage.text.count("\n", 0, span.start)
        else:  # a row of a table, or a yes or no, which the reader was not taught
            number = max(range(len(lines)), key=lambda n: covered(lines[n]))
            if (
                len(asked) < 2
                or covered(f"{document.title} {lines[number]}") < 1
                or (question.past and question.wanted is Wanted.YES_OR_NO)
            ):
                return None
        said = lines[number]
        if not language.holds(said, question.wanted) and question.wanted is not Wanted.PLACE:
            return None
        if number and language.cues(said).leans:
            said = f"{language.sentence(lines[number - 1])} {said}"
        if len(said.split()) > MAX_WORDS:
            said = self.wording.gist(said, question)
        reply = language.phrases.from_document.format(name=document.title, said=language.sentence(said))
        return Response("ask", reply, known=True, sources=(passage,))
