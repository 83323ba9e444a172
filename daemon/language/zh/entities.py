"""The names of entities, the pronouns for them, and the check of a triple against its utterance."""

import re

from daemon.language.meaning import ME
from daemon.language.zh.retelling import tidy
from daemon.language.zh.statements import names_something
from daemon.language.zh.tokens import NEGATION, content_words, plain, standard

NEGATION_REACH = 4  # characters


def entity(name: str) -> str:
    said = re.sub(r"^(?:我们?的|我们?家|那个|这个)(?=.)", "", standard(name))
    if said in ("我", "我们", ME):
        return ME
    return said if any(map(names_something, content_words(said))) else ""


def name(name: str, mention: str) -> str:
    """A surname alone is too common to be a name, and keeps its title: 赵大爷."""
    return standard(mention[mention.rfind(name) :] if len(name) == 1 else name)


def may_be_one_name(one: str, other: str) -> bool:
    """Two of a length that begin alike are kin, as 杨秀兰 and 杨秀英 are."""
    return one == other or not (len(one) == len(other) and one[:-1] == other[:-1])


def untitled(name: str) -> str:
    return name


def value(said: str) -> str:
    return entity(said)


def definite(description: str) -> str:
    return description


def asked_about(name: str) -> str:
    return f"{name}怎么样"


def which_is(description: str, is_a_being: bool) -> str:
    return f"{description}是{'谁' if is_a_being else '什么'}?"


def is_pronoun(words: str) -> bool:
    return words.removesuffix("们") in ("他", "她", "它", "那儿", "那里", "那边", "人家")


def in_place_of(pronoun: str, name: str, rest: str, is_possessive: bool) -> str:
    return name


def pieces(text: str) -> list[str]:
    return list(plain(text))


def relation(name: str) -> str:
    return standard(name)


def supports(text: str, subject: str, relation: str, object: str) -> bool:
    said, stated = standard(tidy(text)), standard(subject + relation + object)
    if not set(stated) - set("我是在有的") <= set(said):
        return False
    if NEGATION.search(stated):
        return bool(NEGATION.search(said))
    denied = "".join(said[match.end() :][:NEGATION_REACH] for match in NEGATION.finditer(said))
    return not any(word in denied for word in content_words(plain(relation + object)))
