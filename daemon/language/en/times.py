"""Times of day, as they are said. The patterns read `expanded` words."""

import re
from datetime import datetime, time

from daemon.language.en.dates import MONTH, WEEKDAY, find_day
from daemon.language.en.numbers import CARDINALS, ORDINAL, value
from daemon.language.en.words import any_of, expanded
from daemon.language.meaning import Moment


def _said(numbers: range) -> str:
    return any_of(words for words, number in CARDINALS.items() if number in numbers)


HOUR = rf"(?:2[0-3]|[01]?\d|{_said(range(1, 24))})"
MINUTES = rf"(?:[0-5]\d|(?:oh|o|zero) {_said(range(1, 10))}|{_said(range(10, 60))})"
PART_HOUR = rf"(?:half|(?:a )?quarter|(?:\d\d?|{_said(range(1, 31))})(?: minutes?)?)"
TIME = re.compile(
    rf"\b(?:(?P<named>noon|midday|midnight)"
    rf"|(?:(?:(?P<part>{PART_HOUR}) (?P<side>past|after|to)|(?P<half>half)) (?P<of>{HOUR})"
    rf"|(?P<hour>{HOUR})(?:[ :.](?P<minutes>{MINUTES}))?)(?: o'?clock)?(?: ?(?P<meridiem>[ap]) ?m)?)\b"
)
MORNING, LATER, NIGHT = (
    re.compile(rf"\b{words}s?\b") for words in ("morning", "(?:afternoon|evening)", "(?:to)?night")
)
SPOKEN_YEAR = re.compile(rf"({MONTH}|{ORDINAL}) (?:twenty|two thousand(?: and)?) ({_said(range(20, 100))})\b")
DATE = (
    rf"(?:{WEEKDAY} )?(?:(?:the )?(?:{ORDINAL}|\d\d?) (?:of )?{MONTH}|{MONTH} (?:the )?(?:{ORDINAL}|\d\d?))"
    rf"(?: 20\d\d| (?:twenty|two thousand(?: and)?) {_said(range(20, 100))})?"
)
ANY_TIME = re.sub(r"\?P<\w+>", "?:", TIME.pattern)  # for use within other patterns
PART_OF_DAY = r"(?:in the (?:morning|afternoon|evening)|at night)"
HALF_DAY = 720  # minutes
FIRST_MORNING_HOUR = 5  # "two at night" is after midnight


def find_moment(text: str, now: datetime) -> Moment:
    """The day and the time that the words state."""
    said = SPOKEN_YEAR.sub(lambda year: f"{year[1]} {2000 + value(year[2])}", " ".join(expanded(text)))
    dated = find_day(said, now, past=False)
    rest = said.replace(dated.words, "") if dated else re.sub(DATE, "", said)
    match = TIME.search(rest)
    return Moment(dated.day if dated else None, *(time_of(match, rest) if match else (None, False)))


def time_of(match: re.Match[str], said: str) -> tuple[time, bool]:
    """For a match of TIME within these words: the time, and whether it may as well be twelve hours later."""
    if match["named"]:
        return time(0 if match["named"] == "midnight" else 12), False
    written = match["hour"] or match["of"]
    minutes = 60 * value(written) + _minutes(match)
    if value(written) > 12 or (written.startswith("0") and not match["meridiem"]):
        return _at(minutes), False
    minutes %= HALF_DAY
    if match["meridiem"]:
        is_later = match["meridiem"] == "p"
    elif NIGHT.search(said):
        is_later = minutes >= 60 * FIRST_MORNING_HOUR
    elif LATER.search(said) or MORNING.search(said):
        is_later = not MORNING.search(said)
    else:
        return _at(minutes), True
    return _at(minutes + HALF_DAY * is_later), False


def _at(minutes: int) -> time:
    return time(*divmod(minutes % (2 * HALF_DAY), 60))


def say_time(at: datetime) -> str:
    return f"{at.hour % 12 or 12}{f':{at:%M}' if at.minute else ''} {'am' if at.hour < 12 else 'pm'}"


def _minutes(match: re.Match[str]) -> int:
    if match["half"]:
        return 30
    if part := match["part"]:
        part = re.sub(r"^a | minutes?$", "", part)
        return ({"half": 30, "quarter": 15}.get(part) or value(part)) * (-1 if match["side"] == "to" else 1)
    return value(re.sub(r"^(?:oh|o|zero) ", "", match["minutes"] or "0"))
