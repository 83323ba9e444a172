"""Numbers of any size, from words or from digits."""

import re
from decimal import Decimal

from text_to_num import alpha2digit

PIECE = re.compile(r"(?P<number>\d+(?:,\d{3})*(?:\.\d+)?)(?!\d|st\b|nd\b|rd\b|th\b)|[^\W_]+(?:'\w+)?|[£$€%+*/×÷-]")


def in_figures(text: str) -> list[Decimal | str]:
    """The text's words and signs, with each number as its value."""
    said = alpha2digit(text.casefold().replace(" oh ", " zero "), "en", threshold=0)
    said = said.replace(" and a half", ".5").replace("half of ", "50 % of ").replace("per cent", "%")
    return [Decimal(each[0].replace(",", "")) if each["number"] else each[0] for each in PIECE.finditer(said)]
