"""Words that sound alike, by their pinyin. Tones, and the sounds that many speakers merge, are left out."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import groupby

from pypinyin import lazy_pinyin

from daemon.language.zh.numbers import digits_in as digits_in
from daemon.language.zh.tokens import NUMERALS, content_words, cut, plain, terms

IS_TYPED_BY_SOUND = True
MAX_PIECES = 3  # a name that is not in the dictionary is cut into its characters
MERGED = ((r"^([zcs])h", r"\1"), (r"ng$", "n"), (r"^l", "n"))
MIN_SYLLABLES = 2


@lru_cache(maxsize=20_000)
def sound(word: str) -> str:
    syllables = lazy_pinyin(word)
    for pattern, merged in MERGED:
        syllables = [re.sub(pattern, merged, syllable) for syllable in syllables]
    return "".join(syllables)


def keys(text: str) -> dict[str, set[str]]:
    said, found = cut(plain(text)), dict[str, set[str]]()
    for start in range(len(said)):
        for run in ("".join(said[start : start + size]) for size in range(1, MAX_PIECES + 1)):
            if MIN_SYLLABLES <= len(run) <= 4 and _may_be_misheard(run) and content_words(run):
                found.setdefault(sound(run), set()).update(terms(run))
    return found


def misheard_as(name: str, text: str) -> str | None:
    if len(name) < MIN_SYLLABLES or not _may_be_misheard(name):
        return None
    runs = (text[start : start + len(name)] for start in range(len(text) - len(name) + 1))
    return next((run for run in runs if sound(run) == sound(name) and _may_be_misheard(run)), None)


def respelt(text: str, word: str) -> str:
    misheard = misheard_as(word, text)
    return text.replace(misheard, word) if misheard else text


def in_words_of(text: str, question: str, doubted: Collection[str]) -> tuple[str, float]:
    runs = groupby(cut(plain(question)), doubted.__contains__)  # a name comes in pieces
    mended = mend_hearing(text, [*("".join(run) for is_doubted, run in runs if is_doubted), *doubted])
    return (text, 0.0) if mended == plain(text) else (mended, 1.0)


def mend_hearing(text: str, names: Iterable[str]) -> str:
    text = plain(text)
    for name in names:
        text = respelt(text, name)
    return text


def spelt(letters: str) -> str:
    return "".join(letters.casefold().split())


def _may_be_misheard(run: str) -> bool:
    """Not a number: 十四 sounds like 四十, and is another thing."""
    return run.isalpha() and not any(character in NUMERALS for character in run)
