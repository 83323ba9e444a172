"""Brings Whisper's way of writing to Vosk's, so that their transcripts can be compared."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from num2words import num2words
from text_to_num import alpha2digit

from daemon.language.en.numbers import NUMBER_WORDS, ORDINALS
from daemon.language.en.pronunciation import likeness as likeness
from daemon.language.en.pronunciation import likenesses as likenesses
from daemon.language.en.speech import TITLES, say_digits, speakable
from daemon.language.en.tokens import is_negative as is_negative
from daemon.language.en.tokens import words

HALF_DAYS = {"ay em": "am", "pee em": "pm"}


def as_spoken(written: Sequence[tuple[str, float]], first: str) -> list[tuple[str, float]]:
    """Plain words, each with its chance. Digits can be said in many ways, and take the way nearest to `first`."""

    def fit(reading: list[str]) -> float:
        shared = SequenceMatcher(None, reading, words(first), autojunk=False).find_longest_match().size
        return 2 * shared - len(reading)

    return [(word, chance) for text, chance in _with_units(written) for word in max(_readings(text), key=fit)]


def figures(text: str) -> list[str]:
    """The words in it that are numbers."""
    return ["zero" if w == "oh" else w for w in words(text) if w in NUMBER_WORDS or w in ORDINALS or w == "oh"]


def digit_by_digit(number: str) -> str:
    """ "Fifteen" is "one, five"."""
    figures = alpha2digit(f" {number}".replace(" oh", " zero"), "en", threshold=0).replace(".", " point ").split()
    return ", ".join(" ".join(say_digits(each) if each.isdigit() else each for each in figures).split())


def _with_units(written: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    """ "5 mg" is read as one, and so is "Dr Hale"."""
    joined: list[tuple[str, float]] = []
    for text, chance in written:
        last, last_chance = joined[-1] if joined else ("", 1.0)
        leads_on = last[-1:].isdigit() or last.rstrip(".").lower() in TITLES
        if leads_on and _plain(f"{last} {text}") != _plain(last) + _plain(text):
            joined[-1] = f"{last} {text}", min(chance, last_chance)
        else:
            joined.append((text, chance))
    return joined


def _readings(text: str) -> Iterator[list[str]]:
    """The usual one first."""
    yield (usual := _plain(text))
    if groups := re.findall(r"\d{1,12}", text.replace(",", "")):
        yield [word for word in usual if word != "and"]
        yield ["a" if word == "one" and not place and usual[1:] else word for place, word in enumerate(usual)]
        rest = words(re.sub(r"\d+(?:st|nd|rd|th)?", " ", text))
        pairs = [pair for group in groups for pair in re.findall(r"^\d(?=(?:\d\d)*$)|\d\d", group)]
        by_pairs = " ".join(say_digits(pair) if pair[0] == "0" else num2words(int(pair)) for pair in pairs)
        for said in (by_pairs, say_digits("".join(groups))):
            yield words(said) + rest
            yield words(said.replace("zero", "oh")) + rest


def _plain(text: str) -> list[str]:
    said = speakable(text.replace("&", " and "))
    return words(re.sub("|".join(HALF_DAYS), lambda half: HALF_DAYS[half[0]], said))
