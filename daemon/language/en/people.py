"""Whose a statement is."""

import re

from daemon.language.en.dates import PAST_VERBS
from daemon.language.en.pronouns import of_the_speaker
from daemon.language.en.tokens import ADVERBS, AUXILIARIES, OPENERS, any_of
from daemon.language.meaning import FirstPerson

BEFORE_A_NAME = re.compile(
    rf"(?i)(?:^(?:{any_of(OPENERS)}\W+){{0,3}})?\b(?:this is|it['’]?s|it is|i['’]?m|i am|my name(?: is|'s))\W*$"
)
AFTER_A_NAME = re.compile(r"(?i)^(?: (?:speaking|here|again)\b)*\W*")
THIRD = {"am": "is", "have": "has", "do": "does", "don't": "doesn't", "haven't": "hasn't", "go": "goes"}
AS_A_NAME = {
    "me": "",
    "myself": "",
    "my": "'s",
    "mine": "'s",
    "i'm": " is",
    "i've": " has",
    "im": " is",
    "ive": " has",
    "i'll": " will",
    "i'd": " would",
}
AFTER_I = re.compile(rf"(?i)(?P<adverbs>(?: {any_of(ADVERBS)})*)(?: (?P<verb>[a-z']+)(?![\w/@-]))?")


def without_introduction(before: str, after: str) -> str:
    """An utterance less "this is Ann", given what stands on each side of the name."""
    return f"{BEFORE_A_NAME.sub('', before)} {AFTER_A_NAME.sub('', after)}".strip(" ,")


def first_person(text: str) -> FirstPerson:
    said = [own[0].lower().partition("'")[0] for own in of_the_speaker(text.replace("’", "'"))]
    if "my" in said or "mine" in said:
        return FirstPerson.OWNS
    return FirstPerson.DOES if "i" in said else FirstPerson.NOT


def said_of(text: str, person: str) -> str:
    """ "I keep my keys here" as someone else would say it."""
    name, said = person.title(), text.replace("’", "'")
    for own in reversed(list(of_the_speaker(said))):
        word, end = own[0].lower(), own.end()
        after = AFTER_I.match(said, end) if word == "i" else None
        if after and after["verb"] == "mean":  # "no, I mean" is a slip, and not about the speaker
            continue
        if after:
            turned, end = (
                name + after["adverbs"] + (f" {_third(after['verb'].lower())}" if after["verb"] else ""),
                after.end(),
            )
        else:
            turned = name + AS_A_NAME[word] if word in AS_A_NAME else own[0]
        said = said[: own.start()] + turned + said[end:]
    return said


def _third(verb: str) -> str:
    if verb in THIRD or verb in AUXILIARIES | PAST_VERBS | {"and", "cannot"} or re.search(r"[^e]ed$|n't$", verb):
        return THIRD.get(verb, verb)
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s")
