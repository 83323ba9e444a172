"""When something is due, as RFC 5545 recurrence rules. `dateutil.rrule` does the counting."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from heapq import merge
from itertools import groupby, islice, pairwise, takewhile

from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr

UNITS = {"MINUTELY": "minute", "HOURLY": "hour", "DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
MINUTES_IN = {"minute": 1, "hour": 60, "day": 1440, "week": 10080}
REAL_TIME = ("minute", "hour")  # these count the time that has passed, and not the wall clock
DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
WORKDAYS = (0, 1, 2, 3, 4)
LAST = -1
MAX_TEXT, MAX_OCCURRENCES = 4000, 1000
STAMP = r"(?:19[7-9]\d|2\d{3})\d{4}T\d{6}Z?"
# The parts that each frequency may have. Others can make rrule search for seconds on end.
ANY_RULE = rf"FREQ=\w+|INTERVAL=[1-9]\d{{0,3}}|COUNT=[1-9]\d{{0,2}}|UNTIL={STAMP}|WKST=\w\w"
SHORT_RULE = rf"{ANY_RULE}|BY(?:HOUR|MINUTE|MONTH)=[\d,]+|BYDAY=[A-Z,]+"
LONG_RULE = rf"{ANY_RULE}|BY(?:MINUTE|SETPOS)=-?\d\d?|BY(?:HOUR|MONTH|MONTHDAY)=[-\d,]+|BYDAY=[-+1-5A-Z,]+"
RULE_PARTS = dict(zip(UNITS, (ANY_RULE, ANY_RULE, SHORT_RULE, SHORT_RULE, LONG_RULE, LONG_RULE), strict=True))


def on_the_wall(due: datetime) -> datetime:
    return due.astimezone().replace(tzinfo=None) if due.tzinfo else due


@dataclass(frozen=True)
class Schedule:
    """A first occurrence and those that follow. A naive start is on the wall clock, and an aware one is an instant."""

    start: datetime
    rules: tuple[str, ...] = ()
    skipped: tuple[datetime, ...] = ()
    added: tuple[datetime, ...] = ()

    def after(self, moment: datetime) -> datetime | None:
        """The first occurrence that is later than the moment. It is aware if the start is."""
        return next((due for due in self._since(moment) if due != self._like_start(moment)), None)

    def between(self, first: datetime, last: datetime, limit: int = MAX_OCCURRENCES) -> list[datetime]:
        """The occurrences from `first` to `last`, both included."""
        end = self._like_start(last)
        return list(islice(takewhile(lambda due: due <= end, self._since(first)), limit))

    def skipping(self, occurrence: datetime) -> "Schedule":
        due = {self._like_start(occurrence)}
        return replace(self, skipped=tuple(sorted({*self.skipped} | due)), added=tuple(sorted({*self.added} - due)))

    def adding(self, moment: datetime) -> "Schedule":
        due = {self._like_start(moment)}
        return replace(self, skipped=tuple(sorted({*self.skipped} - due)), added=tuple(sorted({*self.added} | due)))

    def restoring(self, moment: datetime) -> "Schedule":
        """As `adding`, but a time that a rule gives is not listed as well."""
        due, added = self._like_start(moment), self.adding(moment)
        return replace(added, added=self.added) if self.without_exceptions.between(due, due) else added

    @property
    def without_exceptions(self) -> "Schedule":
        return Schedule(self.start, self.rules)

    def trimmed(self, now: datetime) -> "Schedule":
        """Without the exceptions that lie in the past. Raises ValueError if it is still too long to be stored."""
        since = self._like_start(now)
        skipped, added = (tuple(due for due in each if due > since) for each in (self.skipped, self.added))
        return Schedule.parse(str(replace(self, skipped=skipped, added=added)))

    def _like_start(self, moment: datetime) -> datetime:
        return moment.astimezone(UTC) if self.start.tzinfo else on_the_wall(moment)

    def _since(self, moment: datetime) -> Iterator[datetime]:
        first, start = self._like_start(moment), self._like_start(self.start)
        listed, skipped = sorted(map(self._like_start, (start, *self.added))), set(map(self._like_start, self.skipped))
        for due, _ in groupby(merge(listed, *(_occurrences(rule, start, first) for rule in self.rules))):
            if due >= first and due not in skipped:
                yield due.astimezone() if due.tzinfo else due

    def __str__(self) -> str:
        lines = [f"DTSTART:{_stamp(self.start)}", *(f"RRULE:{rule}" for rule in self.rules)]
        dates = {"EXDATE": self.skipped, "RDATE": self.added}
        return "\n".join(lines + [f"{name}:{','.join(map(_stamp, each))}" for name, each in dates.items() if each])

    @classmethod
    def parse(cls, text: str) -> "Schedule":
        """The inverse of `str`. The text may come from an imported file, so anything doubtful is a ValueError."""
        if len(text) > MAX_TEXT or not text.isascii():
            raise ValueError(f"a schedule has at most {MAX_TEXT} characters, all ASCII")
        found: dict[str, list[str]] = {"DTSTART": [], "RRULE": [], "EXDATE": [], "RDATE": []}
        for line in text.strip().splitlines():
            name, _, value = line.partition(":")
            if name not in found:
                raise ValueError(f"not a line of a schedule: {line!r}")
            found[name] += [value] if name == "RRULE" else value.split(",")
        starts, skipped, added = (tuple(map(_moment, found[name])) for name in ("DTSTART", "EXDATE", "RDATE"))
        if len(starts) != 1 or len({each.tzinfo is None for each in starts + skipped + added}) != 1:
            raise ValueError("a schedule has one start, and its times are all local or all UTC")
        for rule in found["RRULE"]:
            _check(rule, starts[0])
        return cls(starts[0], tuple(found["RRULE"]), skipped, added)


@dataclass(frozen=True)
class Pattern:
    """A recurrence as people say it, which may take several rules. `times` are minutes after midnight."""

    unit: str
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    nth: tuple[int, ...] = ()  # of those weekdays in the month
    monthdays: tuple[int, ...] = ()
    months: tuple[int, ...] = ()
    times: tuple[int, ...] = ()

    @property
    def step(self) -> timedelta | None:
        """The gap between the times, if they are too many to list and evenly spaced."""
        gaps = {later - earlier for earlier, later in pairwise(self.times)}
        return timedelta(minutes=gaps.pop()) if len(self.times) > 4 and len(gaps) == 1 else None

    def first(self, start: datetime, after: datetime) -> datetime:
        """The first occurrence that is later than `after`, with intervals counted from `start`."""
        for due in merge(*(_occurrences(rule, start, after) for rule in self.rules())):
            if due > after:
                return due
        raise ValueError("it never occurs")

    def rules(self, until: datetime | None = None) -> tuple[str, ...]:
        codes = [DAY_CODES[day] for day in self.weekdays]
        if self.nth and self.weekdays == WORKDAYS:
            days = [f"{_part('BYDAY', codes)};BYSETPOS={nth}" for nth in self.nth]
        elif self.monthdays:  # the thirtieth is the last day of a shorter month
            days = [f";BYMONTHDAY={day}" + ",-1;BYSETPOS=1" * (day > 28) for day in self.monthdays]
        else:
            days = [_part("BYDAY", [f"{nth}{code}" for nth in self.nth or [""] for code in codes])]
        # A rule crosses its hours with its minutes, and BYSETPOS would pick among its times.
        minutes_at: dict[tuple[int, ...], list[int]] = {}
        for minute in sorted({each % 60 for each in self.times}):
            minutes_at.setdefault(tuple(each // 60 for each in self.times if each % 60 == minute), []).append(minute)
        times = [_part("BYHOUR", [*hours]) + _part("BYMINUTE", minutes) for hours, minutes in minutes_at.items()]
        if self.unit not in MINUTES_IN:
            times = [f";BYHOUR={each // 60};BYMINUTE={each % 60}" for each in self.times]
        head = "FREQ=" + {unit: name for name, unit in UNITS.items()}[self.unit]
        head += f";INTERVAL={self.interval}" * (self.interval > 1) + _part("BYMONTH", [*self.months])
        end = f";UNTIL={_stamp(until)}" if until else ""
        return tuple(head + day + time + end for day in days for time in times or [""])


@dataclass(frozen=True)
class Outline:
    """What is still to come of a schedule, on the wall clock, for saying it or changing it."""

    first: datetime
    patterns: tuple[Pattern, ...]
    says_start: bool  # whether the patterns alone would suggest another first occurrence
    until: datetime | None
    moments: tuple[datetime, ...]  # the occurrences that no pattern gives
    skipped: tuple[datetime, ...]

    @classmethod
    def of(cls, schedule: Schedule, now: datetime) -> "Outline":
        start = on_the_wall(schedule.start)
        regular = schedule.without_exceptions.after(now) if schedule.rules else None
        if regular is None:
            coming = tuple(map(on_the_wall, schedule.between(now, datetime(2999, 1, 1)))) or (start,)
            return cls(coming[0], (), False, None, coming, ())
        # Rules that differ only in their times are one pattern, and then those that differ only in their days.
        patterns = [_pattern(rule, start) for rule in schedule.rules]
        for name in ("times", "monthdays", "nth"):
            joined: dict[Pattern, set[int]] = {}
            for each in patterns:
                joined.setdefault(replace(each, **{name: ()}), set()).update(getattr(each, name))  # type: ignore[arg-type]
            patterns = [replace(each, **{name: in_order(*values)}) for each, values in joined.items()]  # type: ignore[arg-type]
        first, ends = on_the_wall(regular), [_end(rule, schedule.start) for rule in schedule.rules]
        endless = Schedule(now, tuple(rule for each in patterns for rule in each.rules()))
        is_phased = any(each.interval > 1 or each.unit in REAL_TIME for each in patterns)
        says_start = is_phased or (endless.after(now) or first).date() != first.date()
        added, skipped = (
            tuple(due for due in map(on_the_wall, each) if due > now) for each in (schedule.added, schedule.skipped)
        )
        until = max(filter(None, ends)) if all(ends) else None
        return cls(first, tuple(patterns), says_start, until, added, skipped)


def in_order(*numbers: int) -> tuple[int, ...]:
    """The distinct numbers, with those that count from the end last."""
    return tuple(sorted(set(numbers), key=lambda number: (number < 0, number)))


def _part(name: str, values: list[int] | list[str]) -> str:
    return f";{name}={','.join(map(str, values))}" if values else ""


def _parts(rule: str) -> dict[str, str]:
    return dict(part.partition("=")[::2] for part in rule.split(";"))


def _stamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}" if moment.tzinfo else f"{moment:%Y%m%dT%H%M%S}"


def _moment(stamp: str) -> datetime:
    if not re.fullmatch(STAMP, stamp):
        raise ValueError(f"not a date and time: {stamp!r}")
    return datetime.fromisoformat(stamp)


def _occurrences(rule: str, start: datetime, near: datetime) -> Iterator[datetime]:
    """The rule's occurrences from shortly before `near`. Whole periods are passed over, since rrule walks them all."""
    parts = _parts(rule)
    unit, interval = UNITS[parts["FREQ"]], int(parts.get("INTERVAL", 1))
    if "COUNT" not in parts and unit in MINUTES_IN:
        period = timedelta(minutes=interval * MINUTES_IN[unit])
        start += period * max(0, (near - start) // period)
    elif "COUNT" not in parts:
        months = interval * (12 if unit == "year" else 1)
        periods = range(((near.year - start.year) * 12 + near.month - start.month - 1) // months, 0, -1)
        later = (start + relativedelta(months=months * count) for count in periods)
        start = next((each for each in later if each.day == start.day), start)
    return iter(rrulestr(rule, dtstart=start))


def _check(rule: str, start: datetime) -> None:
    parts = _parts(rule)
    allowed = RULE_PARTS.get(parts.get("FREQ", ""), "(?!)")
    if not all(re.fullmatch(allowed, part) for part in rule.split(";")) or {"COUNT", "UNTIL"} <= parts.keys():
        raise ValueError(f"not a supported rule: {rule!r}")
    # rrule gives up only in the year 9999, so the rule is tried on a like calendar shortly before it.
    new_year = date(start.year, 1, 1).weekday()
    year = next(y for y in range(9944, 9972) if y % 4 == start.year % 4 and date(y, 1, 1).weekday() == new_year)
    try:
        rrulestr(rule, dtstart=start)
        occurs = any(rrulestr(re.sub(r"UNTIL=\w+", "COUNT=1", rule), dtstart=start.replace(year=year)))
    except (LookupError, TypeError, OverflowError) as error:
        raise ValueError(f"not a valid rule: {rule!r}") from error
    if not occurs:
        raise ValueError(f"a rule that never occurs: {rule!r}")


def _end(rule: str, start: datetime) -> datetime | None:
    parts = _parts(rule)
    if "COUNT" in parts:
        return on_the_wall(max(rrulestr(rule, dtstart=start), default=start))
    return on_the_wall(_moment(parts["UNTIL"])) if "UNTIL" in parts else None


def _pattern(rule: str, start: datetime) -> Pattern:
    """The rule with what it leaves to the start spelt out."""
    parts = _parts(rule)

    def numbers(name: str, *otherwise: int) -> tuple[int, ...]:
        return in_order(*map(int, re.findall(r"-?\d+", parts.get(name, "")))) or otherwise

    unit, (interval,) = UNITS[parts["FREQ"]], numbers("INTERVAL", 1)
    if unit in REAL_TIME:
        return Pattern(unit, interval)
    weekdays = tuple(day for day, code in enumerate(DAY_CODES) if code in parts.get("BYDAY", ""))
    monthdays = numbers("BYMONTHDAY", *[start.day] * (unit in ("month", "year") and not weekdays))
    return Pattern(
        "week" if unit == "day" and weekdays and interval == 1 else unit,
        interval,
        weekdays or (start.weekday(),) * (unit == "week"),
        numbers("BYDAY", *numbers("BYSETPOS") * bool(weekdays)),
        monthdays[:1] if "BYSETPOS" in parts else monthdays,
        numbers("BYMONTH", *[start.month] * (unit == "year")),
        tuple(60 * hour + m for hour in numbers("BYHOUR", start.hour) for m in numbers("BYMINUTE", start.minute)),
    )
