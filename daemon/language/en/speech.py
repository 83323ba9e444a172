"""Written replies as a person would say them."""

import re
import unicodedata
from collections.abc import Callable

from num2words import num2words

from daemon.language.en.dates import MONTHS
from daemon.language.en.numbers import NUMBER_WORDS
from daemon.language.en.tokens import AUXILIARIES, CONJUNCTIONS, PREPOSITIONS, STOP_WORDS, any_of, is_verbatim

Match = re.Match[str]

TITLES = {"dr": "Doctor", "mr": "Mister", "mrs": "Missus", "ms": "Miz", "prof": "Professor"}
CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
UNITS = {
    "mcg": "microgram", "µg": "microgram", "mg": "milligram", "g": "gram", "kg": "kilogram", "oz": "ounce",
    "lb": "pound", "lbs": "pound", "ml": "millilitre", "mL": "millilitre", "cl": "centilitre", "l": "litre",
    "L": "litre", "fl oz": "fluid ounce", "tsp": "teaspoon", "tbsp": "tablespoon", "Tbsp": "tablespoon",
    "mm": "millimetre", "cm": "centimetre", "m": "metre", "km": "kilometre", "ft": "foot", "m²": "square metre",
    "m³": "cubic metre", "mph": "mile per hour", "km/h": "kilometre per hour", "rpm": "revolution per minute",
    "psi": "pound per square inch", "kPa": "kilopascal", "W": "watt", "kW": "kilowatt", "kWh": "kilowatt hour",
    "V": "volt", "A": "amp", "mAh": "milliamp hour", "Hz": "hertz", "dB": "decibel", "kcal": "kilocalorie",
    "sec": "second", "secs": "second", "min": "minute", "mins": "minute", "h": "hour", "hr": "hour", "hrs": "hour",
    "°C": "degree Celsius", "°F": "degree Fahrenheit", "°": "degree", "%": "percent",
}  # fmt: skip
PLURALS = {"foot": "feet", "hertz": "hertz", "percent": "percent"}
FRACTIONS = {"1/2": "a half", "1/3": "a third", "2/3": "two thirds", "1/4": "a quarter", "3/4": "three quarters",
             "1/8": "an eighth"}  # fmt: skip
CODE = re.compile(
    r"\b(pin|code|passcode|password|combo|combination|phone|mobile|account|keypad|padlock|safe|extension)\b",
    re.I,
)
# A voice passes over these, and a code is not whole without them.
SIGNS = {"#": "hash", "*": "star", "_": "underscore", "!": "exclamation mark", "?": "question mark", "~": "tilde",
         "<": "less than", ">": "more than"}  # fmt: skip
MAX_QUANTITY_DIGITS = 6
OPENS_A_PHRASE = (AUXILIARIES | CONJUNCTIONS | PREPOSITIONS) - {"of", "up", "down", "off", "out"}
FIRST_PHRASE_WORDS = range(2, 8)
SAID_WHOLE, LONG_PHRASE = 5, 16  # words
YEARS = range(1100, 2100)


def _whole(digits: str) -> str:
    return str(num2words(int(digits))).replace(",", "")


def say_digits(digits: str) -> str:
    return " ".join(_whole(digit) for digit in digits)


def _counted(amount: str, unit: str) -> str:
    whole, _, fraction = amount.replace(",", "").partition(".")
    said = f"{_whole(whole)} point {say_digits(fraction)}" if fraction else _whole(whole)
    return f"{said} {unit if amount == '1' else _plural(unit)}" if unit else said


def _plural(unit: str) -> str:
    return PLURALS.get(unit) or re.sub(r"(?= per | [A-Z])|$", "s", unit, count=1)


def _fraction(match: Match) -> str:
    said, unit = FRACTIONS[match[2]], UNITS.get(match[3] or "", "")
    if match[1]:
        return f"{_whole(match[1])} and {said} {unit and _plural(unit)}"
    return f"{said} of a {unit}" if unit else said


def _unpacked(match: Match) -> str:
    """A sign such as ½ is a fraction wherever it stands, where 1/2 may be a date."""
    fraction = unicodedata.normalize("NFKC", match[2]).replace("⁄", "/")
    if re.match(f" ?(?:{UNIT})", match.string[match.end() :]):
        return f"{match[1]} {fraction}" if match[1] else fraction
    return f"{match[1]} and {FRACTIONS[fraction]}" if match[1] else FRACTIONS[fraction]


