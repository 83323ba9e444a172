"""When a reminder is for. The patterns read `expanded` words."""

import re
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from daemon.language.en.dates import BARE_WEEKDAY, NEAR, WEEKDAY, WEEKDAYS, find_day, is_past
from daemon.language.en.lists import listed
from daemon.language.en.numbers import COUNT, ORDINAL, value
from daemon.language.en.times import ANY_TIME, DATE, TIME, time_of
from daemon.language.en.words import expanded
from daemon.language.schedule import Repeat, Schedule

SECONDS_IN = {"second": 1, "sec": 1, "minute": 60, "min": 60, "hour": 3600}
SHARES = {"half": 0.5, "quarter": 0.25, "three quarters": 0.75}
HOURS = {"morning": time(9), "afternoon": time(15), "evening": time(19), "night": time(20), "tonight": time(20)}
UNIT = r"(?:second|sec|minute|min|hour)"
AMOUNT = rf"(?:(?:a )?(?:half|quarter|three quarters)(?: of)?(?: an?)?|\d{{1,3}}\.\d+|{COUNT}(?: and a half)?)"
LENGTH = rf"{AMOUNT} {UNIT}s?(?: and a half)?(?: (?:and )?{AMOUNT} {UNIT}s?){{0,2}}"
PART = r"(?:morning|afternoon|evening|night)"
SOME_DAYS = rf"{WEEKDAY}s?(?: (?:and )?{WEEKDAY}s?)*"
REPEAT = (
    rf"(?:(?:every|each) (?:(?P<count>other|{COUNT}) )?(?P<unit>minute|hour|day|weekday|weekend|week|fortnight|month"
    rf"|year|{PART}|{SOME_DAYS})s?|(?P<adverb>hourly|daily|weekly|monthly|yearly)"
    rf"|on (?P<plural>weekdays|weekends|{WEEKDAY}s(?: (?:and )?{WEEKDAY}s)*))"
)
ADVERBS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month", "yearly": "year"}
DAY = (
    rf"(?:(?:on )?{DATE}|(?:on )?(?:this coming |this |next week (?:on )?|next |a week on )?{WEEKDAY}(?: next week)?"
    rf"|{NEAR}|on the {ORDINAL}(?: of (?:the|each|every) month)?|in {COUNT} (?:day|week|fortnight|month"
    r"|year)s?(?: time)?"
    r"|next (?:week|month))"
)
PIECE = (
    rf"(?:(?:in|after) {LENGTH}(?: time)?|{LENGTH} from now|{re.sub(r'[?]P<[a-z]+>', '?:', REPEAT)}|{DAY}"
    rf"|(?:at|by|around) {ANY_TIME}|(?:in the |at )?{PART})"
)
LEADING = re.compile(rf"^(?:{PIECE}(?: |$))+")
TRAILING = re.compile(rf"(?: {PIECE})+$")
# A recogniser writes "to" as "two".
CONNECTIVE = re.compile(r"^(?:to|two|that|about|of)\b ?")
calendar_words = "today tonight tomorrow day week fortnight month"  # besides the names of days and months


def find_schedule(text: str, now: datetime) -> tuple[Schedule, str]:
    """When, and what is left of the words."""
    said = " ".join(expanded(text))
    when = leading[0].strip() if (leading := LEADING.match(said)) else ""
    rest = said[len(when) :].strip()
    # In "tomorrow, that the dentist is at three", the second time is the dentist's.
    if (trailing := TRAILING.search(f" {rest}")) and (
        not when or (rest.startswith("to ") and _adds_an_hour(when, trailing[0], now))
    ):
        when, rest = when + trailing[0], rest[: max(0, trailing.start() - 1)]
    return _schedule(when.strip(), now), CONNECTIVE.sub("", rest)


def _adds_an_hour(when: str, more: str, now: datetime) -> bool:
    so_far, added = _schedule(when, now), _schedule(more.strip(), now)
    return not (so_far.after or re.search(rf"\bat {ANY_TIME}", when) or added.day or added.after)


def _schedule(when: str, now: datetime) -> Schedule:
    recurring = re.search(REPEAT, when)
    once = when.replace(recurring[0], "") if recurring else when
    if length := re.search(rf"\b(?:in|after) ({LENGTH})|({LENGTH}) from now", once):
        return Schedule(after=_length(length[0]), repeat=_repeat(recurring, None, once, now))
    day = _day(once, now)
    hour: time | None
    stated = re.search(r"\b(?:at|by|around) ", re.sub("at night", "", once))
    if stated and (clock := TIME.match(once.replace("at night", ""), stated.end())):
        hour, either_half = time_of(clock, when)
    else:
        hour, either_half = next((HOURS[word] for word in when.split() if word in HOURS), None), False
    if day is None and re.search(DATE, once):  # such as the thirtieth of February
        return Schedule()
    repeat = _repeat(recurring, day, once, now)
    # "Every Friday" starts from today, which may be one.
    return Schedule(None if repeat and repeat.on else day, hour, either_half, repeat=repeat)


