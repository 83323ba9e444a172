"""Numbers as they are said."""

import re

from num2words import num2words

from daemon.language.en.tokens import any_of, word_set, words

CARDINALS = {" ".join(words(num2words(n))): n for n in range(100)}
ORDINALS = {" ".join(words(num2words(n, to="ordinal"))): n for n in range(1, 32)}
NUMBER_WORDS = frozenset(w for w in CARDINALS if " " not in w) | word_set("hundred thousand million half dozen")
VAGUE = {"a": 1, "an": 1, "a couple of": 2, "a couple": 2}

COUNT = rf"(?:\d{{1,3}}|{any_of(CARDINALS | VAGUE)})"
ORDINAL = rf"(?:\d{{1,2}}(?:st|nd|rd|th)|{any_of(ORDINALS)})"


def value(phrase: str) -> int:
    """Of something that matched COUNT or ORDINAL."""
    if digits := re.match(r"\d+", phrase):
        return int(digits[0])
    return (CARDINALS | ORDINALS | VAGUE)[phrase]


def is_number(word: str) -> bool:
    return word in NUMBER_WORDS or word[:1].isdigit()
