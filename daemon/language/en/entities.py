"""The names of entities, the pronouns for them, and the check of a triple against its utterance."""

from functools import cache
from itertools import dropwhile

from daemon.language.data import read
from daemon.language.en.dates import ONLY_A_TIME, RELATIVE_TIME
from daemon.language.en.numbers import is_number
from daemon.language.en.retelling import tidy
from daemon.language.en.tokens import (
    AUXILIARIES,
    DETERMINERS,
    FIRST_PERSON,
    NEGATIONS,
    PREPOSITIONS,
    SAME_THING,
    THIRD_PERSON,
    content_words,
    expanded,
    is_negative,
    stem,
    terms,
    words,
)
from daemon.language.meaning import ME

RELATIONS = read("en", "prompts")["relations"]
DENYING = ("dislikes", "can't have")
TITLES = frozenset("mr mister mrs missus miss ms dr doctor".split())
TITLED = {"mr": "man", "mister": "man", "mrs": "woman", "missus": "woman", "miss": "woman", "ms": "woman"}
SHORTER_BY = 2  # letters
NEGATION_REACH = 3  # words


def entity(name: str) -> str:
    """The name that the graph uses. Empty for what is no entity, such as "it" or a date."""
    said = words(RELATIVE_TIME.sub("", " ".join(words(name))))
    if said and set(said) <= FIRST_PERSON:
        return ME
    while said and said[0] in DETERMINERS | PREPOSITIONS:
        del said[0]
    plain = " ".join(SAME_THING.get(word, word) for word in said).removesuffix("'s")
    return plain if content_words(plain) and not ONLY_A_TIME.fullmatch(plain) else ""


def name(name: str, mention: str) -> str:
    """The proper name that the linker found in a mention, with its title. "Box fourteen" has none."""
    if all(map(is_number, words(name))):
        return ""
    before = words(mention[: mention.rfind(name)])[-1:]
    title = before if not words(name)[1:] and TITLES.intersection(before) else []
    return entity(" ".join([*title, name])) or name.casefold()


def untitled(name: str) -> str:
    return " ".join(dropwhile(_titles().__contains__, name.split())) or name


@cache
def _titles() -> set[str]:
    return set(map(entity, TITLES))


def may_be_one_name(one: str, other: str) -> bool:
    """They share a word, or one may be short for the other. Jon and Joan are too much of a length for that."""
    if len({TITLED.get(name.partition(" ")[0]) for name in (one, other)} - {None}) > 1:
        return False  # Mr and Mrs Brennan
    pairs = [(first, second) for first in words(untitled(one)) for second in words(untitled(other))]
    return any(a == b or (a[:2] == b[:2] and abs(len(a) - len(b)) >= SHORTER_BY) for a, b in pairs)


def value(said: str) -> str:
    """A triple's object. Unlike a name, it may be a time or begin with "under". One that soon goes stale is empty."""
    kept = dropwhile(DETERMINERS.__contains__, words(RELATIVE_TIME.sub("", " ".join(words(said)))))
    return plain if content_words(plain := " ".join(kept)) else ""


def definite(description: str) -> str:
    first, _, rest = description.partition(" ")
    return f"the {rest}" if first.casefold() in ("a", "an") else description


def asked_about(name: str) -> str:
    """A sentence for the linker, which has never seen a name by itself."""
    return f"what do i know about {name}"


def which_is(description: str, is_a_being: bool) -> str:
    return f"{'who' if is_a_being else 'what'} is {description}?"


def is_pronoun(words: str) -> bool:
    return words.casefold() in THIRD_PERSON | {"there", "himself", "herself", "that", "this"}


def in_place_of(pronoun: str, name: str, rest: str, is_possessive: bool) -> str:
    """The name as it would stand before the rest of the sentence. Empty if that is in doubt, as for "gave her tea"."""
    pronoun = pronoun.casefold()
    if is_possessive or pronoun in ("his", "their", "hers", "theirs"):
        return f"{name}'s"
    fits = pronoun in ("he", "she", "it", "him", "them") or (
        pronoun == "her" and not content_words(" ".join(words(rest)[:1]))
    )
    return name if fits or (pronoun == "they" and not rest.startswith("'")) else ""


def pieces(text: str) -> list[str]:
    """What a triple may copy runs of: each word after its space, and an 's by itself."""
    bare = (word.strip(',;:!?."()').partition("'s") for word in text.casefold().split())
    return [
        piece
        for word, s, rest in bare
        for piece in ((f" {word}{s}{rest}",) if rest else (f" {word}", s))
        if piece.strip()
    ]


def relation(name: str) -> str:
    return " ".join(words(name))


def supports(text: str, subject: str, relation: str, object: str) -> bool:
    """Whether the triple's ends use only the utterance's words, and it neither drops nor adds a negation."""
    text, is_fixed = tidy(text), relation in RELATIONS
    if not set(terms(f"{subject} {object}" if is_fixed else f"{subject} {relation} {object}")) <= set(terms(text)):
        return False
    if relation in DENYING:
        return True
    if is_negative(f"{subject} {relation} {object}"):
        return is_negative(text)
    return not _denied(expanded(text), {*terms(relation), *terms(object)})


def _denied(said: list[str], claimed: set[str]) -> bool:
    """Whether a negation governs one of the claimed words."""
    meaningful = [word for word in said if word in NEGATIONS or word not in AUXILIARIES | DETERMINERS]
    for position, word in enumerate(meaningful):
        if word in NEGATIONS and claimed & set(map(stem, meaningful[position + 1 :][:NEGATION_REACH])):
            return True
    return False
