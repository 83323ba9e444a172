"""Words that a recogniser confuses."""

import re
from collections.abc import Iterable
from functools import lru_cache

import jellyfish

from daemon.language.en.numbers import CARDINALS
from daemon.language.en.pronunciation import MAX_PIECES
from daemon.language.en.pronunciation import in_words_of as in_words_of
from daemon.language.en.speech import CODE
from daemon.language.en.tokens import any_of, content_words, terms, word_set, words

IS_TYPED_BY_SOUND = False
DIGITS = word_set("zero oh one two three four five six seven eight nine")
HEARD_FOR_DIGIT = {
    "to": "two",
    "too": "two",
    "for": "four",
    "won": "one",
    "ate": "eight",
    "tree": "three",
    "o": "oh",
    "a": "eight",
}
DIGIT_RUN = re.compile(rf"\b{any_of(DIGITS | {*HEARD_FOR_DIGIT})}(?: {any_of(DIGITS | {*HEARD_FOR_DIGIT})}){{2,}}\b")
# No turn begins with these, and a question's first words sound like them.
OPENINGS = {"this": "is", "whereas": "where is"}
MISHEARD_OPENING = re.compile(rf"^{any_of(OPENINGS)}(?= (?:the|my|our) )")
USUAL_CODE_DIGITS = 4
LETTER_NAMES = {
    "ay": "a", "be": "b", "bee": "b", "see": "c", "sea": "c", "dee": "d", "gee": "g", "eye": "i", "jay": "j",
    "kay": "k", "el": "l", "em": "m", "en": "n", "and": "n", "oh": "o", "pee": "p", "queue": "q", "are": "r",
    "tea": "t", "tee": "t", "you": "u", "ex": "x", "why": "y", "zed": "z", "zee": "z",
}  # fmt: skip
MIN_NAME_SOUNDS = 3
MAX_NAME_LETTERS = 12
NEAR_SPELLING = {0: 1.0, 1: 1.0, 2: 0.85, 3: 0.72, 4: 0.55}  # by the length of the key
# Pairs that differ only in voicing, or nearly so.
ALIKE = str.maketrans({"B": "P", "0": "T", "J": "X", "H": None, "W": None, "Y": None})


@lru_cache(maxsize=20_000)
def sound(phrase: str) -> str:
    """A key that is the same for spellings that sound alike, wherever the spaces fall."""
    joined = "".join(phrase.removesuffix("'s").split())
    key = re.sub(r"^[AEIOU]", "A", jellyfish.metaphone(joined)).translate(ALIKE)
    return re.sub(r"(.)\1+", r"\1", key) + ("I" if re.search(r"(?:i|y|ee|ie|he)$", joined) else "")


def keys(text: str) -> dict[str, set[str]]:
    """The key of each run of words that could be one name, with the terms in that run."""
    said = words(text)
    found: dict[str, set[str]] = {}
    for size in range(1, MAX_PIECES + 1):
        for run in (" ".join(said[start : start + size]) for start in range(len(said) - size + 1)):
            key = sound(run)
            if len(key) >= MIN_NAME_SOUNDS - (size == 1) and len(run) <= MAX_NAME_LETTERS and content_words(run):
                found.setdefault(key, set()).update(terms(run))
    return found


def respelt(text: str, word: str) -> str:
    """The text with the first run of words that sounds like this word written as it."""
    said = text.split()
    for size in range(1, MAX_PIECES + 1):
        for start in range(len(said) - size + 1):
            run = " ".join(said[start : start + size])
            if _is_misheard(run, word):
                return " ".join([*said[:start], word, *said[start + size :]])
    return text


def mend_hearing(text: str, names: Iterable[str]) -> str:
    """A transcript with the owner's names, and the digits of a code, put right."""
    return DIGIT_RUN.sub(_as_code, _with_names(MISHEARD_OPENING.sub(lambda word: OPENINGS[word[0]], text), names))


def _as_code(run: re.Match[str]) -> str:
    said = run[0].split()
    more_follows = run.end() < len(run.string)
    # In "one nine five three for the shed", the last word is what it seems.
    keep_last = more_follows and said[-1] in HEARD_FOR_DIGIT and len(said) != USUAL_CODE_DIGITS
    code, rest = (said[:-1], said[-1:]) if keep_last else (said, [])
    is_range = len(code) == 3 and code[1] in ("to", "for")
    digits, is_long = sum(word in DIGITS for word in code), len(code) >= USUAL_CODE_DIGITS
    if CODE.search(run.string):
        is_code = digits >= 2 - is_long and (code[0] != "a" or len(code) == USUAL_CODE_DIGITS)
    else:
        is_code = is_long and digits >= 2 and code[0] in DIGITS and "a" not in code
    if is_range or not is_code:
        return run[0]
    return " ".join([*(HEARD_FOR_DIGIT.get(word, word) for word in code), *rest])


def misheard_as(name: str, text: str) -> str | None:
    """The words of the text that are most like the name, if any is like it at all."""
    said = text.split()
    spans = [" ".join(said[i : i + size]) for size in range(1, MAX_PIECES + 1) for i in range(len(said) - size + 1)]

    def likeness(span: str) -> float:
        by_sound = jellyfish.jaro_winkler_similarity(sound(span), sound(name))
        return by_sound + jellyfish.jaro_winkler_similarity(span.replace(" ", ""), name) / 2

    best = max((each for each in spans if DIGITS.isdisjoint(each.split())), key=likeness, default=None)
    return best if best and likeness(best) > 1 else None


def _is_misheard(run: str, word: str) -> bool:
    """A key alone is too coarse, so the spelling must be near too: the nearer, the shorter the key."""
    if sound(run) != sound(word) or not content_words(run):
        return False
    needed = NEAR_SPELLING.get(len(sound(word)), min(NEAR_SPELLING.values()))
    return jellyfish.jaro_similarity(run.removesuffix("'s").replace(" ", ""), word) >= needed


def _with_names(text: str, names: Iterable[str]) -> str:
    known = [name.lower() for name in names]
    said, mended = text.split(), []
    while said:
        for size in range(1, MAX_PIECES + 1):
            span = " ".join(said[:size])
            if name := next((name for name in known if _is_misheard(span, name)), None):
                mended.append(name + ("'s" if span.endswith("'s") else ""))
                break
        else:
            size = 1
            mended.append(said[0])
        del said[:size]
    return " ".join(mended)


def digits_in(text: str) -> str:
    """For words that are known to be a code."""
    said = (HEARD_FOR_DIGIT.get(word, word) for word in words(text))
    return "".join(word if word.isdigit() else str(CARDINALS.get(word, "")) for word in said)


def spelt(letters: str) -> str:
    """The word that these letters make, as a recogniser writes their names."""
    said = " ".join(LETTER_NAMES.get(word, word) for word in words(letters)).replace("double u", "w")
    return re.sub(r"double (\w)\b", r"\1\1", said).replace(" ", "")
