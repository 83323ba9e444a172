"""The words for days, and the signs of a past tense."""

import re
from datetime import date

from num2words import num2words

from daemon.language.en.numbers import COUNT, ORDINAL
from daemon.language.en.tokens import IRREGULAR_VERBS, any_of, expanded, word_set

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
NEAR_DAYS = (
    "the day before yesterday", "day before yesterday", "the night before last", "yesterday", "last night", "today",
    "tonight", "this morning", "this afternoon", "this evening", "just now", "tomorrow", "the day after tomorrow",
    "day after tomorrow",
)  # fmt: skip
PAST_VERBS = word_set("was were had did done been went gone got put said told fell fallen") | frozenset(IRREGULAR_VERBS)
LOOKS_AHEAD = re.compile(
    r"\b(will|going to|due|coming|until|till|booked|scheduled|set for|moved? to|(is|are|am) (on|this|next)|need to)\b"
)

WEEKDAY, MONTH, NEAR = any_of(WEEKDAYS), any_of(MONTHS), any_of(NEAR_DAYS)
RELATIVE_TIME = re.compile(rf"\b(?:{NEAR}|(?:last|next|this) (?:{WEEKDAY}|week|month|year))\b")
ONLY_A_TIME = re.compile(
    rf"(?:(?:the|of|last|next|this|past|in|ago|{COUNT}|{ORDINAL}) )*"
    rf"(?:{NEAR}|{WEEKDAY}s?|{any_of(set(MONTHS) - {'april', 'may', 'june'})}|{MONTH} (?:the )?{ORDINAL}|of {MONTH}"
    rf"|{ORDINAL}|(?:day|week|weekend|fortnight|month|year|morning|night)s?)"
    rf"(?: (?:ago|{ORDINAL}|mornings?|afternoons?|evenings?|nights?))*"
)


def is_past(text: str) -> bool:
    said = expanded(text)
    if LOOKS_AHEAD.search(" ".join(said)):
        return False
    return any(word in PAST_VERBS or (len(word) > 4 and word.endswith("ed") and word[-3] != "e") for word in said)


def say_day(day: date, today: date) -> str:
    ordinal = num2words(day.day, to="ordinal_num")
    said = f"{WEEKDAYS[day.weekday()].title()}, {MONTHS[day.month - 1].title()} {ordinal}"
    return said if abs((day - today).days) < 300 else f"{said}, {day.year}"
