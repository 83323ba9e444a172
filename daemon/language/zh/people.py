"""Who is speaking, and whose a statement is."""

import re

from daemon.language.meaning import FirstPerson, Introduction
from daemon.language.zh.words import HAN, content_words, plain

INTRODUCTION = re.compile(rf"(?:你好\W?)?我是(?P<name>[{HAN}]{{1,3}}|[A-Za-z]+)(?:[,。!\s]+(?P<rest>.*))?")
REPLY_TO_WHO = re.compile(rf"是?(?P<name>[{HAN}]{{1,3}}|[A-Za-z]+)\W*(?P<rest>)")
DESCRIBES = re.compile(r"[的人型血生师员]$|^[说在想要问不个]")  # 我是老师 is a fact
PRIVACY = (
    r"(?:(?:这|那)[个条件]?事?儿?)?(?:(?:请|要|帮我|替我|给我)*保密|是(?:个?秘密|私密的)|(?:别|不要)告诉别人)[啊哦]?"
)
PRIVATELY = re.compile(rf"^{PRIVACY}\W*|\W*{PRIVACY}\W*$")
SPEAKER = re.compile(r"(?<!自)[我俺](?![们家])")


def introduction(text: str, expected: bool) -> Introduction | None:
    match = INTRODUCTION.fullmatch(plain(text)) or (REPLY_TO_WHO.fullmatch(plain(text)) if expected else None)
    if match is None or DESCRIBES.search(match["name"]) or not content_words(match["name"]):
        return None
    return Introduction(match["name"].casefold(), match["rest"] or "", sure=True)


def stands_alone(rest: str) -> bool:
    return bool(content_words(rest))


def without_privacy(text: str) -> str | None:
    rest, count = PRIVATELY.subn("", plain(text))
    return rest if count else None


def first_person(text: str) -> FirstPerson:
    if re.search(rf"{SPEAKER.pattern}[的那]", said := plain(text)):
        return FirstPerson.OWNS
    return FirstPerson.DOES if SPEAKER.search(said) else FirstPerson.NOT


def said_of(text: str, person: str) -> str:
    return SPEAKER.sub(lambda _: person.title(), text)
