"""Where a sentence names a day, and how that is said later on."""

import re
from datetime import date, datetime

from daemon.language.days import DayFinder
from daemon.language.en.dates import MONTH, NEAR, WEEKDAY
from daemon.language.en.dates import is_past as is_past
from daemon.language.en.dates import say_day as say_day
from daemon.language.en.numbers import COUNT, ORDINAL
from daemon.language.en.timespec import parse_time
from daemon.language.en.tokens import STOP_WORDS, any_of, expanded, is_verbatim

SPAN = rf"{COUNT} (?:day|night|week|fortnight|month|year)s?"
ANCHOR = rf"(?:today|tomorrow|yesterday|{WEEKDAY})"
DAY_NUMBER = rf"(?:{ORDINAL}|\d\d?)"
BOUNDS = "from|by|until|till|for|since|to|on|starting|before|after"
RELATIVE = (
    rf"(?<!every )(?<!for ){SPAN} (?:from |on )?{ANCHOR}|{ANCHOR} (?:week|fortnight)",
    rf"{SPAN} (?:ago(?: today| yesterday)?|back|from now(?! on))|(?:in|within) (?:about |another )?{SPAN}(?: time)?",
    rf"{NEAR}|(?:last|this past) {WEEKDAY}(?! (?:of|in) (?:{MONTH}|(?:the|a|each|every) month)\b)",
    rf"next week (?:on )?{WEEKDAY}|(?:on )?{WEEKDAY} (?:of )?next week|(?:next|this coming|this) {WEEKDAY}",
)
# "Two tablets a day from tomorrow" begins tomorrow, and not the day after.
RATE = re.compile(
    rf"\b(once|twice|times|(?!an? ){COUNT}(?: \w+){{0,3}}?) a "
    rf"(?=(?:day|night) |\w+ from (?:now on|today|tomorrow|{WEEKDAY}))"
)


def _as_in_an_order(words: str) -> str:
    """There, "a week back" would put something off, and "two nights" would repeat it."""
    return words.replace(" back", " ago").replace("nights", "days").replace("just now", "today")


_finder = DayFinder(
    lambda text: RATE.sub(r"\1 per ", " ".join(expanded(text))),
    lambda words, now: parse_time(_as_in_an_order(words), now),
    is_past,
    fixed=re.compile(
        rf"\b(?P<day>(?:the )?{DAY_NUMBER} (?:of )?{MONTH}|{MONTH} (?:the )?{DAY_NUMBER})"
        r"(?: (?P<year>(?:19|20)\d\d))?\b"
    ),
    relative=re.compile(rf"\b(?:{'|'.join(RELATIVE)})\b"),
    weekday=re.compile(
        rf"(?<!every )(?<!each )(?<!\ba )(?<!last )(?<!first )\b(?P<on>on )?{WEEKDAY}\b"
        # Not "Sunday lunches", where it says what kind.
        rf"(?(on)|(?= (?:{any_of(STOP_WORDS)}|morning|afternoon|evening|night)\b|$))"
    ),
    period=re.compile(
        rf"\bon the {ORDINAL}$|(?<!the )\b(?:this|last) (?:week|weekend|month|year)\b|\b(?:over|at) the weekend"
        rf"|\b(?:in|for|during|last|since) {MONTH}\b|\bsince (?:{WEEKDAY}|yesterday)"
    ),
    # "Ten pounds a week" is a rate.
    lasting=re.compile(
        rf"(?<!every )(?<!times )(?<!twice )(?<!once )\b(?:for |(?!an? (?!fortnight)))"
        rf"(?P<length>{SPAN})\b(?! old| ago)"
    ),
)
find_day, find_past_days, find_end = _finder.find_day, _finder.find_past_days, _finder.find_end


def with_dates(text: str, at: datetime, today: date, *, is_ahead: bool = False) -> str:
    """The text with "yesterday" and its like turned into dates."""
    days, past, unread = [], is_past(text) and not is_ahead, " ".join(expanded(text))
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
