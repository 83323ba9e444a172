"""Times of day, and when a reminder is for. The patterns read `standard` words."""

import re
from datetime import date, datetime, time, timedelta

from daemon.language.meaning import Moment
from daemon.language.schedule import Repeat, Schedule
from daemon.language.zh.dates import WEEKDAYS, find_coming_day, find_day, weekday_of
from daemon.language.zh.numbers import COUNT, value
from daemon.language.zh.words import standard

HOURS = {"凌晨": 5, "早": 9, "上午": 9, "中午": 12, "下午": 15, "傍晚": 18, "晚": 20, "夜": 21}
PART = r"(?:凌晨|早[上晨]?|上午|中午|下午|傍晚|晚上?|夜里)"
CLOCK = rf"(?P<hour>{COUNT})(?:[点:]钟?(?:(?P<named>半|一刻|三刻)|零?(?P<minutes>{COUNT})分?)?)整?"
LENGTH = rf"(?:(?:{COUNT}个?半?|半个?)(?:小时|钟头|分钟?|秒钟?)零?|一刻钟)+"
SECONDS_IN = {"小": 3600, "钟": 3600, "分": 60, "秒": 1, "刻": 900}
UNITS = {"分钟": "minute", "小时": "hour", "天": "day", "晚": "day", "周": "week", "月": "month", "年": "year"}
REPEAT = (
    rf"每(?P<count>{COUNT})?个?(?P<unit>工作日|周末|(?:周[{WEEKDAYS}]+[和跟]?)+(?![点:十])"
    rf"|周[{WEEKDAYS}]|分钟|小时|天|周|月|年|(?=晚))"
)
DAY = (
    rf"(?:(?:大?后|今|明)(?:天|(?=[早晚]))|(?:下下|[下这本])?个?周[{WEEKDAYS}]"
    rf"|(?:{COUNT}月|[下这]个?月)?{COUNT}[号日]|{COUNT}(?:天|周|个月)[以之]?后)"
)
PIECE = re.sub(r"\?P<\w+>", "?:", rf"(?:过{LENGTH}|{LENGTH}[以之]?后|{REPEAT}|{DAY}|{PART}|{CLOCK})")
NOON = 12
calendar_words = (
    "下周 下个 这周 周一 周二 周三 周四 周五 周六 周日 一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月"
)


def find_moment(text: str, now: datetime) -> Moment:
    said = standard(text)
    dated = find_day(said, now, past=False)
    return Moment(dated.day if dated else None, *_time(said.replace(dated.words, "") if dated else said))


def find_schedule(text: str, now: datetime) -> tuple[Schedule, str]:
    said = standard(text)
    when = leading[0] if (leading := re.match(rf"(?:[在到]?{PIECE}(?:的时候)?)+", said)) else ""
    rest = said[len(when) :]
    if length := re.search(rf"过({LENGTH})|({LENGTH})[以之]?后", when):
        return Schedule(after=_length(length[1] or length[2])), rest
    recurring = re.search(REPEAT, when)
    once = when.replace(recurring[0], "", 1) if recurring else when
    named = re.search(DAY, once)
    day = _day(named[0], now) if named else None
    if named and day is None:
        return Schedule(), rest
    hour, either_half = _time(once.replace(named[0], "", 1) if named else once)
    hour = hour or next((time(usual) for part, usual in HOURS.items() if part in once), None)
    repeat = _repeat(recurring, day or now.date()) if recurring else None
    return Schedule(None if repeat and repeat.on else day, hour, either_half, repeat=repeat), rest


def _day(said: str, now: datetime) -> date | None:
    if match := re.fullmatch(rf"({COUNT})[号日]", said):
        days = (now.date() + timedelta(ahead) for ahead in range(1, 63))
        return next((day for day in days if day.day == value(match[1])), None)
    return find_coming_day(said if len(said) > 1 else f"{said}天", now)


def _time(said: str) -> tuple[time | None, bool]:
    if (clock := re.search(CLOCK, said)) is None:
        return None, False
    hour = value(clock["hour"])
    minutes = {"半": 30, "一刻": 15, "三刻": 45}.get(clock["named"]) or value(clock["minutes"] or "0")
    if hour > 23 or minutes > 59:
        return None, False
    usual = next((usual for part, usual in HOURS.items() if part in said), None)
    if hour > NOON:
        return time(hour, minutes), False
    # 中午十一点 is before noon, and 夜里两点 after midnight.
    is_later = (
        usual is not None
        and usual >= NOON
        and not (usual == NOON and 9 < hour < NOON)
        and not (usual >= 20 and hour % NOON < 5)
    )
    return time(hour % NOON + NOON * is_later, minutes), usual is None


def _repeat(match: re.Match[str], day: date) -> Repeat:
    unit, every = match["unit"] or "天", min(999, max(1, value(match["count"] or "1")))
    if unit in UNITS:
        return Repeat(UNITS[unit], every, (day.day,) if unit == "月" else ())
    named = {"工作日": "一二三四五", "周末": "六日"}.get(unit, unit)
    return Repeat("week", every, tuple(sorted({weekday_of(name) for name in named if name in WEEKDAYS})))


def _length(said: str) -> timedelta:
    found = re.findall(rf"({COUNT})?个?(半)?个?([小钟分秒刻])[时头钟]?", said)
    return timedelta(
        seconds=sum(SECONDS_IN[unit] * (value(count or "0") + 0.5 * bool(half)) for count, half, unit in found)
    )


def say_time(at: datetime) -> str:
    part = next(
        name
        for name, before in (("凌晨", 5), ("上午", 12), ("中午", 13), ("下午", 18), ("晚上", 24))
        if at.hour < before
    )
    return f"{part}{at.hour - NOON * (at.hour > NOON)}点" + f"{at.minute}分" * bool(at.minute)


def say_duration(length: timedelta) -> str:
    minutes, seconds = divmod(round(length.total_seconds()), 60)
    counts = {"小时": minutes // 60, "分钟": minutes % 60, "秒": seconds if minutes < 10 else 0}
    return "".join(f"{count}{unit}" for unit, count in counts.items() if count) or "0秒"


def say_repeat(repeat: Repeat) -> str:
    if repeat.unit == "week" and repeat.on and repeat.every == 1:
        return "每周" + "、".join(WEEKDAYS[day] for day in repeat.on)
    unit = next(said for said, unit in UNITS.items() if unit == repeat.unit).replace("月", "个月")
    return f"每{repeat.every if repeat.every > 1 else ''}{unit}"
