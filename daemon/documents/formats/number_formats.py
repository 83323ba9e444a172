"""A number as a spreadsheet's format shows it."""

import operator
import re
from decimal import ROUND_HALF_UP, Decimal

# In a number's format: a currency or a colour, quoted or escaped signs, spacing, and the figures themselves.
PART = re.compile(r'\[(?:\$([^\]-]*))?[^\]]*\]|"([^"]*)"|\\(.)|[_*].|([#0?,.]+|(?i:general))|(.)')
SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|\\.|[^;])*)')
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) ?(-?\d+(?:\.\d+)?)\]")
COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq", "<>": "ne"}


def shown_number(value: Decimal, form: str) -> str:
    """A format has up to three sections for numbers: by its own conditions, or for positive, negative and zero."""
    first, *others = sections = SECTION.findall(form)[:3]
    if CONDITION.search(form):
        return _number(value, next((section for section in sections if _applies(section, value)), ""))
    own = others[0] if value < 0 and others else others[1] if value == 0 and others[1:] else first
    # Brackets or a colour can't be heard, so only a section with words of its own stands in for the minus.
    if _words(own) in ("", _words(first)):
        return _number(value, first)
    return _number(abs(value), own)


def _applies(section: str, value: Decimal) -> bool:
    condition = CONDITION.search(section)
    return not condition or getattr(operator, COMPARISONS[condition[1]])(value, Decimal(condition[2]))


def _words(section: str) -> str:
    return "".join(filter(str.isalpha, "".join(part[1] + part[2] + part[4] for part in PART.findall(section))))


def _plain(value: Decimal) -> str:
    return f"{value.normalize() if abs(value) < 1 else Decimal(f'{value:.11g}') if value % 1 else value:f}"


def _number(value: Decimal, section: str) -> str:
    """With its currency, its unit, its leading zeros and as many decimals as are shown."""
    parts = [list(part) for part in PART.findall(section)]
    masks = [part for part in parts if part[3]]
    if not masks:
        return "".join(map("".join, parts)).strip() if _words(section) and "@" not in section else _plain(value)
    if any(part[4] and part[4] in "Ee/" for part in parts):
        return _plain(value)
    size = abs(value) * (100 if any(part[4] == "%" for part in parts) else 1)
    if masks[0][3].isalpha():
        masks[0][3] = _plain(size)
    elif len(masks) > 1:  # such as a telephone number
        digits = f"{size:.0f}".zfill(sum(part[3].count("0") for part in masks))
        for part in reversed(masks[1:]):
            part[3], digits = digits[-len(part[3]) :], digits[: -len(part[3])]
        masks[0][3] = digits
    else:
        whole, _, decimals = masks[0][3].partition(".")
        places = len(decimals.replace(",", ""))
        before, _, after = f"{size.quantize(Decimal(10) ** -places, ROUND_HALF_UP):f}".partition(".")
        before = f"{int(before):,}" if "," in whole else before.zfill(whole.count("0"))
        masks[0][3] = f"{before}.{after.rstrip('0').ljust(decimals.count('0'), '0')}".rstrip(".")
    return "-" * (value < 0) + "".join(map("".join, parts)).strip()
