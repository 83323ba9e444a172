"""Chinese time expressions: the rules that read them, and the wording that says a schedule back."""

import re
from datetime import date, datetime, timedelta

from daemon.language.zh.dates import NEAR_DAYS, SHIFTS, WEEKDAYS, say_day
from daemon.language.zh.numbers import DIGITS
from daemon.language.zh.retelling import listed
from daemon.language.zh.tokens import plain
from daemon.times.recurrence import LAST, REAL_TIME, WORKDAYS, Outline, Pattern, Schedule
from daemon.times.scanner import Link, Part, Reader, clock_of, every, scan, weekday_range
from daemon.times.timespec import (
    AFTERNOON,
    BEDTIME,
    BREAKFAST,
    DAY,
    DAYTIME,
    DINNER,
    END_OF_DAY,
    LUNCH,
    MORNING,
    NIGHT,
    SMALL_HOURS,
    WEEKEND,
    Duration,
    Period,
    TimeOfDay,
    TimeSpec,
)

Match = re.Match[str]

PERIODS = {
    "凌晨": Period(300, 0), "清晨|一大早|大清早|一早|清早": Period(420, 0, True),
    "早上|早晨|上午|早": Period(MORNING.usual, 1), "中午|晌午|正午": Period(720, 10), "下午茶|下午|午后": AFTERNOON,
    "傍晚|黄昏": Period(1080, 12), "晚上|晚间|晚": NIGHT, "半夜|午夜": Period(DAY, 18),
    "夜里|夜间|深夜|夜": Period(1260, 17), "(?:临?睡觉?|上床)[以之]?前|睡觉": BEDTIME,
}  # fmt: skip
MEALS = {"早": BREAKFAST, "午": LUNCH, "中": LUNCH, "晚": DINNER}
HOLIDAYS = {
    "元旦": (1, 1),
    "情人": (2, 14),
    "劳动": (5, 1),
    "五一": (5, 1),
    "儿童": (6, 1),
    "国庆": (10, 1),
    "圣诞": (12, 25),
}
UNITS = {"秒": "second", "分": "minute", "小时": "hour", "钟头": "hour", "钟": "hour", "天": "day", "日": "day",
         "周": "week", "月": "month", "年": "year"}  # fmt: skip
YEARS = {"前": -2, "去": -1, "今": 0, "明": 1, "后": 2}
EDGES = {"初": 1, "头": 1, "中": 15, "底": LAST, "末": LAST}

DIGIT = "[一二两三四五六七八九]"
N = rf"(?:[0-9]{{1,4}}|{DIGIT}百(?:零?{DIGIT}十?{DIGIT}?)?|[二三四五六七八九]?十{DIGIT}?|零|{DIGIT})"
SHIFT = r"(上上|下下|上|下|这|本)一?个?"
# A numeral that begins a time, as in 周三十点, is not one more weekday.
MORE_DAYS = rf"(?:[,和跟]?[{WEEKDAYS}](?![点十号:刻个]|小时|分钟|早(?![上晨])|大早))*"
AMOUNT = (
    rf"(?:([0-9]{{1,3}}\.[0-9]{{1,2}}|{N}|几)[来多]?个?(半)?|(半))个?"
    r"(小时|钟头|分|秒|刻(?=钟)|天|周|(?<=[个半])[月钟]|年)钟?(半(?!个?[小钟分]))?"
)
# The number that ends 一分二十 is of the next smaller unit.
LENGTH = rf"(?P<length>(?:{re.sub(r'[(](?![?])', '(?:', AMOUNT)}[零又]?){{1,3}}(?:(?<=[时分]){N}$)?)"
REWRITES = (
    (r"礼拜|星期", "周"),
    (r"周天", "周日"),
    (r"(?<=[今明昨前后])(?:儿个?|日|朝|个)", "天"),
    (r"[、，;]", ","),
    (r"[~至]|(?<![0-9])-", "到"),
    (r"〇", "零"),
    (r"俩", "两个"),
    (r"仨", "三个"),
    (r"[。!?]", ""),
)


def _number(said: str) -> int:
    if said.isdigit():
        return int(said)
    total = digit = 0
    for each in said.replace("两", "二").replace("几", "三"):
        if each in "十百":
            total, digit = total + (digit or 1) * (10 if each == "十" else 100), 0
        else:
            digit = digit * 10 + (int(each) if each.isdigit() else DIGITS.index(each))
    return total + digit * (10 if said[-2:-1] == "百" else 1)  # 一百二 is 120


