"""What takes an encoder's place when its model is missing. Each leaves its signal out."""

import zlib

import numpy as np

from daemon.encoders import Embedder, Floats, Reader, Span
from daemon.encoders.chooser import Chooser, Verdict
from daemon.encoders.framer import Clause, FrameModel
from daemon.encoders.linker import LinkModel, Phrase
from daemon.encoders.relations import Relation, UpdateModel
from daemon.encoders.tagger import Tagging
from daemon.language import Language

DIMENSIONS = 384
BYTES_A_TOKEN = 3
MIDDLING_ODDS = -5.0
ALL_OR_NONE, ENOUGH = 10.0, 0.65  # the log odds between those, and the share of words that gives even odds


class ExactWords:
    """It knows a handful of exact words. A possible question is left in doubt, and all else is a statement."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def tag(self, text: str, context: str) -> Tagging:
        language = self._language
        for label, phrases in language.vocabulary.exact.items():
            if language.tokens.words(text) in map(language.tokens.words, phrases):
                return Tagging({label: 1.0})
        if language.questions.has_question_word(text):
            return Tagging({"ask": 0.7, "tell": 0.3})
        return Tagging({"tell" if language.tokens.content_words(text) else "noise": 1.0})


class WordEmbedder(Embedder):
    """Texts are near if they share words. It knows nothing of meaning."""

    def __init__(self, language: Language) -> None:
        self.name = "words"
        self._language = language

    def embed(self, text: str) -> Floats:
        places = [zlib.crc32(term.encode()) % DIMENSIONS for term in set(self._language.tokens.terms(text)) or {""}]
        counts = np.bincount(places, minlength=DIMENSIONS).astype(np.float32)
        return np.asarray(counts / np.linalg.norm(counts), np.float32)

    def count_tokens(self, text: str) -> int:
        return len(text.encode()) // BYTES_A_TOKEN + 1


class SharedWords(Chooser):
    """A text answers if it has most of the question's words."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def relevance(self, query: str, text: str) -> float:
        tokens = self._language.tokens
        asked = {term for term in tokens.terms(query) if not tokens.is_light(term)}
        return ALL_OR_NONE * (len(asked.intersection(tokens.terms(text))) / (len(asked) or 1) - ENOUGH)

    def judge(self, question: str, text: str) -> Verdict:
        return Verdict(self.relevance(question, text))


class NoReader(Reader):
    reads = False

    def __init__(self) -> None:
        pass

    def is_rare(self, word: str) -> bool:
        return False

    def read(self, question: str, text: str) -> Span:
        return Span(0, len(text), MIDDLING_ODDS)


class NoLinks(LinkModel):
    def __init__(self) -> None:
        pass

    def phrases(self, text: str) -> list[Phrase]:
        return []


class NoFrames(FrameModel):
    def __init__(self) -> None:
        pass

    def clauses(self, text: str) -> list[Clause]:
        return []


class Restatements(UpdateModel):
    """A statement replaces one that has the same topic, and no more is known."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def relate(self, earlier: str, later: str) -> dict[Relation, float]:
        terms, statements = self._language.tokens.terms, self._language.statements
        topic = set(terms(statements.topic(earlier)))
        same = bool(topic) and topic == set(terms(statements.topic(later)))
        return {"replaces": float(same), "ends": 0.0, "amends": 0.0, "unrelated": float(not same)}
