"""Which day "yesterday" or "a week on Friday" was, given when it was said."""

import calendar
import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

from num2words import num2words

from daemon.language.en.numbers import COUNT, ORDINAL, value
from daemon.language.en.tokens import IRREGULAR_VERBS, STOP_WORDS, any_of, expanded, is_verbatim, word_set
from daemon.language.meaning import Dated, calendar_span

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
NEAR_DAYS = {
    "the day before yesterday": -2, "day before yesterday": -2, "the night before last": -2,
    "yesterday": -1, "last night": -1,
    "today": 0, "tonight": 0, "this morning": 0, "this afternoon": 0, "this evening": 0, "just now": 0,
    "tomorrow": 1, "the day after tomorrow": 2, "day after tomorrow": 2,
}  # fmt: skip
DAYS_IN = {"day": 1, "night": 1, "week": 7, "fortnight": 14}
MONTHS_IN = {"month": 1, "year": 12}
PAST_VERBS = word_set("was were had did done been went gone got put said told fell fallen") | frozenset(IRREGULAR_VERBS)
LOOKS_AHEAD = re.compile(
    r"\b(will|going to|due|coming|until|till|booked|scheduled|set for|moved? to|(is|are|am) (on|this|next)|need to)\b"
)

WEEKDAY, MONTH, NEAR = any_of(WEEKDAYS), any_of(MONTHS), any_of(NEAR_DAYS)
SPAN = rf"(?P<count>{COUNT}) (?P<unit>{any_of(DAYS_IN | MONTHS_IN)})s?"
ANCHOR = rf"(?P<anchor>today|tomorrow|yesterday|{WEEKDAY})"
BOUNDS = "from|by|until|till|for|since|to|on|starting|before|after"
YEAR = r"(?: (?P<year>(?:19|20)\d\d))?"

Match = re.Match[str]


def is_past(text: str) -> bool:
    said = expanded(text)
    if LOOKS_AHEAD.search(" ".join(said)):
        return False
    return any(word in PAST_VERBS or (len(word) > 4 and re.search(r"[^e]ed$", word)) for word in said)


