"""Whose a statement is."""

import re

from daemon.language.meaning import FirstPerson
from daemon.language.zh.tokens import VERBATIM, plain

SPEAKER = re.compile(r"(?<!自)[我俺](?![们家])")


def without_introduction(before: str, after: str) -> str:
    return (
        re.sub(r"(?:^(?:你好|喂)\W?)?(?:我是|我叫|这里?是)$", "", before) + re.sub(r"^[啊呀]?\W*", "", after)
    ).strip("，")


def first_person(text: str) -> FirstPerson:
    if re.search(rf"{SPEAKER.pattern}[的那]", said := plain(text)):
        return FirstPerson.OWNS
    return FirstPerson.DOES if SPEAKER.search(said) else FirstPerson.NOT


def said_of(text: str, person: str) -> str:
    return re.sub(rf"{VERBATIM}|({SPEAKER.pattern})", lambda found: person.title() if found[1] else found[0], text)
