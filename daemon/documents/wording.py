"""A language's words for the parts of a document."""

from functools import cache

from pydantic import BaseModel

from daemon.language import Language
from daemon.language.data import read


class Wording(BaseModel, frozen=True):
    wide_letters: bool
    warnings: str
    pointers: str
    labels: dict[str, str]


@cache
def wording(code: str) -> Wording:
    return Wording.model_validate(read(code, "documents"))


def warns(heading: str, language: Language) -> bool:
    """Whether it plainly changes what the lines under it mean, as "Never" or "Things to avoid" does."""
    return language.tokens.is_negative(heading) or _has_any(heading, wording(language.code).warnings, language)


def points_ahead(sentence: str, language: Language) -> bool:
    return _has_any(sentence, wording(language.code).pointers, language)


def _has_any(text: str, words: str, language: Language) -> bool:
    within = text if wording(language.code).wide_letters else language.tokens.words(text)
    return any(word in within for word in words.split())
