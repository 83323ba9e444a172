"""The user's words, tidied and turned round so that the box can say them back."""

import re

import cn2an

from daemon.language.zh.dates import WEEK, WEEKDAYS
from daemon.language.zh.numbers import say_digits
from daemon.language.zh.words import NUMERALS, plain

OPENING = re.compile(
    r"^(?:(?:[嗯呃哎唉哦噢诶喂啊]+呀?|那个(?=那个|[我俺咱，,])|对了|(?:我?[跟给]你|给我)[说讲](?:一?[下声])?|(?:你|帮我|给我)?记(?:住|着|一下|下来)"
    r"|(?:你|可|千万)?别忘了|请问)[啊哈呀]?[，,、:。 ]*)+"
)
DAY = rf"(?:[上下这每]个?)?{WEEK}[{WEEKDAYS}天]|[今明昨后前]天"
NUMBER = rf"[\d.{NUMERALS}]+"
SLIP = r"[，,。]?(?:[啊哦噢呃哎诶嗯]不(?:对|是)?|不对不对|不对|不是不是|啊?[说讲]错了)[，,。]?(?:应该)?是?"
REPAIRS = (
    re.compile(rf"(?:{DAY})(?:[上下]午|晚上)?{SLIP}(?={DAY})"),
    re.compile(rf"{NUMBER}[^\W{NUMERALS}]{{0,2}}?{SLIP}(?={NUMBER})"),
)
CODE = re.compile(r"密码|号码|电话|手机|账号|尾号|验证码")


def tidy(text: str) -> str:
    tidied = OPENING.sub("", plain(text))
    for repair in REPAIRS:
        tidied = repair.sub("", tidied)
    return tidied or text


def substituted(statement: str, correction: str) -> str | None:
    for kind in (DAY, rf"{NUMBER}点半?", NUMBER):
        if (fix := re.fullmatch(rf"({kind})\w?", correction)) and len(re.findall(kind, statement)) == 1:
            return re.sub(kind, fix[1], statement)
    place = re.fullmatch(r"(.*在)[^在]+", statement)
    return place[1] + correction[1:] if place and correction.startswith("在") else None


def retell(text: str) -> str:
    return re.sub(r"(?<!自)[我俺]|咱", "你", tidy(text)).rstrip("。.，, ")


def sentence(text: str) -> str:
    return text if text.endswith(tuple("。！？!?.")) else f"{text}。"


def sentences(paragraph: str) -> list[str]:
    return [
        each.strip() for each in re.findall(r"[^。！？!?]+[。！？!?]*[”’」）]*|[。！？!?]+", paragraph) if each.strip()
    ]


def without_joiner(clause: str) -> str:
    return re.sub(r"^[，,；;]?(?:还有|另外|然后|而且|但是)?", "", clause).rstrip("，,；;")


def in_phrases(text: str) -> list[str]:
    """A code is read digit by digit."""
    said = re.sub(r"[*_`#~|<>\[\]{}\\]", " ", text)
    said = re.sub(r"[0-9]{3,}" if CODE.search(said) else r"[0-9]{7,}", lambda digits: say_digits(digits[0]), said)
    first, *rest = re.split(r"(?<=[，。：；？！])", cn2an.transform(said, "an2cn"), maxsplit=1)
    return [first, *filter(str.strip, rest)]
