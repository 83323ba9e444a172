"""Tells words from what a broken font or a misnamed file gives."""

import re
import unicodedata

SAMPLE_CHARACTERS = 20_000
ENOUGH_TO_JUDGE = 120  # a short note may be little more than a password
LEAST_IN_WORDS = 0.3
MOST_BROKEN = 0.1
LONGEST_WORD = 30
BETWEEN_WORDS = re.compile(r"[\s,;:.!?()\"“”‘’'@_|–—-]+")
NUMBER = re.compile(r"\W?\d+(?:/\d+){0,2}\W?")
MISDECODED = re.compile(r"[À-ÖØ-öø-ÿ]{4,}")  # another alphabet, in one of Windows' older encodings
UNSPACED = re.compile(r"[\u0900-\u0eff\u3040-\u9fff\uac00-\ud7af]")
LEAST_LETTERS = 6
NO_WORDS = "has no words that can be made out. If it should have, take it again, flat and in good light"


def is_enough(text: str, beyond: str = "") -> bool:
    """Whether what was read from a picture is more than a few specks, or than a scanner's own stamp."""
    return sum(map(str.isalnum, text)) >= sum(map(str.isalnum, beyond)) + LEAST_LETTERS


def is_words(text: str) -> bool:
    middle = len(text) // 2
    sample = text[:SAMPLE_CHARACTERS] + " " + text[max(middle, SAMPLE_CHARACTERS) :][:SAMPLE_CHARACTERS]
    sample = re.sub(r"\(cid:\d+\)", "\ufffd", re.sub(r"https?://\S+", "link", sample))
    sample = MISDECODED.sub(lambda run: "\ufffd" * len(run[0]), sample)
    seen = "".join(sample.split())
    broken = sum(each == "\ufffd" or unicodedata.category(each) in ("Cc", "Co", "Cn") for each in seen)
    if broken > MOST_BROKEN * len(seen) or not any(map(str.isalnum, seen)):
        return False
    tokens = [token for token in BETWEEN_WORDS.split(sample) if any(map(str.isalnum, token))]
    sizes = [(len(token), _is_a_word(token)) for token in tokens if not NUMBER.fullmatch(token)]
    total, in_words = sum(size for size, _ in sizes), sum(size for size, is_word in sizes if is_word)
    return total < ENOUGH_TO_JUDGE or in_words >= LEAST_IN_WORDS * total


def _is_a_word(token: str) -> bool:
    if UNSPACED.search(token):
        return True
    if not token.isalpha() or len(token) > LONGEST_WORD or re.search("[a-z][A-Z].*[a-z][A-Z]", token):
        return False
    return not token.isascii() or bool(re.search("[aeiouy]", token, re.I))
