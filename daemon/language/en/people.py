"""Who is speaking, and whose a statement is."""

import re

from daemon.language.en.dates import PAST_VERBS
from daemon.language.en.retelling import value_class
from daemon.language.en.words import AUXILIARIES, OPENERS, STOP_WORDS, any_of, word_set, words
from daemon.language.meaning import FirstPerson, Introduction

OPENING = rf"(?:{any_of(OPENERS)}\W+)*"
NAME = r"(?P<name>[^\W\d_][\w-]*)"
INTRODUCTION = re.compile(
    rf"(?i){OPENING}this is {NAME}(?P<sure> speaking| here| again)?(?:(?P<stop>[,.:!;])? (?P<rest>.+)|\W*)"
)
REPLY_TO_WHO = re.compile(rf"(?i){OPENING}(?:it's |it is |i'm |i am )?{NAME}(?: speaking| here)?\W*")
FAMILIAR = re.compile(
    rf"(?i){OPENING}(?:it's |it is |i'm |i am |my name is |(?=\S+ (?:here|speaking)\b)){NAME}(?: speaking| here)?"
    r"(?:(?:[,.:!;] | (?=(?:where|what|when|how|remind|my|i)\b))(?P<rest>.+)|\W*)"
)
KIN = word_set("dad daddy mum mom mummy mommy mam grandma granny gran nana nan grandpa grandad granddad")
DESCRIBES = re.compile(r".{2,}(?:ing|ous|ful|ible|able|less|ish|ive)|.{3,}ed")
THAT = r"(?:this|that|it)(?: one)?"
PRIVACY = (
    rf"(?:(?:and|but|please|can you) )*(?:(?:keep|make) {THAT} (?:private|(?:a )?secret|to yourself|between us)"
    rf"|(?:this is|that's|that is) private|(?:don't|do not) tell any(?:one|body)(?: else)? (?:this|that))(?: please)?"
)
PRIVATELY = re.compile(rf"(?i)^{OPENING}{PRIVACY}(?:\W+(?:but )?|$)|[\s,;.]+{PRIVACY}\W*$")
ADVERBS = word_set("always never usually often just also only still really normally sometimes already now actually")
THIRD = {"am": "is", "have": "has", "do": "does", "don't": "doesn't", "haven't": "hasn't", "go": "goes"}
CLITICS = {"'m": " is", "'ve": " has", "'ll": " will", "'d": " would"}
SPEAKER = re.compile(
    rf"(?i)(?<![\w'/@.-])(?:(?P<owns>my|mine)|me|myself|i(?P<clitic>'\w+)|i(?P<adverbs>(?: {any_of(ADVERBS)})*)"
    r"(?: (?P<verb>[a-z']+))?)(?![\w'/@-])"
)


def introduction(text: str, expected: bool) -> Introduction | None:
    """`expected` if the box has just asked who is speaking."""
    text = " ".join(text.replace("’", "'").split())
    match = INTRODUCTION.fullmatch(text) or (REPLY_TO_WHO.fullmatch(text) if expected else None)
    if match is None and (match := FAMILIAR.fullmatch(text)):
        return Introduction(match["name"].casefold(), match["rest"] or "", sure=True, only_if_known=True)
    if match is None or (name := match["name"].casefold()) in STOP_WORDS or value_class(name):
        return None
    found = match.groupdict()
    rest, is_capital = found.get("rest") or "", match["name"][0].isupper()
    ends_there = not rest or bool(found["stop"])
    if DESCRIBES.fullmatch(name) and not (is_capital and ends_there):
        return None
    return Introduction(name, rest, bool(found.get("sure")) or (ends_there and (expected or is_capital or name in KIN)))


def without_privacy(text: str) -> str | None:
    """What is left of it without "keep this private". None if it does not ask for that."""
    rest, count = PRIVATELY.subn("", text.replace("’", "'"))
    return rest if count else None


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

    # "No, I mean" is a slip, and stays for `tidy`.
    return SPEAKER.sub(lambda match: match[0] if match["verb"] == "mean" else turned(match), text.replace("’", "'"))


def _third(verb: str) -> str:
    if verb in THIRD or verb in AUXILIARIES | PAST_VERBS | {"and", "cannot"} or re.search(r"[^e]ed$|n't$", verb):
        return THIRD.get(verb, verb)
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s")


def stands_alone(rest: str) -> bool:
    """Whether what follows a name is a sentence of its own."""
    return not re.match(r"(?i)(?:from|of|at|in|with|who (?!is|has)|the one)\b", rest) and len(rest.split()) > 1
