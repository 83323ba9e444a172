"""Numbers as they are said."""

import re

import cn2an

from daemon.language.zh.tokens import standard

COUNT = r"(?:\d{1,4}|[一二两三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九])"
DIGITS = "零一二三四五六七八九"


def value(said: str) -> int:
    """Of something that matched COUNT."""
    return int(said) if said.isdigit() else int(cn2an.cn2an(said.replace("两", "二"), "smart"))


def digits_in(text: str) -> str:
    said = re.findall(rf"[0-9{DIGITS}]", standard(text).replace("幺", "一"))
    return "".join(each if each.isdigit() else str(DIGITS.index(each)) for each in said)