def _day(when: str, now: datetime) -> date | None:
    today = now.date()
    if dated := find_day(when, now, past=False):
        return dated.day
    if named := re.search(WEEKDAY, when):
        return today + timedelta((WEEKDAYS.index(named[0]) - today.weekday()) % 7 or 7)
    if (ordinal := re.search(rf"on the ({ORDINAL})\b", when)) and not re.search(DATE, when):
        days = (today + timedelta(ahead) for ahead in range(1, 63))
        return next((day for day in days if day.day == value(ordinal[1])), None)
    if unit := re.search(r"next (week|month)", when):
        return today + (relativedelta(weeks=1) if unit[1] == "week" else relativedelta(months=1))
    return None


def _repeat(match: re.Match[str] | None, day: date | None, once: str, now: datetime) -> Repeat | None:
    if match is None:
        return Repeat("month", 1, (day.day,)) if day and re.search("(?:each|every) month", once) else None
    unit = match["unit"] or match["plural"] or ADVERBS[match["adverb"]]
    every = max(1, 2 if match["count"] == "other" else value(match["count"] or "1"))
    if unit.startswith(("weekday", "weekend")):
        return Repeat("week", every, (5, 6) if unit.startswith("weekend") else (0, 1, 2, 3, 4))
    if named := re.findall(WEEKDAY, unit):
        return Repeat("week", every, tuple(sorted(set(map(WEEKDAYS.index, named)))))
    if unit == "month":
        return Repeat(unit, every, ((day or now).day,))
    return Repeat("week", 2) if unit == "fortnight" else Repeat("day" if unit in HOURS else unit, every)


def _length(said: str) -> timedelta:
    seconds = 0.0
    for amount, unit, half_more in re.findall(rf"\b({AMOUNT}) ({UNIT})s?\b( and a half\b(?! {UNIT}))?", said):
        count = amount.removesuffix(" and a half")
        share = SHARES.get(re.sub(r"^a | (?:of|an?)\b", "", count))
        number = share or (float(count) if count[0].isdigit() else value(count))
        seconds += SECONDS_IN[unit] * (number + 0.5 * (count != amount or bool(half_more)))
    return timedelta(seconds=round(seconds))


def find_coming_day(text: str, at: datetime) -> date | None:
    """The day of something that is still to happen. Here a bare "on Friday" is the next one."""
    if dated := find_day(text, at):
        return dated.day if dated.day > at.date() or (dated.day == at.date() and not is_past(text)) else None
    bare = BARE_WEEKDAY.search(" ".join(expanded(text)))
    return _day(bare["day"], at) if bare else None


def find_days(text: str, now: datetime, past: bool) -> tuple[date, date] | None:
    """The first and the last day of "this week", "the weekend" or "yesterday"."""
    said, today = " ".join(expanded(text)), now.date()
    monday = today - timedelta(today.weekday())
    if match := re.search(r"\b(next |last )?week(end)?$", said):
        monday += timedelta({"next ": 7, "last ": -7}.get(match[1], 0))
        first = monday + timedelta(5 if match[2] else 0)
        return first if past else max(first, today), monday + timedelta(6)
    if match := re.search(r"\b(this|next|last) month$", said):
        first = today + relativedelta(months={"this": 0, "next": 1, "last": -1}[match[1]], day=1)
        return first if past else max(first, today), first + relativedelta(day=31)
    dated = find_day(said, now, past)
    day = dated.day if dated else _day(said, now)
    return (day, day) if day else None


def say_duration(length: timedelta) -> str:
    minutes, seconds = divmod(round(length.total_seconds()), 60)
    counts = {"hour": minutes // 60, "minute": minutes % 60, "second": seconds if minutes < 10 else 0}
    return listed([f"{count} {unit}{'s' * (count != 1)}" for unit, count in counts.items() if count] or ["0 seconds"])


def say_repeat(repeat: Repeat) -> str:
    if repeat.unit == "week" and repeat.on and repeat.every == 1:
        return "every " + (
            "weekday" if repeat.on == (0, 1, 2, 3, 4) else listed([WEEKDAYS[day].title() for day in repeat.on])
        )
    return f"every {repeat.unit}" if repeat.every == 1 else f"every {repeat.every} {repeat.unit}s"
