"""Words that pick among several: "the second", "both", "the one about the shed"."""

from collections.abc import Iterable, Sequence

from daemon.language import Language


def by_position(which: str, language: Language) -> int | None:
    positions = language.vocabulary.positions
    return next((positions[word] for word in held(positions, which, language)), None)


def means_all(which: str, language: Language) -> bool:
    return bool(held(language.vocabulary.every, which, language))


def choose(which: str, options: Sequence[str], language: Language) -> list[int]:
    """The places of the options that are meant. Empty if that is not clear."""
    named = set(language.tokens.terms(which))
    terms = [set(language.tokens.terms(option)) for option in options]
    fitting = [place for place, each in enumerate(terms) if each == named]
    fitting = fitting or [place for place, each in enumerate(terms) if named and named <= each]
    if len(fitting) == 1:
        return fitting
    if (place := by_position(which, language)) is not None:
        return list(range(len(options)))[place:][:1]
    return list(range(len(options))) if means_all(which, language) else []


def held(phrases: Iterable[str], text: str, language: Language) -> list[str]:
    """The phrases that the text has: as whole words, in a script that puts spaces between them."""
    spaced = f" {' '.join(language.tokens.words(text))} "
    return [phrase for phrase in phrases if (f" {phrase} " in spaced if phrase.isascii() else phrase in text)]
