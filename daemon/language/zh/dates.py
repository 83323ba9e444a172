"""Which day 昨天 or 下礼拜三 was, given when it was said."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from daemon.language.meaning import Dated, calendar_span
from daemon.language.zh.numbers import COUNT, digits_in, value
from daemon.language.zh.tokens import plain

Match = re.Match[str]

NEAR_DAYS = {"大前": -3, "前": -2, "昨": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
NEAR = r"(?<![之以提往饭最])(?P<near>大前|大后|前|昨|今|明|后)(?:天|儿个?|日|(?<=[昨今明])(?=[早晚]))"
WEEKDAYS = "一二三四五六日"
WEEK = r"(?:礼拜|星期|周)"
WEEKDAY = rf"{WEEK}(?P<weekday>[{WEEKDAYS}天])"
SHIFT = r"(?P<shift>上上|下下|上|下|这|本)个?"
SHIFTS = {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}
SPAN = rf"(?P<count>{COUNT})个?(?P<unit>天|{WEEK}|月|年)"
CALENDAR_DAY = (
    rf"(?:(?P<year>\d{{4}}|二[零〇][零〇一二三四五六七八九]{{2}})年)?"
    rf"(?P<month>{COUNT})月(?P<day>{COUNT})(?:[号日]|$|(?![点个块次份底]))"
)
PAST = re.compile(r"刚|已经|上[回次]|过$|[了的]$")


def weekday_of(name: str) -> int:
    return WEEKDAYS.index(name.replace("天", "日"))


def _later(day: date, match: Match, sign: int = 1) -> date:
    unit = {"天": "days", "月": "months", "年": "years"}.get(match["unit"], "weeks")
    return day + relativedelta(**{unit: sign * value(match["count"])})  # type: ignore[arg-type]


def _calendar_day(match: Match, today: date, past: bool) -> date:
    day = date(
        int(digits_in(match["year"].replace("〇", "零"))) if match["year"] else today.year,
        value(match["month"]),
        value(match["day"]),
    )
    years_off = 0 if match["year"] else -((day - today).days > 180) if past else (today - day).days > 30
    return day + relativedelta(years=years_off)


def _in_week(match: Match, today: date, _past: bool) -> date:
    return today + timedelta(7 * SHIFTS[match["shift"]] - today.weekday() + weekday_of(match["weekday"]))


def _in_month(match: Match, today: date, _past: bool) -> date:
    return (today + relativedelta(months=SHIFTS[match["shift"]])).replace(day=value(match["day"]))


# The first that fits is taken. The flag says whether the words depend on when they were said.
RULES: tuple[tuple[str, bool, Callable[[Match, date, bool], date]], ...] = (
    (rf"{SHIFT}月(?P<day>{COUNT})[号日]", True, _in_month),
    (CALENDAR_DAY, False, _calendar_day),
    (rf"(?<![晚早马]){SHIFT}{WEEKDAY}", True, _in_week),
    (rf"(?<![提每]){SPAN}[以之]?前", True, lambda m, today, _: _later(today, m, -1)),
    (rf"{SPAN}[以之]?后", True, lambda m, today, _: _later(today, m)),
    (NEAR, True, lambda m, today, _: today + timedelta(NEAR_DAYS[m["near"]])),
)


def find_day(text: str, at: datetime, past: bool | None = None) -> Dated | None:
    said, today = plain(text), at.date()
    for pattern, relative, resolve in RULES:
        if match := re.search(pattern, said):
            try:
                return Dated(
                    resolve(match, today, bool(PAST.search(said)) if past is None else past), match[0], relative
                )
            except (ValueError, OverflowError):
                return None
    # Without a sign of the past, 周一 may as well be every Monday.
    if past and (match := re.search(WEEKDAY, said)):
        return Dated(today - timedelta((today.weekday() - weekday_of(match["weekday"])) % 7 or 7), match[0], True)
    return None


def find_end(text: str, at: datetime) -> date | None:
    match = re.search(rf"(?:连[吃用续]|要[吃用]|保质期是?|有效期是?|借期?){SPAN}", plain(text))
    start = find_day(text, at)
    try:
        return _later(start.day if start else at.date(), match) if match else None
    except (ValueError, OverflowError):
        return None


def find_past_days(text: str, now: datetime) -> tuple[tuple[date, date] | None, str]:
    if dated := find_day(text, now, past=True):
        return (dated.day, dated.day), dated.words
    if match := re.search(rf"{SHIFT}(?P<unit>{WEEK}|月)", text):
        return calendar_span(now.date(), "month" if match["unit"] == "月" else "week", SHIFTS[match["shift"]]), match[0]
    if (match := re.search(rf"(?<![个每])({COUNT})月份?(?![底初中])", text)) and 1 <= value(match[1]) <= 12:
        return calendar_span(now.date(), "month", -((now.month - value(match[1])) % 12)), match[0]
    return None, ""


def say_day(day: date, today: date) -> str:
    year = f"{day.year}年" * (abs((day - today).days) >= 300)
    return f"{year}{day.month}月{day.day}号星期{WEEKDAYS[day.weekday()]}"


def with_dates(text: str, at: datetime, today: date) -> str:
    days, unread = [], text
    while at.date() != today and (dated := find_day(unread, at, past=False)) and dated.words in unread:
        unread = unread.replace(dated.words, "、", 1)
        if dated.relative:
            days.append((dated.words, "今天" if dated.day == today else say_day(dated.day, today)))
    for said, day in days:
        text = text.replace(said, day, 1)
    return text


def is_past(text: str) -> bool:
    return any(sign in text for sign in ("刚", "已经", "了", "过", "昨", "前天"))
