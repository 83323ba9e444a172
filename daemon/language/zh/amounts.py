"""Numbers of any size, from characters or from digits."""

import re
from contextlib import suppress
from decimal import Decimal

import cn2an

from daemon.language.zh.numbers import DIGITS
from daemon.language.zh.tokens import cut, plain

NUMERAL = "零一二两三四五六七八九十百千万"
PIECE = re.compile(rf"(\d+(?:\.\d+)?|(?:(?!千[克米])[{NUMERAL}])+(?:点[{DIGITS}]+)?)")


def in_figures(text: str) -> list[Decimal | str]:
    found: list[Decimal | str] = []
    for place, part in enumerate(PIECE.split(plain(text).casefold().replace("一共", "共").replace("一下", ""))):
        if place % 2:
            with suppress(ValueError, KeyError):
                found.append(Decimal(str(cn2an.cn2an(part, "smart"))).normalize() + 0)
                continue
        found += [word for word in cut(part) if word.strip("，。？,.? ")]
    return found
