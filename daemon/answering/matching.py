"""How much of a question a text accounts for, word by word."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from daemon.encoders import Floats, Reader
from daemon.language import Language
from daemon.language.meaning import Question
from daemon.search.keywords import Keywords

LEAD_IN_WEIGHT = 0.5
LIGHT_WEIGHT = 0.2
TELLING_SOUNDS = 4  # shorter keys are shared by many words


@dataclass(frozen=True)
class Term:
    word: str
    stem: str
    weight: float
    known: bool  # some memory holds it
    rare: bool  # a name, or an uncommon word
    sounds: frozenset[str]  # of the runs of words that it is part of


class Matcher:
    def __init__(self, keywords: Keywords, embed: Callable[[str], Floats], reader: Reader, language: Language) -> None:
        self._keywords = keywords
        self._language = language
        self._embed = embed
        self.is_rare: Callable[[str], bool] = lru_cache(maxsize=4096)(reader.is_rare)

    def terms(self, question: Question) -> list[Term]:
        found: dict[str, Term] = {}
        for part, share in ((question.lead_in, LEAD_IN_WEIGHT), (question.core, 1.0)):
            sounds = self._language.sounds.keys(part)
            for word in self._language.tokens.content_words(part):
                for stem in self._language.tokens.terms(word):
                    known, rare = self._keywords.holds(stem), self.is_rare(word)
                    keys = {key for key, stems in sounds.items() if stems == {stem} and len(key) >= TELLING_SOUNDS}
                    weight = share * (
                        LIGHT_WEIGHT if self._language.tokens.is_light(stem) else self._keywords.rarity(stem)
                    )
                    found[stem] = Term(word, stem, weight, known, rare and share == 1, frozenset(keys))
        return list(found.values())

    def exact(self, terms: Iterable[Term], text: str) -> set[Term]:
        """The terms that the text holds. One that no memory spells that way may be held by its sound."""
        stems, sounds = set(self._language.tokens.terms(text)), self._language.sounds.keys(text)

        def by_sound(term: Term) -> bool:
            return not term.sounds.isdisjoint(sounds) or self._language.sounds.respelt(text, term.word) != text

        return {term for term in terms if term.stem in stems or ((term.rare or not term.known) and by_sound(term))}

    def as_asked(self, terms: list[Term], text: str) -> str:
        """The text with misheard words spelt as the question spells them, for models that read only spelling."""
        stems = set(self._language.tokens.terms(text))
        for term in terms:
            if term.rare and term.stem not in stems:
                text = self._language.sounds.respelt(text, term.word)
        return text

    def similarity(self, one: str, other: str) -> float:
        return float(self._embed(one) @ self._embed(other))


def weight(terms: Iterable[Term]) -> float:
    return sum(term.weight for term in terms)


def telling_terms(text: str, language: Language) -> set[str]:
    """Less the verbs that go with anything."""
    return {term for term in language.tokens.terms(text) if not language.tokens.is_light(term)}
