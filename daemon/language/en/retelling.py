"""The user's words, tidied and turned round so that the box can say them back."""

import re

from daemon.language.en.dates import MONTHS, WEEKDAYS
from daemon.language.en.numbers import ORDINALS, is_number
from daemon.language.en.tokens import HESITATIONS, OPENERS, PREPOSITIONS, any_of, words

LEAD_INS = (
    r"(?:please )?(?:remember|note|make a note)(?: that)?(?= (?!to )\w)",
    r"(?:can|could|would|will) you (?:please )?(?:remember|note|make a note) that",
    r"(?:don't|do not) (?:let me )?forget(?: that)?",
    "before i forget", "just so you know", "for the record", "by the way", "note to self", "fyi", "guess what",
    r"(?:this is|that's|it's) (?:very |really )?important", r"is this (?:\w+ )?(?:on|working)", "where was i",
    r"i don't know if i(?:'ve)? (?:said|told you|mentioned)(?: this)?(?: but)?", "oh yes", "you know what",
    r"(?:no,? )+i (?:said|meant)(?: that)?",
)  # fmt: skip
LEAD_IN = re.compile(rf"^(?:(?:{any_of(OPENERS - {'look', 'right', 'well'})}|{'|'.join(LEAD_INS)})[ ,.:!]+)+", re.I)
SOFT_OPENER = re.compile(r"^(?:right|well|look)(?:[,.:!] +| +(?=(?:so|then|now|i|i'\w+|we|the|my|our|that)\b))", re.I)
ASIDE = re.compile(rf"(?<![ ,])[ ,]+(?:{any_of(HESITATIONS)}|by the way|oh what was it)\b,?", re.I)
TURNED = {
    "i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself",
    "i'm": "you're", "i've": "you've", "i'd": "you'd", "i'll": "you'll",
    "we": "you", "us": "you", "our": "your", "ours": "yours", "ourselves": "yourselves",
    "we're": "you're", "we've": "you've", "we'd": "you'd", "we'll": "you'll",
    "i am": "you are", "i was": "you were", "i wasn't": "you weren't",
}  # fmt: skip
# After an article it is a noun: "the US embassy", "a mine".
PERSON = re.compile(rf"(?<![\w'/@.-])(?<!\bthe )(?<!\ba ){any_of(TURNED)}(?![\w'/@-])", re.I)


def value_class(word: str) -> str | None:
    """Words of one class can stand in for each other in a correction."""
    if word.removesuffix("s") in WEEKDAYS or word in ("today", "tomorrow", "yesterday", "tonight"):
        return "day"
    if word in MONTHS:
        return "month"
    return "number" if is_number(word) or word in ORDINALS else None


def tidy(text: str) -> str:
    """Without fillers."""
    tidied = " ".join(text.replace("’", "'").split())
    return ASIDE.sub("", LEAD_IN.sub("", SOFT_OPENER.sub("", LEAD_IN.sub("", tidied)))) or text


def substituted(statement: str, correction: str) -> str | None:
    """The statement with a correction such as "Wednesday" put where it belongs, if there is one such place."""
    said = statement.rstrip(".").split()
    fix = re.sub(r"^(?:it|that)(?: is| was|'s) ", "", correction.lower()).split() or [""]
    value = fix[1:] if fix[0] in PREPOSITIONS else fix
    kind = _class_of(value[0]) if value else None
    if kind and all(_class_of(word) == kind for word in value):
        starts = [start for start in range(len(said)) if _run(said, start, kind)]
        if len(starts) != 1:
            return None
        end = next((i for i in range(starts[0], len(said)) if _class_of(said[i]) != kind), len(said))
        return " ".join([*said[: starts[0]], *value, *said[end:]])
    # "The red pot" goes from "the" to "pot"; "under the mat" from "under" to the end.
    keys = [" ".join(words(word)) for word in said]
    ends = [i for i, key in enumerate(keys) if key == fix[-1]]
    starts = [i for i, key in enumerate(keys[: ends[-1] if ends else None]) if key == fix[0]]
    if starts and ends:
        return " ".join([*said[: starts[-1]], *fix, *said[ends[-1] + 1 :]])
    places = [i for i, key in enumerate(keys) if key in PREPOSITIONS and fix[0] in PREPOSITIONS]
    starts = places or [i for i in starts if keys[i : i + 2] == fix[:2]]
    return " ".join([*said[: starts[0]], *fix]) if len(starts) == 1 and len(fix) > 1 else None


def retell(text: str) -> str:
    """In the second person, with no full stop."""
    turned = PERSON.sub(lambda match: match[0] if match[0] == "US" else TURNED[match[0].lower()], tidy(text))
    return turned.rstrip(" .,")


def sentence(text: str) -> str:
    first, space, rest = text.partition(" ")
    capital = first[:1].upper() + first[1:] if first.islower() else first
    return capital + space + rest + ("" if text.endswith(("!", "?", ".")) else ".")


def listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _class_of(token: str) -> str | None:
    return "number" if token == "point" else value_class("".join(words(token)[:1]))


def _run(said: list[str], start: int, kind: str) -> bool:
    """Whether a run of words of that class begins here."""
    return _class_of(said[start]) == kind and (start == 0 or _class_of(said[start - 1]) != kind)