def _with_its_signs(match: Match) -> str:
    """In a code, and not where they only end a sentence or stress a word."""
    word = match[0].rstrip(".,")
    is_a_password = is_verbatim(match.start(), match.string) and bool(CODE.search(match.string))
    body = word.removesuffix("?") if is_a_password else word.rstrip("!?")
    is_a_code = is_a_password or any(map(str.isdigit, body)) or "@" in body or body in SIGNS
    if not is_a_code or body.startswith("**"):
        return match[0]
    return "".join(f" {SIGNS[sign]} " if sign in SIGNS else sign for sign in body) + match[0][len(body) :]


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
# "Flat 2A" and "size 5L" have no units, so a capital letter that could be a name's must stand apart.
UNIT = rf"(?:(?<= )[AL]|{any_of(re.escape(unit) for unit in UNITS if unit not in ('A', 'L'))})(?![\w'’])"
MEASURE = rf"{UNIT}|(?:cup|teaspoon|tablespoon|pint|inch|pound|litre|tablet|hour|minute|degree)"
STEPS: tuple[tuple[str, str | Callable[[Match], str]], ...] = (
    (r"(?:(\d) ?)?([½⅓⅔¼¾⅛])", _unpacked),
    (r"(?m)^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+", ""),  # list markers
    (r"(?<=\w)[ \t]*\n\s*", ", "),
    (r"\S*[^\w\s]\S*|\S+_\S+", _with_its_signs),
    (r"[*_`#~|<>\[\]{}\\]", " "),
    (
        rf"\b([Dd]r|[Mm]rs?|[Mm]s|[Pp]rof)\b\.?(?= (?!{any_of(STOP_WORDS)}\b)[^\W\d])",
        lambda match: TITLES[match[1].lower()],
    ),
    (r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)\b", _iso_date),
    (rf"([$£€])({AMOUNT})(?:\.(\d\d))?\b", _money),
    (r"(?i)\b(\d\d?)(?::([0-5]\d))? ?([ap])\.?m\b", _clock),
    (r"\b(\d\d?):([0-5]\d)\b()", _clock),
    (r"\b(\d{1,3})(?:st|nd|rd|th)\b", lambda match: num2words(int(match[1]), to="ordinal")),
    (rf"\b(?:(\d{{1,3}}) )?(?<!/)({any_of(FRACTIONS)})(?:(?= ?{UNIT}) ?({UNIT})|(?= (?:{MEASURE})))", _fraction),
    (r"(?:(?<![\w-])-|(?<=: )- |−)(?=[\d.]+ ?(?:°|degree))", "minus "),
    (rf"(?<=\d) ?[-–] ?(?=[\d.]{{1,5}} ?(?:{MEASURE}))", " to "),
    (
        rf"(?<![$£€])\b((?:{AMOUNT})(?:\.\d+)?) ?({UNIT})",
        lambda match: _counted(match[1], UNITS[match[2]]),
    ),
    (r"\b\d{1,12}\.\d+\b|\b\d{1,3}(?:,\d{3}){1,4}\b", lambda match: _counted(match[0], "")),
    (r"\b\d+(?:-\d+){2,}\b|\b\d{3}-\d{4}\b", lambda match: ", ".join(map(say_digits, match[0].split("-")))),
    (r"\d+", _digits),
    (r"\s+", " "),
    (r" ([.,:;?!])", r"\1"),
)


def speakable(text: str) -> str:
    text = re.sub("[°º˚] ?(?=[CF]\\b)", "°", text.replace("℃", "°C").replace("℉", "°F"))
    # Piper would read an emoji's name aloud.
    text = "".join(c for c in text if c in "\n°" or unicodedata.category(c) not in ("So", "Sk", "Cf", "Cc"))
    for pattern, replacement in STEPS:
        text = re.sub(pattern, replacement, text.replace("\ufe0f", ""))
    return text.strip()


def in_phrases(text: str) -> list[str]:
    """Speakable, and cut where a speaker might breathe. A short first phrase is ready soon, and none is long."""
    said, parts = speakable(text).split(), []
    cut = _first_cut(said)
    while cut := cut or _later_cut(said):
        parts.append(" ".join(said[:cut]) + "," * (cut not in _stops(said)))  # it keeps the voice from falling
        said, cut = said[cut:], 0
    return [*parts, " ".join(said)]


def _first_cut(said: list[str]) -> int:
    stops = _stops(said)
    openings = [count for count in _openings(said) if len(said) > SAID_WHOLE and count + 1 not in stops]
    return min((count for count in (*stops, *openings) if count in FIRST_PHRASE_WORDS), default=0)


def _later_cut(said: list[str]) -> int:
    """The voice keeps as much memory as its longest phrase needed."""
    stops, openings = (_stops(said), _openings(said)) if len(said) > LONG_PHRASE else ([], [])
    within = ([count for count in places if count <= LONG_PHRASE] for places in (stops, openings))
    return next((each[-1] for each in within if each), min([*stops, *openings], default=0))


def _stops(said: list[str]) -> list[int]:
    return [count for count in range(1, len(said)) if said[count - 1].endswith(tuple(".,:;?!"))]


def _openings(said: list[str]) -> list[int]:
    """But for those within "two hundred and five" or "ten to six"."""
    opens = [word in OPENS_A_PHRASE for word in said]
    counts = (count for count in range(1, len(said)) if opens[count] and not opens[count - 1])
    return [count for count in counts if not (said[count] in ("and", "to", "past") and said[count - 1] in NUMBER_WORDS)]
