"""A reply as the voice should be given it."""

import re

import cn2an

from daemon.language.zh.numbers import DIGITS

CODE = re.compile(r"密码|号码|电话|手机|账号|尾号|验证码")


def say_digits(digits: str) -> str:
    return "".join(DIGITS[int(digit)] for digit in digits)


def in_phrases(text: str) -> list[str]:
    """A code is read digit by digit."""
    said = re.sub(r"[*_`#~|<>\[\]{}\\]", " ", text)
    said = re.sub(r"[0-9]{3,}" if CODE.search(said) else r"[0-9]{7,}", lambda digits: say_digits(digits[0]), said)
    first, *rest = re.split(r"(?<=[，。：；？！])", cn2an.transform(said, "an2cn"), maxsplit=1)
    return [first, *filter(str.strip, rest)]
