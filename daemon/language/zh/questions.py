"""The words of a question. The patterns read `standard` words."""

import re

from daemon.language.meaning import Wanted
from daemon.language.zh.dates import NEAR, WEEKDAY
from daemon.language.zh.numbers import COUNT, value
from daemon.language.zh.retelling import NUMBER, tidy
from daemon.language.zh.tokens import NUMERALS, standard

ASKS = re.compile(
    r"什么|哪|谁|怎[么样]|如何|多[少大久长远重高宽深厚]|好[多久](?!了)|好大的?$|(?<![好十这前过没])几(?!乎)|么[事办时]"
    r"|(?:[吗呢没不]|没有|来着)$|(\w)[不没]\1"
)
HOLDS = {
    Wanted.DAY: re.compile(rf"{NEAR}|{WEEKDAY}|{NUMBER}[号日月]|[个每][月周]|[年月]底|周末|年|[早晚睡饭午]"),
    Wanted.CLOCK: re.compile(rf"{NUMBER}[点:]|[早晚睡饭午]"),
    Wanted.NUMBER: re.compile(rf"[\d{NUMERALS.replace('一', '')}]|一(?![下起直定样般点些])"),
    Wanted.PLACE: re.compile(r"[在到去里上下边面]|放|挂|藏|借"),
}
LAST_FEW = re.compile(rf"最[近后]({COUNT}|几)[次回]")


def has_question_word(text: str) -> bool:
    return bool(ASKS.search(standard(text)))


def plain(text: str) -> str:
    return standard(tidy(text))


def last_few(question: str) -> int:
    several = LAST_FEW.search(question)
    return (3 if several[1] == "几" else value(several[1])) if several else 1


def swapped_in(question: str) -> str:
    return question.lstrip("那么").rstrip("的呢喃咧嘞") or question


def holds(text: str, wanted: Wanted) -> bool:
    return wanted not in HOLDS or bool(HOLDS[wanted].search(standard(text)))