def _later(day: date, match: Match, sign: int = 1) -> date:
    count = sign * value(match["count"])
    if match["unit"] in DAYS_IN:
        return day + timedelta(count * DAYS_IN[match["unit"]])
    year, month = divmod(day.year * 12 + day.month - 1 + count * MONTHS_IN[match["unit"]], 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _weekday(name: str, today: date, past: bool) -> date:
    ahead = (WEEKDAYS.index(name) - today.weekday()) % 7
    return today + timedelta(ahead - 7 if past else ahead or 7)


def _anchor(match: Match, today: date) -> date:
    name = match["anchor"]
    return today + timedelta(NEAR_DAYS[name]) if name in NEAR_DAYS else _weekday(name, today, past=False)


def _in_next_week(match: Match, today: date, _past: bool) -> date:
    return today + timedelta(7 - today.weekday() + WEEKDAYS.index(match["day"]))


def _calendar_day(match: Match, today: date, past: bool) -> date:
    month, day = MONTHS.index(match["month"]) + 1, value(match["day"])
    if match["year"]:
        return date(int(match["year"]), month, day)
    this_year = date(today.year, month, day)
    # Tense is a weak guide, so it moves the year only where the date is far off.
    if past and (this_year - today).days > 180:
        return this_year.replace(year=today.year - 1)
    if not past and (today - this_year).days > 30:
        return this_year.replace(year=today.year + 1)
    return this_year


# The first that fits is taken. The flag says whether the words depend on when they were said.
RULES: tuple[tuple[str, bool, Callable[[Match, date, bool], date]], ...] = (
    (rf"(?:the )?(?P<day>{ORDINAL}|\d\d?) (?:of )?(?P<month>{MONTH}){YEAR}", False, _calendar_day),
    (rf"(?P<month>{MONTH}) (?:the )?(?P<day>{ORDINAL}|\d\d?){YEAR}", False, _calendar_day),
    (rf"(?<!every ){SPAN} (?:from |on )?{ANCHOR}", True, lambda m, today, _: _later(_anchor(m, today), m)),
    (
        rf"{ANCHOR} (?P<unit>week|fortnight)",
        True,
        lambda m, t, _: _anchor(m, t) + timedelta(DAYS_IN[m["unit"]]),
    ),
    (rf"{SPAN} ago (?P<anchor>today|yesterday)", True, lambda m, today, _: _later(_anchor(m, today), m, -1)),
    (rf"{SPAN} (?:ago|back)", True, lambda m, today, _: _later(today, m, -1)),
    (rf"(?:in|within) (?:about |another )?{SPAN}(?: time)?", True, lambda m, today, _: _later(today, m)),
    (rf"{SPAN} from now(?! on)", True, lambda m, today, _: _later(today, m)),
    (rf"(?P<day>{NEAR})", True, lambda m, today, _: today + timedelta(NEAR_DAYS[m["day"]])),
    (
        rf"(?:last|this past) (?P<day>{WEEKDAY})(?! (?:of|in) (?:{MONTH}|(?:the|a|each|every) month)\b)",
        True,
        lambda m, today, _: _weekday(m["day"], today, True),
    ),
    (rf"next week (?:on )?(?P<day>{WEEKDAY})", True, _in_next_week),
    (rf"(?:on )?(?P<day>{WEEKDAY}) (?:of )?next week", True, _in_next_week),
    (rf"next (?P<day>{WEEKDAY})", True, _in_next_week),
    (
        rf"(?:this coming|this) (?P<day>{WEEKDAY})",
        True,
        lambda m, today, past: _weekday(m["day"], today, past),
    ),
)
BARE_WEEKDAY = re.compile(
    rf"(?<!every )(?<!each )(?<!\ba )(?<!last )(?<!first )\b(?P<on>on )?(?P<day>{WEEKDAY})\b"
    # Not "Sunday lunches", where it says what kind.
    rf"(?(on)|(?= (?:{any_of(STOP_WORDS)}|morning|afternoon|evening|night)\b|$))"
)
# "Two tablets a day from tomorrow" begins tomorrow, and not the day after.
RATE = re.compile(
    rf"\b(once|twice|times|(?!an? ){COUNT}(?: \w+){{0,3}}?) a "
    rf"(?=(?:day|night) |\w+ from (?:now on|today|tomorrow|{WEEKDAY}))"
)
DURATION = re.compile(rf"(?<!every )(?<!times )(?<!twice )(?<!once )\b(?:for )?{SPAN}\b(?! old| ago)")
RELATIVE_TIME = re.compile(rf"\b(?:{NEAR}|(?:last|next|this) (?:{WEEKDAY}|week|month|year))\b")
ONLY_A_TIME = re.compile(
    rf"(?:(?:the|of|last|next|this|past|in|ago|{COUNT}|{ORDINAL}) )*"
    rf"(?:{NEAR}|{WEEKDAY}s?|{any_of(set(MONTHS) - {'april', 'may', 'june'})}|{MONTH} (?:the )?{ORDINAL}|of {MONTH}"
    rf"|{ORDINAL}|(?:day|week|weekend|fortnight|month|year|morning|night)s?)"
    rf"(?: (?:ago|{ORDINAL}|mornings?|afternoons?|evenings?|nights?))*"
)


def find_day(text: str, at: datetime, past: bool | None = None) -> Dated | None:
    """The day that the text names. `past` overrides the guess from its tense."""
    said = RATE.sub(r"\1 per ", " ".join(expanded(text)))
    past = is_past(text) if past is None else past
    for pattern, relative, resolve in RULES:
        if match := re.search(rf"\b{pattern}\b", said):
            try:
                return Dated(resolve(match, at.date(), past), match[0], relative)
            except (ValueError, OverflowError):  # such as the thirtieth of February
                return None
    # Without a past tense, "on Monday" may as well be every Monday.
    if past and (match := BARE_WEEKDAY.search(said)):
        return Dated(_weekday(match["day"], at.date(), past), match[0], relative=True)
    return None


def find_past_days(text: str, now: datetime) -> tuple[tuple[date, date] | None, str]:
    """The day, the week, the month or the year that a question about the past names, and its words."""
    if dated := find_day(text, now, past=True):
        return (dated.day, dated.day), dated.words
    if match := re.search(rf"\bon the ({ORDINAL})$", text):
        recent = (now.date() - timedelta(days) for days in range(62))
        day = next(day for day in recent if day.day == min(31, max(1, value(match[1]))))
        return (day, day), match[0]
    if match := re.search(r"(?<!the )\b(this|last) (week|month|year)\b", text):
        return calendar_span(now.date(), match[2], -(match[1] == "last")), match[0]
    if match := re.search(rf"\b(in|for|during|last|since) ({MONTH})\b", text):
        first, last = calendar_span(now.date(), "month", -((now.month - 1 - MONTHS.index(match[2])) % 12))
        return (first, now.date() if match[1] == "since" else last), match[0]
    return None, ""


def find_end(text: str, at: datetime) -> date | None:
    """The day when a stretch such as "for a fortnight" runs out."""
    match = DURATION.search(" ".join(expanded(text)))
    if match is None or (match["count"] in ("a", "an") and match["unit"] != "fortnight" and "for" not in match[0]):
        return None  # "ten pounds a week" is a rate
    start = find_day(text, at)
    try:
        return _later(start.day if start else at.date(), match)
    except (ValueError, OverflowError):
        return None


def say_day(day: date, today: date) -> str:
    ordinal = num2words(day.day, to="ordinal_num")
    said = f"{WEEKDAYS[day.weekday()].title()}, {MONTHS[day.month - 1].title()} {ordinal}"
    return said if abs((day - today).days) < 300 else f"{said}, {day.year}"


def with_dates(text: str, at: datetime, today: date) -> str:
    """The text with "yesterday" and its like turned into dates."""
    days, past, unread = [], is_past(text), " ".join(expanded(text))
    while at.date() != today and (dated := find_day(unread, at, past)):
        unread = unread.replace(dated.words, "then", 1)
        if dated.relative:
            days.append((dated.words, say_day(dated.day, today), dated.day == today))
    # By way of a mark, so that a date that was put in is not taken for the next one's words.
    for number, (said, _, is_today) in enumerate(days):
        phrase = r"\W+".join(map(re.escape, said.split()))
        pattern = rf"(?i)(?:\b({BOUNDS}) )?(?:\bthe )?\b{phrase}\b(?!')"
        found = re.search(pattern, text)
        if found and not is_verbatim(found.end() - 1, text):
            lead = f"{found[1] or ''} today,".strip() if is_today else found[1] or "on"
            text = f"{text[: found.start()]}{lead} \0{number}\0{text[found.end() :]}"
    return re.sub(r"\0(\d+)\0", lambda mark: days[int(mark[1])][1], text)
