"""A reply as the voice should be given it."""

import re

import cn2an

from daemon.language.zh.numbers import DIGITS

CODE = re.compile(r"密码|号码|电话|手机|账号|尾号|验证码")
UNITS = {
    "mg": "毫克", "g": "克", "kg": "公斤", "ml": "毫升", "mL": "毫升", "L": "升", "mm": "毫米", "cm": "厘米", "m": "米",
    "km": "公里", "W": "瓦", "kW": "千瓦", "V": "伏", "rpm": "转", "min": "分钟", "h": "小时",
    "°C": "摄氏度", "℃": "摄氏度",
}  # fmt: skip
UNIT = re.compile(rf"(?<=\d) ?({'|'.join(UNITS)})(?![A-Za-z\d])")


def say_digits(digits: str) -> str:
    return "".join(DIGITS[int(digit)] for digit in digits)


def in_phrases(text: str) -> list[str]:
    """A code is read digit by digit."""
    said = re.sub(r"[*_`#~|<>\[\]{}\\]", " ", UNIT.sub(lambda unit: UNITS[unit[1]], text))
    said = re.sub(r"[0-9]{3,}" if CODE.search(said) else r"[0-9]{7,}", lambda digits: say_digits(digits[0]), said)
    first, *rest = re.split(r"(?<=[，。：；？！])", cn2an.transform(said, "an2cn"), maxsplit=1)
    return [first, *filter(str.strip, rest)]
