"""The user's words, tidied and turned round so that the box can say them back."""

import re
from itertools import dropwhile

from daemon.language.en.dates import MONTHS, WEEKDAYS
from daemon.language.en.numbers import ORDINALS, is_number
from daemon.language.en.pronouns import FORMS, is_a_letter, of_the_speaker
from daemon.language.en.tokens import (
    HESITATIONS,
    OPENERS,
    PLAIN_HESITATIONS,
    PREPOSITIONS,
    any_of,
    content_words,
    is_negative,
    is_verbatim,
    word_set,
    words,
)
from daemon.language.meaning import Word

LEAD_INS = (
    r"(?:please )?(?:(?:remember|make a note)(?: that)?|note that)(?= (?!to )\w)", "please note",
    r"(?:can|could|would|will) you (?:please )?(?:remember|note|make a note) that",
    r"(?:don't|do not) (?:let me )?forget(?: that)?",
    "before i forget", "just so you know", "for the record", "by the way", "note to self", "fyi", "guess what",
    r"(?:this is|that's|it's) (?:very |really )?important", r"is this (?:\w+ )?(?:on|working)", "where was i",
    r"i don't know if i(?:'ve)? (?:said|told you|mentioned)(?: this)?(?: but)?", "oh yes", "you know what",
    r"(?:no,? )+i (?:said|meant)(?: that)?",
)  # fmt: skip
# These also begin names and codes: "Now TV", "note pad", "oh seven seven". They go only where a sentence follows.
SOFT_OPENERS = (HESITATIONS - PLAIN_HESITATIONS) | word_set("right well look listen now hello hi hey dear ok oh note")
LEAD_IN = re.compile(rf"(?i)(?:{'|'.join(LEAD_INS)}|{any_of(OPENERS | SOFT_OPENERS)})(?P<pause>[,.:!]*) +(?P<next>\S+)")
PREAMBLE = re.compile(rf"(?i)\b(?:{'|'.join(LEAD_INS)})\b")
ASIDE = re.compile(
    rf"(?P<last>\S+) (?P<aside>{any_of(HESITATIONS)}|by the way|oh what was it)(?P<pause>,?)(?= (?P<next>\S+)|\.?$)"
)
TURNED = {
    "i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself",
    "i'm": "you're", "i've": "you've", "i'd": "you'd", "i'll": "you'll", "im": "you're", "ive": "you've",
    "we": "you", "us": "you", "our": "your", "ours": "yours", "ourselves": "yourselves",
    "we're": "you're", "we've": "you've", "we'd": "you'd", "we'll": "you'll",
    "am": "are", "was": "were", "wasn't": "weren't",
}  # fmt: skip
VERB_AFTER_I = re.compile(r"(?i)^ (?:am|was|wasn't)\b")
EDGES = "\"'“”‘’.,;:!?()"


def value_class(word: str) -> str | None:
    """Words of one class can stand in for each other in a correction."""
    if word.removesuffix("s") in WEEKDAYS or word in ("today", "tomorrow", "yesterday", "tonight"):
        return "day"
    if word in MONTHS:
        return "month"
    return "number" if is_number(word) or word in ORDINALS else None


def tidy(text: str) -> str:
    """Without fillers. One that may be a word of the sentence stays."""
    tidied = " ".join(text.replace("’", "'").split())
    while (lead := LEAD_IN.match(tidied)) and _is_a_lead_in(lead):
        tidied = tidied[lead.start("next") :]
    place = 0
    while aside := ASIDE.search(tidied, place):
        if _is_an_aside(aside):
            tidied, place = aside.string[: aside.end("last")].rstrip(",") + aside.string[aside.end() :], aside.start()
        else:
            place = aside.start("aside")
    return tidied


def _is_a_lead_in(lead: re.Match[str]) -> bool:
    opener, following = lead.string[: lead.start("pause")], lead["next"]
    if opener.isupper() and opener not in ("OK", "FYI") and not lead.string.isupper():
        return False
    if opener.lower() in SOFT_OPENERS:
        return bool(lead["pause"]) or not (content_words(following) or _is_a_code(following))
    return bool(lead["pause"]) or opener.lower() not in HESITATIONS or not _is_a_code(following)


