"""How people ask about manuals and recipes."""

import re
from collections.abc import Callable

import cn2an

from daemon.language.meaning import Part
from daemon.language.zh.numbers import digits_in
from daemon.language.zh.tokens import standard, terms

NAMES = {
    Part.INGREDIENTS: re.compile(r"[材配原用主]料|食材"),
    Part.STEPS: re.compile(r"^(?:做法|步骤|(?:制作|操作)(?:方法|步骤))"),
}
FRAMING = frozenset(terms("材料，配料，原料，用料，食材，准备，步骤，做法，方法，如何，说明书，菜谱，念，读"))
MEASURES = frozenset(terms("意思，多久，多长时间，时间"))
KINDS = frozenset(terms("文件，文档，说明书，手册，菜谱，照片，图片，通知"))
CODE = re.compile(r"(?i)(?<![a-z])([a-z]{1,2}) ?([\d零幺一二两三四五六七八九十百]{1,5})")


def part_named(heading: str) -> Part | None:
    return next((part for part, pattern in NAMES.items() if pattern.search(heading)), None)


def asks_to_read_on(text: str) -> bool:
    return bool(
        re.fullmatch(r"(?:好了?|那)?(?:下一[步个]|然后|接下来|接着)(?:是什么|做什么|怎么做)?呢?", standard(text))
    )


def is_framing(term: str) -> bool:
    return term in FRAMING


def is_measure(term: str) -> bool:
    return term in MEASURES


def is_a_kind_of_document(term: str) -> bool:
    return term in KINDS


def with_codes(text: str, is_written: Callable[[str], bool]) -> str:
    def written(code: re.Match[str]) -> str:
        number = cn2an.transform(code[2], "cn2an") if re.search("[十百]", code[2]) else digits_in(code[2])
        spellings = (f"{code[1].lower()}{zero}{number}" for zero in ("", "0"))
        return next(filter(is_written, spellings), code[0])

    return CODE.sub(written, text)
