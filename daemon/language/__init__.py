"""All that is particular to a language: data files, and a module for each of a few small protocols.

Nothing outside this package knows which language is in use.
"""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from daemon.language import protocols
from daemon.language.data import (
    Formulary,
    Phrases,
    Prompts,
    RestrictionWords,
    Vocabulary,
    read,
    read_formulary,
    read_medicines,
    read_phrases,
)
from daemon.language.weights import Weights


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    tokens: protocols.Tokens
    sounds: protocols.Sounds
    statements: protocols.Statements
    questions: protocols.Questions
    amounts: protocols.Amounts
    entities: protocols.Entities
    people: protocols.People
    dates: protocols.Dates
    times: protocols.Times
    retelling: protocols.Retelling
    speech: protocols.Speech
    papers: protocols.Papers
    hearing: protocols.Hearing | None = None

    @cached_property
    def phrases(self) -> Phrases:
        return read_phrases(self.code)

    @cached_property
    def prompts(self) -> Prompts:
        return Prompts(**read(self.code, "prompts"))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(**read(self.code, "vocabulary"))

    @cached_property
    def weights(self) -> Weights:
        return Weights(f"{__name__}.{self.code}")

    @cached_property
    def formulary(self) -> Formulary:
        return read_formulary(self.code)

    @cached_property
    def restrictions(self) -> RestrictionWords:
        return RestrictionWords(**read(self.code, "restrictions"))

    @cached_property
    def medicines(self) -> frozenset[str]:
        """The common ones."""
        return frozenset(read_medicines(self.code))

    def medicines_in(self, text: str) -> frozenset[str]:
        """Chinese words may be cut anywhere, so those names are looked for in the whole text."""
        unspaced = (name for name in self._unspaced_medicines if name in text)
        return self.medicines.intersection(self.tokens.content_words(text)).union(unspaced)

    @cached_property
    def _unspaced_medicines(self) -> list[str]:
        return [name for name in self.medicines if not name.isascii()]

    def medicines_or_brands_in(self, text: str) -> frozenset[str]:
        return self.medicines_in(text) | (self.formulary.brands.keys() & self.tokens.content_words(text))

    def name_other_medicines(self, one: str, other: str) -> bool:
        """Whether each text names a common medicine, and they have none in common."""
        ones, others = map(self.medicines_in, (one, other))
        return bool(ones and others) and ones.isdisjoint(others)

    def speaks_of_medicine(self, text: str) -> bool:
        """By a common name or brand, or by a word such as "tablet"."""
        return bool(self.medicines_in(text)) or not self._signs_of_medicine.isdisjoint(self.tokens.terms(text))

    @cached_property
    def _signs_of_medicine(self) -> frozenset[str]:
        return frozenset(self.tokens.terms(" ".join([*self.vocabulary.dose_words, *self.formulary.brands])))

    def is_a_sort_of_medicine(self, words: str) -> bool:
        """As "water tablet" is."""
        ending = "".join(self.tokens.words(words)).removesuffix("s")
        return ending.endswith(tuple(self.vocabulary.medicine_forms)) and not self.medicines_in(words)


def load_language(code: str) -> Language:
    language: Language = import_module(f"{__name__}.{code}").LANGUAGE
    return language
