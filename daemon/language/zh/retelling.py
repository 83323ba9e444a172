"""The user's words, tidied and turned round so that the box can say them back."""

import re

from daemon.language.meaning import Word
from daemon.language.zh.dates import WEEK, WEEKDAYS
from daemon.language.zh.tokens import NEGATION, NUMERALS, VERBATIM, plain

OPENING = re.compile(
    r"^(?:(?:[嗯呃哎唉哦噢诶喂啊]+呀?|那个(?=那个|[我俺咱，,])|对了|(?:我?[跟给]你|给我)[说讲](?:一?[下声])?|(?:你|帮我|给我)?记(?:住|着|一下|下来)"
    r"|(?:你|可|千万)?别忘了|请问)[啊哈呀]?[，,、:。 ]*)+"
)
SPEAKER = re.compile(rf"{VERBATIM}|(?P<own>(?<![自忘])[我俺]|咱)")
DAY = rf"(?:[上下这每]个?)?{WEEK}[{WEEKDAYS}天]|[今明昨后前]天"
NUMBER = rf"[\d.{NUMERALS}]{{1,24}}"


def tidy(text: str) -> str:
    return OPENING.sub("", plain(text)) or text


def substituted(statement: str, correction: str) -> str | None:
    for kind in (DAY, rf"{NUMBER}点半?", NUMBER):
        if (fix := re.fullmatch(rf"({kind})\w?", correction)) and len(re.findall(kind, statement)) == 1:
            return re.sub(kind, fix[1], statement)
    place = re.fullmatch(r"(.*在)[^在]+", statement)
    return place[1] + correction[1:] if place and correction.startswith("在") else None


def retell(text: str) -> str:
    return SPEAKER.sub(lambda found: "你" if found["own"] else found[0], tidy(text)).rstrip("。.，, ")


def clauses_of_words(text: str) -> list[list[Word]]:
    """By the character, since a part of a sentence may be cut into other words than the whole."""

    def word(written: str) -> Word:
        denies = bool(NEGATION.fullmatch(written))
        return Word(
            "你" if written in "我俺咱" else written, denies or written.isascii() or written in NUMERALS, denies
        )

    clauses = re.split(r"[,;!?。、\n]|[.:](?!\d)", plain(text).casefold())
    return [list(map(word, re.findall(r"[a-z0-9]+|\w", clause))) for clause in clauses]


def sentence(text: str) -> str:
    return text if text.endswith(tuple("。！？!?.")) else f"{text}。"


def listed(parts: list[str]) -> str:
    return "和".join(filter(None, ["、".join(parts[:-1]), parts[-1]]))