def _is_an_aside(aside: re.Match[str]) -> bool:
    if is_verbatim(aside.start("aside"), aside.string) and aside["aside"] not in PLAIN_HESITATIONS:
        return False
    if aside["aside"] not in HESITATIONS or (aside["pause"] and aside["last"].endswith(",")):
        return True
    is_in_a_code = is_number(aside["last"].lower()) or _is_a_code(aside["last"]) or _is_a_code(aside["next"] or "")
    return aside["aside"] in PLAIN_HESITATIONS and not is_in_a_code


def _is_a_code(word: str) -> bool:
    """Or a piece of one: it has a digit, or is a letter that is no word."""
    return any(map(str.isdigit, word)) or (is_a_letter(word.strip(EDGES)) and word.lower() not in ("a", "i"))


def substituted(statement: str, correction: str) -> str | None:
    """The statement with a correction such as "Wednesday" put where it belongs, if there is one such place."""
    said = statement.rstrip(".").split()
    fix = re.sub(r"^(?:it|that)(?: is| was|'s) ", "", correction.lower()).split() or [""]
    value = fix[1:] if fix[0] in PREPOSITIONS else fix
    if len(fix) > 1 and said.count(fix[0]) == 1 and all(_class_of(word) == "number" for word in fix[1:]):
        start = said.index(fix[0]) + 1  # in "level four", the label says which number is meant
        end = next((i for i in range(start, len(said)) if _class_of(said[i]) != "number"), len(said))
        if end > start:
            return " ".join([*said[:start], *fix[1:], *said[end:]])
    kind = _class_of(value[0]) if value else None
    unit = list(dropwhile(lambda word: _class_of(word) == kind, value)) if kind else []
    if kind and unit:  # in "two ml" or "friday night", what follows says which value is meant
        ends = [i for i in range(1, len(said)) if words(" ".join(said[i : i + len(unit)])) == words(" ".join(unit))]
        ends = [end for end in ends if _class_of(said[end - 1]) == kind]
        if len(ends) == 1:
            start = max(start for start in range(ends[0]) if _run(said, start, kind))
            return " ".join([*said[:start], *value[: -len(unit)], *said[ends[0] :]])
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
    said = tidy(text)
    for own in reversed(list(of_the_speaker(said))):
        rest = said[own.end() :]
        rest = VERB_AFTER_I.sub(lambda verb: f" {TURNED[verb[0].strip().lower()]}", rest) if len(own[0]) == 1 else rest
        said = said[: own.start()] + TURNED[own[0].lower()] + rest
    return said.rstrip(" .,")


def clauses_of_words(text: str) -> list[list[Word]]:
    """For comparing a reply with its memory. A retold word has the same key as the word that was told."""
    text = PREAMBLE.sub(",", " ".join(text.replace("’", "'").split()))
    own, clauses, last = {match.start() for match in of_the_speaker(text)}, [list[Word]()], ""
    for token in re.finditer(r"\S+", text):
        written = token[0].strip(EDGES)
        word, follows_a_number = written.lower(), is_number(last)
        is_turned = token.start() in own or (word in TURNED and word not in FORMS)
        is_a_name = (word in FORMS and not is_turned) or (written[1:].isupper() and not text.isupper())
        is_a_unit = follows_a_number and bool(content_words(word) or word in HESITATIONS)
        opens_a_code = word in HESITATIONS and token[0] == written and _is_a_code(text[token.end() + 1 :].split(" ")[0])
        exact = is_a_name or is_a_unit or opens_a_code or is_number(word) or _is_a_code(word) or is_negative(word)
        if word and (exact or word not in HESITATIONS):
            clauses[-1].append(Word(TURNED[word] if is_turned else word, exact, is_negative(word)))
        last = word
        if token[0][-1] in ".,;:!?":
            clauses, last = [*clauses, []], ""
    return clauses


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
