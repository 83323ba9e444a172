"""Where a sentence names a day, and how that is said later on."""

import re
from datetime import date, datetime

from daemon.language.days import DayFinder
from daemon.language.zh.dates import NEAR, WEEK, WEEKDAY
from daemon.language.zh.dates import is_past as is_past
from daemon.language.zh.dates import say_day as say_day
from daemon.language.zh.numbers import COUNT
from daemon.language.zh.timespec import parse_time
from daemon.language.zh.tokens import plain

SHIFT = r"(?:上上|下下|上|下|这|本)个?"
SPAN = rf"{COUNT}个?(?:天|{WEEK}|月|年)"

_finder = DayFinder(
    plain,
    lambda words, now: parse_time(words + "天" * (len(words) == 1), now),  # the 今 of 今晚
    lambda text: any(sign in text for sign in ("刚", "已经", "上回", "上次")) or text.endswith(("过", "了", "的")),
    fixed=re.compile(
        rf"(?:(?P<year>\d{{4}})年)?(?P<day>(?:二[零〇][零〇一二三四五六七八九]{{2}}年)?{COUNT}月{COUNT}"
        r"(?:[号日]|$|(?![点个块次份底])))"
    ),
    relative=re.compile(
        rf"{SHIFT}月{COUNT}[号日]|(?<![晚早马]){SHIFT}{WEEKDAY}|(?<![提每]){SPAN}[以之]?前|{SPAN}[以之]?后|{NEAR}"
    ),
    weekday=re.compile(WEEKDAY),
    period=re.compile(rf"{SHIFT}(?:{WEEK}(?![一二三四五六日天])|月)|(?<![个每]){COUNT}月份?(?![底初中])"),
    lasting=re.compile(rf"(?:连[吃用续]|要[吃用]|保质期是?|有效期是?|借期?)(?P<length>{SPAN})"),
)
find_day, find_past_days, find_end = _finder.find_day, _finder.find_past_days, _finder.find_end


def with_dates(text: str, at: datetime, today: date, *, is_ahead: bool = False) -> str:
    days, unread = [], text
    while at.date() != today and (dated := find_day(unread, at, past=False)) and dated.words in unread:
        unread = unread.replace(dated.words, "、", 1)
        if dated.relative:
            days.append((dated.words, "今天" if dated.day == today else say_day(dated.day, today)))
    for said, day in days:
        text = text.replace(said, day, 1)
    return text
