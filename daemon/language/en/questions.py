"""The words of a question."""

import re
from itertools import dropwhile, pairwise

from daemon.language.en.dates import MONTH, NEAR, WEEKDAY
from daemon.language.en.numbers import COUNT, ORDINAL, is_number, value
from daemon.language.en.tokens import (
    AUXILIARIES,
    DETERMINERS,
    OPENERS,
    PLACE_PREPOSITIONS,
    SUBJECTS,
    WH_WORDS,
    any_of,
    expanded,
    word_set,
)
from daemon.language.meaning import Wanted

HOLDS = {
    Wanted.DAY: re.compile(
        rf"\b(?:{WEEKDAY}s?|{MONTH}|{NEAR}|the {ORDINAL}|weeks?|weekends?|fortnight|days|months?)\b"
    ),
    Wanted.CLOCK: re.compile(rf"\b(?:(?:at|to|till|until|by|from|past|is) {COUNT}|noon|midnight|o'clock|\d+:\d+)"),
    Wanted.PLACE: re.compile(
        rf"\b{any_of(PLACE_PREPOSITIONS)} (?!(?:in |on |next |last )?(?:{MONTH}|{WEEKDAY}s?|{NEAR}|now)\b)\w"
    ),
}
LAST_FEW = re.compile(rf"\blast ({COUNT}|few) (?!days|weeks|months|digits|numbers|letters)")
SWAPPING = word_set("and what how about same for")


def has_question_word(text: str) -> bool:
    said = expanded(text)
    is_inverted = any(verb in AUXILIARIES and subject in SUBJECTS - {"it"} for verb, subject in pairwise(said))
    return is_inverted or not (WH_WORDS.isdisjoint(said) and AUXILIARIES.isdisjoint(said[:1]))


def last_few(question: str) -> int:
    """As in "the last three readings". 1 if it gives no such number."""
    several = LAST_FEW.search(question)
    return (3 if several[1] == "few" else value(several[1])) if several else 1


def swapped_in(question: str) -> str:
    """The "Ann" of "what about Ann"."""
    return " ".join(dropwhile(SWAPPING.__contains__, question.split())) or question


def holds(text: str, wanted: Wanted) -> bool:
    """Whether the text has a value of that kind. True where the kind can't be seen from the words."""
    said = expanded(text)
    if wanted is Wanted.NUMBER:
        pronoun = [word == "one" and before in DETERMINERS for before, word in zip(["", *said], said, strict=False)]
        return any(is_number(word) and not skip for word, skip in zip(said, pronoun, strict=True))
    return wanted not in HOLDS or bool(HOLDS[wanted].search(" ".join(said)))


def plain(text: str) -> str:
    """As the models read it: with no contractions, and without the "um" or "so" that opened it."""
    return " ".join(dropwhile(OPENERS.__contains__, expanded(text)))
