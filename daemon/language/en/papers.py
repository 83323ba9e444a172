"""How people ask about manuals and recipes."""

import re
from collections.abc import Callable
from itertools import product

from daemon.language.en.numbers import CARDINALS
from daemon.language.en.tokens import terms
from daemon.language.meaning import Part

NAMES = {
    Part.INGREDIENTS: re.compile(r"(?i)\bingredients?\b|\byou(?: will|'ll|’ll)? need\b"),
    Part.STEPS: re.compile(
        r"(?i)^(?:the )?(?:method|directions|instructions|steps|preparation|procedure|how to make|what to do$)\b"
    ),
}
FRAMING = frozenset(
    terms(
        "ingredients need make made bake cook prepare put goes steps instructions directions method procedure recipe"
        " read say says tell talk walk list manual guide leaflet document section please done first"
    )
)
MEASURES = frozenset(terms("long often far mean means"))
DIMENSIONS = {"wide": "width", "tall": "height", "high": "height", "deep": "depth", "heavy": "weight", "loud": "noise"}
READING_ON = frozenset(
    terms("next step steps one part bit ingredient ingredients comes read tell say give please done")
)
KINDS = frozenset(terms("document file pdf manual guide leaflet letter recipe photo picture scan paper sheet"))
LETTERS = {"ee": "e", "eff": "f", "ef": "f", "see": "c", "sea": "c", "dee": "d", "bee": "b", "aitch": "h", "oh": "o",
           "you": "u", "el": "l", "pee": "p", "are": "r"}  # fmt: skip
LONGEST_CODE = 5  # words


def part_named(heading: str) -> Part | None:
    return next((part for part, pattern in NAMES.items() if pattern.search(heading)), None)


def asks_to_read_on(text: str) -> bool:
    """While a document is being read. At any other time "what's next" is about the calendar."""
    return set(terms(text)) <= READING_ON and bool(re.search(r"(?i)\b(?:next|then what|what then|after that)\b", text))


def is_framing(term: str) -> bool:
    """Whether it is a word with which any part of a document may be asked for."""
    return term in FRAMING


def is_measure(term: str) -> bool:
    """Whether it says what kind of answer is wanted, as in "how often", so that the answer need not have it."""
    return term in MEASURES


def is_a_kind_of_document(term: str) -> bool:
    return term in KINDS


def with_codes(text: str, is_written: Callable[[str], bool]) -> str:
    """The text with each code spelt as some document spells it: "f twenty two" as "f22", and "wide" as "width"."""
    text = re.sub(r"\bhow (\w+)", lambda how: _as_a_noun(how[1], is_written), text)
    said, found, place = text.split(), [], 0
    while place < len(said):
        spelt = (
            (size, code)
            for size in range(min(LONGEST_CODE, len(said) - place), 1, -1)
            for code in _codes(said[place : place + size])
            if is_written(code)
        )
        size, word = next(spelt, (1, said[place]))
        if size == 1 and (parts := re.fullmatch(r"([a-z]{1,2})(\d{1,2})", word)) and not is_written(word):
            word = f"{parts[1]} {parts[2]}" if is_written(parts[1]) else word  # as F.22 is indexed
        found.append(word)
        place += size
    return " ".join(found)


def _as_a_noun(word: str, is_written: Callable[[str], bool]) -> str:
    noun = DIMENSIONS.get(word)
    return f"what {noun}" if noun and all(map(is_written, terms(noun))) else f"how {word}"


def _codes(said: list[str]) -> list[str]:
    """What the words could spell, if each is a letter or a number."""
    choices: list[list[str]] = []
    for before, word in zip(["", *said], said, strict=False):
        if f"{before} {word}" in CARDINALS:
            choices[-1] = [str(CARDINALS[f"{before} {word}"])]
        elif word == "hundred" and choices:
            choices.append(["", "0", "00"])
        elif word == "and" and before == "hundred":
            continue
        elif word in CARDINALS or word.isdigit():
            choices.append([number := str(CARDINALS.get(word, word)), f"0{number}"])
        elif word in LETTERS or len(word) == 1 or (len(word) == 2 and word is said[0] and terms(word)):
            choices.append([LETTERS.get(word, word), *["0"] * (word in ("o", "oh"))])
        else:
            return []
    codes = ("".join(parts) for parts in product(*choices))
    is_letters = all(len(word) == 1 for word in said)
    return [code for code in codes if (is_letters or not code.isalpha()) and (len(code) > 2 or not code.isdigit())]
