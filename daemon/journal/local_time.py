"""Dates and times as programs and people write them."""

import re
from datetime import datetime
from typing import Annotated

from dateutil import parser
from pydantic import BeforeValidator

YEARS = range(1900, 9000)
EXPECTED = "should be a date and time such as 2026-03-20T18:02:00"
ALL_FIGURES = re.compile(r"(\d\d?)[./-](\d\d?)[./-](?:\d\d){1,2}\b")
MAX_CHARACTERS = 60
# They differ in each part, to show which parts a spelling leaves out.
FILLERS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


def day_comes_first(written: str) -> bool | None:
    """None unless it is a date such as 25/03/2026, which can be read only one way."""
    match = ALL_FIGURES.match(written.strip())
    return None if not match or max(map(int, match.groups())) <= 12 else int(match[1]) > 12


def local_time(value: object, day_first: bool | None = None) -> datetime:
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(str(value).strip())
    except ValueError:
        moment = _spelt_otherwise(str(value).strip(), day_first)
    if moment.year not in YEARS:
        raise ValueError(f"the year should be from {YEARS[0]} to {YEARS[-1]}")
    return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment


def _spelt_otherwise(written: str, day_first: bool | None) -> datetime:
    match = ALL_FIGURES.match(written)
    if match and day_first is None and day_comes_first(written) is None and int(match[1]) != int(match[2]):
        raise ValueError(f"either number could be the month, so it {EXPECTED}")
    try:
        one, other = (
            parser.parse(written[:MAX_CHARACTERS], default=f, dayfirst=bool(match and day_first)) for f in FILLERS
        )
    except (ValueError, OverflowError):
        raise ValueError(EXPECTED) from None
    if one != other or len(written) > MAX_CHARACTERS:
        raise ValueError(EXPECTED)
    return one


LocalTime = Annotated[datetime, BeforeValidator(lambda value: local_time(value))]
