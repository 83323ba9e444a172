"""Whether a table's top rows name its columns. In doubt they do not: a row that is taken for a header garbles all."""

import re
from collections import Counter
from itertools import pairwise, zip_longest

from daemon.documents.outline import COLONS

Row = list[str]

COLUMN_NAMES = frozenset(
    """
    account action activity address age amount answer birthday brand category cause class code colour color comment
    company contact cost course date day description detail display dosage dose due duration email error event expires
    expiry fault fee field frequency function id indicator ingredient interval item job key label length level load
    location make meaning medication medicine method mobile mode model month name note number option owner part
    password person phone place price problem product program programme purpose qty quantity question rate reason
    relation remedy result role room service setting size solution speed status subject supplier symbol symptom task
    tel telephone temperature time title total type unit username value week weight what when where who year
    """.split()
)
IN_CHINESE = re.compile(
    "名称|姓名|电话|日期|时间|数量|价|金额|费用|备注|地址|地点|项目|类型|类别|原因|方法|故障|代码|说明|单位|用量|用法|含义|规格|内容"
)
DAYS = re.compile(r"(?i)(?:mon|tues|wednes|thurs|fri|satur|sun)days?")
MOST_NAME_WORDS = 5


def is_header(row: Row, below: list[Row], *, marked: bool) -> bool:
    cells = list(filter(None, row))
    if not marked and any(cell.endswith(COLONS) for cell in row[:1]) and not row[-1].endswith(COLONS):
        return False
    # "Bill, 2025, 2026" names its columns with numbers.
    is_a_series = len(row) > 2 and all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in row[1:])
    if is_a_series or (len(row) > 2 and not row[0] and all(row[1:]) and all(each[0] for each in below)):
        return True
    if len(cells) == 2:  # as likely a label and its value
        is_plain = all(_is_known(word) or word in ("of", "to", "do") for word in _words(cells[1]))
        is_a_name = _is_a_name(cells[1]) and (is_plain or _over_values(row, below) > 0)
        return (marked or is_a_name) and not _is_a_value(cells[1])
    if marked or names_columns(row):
        return True
    if _is_like(row, below) or len(cells) < 2:
        return False
    return _over_values(row, below) > 0 or sum(map(_is_a_name, cells)) > 1 or all(map(DAYS.fullmatch, cells[1:]))


def names_columns(row: Row) -> bool:
    cells = list(filter(None, row))
    return 2 * sum(map(_is_a_name, cells)) > len(cells) and not any(map(_is_a_value, cells))


def spans_columns(row: Row) -> bool:
    """Whether its cells stand over several columns each, as merged ones do."""
    return any(first and second in ("", first) for first, second in pairwise(row))


def is_second_header(first: Row, second: Row, below: list[Row]) -> bool:
    if any(map(_is_a_value, second)) or _is_like(second, below) or sum(map(bool, second)) < 2:
        return False
    if spans_columns([*first, *[""] * (len(second) - len(first))]):
        under_a_gap = [cell for over, cell in zip_longest(first, second) if not over or first.count(over) > 1]
        return any(under_a_gap) and (names_columns(second) or _over_values(second, below) > 1)
    # A row of units.
    return second[0] in ("", first[0]) and _over_values(second, below) == sum(map(bool, second[1:]))


def stacked(first: Row, second: Row, *, spans: bool) -> tuple[Row, list[str]]:
    """One name for each column, and the words of the upper row that none of them needs."""
    header: Row = []
    unused: list[str] = []
    over, counts = "", Counter(second)
    is_needed = not names_columns(second) or any(count > 1 for name, count in counts.items() if name)
    for upper, lower in zip_longest(first, second, fillvalue=""):
        over = upper or (over if spans and lower else "")
        if is_needed or not spans or not lower:
            header.append(" ".join(dict.fromkeys(filter(None, (over, lower)))))
        else:
            header.append(lower)
            unused += [over] if over not in ("", lower, *unused) else []
    return header, unused


def _is_a_name(cell: str) -> bool:
    words = _words(cell)
    return (len(words) <= MOST_NAME_WORDS and any(map(_is_known, words))) or bool(
        len(cell) < 8 and IN_CHINESE.search(cell)
    )


def _words(cell: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", cell.lower())


def _is_known(word: str) -> bool:
    return word in COLUMN_NAMES or word.removesuffix("s") in COLUMN_NAMES


def _is_a_value(cell: str) -> bool:
    return bool(re.match(r"\W{0,2}\d|\S*[\d@]\S*$", cell))


def _columns(row: Row, below: list[Row]) -> list[tuple[str, list[str]]]:
    found = ((cell, [each[i] for each in below if i < len(each) and each[i]]) for i, cell in enumerate(row))
    return [(cell, column) for cell, column in found if cell and column]


def _over_values(row: Row, below: list[Row]) -> int:
    """How many of its cells are words over a column of numbers."""
    return sum(
        not _is_a_value(cell) and sum(map(_is_a_value, column)) >= 0.8 * len(column)
        for cell, column in _columns(row, below)
    )


def _is_like(row: Row, below: list[Row]) -> bool:
    """Whether it has a cell of the same sort as those under it."""
    return any(
        cell in column
        or (_is_a_value(cell) and any(map(_is_a_value, column)))
        or (DAYS.fullmatch(cell) and any(map(DAYS.fullmatch, column)))
        for cell, column in _columns(row, below)
    )
