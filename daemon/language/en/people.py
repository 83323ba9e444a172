"""Whose a statement is."""

import re

from daemon.language.en.dates import PAST_VERBS
from daemon.language.en.tokens import AUXILIARIES, OPENERS, any_of, word_set, words
from daemon.language.meaning import FirstPerson

BEFORE_A_NAME = re.compile(
    rf"(?i)(?:^(?:{any_of(OPENERS)}\W+){{0,3}})?\b(?:this is|it['’]?s|it is|i['’]?m|i am|my name(?: is|'s))\W*$"
)
AFTER_A_NAME = re.compile(r"(?i)^(?: (?:speaking|here|again)\b)*\W*")
ADVERBS = word_set("always never usually often just also only still really normally sometimes already now actually")
THIRD = {"am": "is", "have": "has", "do": "does", "don't": "doesn't", "haven't": "hasn't", "go": "goes"}
CLITICS = {"'m": " is", "'ve": " has", "'ll": " will", "'d": " would"}
SPEAKER = re.compile(
    rf"(?i)(?<![\w'/@.-])(?:(?P<owns>my|mine)|me|myself|i(?P<clitic>'\w+)|i(?P<adverbs>(?: {any_of(ADVERBS)})*)"
    r"(?: (?P<verb>[a-z']+))?)(?![\w'/@-])"
)


def without_introduction(before: str, after: str) -> str:
    """An utterance less "this is Ann", given what stands on each side of the name."""
    return f"{BEFORE_A_NAME.sub('', before)} {AFTER_A_NAME.sub('', after)}".strip(" ,")


def first_person(text: str) -> FirstPerson:
    said = [word.partition("'")[0] for word in words(text)]
    if "my" in said or "mine" in said:
        return FirstPerson.OWNS
    return FirstPerson.DOES if "i" in said else FirstPerson.NOT


def said_of(text: str, person: str) -> str:
    """ "I keep my keys here" as someone else would say it."""
    name = person.title()

    def turned(match: re.Match[str]) -> str:
        if match["owns"]:
            return f"{name}'s"
        if match["clitic"]:
            return name + CLITICS.get(match["clitic"].lower(), match["clitic"])
        return name + (match["adverbs"] or "") + (f" {_third(match['verb'].lower())}" if match["verb"] else "")

    # "No, I mean" is a slip, and not about the speaker.
    return SPEAKER.sub(lambda match: match[0] if match["verb"] == "mean" else turned(match), text.replace("’", "'"))


def _third(verb: str) -> str:
    if verb in THIRD or verb in AUXILIARIES | PAST_VERBS | {"and", "cannot"} or re.search(r"[^e]ed$|n't$", verb):
        return THIRD.get(verb, verb)
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s")