def _span(match: Match, sign: int = 1) -> Duration:
    amounts = []
    for count, half, only_half, unit, half_more in re.findall(AMOUNT, match["length"]):
        number = (float(count) if "." in count else _number(count)) + 0.5 * bool(half or only_half or half_more)
        amounts.append((number * 15, "minute") if unit == "刻" else (number, UNITS[unit]))
    if rest := re.search(rf"(?<=[时分])零?({N})$", match["length"]):
        amounts.append((_number(rest[1]), "minute" if amounts[-1][1] == "hour" else "second"))
    return Duration.of(amounts).signed(sign)


def _clock(match: Match) -> TimeOfDay | None:
    def minutes(said: str | None) -> int:
        return {"半": 30, "一刻": 15, "三刻": 45}.get(said or "") or _number(said or "0")

    hour, short = _number(match["hour"]), minutes(match["short"] or match["less"])
    clock = clock_of(hour, minutes(match["minute"]), exact=match["hour"].startswith("0"))
    return clock and clock._replace(minutes=(clock.minutes - short) % (DAY // 2 if clock.either_half else 2 * DAY))


def _date(month: int, day: int, year: int = 0) -> TimeSpec | None:
    return TimeSpec(monthdays=(day,), month=month, year=year) if month <= 12 and 0 < day <= 31 else None


def _weekdays(said: str) -> tuple[int, ...]:
    return tuple(WEEKDAYS.index(each) for each in said if each in WEEKDAYS)


def _shifted(match: Match) -> TimeSpec:
    """A week, or days of it: 下周, 下周三, 这周末."""
    weekdays = WEEKEND if match[2] == "末" else _weekdays(match[2] or "")
    return TimeSpec(weekdays=weekdays, within=("week", SHIFTS[match[1]]), any_day=match[2] == "末")


def _meals(match: Match) -> list[Part]:
    shift = -30 if match["side"] == "前" else 60 if match["side"] or match["done"] else 0
    meals = [MEALS[match["meal"]]] if match["meal"] else [BREAKFAST, LUNCH, DINNER]
    return [*[TimeSpec(recurs=True)] * (len(meals) > 1), *(meal._replace(usual=meal.usual + shift) for meal in meals)]


def _always(*parts: Part) -> Reader:
    return lambda _: parts


READERS: tuple[tuple[str, Reader], ...] = (
    (rf"^({N})$", lambda m: [TimeSpec(number=_number(m[1])), *filter(None, [clock_of(_number(m[1]))])]),
    # Recurrences.
    (rf"[每一]个?(天|日|周|月|年|小时)[吃喝服]?({N})[次遍回顿]",
     lambda m: every(Duration.of([(1, UNITS[m[1]])]), _number(m[2]))),
    (rf"每?隔(?:一个?)?(天|日|周(?![{WEEKDAYS}])|月)", lambda m: every(Duration.of([(2, UNITS[m[1]])]))),
    (r"每个?季度", lambda _: every(Duration(months=3))),
    (rf"(?:每隔?|隔){LENGTH}(?:一[次遍回])?", lambda m: every(_span(m))),
    (rf"{LENGTH}一[次遍回]", lambda m: every(_span(m))),
    (r"每?隔(?=周)", _always(TimeSpec(recurs=True, interval=2))),
    (rf"每个?(分钟|小时|钟头|天|日|周(?![{WEEKDAYS}末])|月(?![初底末中])|年)|(天|月|年)\2",
     lambda m: every(Duration.of([(1, UNITS[m[2] or m[1].replace("分钟", "分")])]))),
    (rf"每(?!{N}秒)逢?个?|逢", _always(TimeSpec(recurs=True))),
    (r"各?一[次遍回]", _always()),
    (rf"({N})[次遍回期]", lambda m: TimeSpec(count=min(_number(m[1]), 999)) or None),
    (r"整点", _always(TimeSpec(minute=0))),
    (r"白天", _always(DAYTIME[0], Link.UNTIL, DAYTIME[1])),
    # Days.
    (r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2}) ?", lambda m: _date(int(m[2]) or 13, int(m[3]), int(m[1]))),
    (rf"(20[0-9][0-9]|二零[{DIGITS}]{{2}})年", lambda m: TimeSpec(year=_number(m[1]))),
    (r"([前去今明后])年", lambda m: TimeSpec(within=("year", YEARS[m[1]]))),
    (rf"({N})月(?:({N})(?:[号日]|(?![点:十0-9]))|份)?", lambda m: _date(_number(m[1]) or 13, _number(m[2])) if m[2]
     else TimeSpec(month=_number(m[1])) if 0 < _number(m[1]) <= 12 else None),
    (rf"({N})(?:[号日]|(?=[,和到]{N}号))", lambda m: _date(0, _number(m[1]))),
    (r"(?:(?<=月)|月)份?([初头中底末])(?![午一二三四五六七八九十])旬?", lambda m: TimeSpec(monthdays=(EDGES[m[1]],))),
    (r"年([初底末])", lambda m: TimeSpec(month=1 if m[1] == "初" else 12, monthdays=(EDGES[m[1]],))),
    (r"(最后|第)一天", lambda m: TimeSpec(monthdays=(1 if m[1] == "第" else LAST,))),
    (rf"((?:(?:第[一二三四五]|最后一)个?[和,]?){{1,5}})(?:周([{WEEKDAYS}])|工作日)", lambda m: TimeSpec(
        nth=tuple(_number(each) if each else LAST for each in re.findall("第(.)|最后", m[1])),
        weekdays=_weekdays(m[2]) if m[2] else WORKDAYS)),
    (rf"({'|'.join(HOLIDAYS)})节?", lambda m: _date(*HOLIDAYS[m[1]])),
    (rf"{SHIFT}月", lambda m: TimeSpec(within=("month", SHIFTS[m[1]]))),
    (rf"{SHIFT}周(末|[{WEEKDAYS}]{MORE_DAYS})?", _shifted),
    (rf"周([{WEEKDAYS}])到周?([{WEEKDAYS}])(?![点十号])", lambda m: weekday_range(*_weekdays(m[1] + m[2]))),
    (rf"周[{WEEKDAYS}]{MORE_DAYS}", lambda m: TimeSpec(weekdays=_weekdays(m[0]))),
    (r"一三五|二四六", lambda m: TimeSpec(weekdays=_weekdays(m[0]), recurs=True)),
    (r"工作日|平日|平时|上班日", _always(TimeSpec(weekdays=WORKDAYS, recurs=True))),
    (r"(?:(?<=[每除了逢])|(?<=每个))周末|周末(?=除外|都)|双休日", _always(TimeSpec(weekdays=WEEKEND, recurs=True))),
    (r"周末", _always(TimeSpec(weekdays=WEEKEND, within=("week", 0), any_day=True))),
    (r"(?:^|(?<=[从到了在,和]))(大?[前后])天|(大后|[昨今明])(?:天|(?=[早晚夜]))",
     lambda m: TimeSpec(ahead=NEAR_DAYS[m[1] or m[2]])),
    # Times of day.
    (rf"(?:差(?P<short>一刻|{N})分?钟?)?(?P<hour>{N})(?:点钟?|:|时(?![间候]))(?:差(?P<less>一刻|{N})分?"
     rf"|过?(?P<minute>半(?!个?小时)|一刻|三刻|零?{N}(?![点次天号个十共直早周]|小时))(?:分钟?)?)?[整多]?", _clock),
    (r"现在|这个?时候|这个点|(?:同一|同样的?|老)时间", _always(TimeSpec(same_time=True))),
    (r"(?:吃(?P<done>[完过])?了?)?(?:(?P<meal>[早午中晚])[饭餐]|[三每](?:餐|顿饭)|(?<=[天次顿])[饭餐])"
     r"(?:[以之]?(?P<side>[前后])(?![半0-9一二两三四五十]+个?[分小]))?", _meals),
    (r"早(中)?晚", lambda m: [BREAKFAST, *[LUNCH] * bool(m[1]), NIGHT]),
    # Lengths and offsets.
    (rf"(?:未来|接下来|今后|往后|这|(最近|过去|前(?=几)))的?{LENGTH}",
     lambda m: TimeSpec(stretch=_span(m, -1 if m[1] else 1))),
    (rf"(?:(提前|提早|往前[挪推调]?|[以之]?前的?|早|头)|推迟|推后|延后|延迟|顺延|往后[挪推延调]?|[以之]?后的?第?|晚){LENGTH}",
     lambda m: TimeSpec(offset=_span(m, -1 if m[1] else 1), anchored=True)),
    (r"(?<=.)[那当]天", _always(TimeSpec(offset=Duration(), anchored=True))),
    (r"最近", _always(TimeSpec(stretch=Duration(days=-7)))),
    (r"刚才|刚刚", _always(TimeSpec(ahead=0))),
    (rf"再?[过等]{LENGTH}(?:[以之]?后)?", lambda m: TimeSpec(offset=_span(m))),
    (rf"{LENGTH}[以之]?([前后])", lambda m: TimeSpec(offset=_span(m, -1 if m[2] == "前" else 1))),
    (rf"{LENGTH}[以之]?内", lambda m: TimeSpec(stretch=_span(m))),
    (rf"(?:连续|持续|连着?)?[吃用喝服]?{LENGTH}", lambda m: TimeSpec(lasting=_span(m))),
    *((names, _always(period)) for names, period in PERIODS.items()),
    # Links.
    (r"除了|除去|除|不包括|不含", _always(Link.EXCEPT)),
    (r"从|自", _always(Link.STARTING)),
    (r"^[改挪换调推]?到|(?<=每)到", _always()),
    (r"一?直到|截止到?|到", _always(Link.UNTIL)),
    (r"和|跟|以及|还有|及|与", _always(Link.AND)),
    (r"(?<=[点半分0-9]),(?=[0-9一二两三四五六七八九十]{1,3}[点:]|[凌早中晚]|[上下]午)", _always(Link.AND)),
    (r"(?:[待等]一?[会哈下]儿?|一到)(?=.)|[那这]顿|结束", _always()),
    (r"的时候|时候|左右|大概|大约|差不多|准时|开始|为止|之间|[以之]外|[以之]?前$"
     r"|一共|总共|[的在于就都再请吧啊呀呢嗯呃了起止共外时各份约, ]", _always()),
)  # fmt: skip
RULES = [(re.compile(pattern), read) for pattern, read in READERS]
CHARACTER = re.compile(r"(?s).")


def parse_time(text: str, now: datetime) -> TimeSpec:
    text = plain(" ".join(text.split())).casefold()
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    # The scanner wants a link before its clause.
    text = re.sub(rf"((?:周[{WEEKDAYS}末]{{1,3}}[和,]?){{1,3}})(?:除外|不用|不要)", r"除了\1", text)
    text = re.sub(r"^(?!每)([^从每,]{2,12}?)(?:开始|起)(?=,?每)", r"从\1", text)
    return scan(text, RULES, CHARACTER, now, event_leads=True)


def say_time(at: datetime) -> str:
    parts = (("凌晨", 5), ("上午", 12), ("中午", 13), ("下午", 18), ("晚上", 24))
    part = next(name for name, before in parts if at.hour < before)
    return f"{part}{at.hour - 12 * (at.hour > 12)}点" + f"{at.minute}分" * bool(at.minute)


def say_duration(length: timedelta) -> str:
    minutes, seconds = divmod(round(length.total_seconds()), 60)
    counts = {"小时": minutes // 60, "分钟": minutes % 60, "秒": seconds}
    return "".join(f"{count}{unit}" for unit, count in counts.items() if count) or "0秒"


def say_schedule(schedule: Schedule, now: datetime) -> str:
    """What is still to come of the schedule, in words that `parse_time` reads back."""

    def day(when: date) -> str:
        near = {0: "今天", 1: "明天" * (now.hour >= SMALL_HOURS)}.get((when - now.date()).days)
        said = say_day(when, now.date())
        return near or f"{when.year}年" * (when < now.date() - timedelta(30) and "年" not in said) + said

    outline = Outline.of(schedule, now)
    moments = [day(due.date()) + say_time(due) for due in outline.moments]
    said = "，还有".join([*map(_say_pattern, outline.patterns), *moments])
    if outline.says_start:
        said += (
            f"，从{day(outline.first.date())}{say_time(outline.first) * (outline.patterns[0].unit in REAL_TIME)}开始"
        )
    if until := outline.until:
        said += f"，到{day(until.date())}{say_time(until) * (until.time() != END_OF_DAY)}为止"
    if outline.skipped:
        said += "，除了" + "和".join(day(due.date()) + say_time(due) for due in outline.skipped)
    return said


def _say_pattern(pattern: Pattern) -> str:
    unit = {"minute": "分钟", "hour": "小时", "day": "天", "week": "周", "month": "个月", "year": "年"}[pattern.unit]
    often = f"每{pattern.interval if pattern.interval > 1 else ''}{unit}"
    if pattern.unit in REAL_TIME:
        return often
    days = "、".join(f"周{WEEKDAYS[day]}" for day in pattern.weekdays)
    days = "工作日" if pattern.weekdays == WORKDAYS else days
    if pattern.unit == "week":
        often = f"{often}的{days}" if pattern.interval > 1 else f"每{'个' * (days == '工作日')}{days}"
    else:
        often += "和".join(f"{month}月" for month in pattern.months)
        often += "和".join("最后一个" if nth == LAST else f"第{DIGITS[nth % 10]}个" for nth in pattern.nth) + days
        often += "和".join("最后一天" if day == LAST else f"{day}号" for day in pattern.monthdays)
    times = [say_time(datetime.min + timedelta(minutes=each)) for each in pattern.times]
    if pattern.step and pattern.unit in ("day", "week") and pattern.interval == 1:
        return f"{often}{times[0]}到{times[-1]}，每{say_duration(pattern.step)}一次"
    return often + listed(times)
