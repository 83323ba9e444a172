"""Written replies as a person would say them."""

import re
import unicodedata
from collections.abc import Callable

from num2words import num2words

from daemon.language.en.dates import MONTHS
from daemon.language.en.tokens import AUXILIARIES, CONJUNCTIONS, PREPOSITIONS

Match = re.Match[str]

TITLES = {"dr": "Doctor", "mr": "Mister", "mrs": "Missus", "ms": "Miz", "prof": "Professor"}
CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
UNITS = {"mg": "milligram", "ml": "millilitre", "kg": "kilogram", "km": "kilometre", "cm": "centimetre"}
CODE = re.compile(
    r"\b(pin|code|passcode|password|combo|combination|phone|mobile|account|keypad|padlock|safe|extension)\b",
    re.I,
)
MAX_QUANTITY_DIGITS = 6
OPENS_A_PHRASE = (AUXILIARIES | CONJUNCTIONS | PREPOSITIONS) - {"of", "up", "down", "off", "out"}
FIRST_PHRASE_WORDS = range(2, 8)
YEARS = range(1100, 2100)


def _whole(digits: str) -> str:
    return str(num2words(int(digits))).replace(",", "")


def say_digits(digits: str) -> str:
    return " ".join(_whole(digit) for digit in digits)


def _counted(amount: str, unit: str) -> str:
    whole, _, fraction = amount.replace(",", "").partition(".")
    said = f"{_whole(whole)} point {say_digits(fraction)}" if fraction else _whole(whole)
    return f"{said} {unit}{'' if amount == '1' else 's'}" if unit else said


def _money(match: Match) -> str:
    said = _counted(match[2], CURRENCIES[match[1]])
    return f"{said} {_whole(match[3])}" if match[3] and int(match[3]) else said


def _clock(match: Match) -> str:
    hour, minute, half = match[1], match[2] or "00", match[3]
    minutes = {"00": "" if half else " o'clock"}.get(minute, f" {'oh ' * (minute[0] == '0')}{_whole(minute)}")
    return f"{_whole(hour)}{minutes}" + {"a": " ay em", "p": " pee em", "": ""}[(half or "").lower()]


def _iso_date(match: Match) -> str:
    day, year = num2words(int(match[3]), to="ordinal"), num2words(int(match[1]), to="year")
    return f"{MONTHS[int(match[2]) - 1].title()} {day}, {year}"


def _digits(match: Match) -> str:
    digits = match[0]
    is_code = len(digits) > 2 and CODE.search(match.string)
    if is_code or len(digits) > MAX_QUANTITY_DIGITS or (len(digits) > 1 and digits[0] == "0"):
        return f" {say_digits(digits)} "
    return f" {num2words(int(digits), to='year') if int(digits) in YEARS else _whole(digits)} "


AMOUNT = r"\d{1,3}(?:,\d{3}){1,4}|\d{1,12}"
STEPS: tuple[tuple[str, str | Callable[[Match], str]], ...] = (
    (r"(?m)^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+", ""),  # list markers
    (r"(?<=\w)[ \t]*\n\s*", ", "),
    (r"[*_`#~|<>\[\]{}\\]", " "),
    (r"(?i)\b(dr|mrs?|ms|prof)\b\.?", lambda match: TITLES[match[1].lower()]),
    (r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)\b", _iso_date),
    (rf"([$£€])({AMOUNT})(?:\.(\d\d))?\b", _money),
    (r"(?i)\b(\d\d?)(?::([0-5]\d))? ?([ap])\.?m\b", _clock),
    (r"\b(\d\d?):([0-5]\d)\b()", _clock),
    (r"\b(\d{1,3})(?:st|nd|rd|th)\b", lambda match: num2words(int(match[1]), to="ordinal")),
    (
        rf"\b((?:{AMOUNT})(?:\.\d+)?) ?({'|'.join(UNITS)})\b",
        lambda match: _counted(match[1], UNITS[match[2]]),
    ),
    (r"\b\d{1,12}\.\d+\b|\b\d{1,3}(?:,\d{3}){1,4}\b", lambda match: _counted(match[0], "")),
    (r"\b\d+(?:-\d+){2,}\b|\b\d{3}-\d{4}\b", lambda match: ", ".join(map(say_digits, match[0].split("-")))),
    (r"\d+", _digits),
    (r"\s+", " "),
    (r" ([.,:;?!])", r"\1"),
)


def speakable(text: str) -> str:
    # Piper would read an emoji's name aloud.
    text = "".join(c for c in text if c in "\n°" or unicodedata.category(c) not in ("So", "Sk", "Cf", "Cc"))
    for pattern, replacement in STEPS:
        text = re.sub(pattern, replacement, text.replace("\ufe0f", ""))
    return text.strip()


def in_phrases(text: str) -> list[str]:
    """Speakable, and cut where a speaker might breathe, so that a short first phrase is ready soon."""
    said = speakable(text).split()
    inner = [count for count in FIRST_PHRASE_WORDS if count < len(said)]
    for count in inner:
        if said[count - 1].endswith(tuple(".,:;?!")):
            return [" ".join(said[:count]), " ".join(said[count:])]
    for count in inner if len(said) > max(FIRST_PHRASE_WORDS) else ():
        if said[count] in OPENS_A_PHRASE and said[count - 1] not in OPENS_A_PHRASE:
            return [" ".join(said[:count]) + ",", " ".join(said[count:])]  # the comma keeps the voice from falling
    return [" ".join(said)]
