"""Time expressions, in terms that hold for any language.

A language supplies rules that turn a few words into parts. `scan` applies them and merges the parts into a `TimeSpec`,
which resolves to days or to a `Schedule`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from enum import Enum
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta

from daemon.language.recurrence import (
    LAST,
    MAX_OCCURRENCES,
    MINUTES_IN,
    REAL_TIME,
    WORKDAYS,
    Outline,
    Pattern,
    Schedule,
    in_order,
    on_the_wall,
)

HOUR, HALF_DAY, DAY = 60, 720, 1440  # times of day are in minutes, and run past DAY in the night that ends a day
FIRST_MORNING_HOUR = 7  # "at six" is taken for the evening, and "at seven" for the morning
SMALL_HOURS = 4  # until then, "tomorrow" is the day that is about to dawn
MAX_CLAUSES = 14
END_OF_DAY = time(23, 59, 59)
WEEKEND = (5, 6)
SPREAD_OVER_WEEK = {2: (0, 3), 3: (0, 2, 4), 4: (0, 2, 4, 6), 5: WORKDAYS}
SPAN_OF = {"second": (0, 0, 1), "minute": (0, 0, 60), "hour": (0, 0, 3600), "day": (0, 1, 0), "week": (0, 7, 0),
           "fortnight": (0, 14, 0), "month": (1, 0, 0), "year": (12, 0, 0)}  # fmt: skip
DAY_FIELDS = ("ahead", "weekdays", "nth", "direction", "monthdays", "month", "year", "within", "any_day")

Link = Enum("Link", "AND STARTING UNTIL EXCEPT")


class Clock(NamedTuple):
    minutes: int
    either_half: bool = False
    vague: bool = False  # only a part of the day was said


class Period(NamedTuple):
    """A part of the day: its usual time, and the first of the twelve hours in which a time said with it lies."""

    usual: int
    first_hour: int
    is_meal: bool = False

    def place(self, clock: Clock) -> Clock | None:
        later = (clock.minutes - self.first_hour * HOUR) % (HALF_DAY if clock.either_half else DAY)
        return Clock(self.first_hour * HOUR + later) if later <= HALF_DAY else None


MORNING, AFTERNOON, EVENING, NIGHT = Period(540, 0), Period(900, 12), Period(1140, 13), Period(1200, 17)
BREAKFAST, LUNCH, DINNER = Period(480, 0, True), Period(750, 10, True), Period(1080, 12, True)
BEDTIME = Period(1290, 17, True)
DAYTIME = (Clock(8 * HOUR), Clock(20 * HOUR))


class Span(NamedTuple):
    """A length of time. Months and days go by the calendar, and seconds by the time that passes."""

    months: int = 0
    days: int = 0
    seconds: int = 0

    @classmethod
    def of(cls, amounts: Sequence[tuple[float, str]]) -> "Span":
        months, days, seconds = (sum(count * SPAN_OF[unit][i] for count, unit in amounts) for i in range(3))
        days += round(months % 1 * 30)
        return cls(int(months), int(days), round(seconds + days % 1 * 86400))

    def signed(self, sign: int) -> "Span":
        return Span(*(sign * each for each in self))

    @property
    def delta(self) -> relativedelta:
        return relativedelta(months=self.months, days=self.days, seconds=self.seconds)


@dataclass(frozen=True)
class TimeSpec:
    """The parts of a time that were said."""

    times: tuple[Clock, ...] = ()
    last_time: Clock | None = None  # "from eight to six"
    same_time: bool = False
    minute: int | None = None  # "at half past" names no hour
    ahead: int | None = None  # days from today
    weekdays: tuple[int, ...] = ()
    nth: tuple[int, ...] = ()  # of those weekdays in the month
    direction: int = 0  # "this Friday" is 1, and "last Friday" is -1
    monthdays: tuple[int, ...] = ()
    month: int = 0
    year: int = 0
    within: tuple[str, int] | None = None  # "next week" is ("week", 1)
    any_day: bool = False  # "the weekend" is one of its days, and not each
    lasting: Span | None = None
    stretch: Span | None = None  # the days from today, or up to it: "the next few days"
    offset: Span | None = None
    anchored: bool = False  # whether the offset is from another time, and not from now
    event: str = ""
    number: int | None = None
    recurs: bool = False
    unit: str = ""
    interval: int = 0
    rate: int = 0  # times in each unit
    count: int = 0
    starting: "TimeSpec | None" = None
    until: "TimeSpec | None" = None
    exceptions: tuple["TimeSpec", ...] = ()
    others: tuple["TimeSpec", ...] = ()  # "and on Sundays at ten"
    unread: str = ""

    def __bool__(self) -> bool:
        return replace(self, unread="") != TimeSpec()

    @property
    def has_time(self) -> bool:
        """Whether the words settle the time of day."""
        span = self.offset or self.lasting
        is_said = self.times or self.same_time or self.minute is not None
        return bool(is_said or self.unit in REAL_TIME or (span and span.seconds))

    @property
    def has_day(self) -> bool:
        named = self.weekdays or self.monthdays or self.month or self.year or self.within
        return self.ahead is not None or bool(named)

    @property
    def either_half(self) -> bool:
        return bool(self.times) and self.times[0].either_half

    @property
    def clock(self) -> time | None:
        """The time as it was said, which is before noon if it may be in either half. "Morning" names none."""
        if not self.times or self.times[0].vague:
            return None
        minutes = self.times[0].minutes + (self.offset.seconds // 60 if self.offset else 0)
        return time(*divmod(minutes % (HALF_DAY if self.either_half else DAY), HOUR))

    @property
    def length(self) -> timedelta | None:
        span = self.lasting or (None if self.event or self.has_day or self.times else self.offset)
        if span is None or self.recurs or span.months or span <= Span():
            return None
        return timedelta(span.days, span.seconds)

    def day(self, now: datetime, *, past: bool = False) -> date | None:
        days = self.days(now, past=past)
        return days[0] if days else None

    def days(self, now: datetime, *, past: bool = False) -> tuple[date, date] | None:
        """The first and the last day that the words cover."""
        today = now.date()
        with suppress(ValueError, OverflowError):  # such as the thirtieth of February
            if self.stretch and not self.has_day:
                first, last = sorted((today, (now + self.stretch.delta).date()))
                return first, last
            found = [day for each in (self.starting or self, *self.others) for day in each._dates(now, past)]
            if not self.event and (found := found or [today] * bool(self.starting)):
                first, last = min(found), max(found)
                last = self.until._last_date(first, now) if self.until else last
                return first if past or last < today else max(first, today), last
        return None

    def schedule(
        self,
        now: datetime,
        *,
        waking: bool = False,
        event_at: datetime | None = None,
        previous: Schedule | None = None,
    ) -> Schedule | None:
        """The schedule that the words ask for, or None if there can be none. It starts in the past if they say so."""
        now = now.replace(microsecond=0)
        if not self or (self.event and event_at is None) or len(self.others) > MAX_CLAUSES:
            return None
        try:
            spec = self._amending(Outline.of(previous, now), now) if previous and not self.event else self
            if event_at and self.anchored and (self.event or not self.has_day):
                spec = self._from(on_the_wall(event_at), now)
            shared: dict[str, Any] = {"starting": spec.starting, "until": spec.until, "exceptions": spec.exceptions}
            each = [spec, *(replace(other, **shared) if other.recurs else other for other in spec.others)]
            found = [one._repeating(now, waking) if one.recurs else one._once(now, waking) for one in each]
            schedule = _union(found)
            Schedule.parse(str(schedule))  # what could not be read back must not be stored
        except (ValueError, OverflowError):
            return None
        return schedule

    def _dates(self, now: datetime, past: bool = False) -> list[date]:
        """Each day that is named, or every day of a range, moved by the offset."""
        days = self._named_dates(now, past)
        if self.weekdays and self.monthdays and days[0].weekday() not in self.weekdays:
            other = self._named_dates(now, not past)
            days = other if other[0].weekday() in self.weekdays else days
        if self.offset and (self.offset.months or self.offset.days):
            return [day + self.offset._replace(seconds=0).delta for day in days or [now.date()]]
        return days

    def _named_dates(self, now: datetime, past: bool) -> list[date]:
        today, (unit, shift) = now.date(), self.within or ("", 0)
        past = self.direction < 0 or past
        if self.monthdays or self.nth or self.month or self.year or unit in ("month", "year"):
            year = self.year or (today.year + shift if unit == "year" else 0)
            if unit == "month":
                return self._in_month(today + relativedelta(months=shift, day=1))
            if year:
                return self._in_month(date(year, self.month or 1, 1))
            # A date that has only just passed is taken for that one, so that the user is told.
            margin = timedelta((180 if past else 30) if self.month and self.monthdays else 0)
            for step in range(9):
                step *= -1 if past else 1
                first = date(today.year + step, self.month, 1) if self.month else today + relativedelta(months=step)
                with suppress(ValueError):
                    days = self._in_month(first.replace(day=1))
                    if days := [day for day in days if (day <= today + margin if past else day >= today - margin)]:
                        return days
            raise ValueError("no such day")
        if self.ahead is not None:
            return [today + timedelta(self.ahead - (self.ahead > 0 and now.hour < SMALL_HOURS))]
        if unit:
            return [today + timedelta(7 * shift - today.weekday() + day) for day in self.weekdays or range(7)]
        gaps = ((day - today.weekday()) % 7 for day in self.weekdays)
        return sorted(today + timedelta(gap - 7 if past else gap or 7) for gap in gaps)

    def _in_month(self, first: date) -> list[date]:
        days = [first + timedelta(n) for n in range((first + relativedelta(day=31)).day)]
        if self.monthdays:
            return [days[-1] if day == LAST else first.replace(day=day) for day in self.monthdays]
        days = [day for day in days if day.weekday() in (self.weekdays or range(7))]
        if max(self.nth, default=0) > len(days):
            raise ValueError("no such day")
        return [days[nth - (nth > 0)] for nth in self.nth] or days

    def _last_date(self, first: date, now: datetime) -> date:
        """The last day of an end. "Until Friday" is the first Friday after the start."""
        is_open = self.ahead is None and not self.within and not self.offset
        days = self._dates(datetime.combine(first, time(12)) if is_open else now) or [first]
        return days[0] if self.month and not self.monthdays and not self.nth else days[-1]

    def _minutes(self, now: datetime, waking: bool) -> list[int]:
        """The times of day. One that may be in either half follows the one before it."""
        if self.same_time:
            return [now.hour * HOUR + now.minute]
        if self.minute is not None and not self.times:
            return [now.hour * HOUR + now.minute + 1 + (self.minute - now.minute - 1) % HOUR]
        if not self.times and self.rate > 1 and self.unit == "day":
            return [DAYTIME[0].minutes + HALF_DAY * n // (self.rate - 1) // 5 * 5 for n in range(self.rate)]
        found: list[int] = []
        for minutes, either_half, _ in (*self.times, *filter(None, [self.last_time])):
            is_early = minutes < (HOUR if waking else FIRST_MORNING_HOUR * HOUR)
            found.append(minutes + HALF_DAY * (either_half and (minutes <= found[-1] if found else is_early)))
        return found or [MORNING.usual]

    def _once(self, now: datetime, waking: bool) -> Schedule:
        today, days = now.date(), self._dates(now)
        if not self.times and not self.has_day and self.minute is None:
            wait = self.offset or self.lasting or self.stretch or Span()
            if wait.seconds or self.lasting:
                return Schedule((now.astimezone() + wait.delta).astimezone())
            if not days:
                raise ValueError("no time was said")
        minutes = self._minutes(now, waking)[: len(self.times) or 1]
        shift = timedelta(seconds=self.offset.seconds if self.offset else 0)
        if self.within and not (self.weekdays or self.monthdays or self.offset) and self.within[1]:
            days = [today + Span.of([self.within[::-1]]).delta] if not self.month else days  # "next week": a week on
        found = []
        for day in days or [today]:
            for each in minutes:
                due = datetime.combine(day, time()) + timedelta(minutes=each) + shift
                choices = [due]
                if day == today:
                    # In the small hours, the night that began yesterday is still "tonight".
                    choices = [due - timedelta(1)] * (each >= DAY and not self.ahead) + choices
                    if self.either_half and len(minutes) == 1 and each < HALF_DAY and not (waking or self.last_time):
                        choices.append(due + timedelta(hours=12))
                    if days and self.times and self.times[0].vague and now < due + timedelta(hours=3):
                        choices.append(now.replace(minute=now.minute // 30 * 30, second=0) + timedelta(hours=1))
                    choices += [due + timedelta(1)] * (not days or (self.ahead or 0) > 0)
                    choices += [due + relativedelta(months=1)] * bool(
                        self.monthdays and not (self.month or self.within)
                    )
                found.append(next((choice for choice in choices if choice > now), due))
        if self.any_day or not (self.weekdays or self.monthdays):  # a range, of which one day will do
            day_of = next((n // len(minutes) for n, due in enumerate(found) if due > now), 0)
            found = found[day_of * len(minutes) :][: len(minutes)]
        return _union([Schedule(due) for due in found])

    def _pattern(self, day: date, now: datetime, waking: bool) -> Pattern:
        unit, interval, weekdays, monthdays = self.unit, self.interval or 1, self.weekdays, self.monthdays
        left_out = {weekday for each in self.exceptions if each._is_weekly() for weekday in each.weekdays}
        minutes = self._minutes(now, waking)
        if unit in REAL_TIME:
            if not (self.last_time or weekdays or left_out):
                return Pattern(unit, interval)
            first = minutes[0] if self.times else DAYTIME[0].minutes
            last = minutes[-1] if self.last_time else DAYTIME[1].minutes
            minutes = list(range(first, last + DAY * (last < first) + 1, interval * MINUTES_IN[unit]))
            unit, interval = "day", 1
        elif self.last_time:
            minutes = minutes[:1]
        if self.offset and self.anchored:
            minutes = [each + self.offset.seconds // 60 + self.offset.days * DAY for each in minutes]
        carry = min(minutes) // DAY  # Friday at midnight is on Saturday
        if self.month or unit == "year":
            unit = "year"
        elif self.nth or (monthdays and unit in ("", "day")):
            unit = "month"
        elif (weekdays or left_out) and (not unit or (unit == "day" and interval == 1)):
            unit, weekdays = "week", weekdays or tuple(range(7))
        if unit == "week":
            weekdays = weekdays or SPREAD_OVER_WEEK.get(self.rate) or (day.weekday(),)
        elif unit in ("month", "year") and not self.nth:
            monthdays = monthdays or (() if weekdays else (1 if self.month else day.day,))
        weekdays = in_order(*((weekday + carry) % 7 for weekday in weekdays if weekday not in left_out))
        is_long = unit in ("month", "year")
        if (not weekdays if unit == "week" else left_out) or (monthdays and not is_long) or (is_long and carry < 0):
            raise ValueError("no rule says this")
        if unit == "week" and len(weekdays) == 7 and interval == 1:
            unit, weekdays = "day", ()
        nth = self.nth or (1,) * (is_long and not monthdays)
        if self.month and monthdays:
            date(2024, self.month, max(1, *monthdays))  # raises for the thirtieth of February
        months = (self.month or day.month,) * (unit == "year")
        times = in_order(*(each % DAY for each in minutes))
        return Pattern(unit or "day", interval, () if monthdays else weekdays, nth, monthdays, months, times)

    def _repeating(self, now: datetime, waking: bool) -> Schedule:
        # A day that is no part of the recurrence bounds it: "every morning next week", "every hour tomorrow".
        is_bounded = bool(self.month and self.unit in ("day", "week", *REAL_TIME) and not self.monthdays)
        bounds = TimeSpec(ahead=self.ahead, within=self.within, month=self.month * is_bounded, year=self.year)
        bound = bounds._dates(now) if bounds.has_day else []
        wait = TimeSpec(offset=None if self.anchored else self.offset)
        named = (self.starting or wait)._dates(now) or bound
        day = named[0] if named else now.date()
        if is_bounded or (bound and self.unit in REAL_TIME):
            day = max(day, now.date())
        pattern = (replace(self, month=0) if is_bounded else self)._pattern(day, now, waking)
        earliest = datetime.combine(day, time())
        if pattern.unit in REAL_TIME:
            step = timedelta(minutes=pattern.interval * MINUTES_IN[pattern.unit])
            start = now.astimezone().replace(second=0) + (wait.offset.delta if wait.offset else step)
            if self.times or self.minute is not None or day != now.date():
                start = (earliest + timedelta(minutes=self._minutes(now, waking)[0])).astimezone()
                if not named and start + step <= now.astimezone():  # too long ago to be the one just gone
                    start = TimeSpec(self.times)._once(now, waking).start.astimezone()
                start += step * max(0, (now.astimezone() - start) // step + 1)
        else:
            # "Every other Friday" begins on the next one.
            seek = replace(pattern, interval=1) if self.weekdays or self.monthdays else pattern
            if self.starting and self.starting.times:
                earliest += timedelta(minutes=self.starting._minutes(now, waking)[0] - HOUR * 3)
            before = max(now, earliest - timedelta(seconds=1))
            start = seek.first(datetime.combine(day, time()), before)
        until = self._end(Schedule(start, pattern.rules()), now, bound[-1] if bound else None)
        if until and until < on_the_wall(start):
            raise ValueError("it ends before it starts")
        schedule = Schedule(start, pattern.rules(until.astimezone() if until and start.tzinfo else until))
        for each in self.exceptions:
            for day in [] if each._is_weekly() else each._dates(now):
                for due in schedule.between(datetime.combine(day, time()), datetime.combine(day, END_OF_DAY), 50):
                    wall = on_the_wall(due)
                    if not each.times or wall.hour * HOUR + wall.minute in each._minutes(now, waking):
                        schedule = schedule.skipping(due)
            if len(schedule.skipped) > 250:
                raise ValueError("too many exceptions")
        return schedule

    def _end(self, endless: Schedule, now: datetime, last_day: date | None) -> datetime | None:
        start, span = on_the_wall(endless.start), self.lasting or self.stretch
        if self.count:
            return _ending_with(endless, endless.between(endless.start, datetime(2999, 1, 1), self.count)[-1])
        if self.until:
            end = datetime.combine(self.until._last_date(start.date(), now), END_OF_DAY)
            if self.until.times:
                clock = self.until.times[0]
                end = datetime.combine(end, time()) + timedelta(minutes=clock.minutes)
                while end < start and (clock.either_half or not self.until.has_day):
                    end += timedelta(minutes=HALF_DAY if clock.either_half else DAY)
            return end
        if span:  # "twice a day for three days" is six times, whenever it starts
            end = start + span.delta - timedelta(seconds=1)
            found = endless.between(endless.start, end)
            return _ending_with(endless, found[-1]) if 0 < len(found) < MAX_OCCURRENCES else end
        return datetime.combine(last_day, END_OF_DAY) if last_day else None

    def _is_weekly(self) -> bool:
        return bool(self.weekdays) and not (self.monthdays or self.nth or self.within or self.direction or self.ahead)

    def _on(self, day: date) -> "TimeSpec":
        return replace(self, year=day.year, month=day.month, monthdays=(day.day,))

    def _from(self, event_at: datetime, now: datetime) -> "TimeSpec":
        """The spec with the event's day and time in place of its name."""
        times = (Clock(event_at.hour * HOUR + event_at.minute),) if event_at.time() != time() else ()
        if self.recurs or (self.offset and self.offset.seconds and not (times or self.times)):
            raise ValueError("an offset from an event happens once, and one in hours needs the event's time")
        if self.has_day and event_at.date() not in self._named_dates(now, past=False):
            raise ValueError("the event is on another day")
        return replace(self._on(event_at), times=self.times or times, weekdays=(), within=None, ahead=None)

    def _amending(self, old: Outline, now: datetime) -> "TimeSpec":
        """The spec with what it leaves unsaid taken from an earlier schedule."""
        was = old.patterns[0] if old.patterns else None
        minutes = (was and was.times) or (old.first.hour * HOUR + old.first.minute,)
        spec, is_shift = self, self.anchored and not self.has_day
        if self.minute is not None and not self.recurs:
            spec = replace(self, minute=None, times=(Clock(minutes[0] // HOUR * HOUR + self.minute),))
        elif not (self.has_day or self.times or self.recurs or is_shift) and self.has_time:
            return self  # "in ten minutes" starts afresh
        if was and self.until and replace(self, until=None) == self.until:
            spec = TimeSpec(until=self.until)
        elif not was and self.lasting and not (self.has_day or self.times or self.recurs):
            spec = TimeSpec(offset=self.lasting)
        times = tuple(_near(clock, minutes) for clock in spec.times)
        if not times and spec.unit not in REAL_TIME and spec.rate < 2:
            times = tuple(map(Clock, minutes))
        spec = replace(spec, times=times, same_time=False)
        if spec.recurs:
            return spec
        if was is None:
            is_set = spec.has_day or (spec.offset and not is_shift) or (old.first.date() == now.date() and not is_shift)
            return spec if is_set else spec._on(old.first)
        if len(old.patterns) > 1:
            raise ValueError("it is not clear which of the patterns is meant")
        until = TimeSpec()._on(old.until) if old.until else None
        if until and old.until and old.until.time() != END_OF_DAY:
            until = replace(until, times=(Clock(old.until.hour * HOUR + old.until.minute),))
        kept = TimeSpec(spec.times, recurs=True, unit=was.unit, interval=was.interval, lasting=spec.lasting)
        kept = replace(kept, until=spec.until or (None if spec.lasting or spec.count else until), count=spec.count)
        if is_shift and spec.offset and not (spec.offset.days or spec.offset.months):
            kept, spec = replace(kept, times=tuple(Clock(m + spec.offset.seconds // 60) for m, *_ in times)), TimeSpec()
        elif is_shift and len(was.weekdays) > 1 and spec.offset:
            spec = TimeSpec(weekdays=in_order(*((day + spec.offset.days) % 7 for day in was.weekdays)))
        if spec._is_weekly() and was.unit in ("week", "month"):
            return replace(kept, weekdays=spec.weekdays, nth=was.nth)
        if spec.has_day or spec.offset:
            return replace(kept, starting=replace(spec._on(old.first) if is_shift else spec, times=()))
        days: dict[str, Any] = {"weekdays": was.weekdays, "nth": was.nth, "monthdays": was.monthdays}
        starting = spec.starting or (TimeSpec()._on(old.first) if old.says_start else None)
        return replace(kept, **days, month=was.months[0] if was.months else 0, starting=starting)


Part = TimeSpec | Clock | Period | Link
Reader = Callable[[re.Match[str]], Part | Sequence[Part] | None]  # no parts for a filler, and None to decline
Rule = tuple[re.Pattern[str], Reader]


class Token(NamedTuple):
    part: Part | None  # None if no rule reads the words
    start: int
    end: int


def clock_of(hour: int, minute: int = 0, *, exact: bool = False) -> Clock | None:
    """A time as it is said, which up to twelve may be in either half of the day."""
    if hour > 24 or minute > 59:
        return None
    return (
        Clock(hour * HOUR + minute) if exact or not 0 < hour <= 12 else Clock((hour * HOUR + minute) % HALF_DAY, True)
    )


def every(span: Span, rate: int = 0) -> TimeSpec | None:
    """The recurrence that has this period, if a rule can state it."""
    minutes, seconds = divmod(span.days * 86400 + span.seconds, 60)
    sizes = {"year": 12, "month": 1} if span.months else {"hour": 60, "minute": 1}
    sizes = sizes if span.months or span.seconds else {"week": 7 * DAY, "day": DAY}
    amount = span.months or minutes
    if seconds or not amount or (span.months and minutes):
        return None
    unit = next(unit for unit, size in sizes.items() if amount % size == 0)
    interval = amount // sizes[unit]
    return TimeSpec(recurs=True, unit=unit, interval=interval * (interval > 1), rate=rate)


def weekday_range(first: int, last: int) -> TimeSpec:
    """The days of a range. Most of a week is taken for a routine, and a few days for one occasion."""
    days = in_order(*((first + n) % 7 for n in range((last - first) % 7 + 1)))
    return TimeSpec(weekdays=days, recurs=len(days) > 3)


def _near(clock: Clock, earlier: Sequence[int]) -> Clock:
    """The time in the half of the day that an earlier one suggests. After ten in the morning, "at two" stays open."""
    if clock.either_half:
        for minutes in (clock.minutes, clock.minutes + HALF_DAY):
            if any(abs(minutes - each) <= 3 * HOUR for each in earlier):
                return Clock(minutes)
        if min(earlier) >= HALF_DAY:
            return Clock(clock.minutes + HALF_DAY)
    return clock


def _ending_with(endless: Schedule, last: datetime) -> datetime:
    """The end that makes this occurrence the last. The end of its day is easier to say, where that will do."""
    following = endless.after(last)
    end = datetime.combine(on_the_wall(last), END_OF_DAY)
    return on_the_wall(last) if following and on_the_wall(following) <= end else end


def _union(schedules: Sequence[Schedule]) -> Schedule:
    if len(schedules) == 1:
        return schedules[0]
    repeating = [each for each in schedules if each.rules]
    once = sorted({on_the_wall(due) for each in schedules if not each.rules for due in (each.start, *each.added)})
    if not repeating:
        return Schedule(once[0], added=tuple(once[1:]))
    if len(repeating) > 1 and any(each.start.tzinfo for each in repeating):
        raise ValueError("real time and the wall clock share no start")
    rules = tuple(dict.fromkeys(rule for each in repeating for rule in each.rules))
    schedule = Schedule(min(each.start for each in repeating), rules, sum((each.skipped for each in repeating), ()))
    for due in once:
        schedule = schedule.adding(due)
    return schedule


def scan(text: str, rules: Sequence[Rule], word: re.Pattern[str], now: datetime, *, event_leads: bool) -> TimeSpec:
    """The spec of a normalised text. At each place the first rule that fits is taken, or else one `word` is unread.

    An event is named before its offset if `event_leads`, and otherwise after it.
    """
    tokens, event = list(_tokens(text, rules, word)), ""
    anchor = next((token for token in tokens if isinstance(token.part, TimeSpec) and token.part.anchored), None)
    if anchor and (name := [t for t in tokens if t.part is None and (t.start < anchor.start) == event_leads]):
        start, end = (name[0].start, anchor.start) if event_leads else (anchor.end, name[-1].end)
        event, tokens = text[start:end].strip(), [token for token in tokens if not start <= token.start < end]
    unread = [token for token in tokens if token.part is None]
    spec = _assemble([token for token in tokens if token.part is not None], unread, now)
    pieces, end = [], -1
    for start, stop in sorted({token[1:] for token in unread}):
        pieces.append(" " * (start != end) + text[start:stop])
        end = stop
    return replace(spec, event=event, unread=" ".join("".join(pieces).split()))


def _tokens(text: str, rules: Sequence[Rule], word: re.Pattern[str]) -> Iterator[Token]:
    at = 0
    while at < len(text):
        for pattern, read in (*rules, (word, None)):
            if (match := pattern.match(text, at)) and (parts := read(match) if read else [None]) is not None:
                each = [parts] if isinstance(parts, Part) else parts
                yield from (Token(part, at, match.end()) for part in each)
                break
        at = match.end() if match else at + 1


def _is_time(token: Token) -> bool:
    return isinstance(token.part, Clock | Period)


def _is_day(token: Token) -> bool:
    return isinstance(token.part, TimeSpec) and (token.part.has_day or token.part.recurs)


def _clauses(tokens: list[Token], unread: list[Token]) -> tuple[list[Token], list[tuple[Link, list[Token]]]]:
    """The main clause, and those that a link opens. A clause ends at the first part that it has no use for."""
    main: list[Token] = []
    clauses: list[tuple[Link, list[Token]]] = []
    opened: list[Token] = []
    link, current = None, main
    for token, following in zip_longest(tokens, tokens[1:]):
        part = token.part
        is_open = current is main or (link is Link.STARTING and all(map(_is_time, current[:3])))
        if part is Link.UNTIL and is_open and current and _is_time(current[-1]) and following and _is_time(following):
            if current is not main:  # "from eight to six" is a window in each day, and no start or end
                main += clauses.pop()[1]
                opened.pop()
            link, current = None, main
        elif isinstance(part, Link) and (part is not Link.AND or link is Link.EXCEPT):
            link, current = Link.EXCEPT if part is Link.AND else part, []
            clauses.append((link, current))
            opened.append(token)
            continue
        elif isinstance(part, TimeSpec):
            repeats = part.recurs and not (link is Link.EXCEPT and part.weekdays)
            if repeats or part.lasting or part.stretch or part.count or part.minute is not None:
                link, current = None, main
        elif part is Link.AND:
            link, current = None, main
        current.append(token)
    # "From Monday to Friday" leaves its "from" with nothing, and no harm is done.
    unread += [at for at, (link, each) in zip(opened, clauses, strict=True) if not each and link is not Link.STARTING]
    return main, [(link, each) for link, each in clauses if each]


def _alternatives(tokens: list[Token]) -> list[list[Token]]:
    """The main clause, cut at each "and" that leads to another day with a time or a date of its own."""
    last_time = max((token.start for token in tokens if _is_time(token)), default=-1)
    found: list[list[Token]] = [[]]
    seen: set[str] = set()
    joiner: list[Token] = []
    for is_and, group in groupby(tokens, lambda token: token.part is Link.AND):
        run = list(group)
        if is_and:
            joiner = run
            continue
        kinds = {"time" for token in run if _is_time(token)} | {"day" for token in run if _is_day(token)}
        for part in (token.part for token in run if isinstance(token.part, TimeSpec)):
            kinds |= {"month"} if part.month else {"near"} if part.ahead is not None else set()
        is_timed = "time" in seen and last_time >= run[0].start
        if "day" in kinds & seen and (is_timed or "month" in kinds & seen or "near" in kinds | seen):
            found.append([])
            seen, joiner = set(), []
        found[-1] += joiner + run
        seen |= kinds
    return found


def _merge(tokens: list[Token], unread: list[Token], now: datetime) -> TimeSpec:
    """One clause's parts as a spec. Those that contradict the rest are added to `unread`."""
    said: dict[str, Any] = {}
    source: dict[str, Token] = {}
    blank = vars(TimeSpec())
    for token in tokens:
        if isinstance(token.part, TimeSpec):
            new = {name: value for name, value in vars(token.part).items() if value != blank[name]}
            new |= {name: in_order(*said.get(name, ()), *new[name]) for name in new.keys() & {"weekdays", "monthdays"}}
            # In "every two hours every day", the day adds nothing.
            if {said.get("unit"), new.get("unit")} in ({"day", "hour"}, {"day", "minute"}):
                (said if said["unit"] == "day" else new).pop("unit")
            if any(said.get(name, new[name]) != new[name] for name in new.keys() - {"weekdays", "monthdays"}):
                unread.append(token)
            else:
                said |= new
                source |= dict.fromkeys(new, token)
    times = _times(tokens, unread, "recurs" in said)
    if windows := [token for token in tokens if token.part is Link.UNTIL]:
        unread += windows * (len(times) != 2)
        said["last_time"], times = times[-1] if times else None, times[:1]
    spec = TimeSpec(**said, times=times)
    offset = spec.offset if not spec.anchored and not spec.recurs else None
    faults = {
        "same_time": bool(spec.times),
        "rate": spec.rate > 1
        and not (
            len(spec.times) in (0, spec.rate) and spec.rate <= 24
            if spec.unit == "day"
            else len(spec.weekdays or spec.monthdays or SPREAD_OVER_WEEK.get(spec.rate * (spec.unit == "week"), ()))
            == spec.rate
        ),
        "offset": bool(offset and ((offset.seconds and spec.times) or (spec.has_day and spec.ahead != 0)))
        and not (offset and spec.weekdays and not offset.seconds and offset.days % 7 == 0),
    }
    try:
        days = replace(spec, offset=None)._dates(now) if spec.has_day and not spec.recurs else []
        if days and (spec.monthdays or spec.ahead is not None):
            faults["weekdays"] = days[0].weekday() not in spec.weekdays
            faults["ahead"] = days[0] != TimeSpec(ahead=spec.ahead or 0)._dates(now)[0]
            faults["within"] = spec.ahead is not None
    except (ValueError, OverflowError):
        faults["monthdays"] = faults["nth"] = True
    unread += [source[name] for name, is_fault in faults.items() if is_fault and name in source]
    return spec


def _times(tokens: list[Token], unread: list[Token], recurs: bool) -> tuple[Clock, ...]:
    """The times of a clause, each joined to the part of the day that was said next to it."""
    clocks = [token.part for token in tokens if isinstance(token.part, Clock)]
    pairs: list[tuple[Period | None, Clock | None, Token]] = []
    is_open = False
    for token, following in zip_longest(tokens, tokens[1:]):
        part, (period, clock, _) = token.part, pairs[-1] if is_open else (None, None, token)
        if isinstance(part, Clock):
            joins = is_open and clock is None
            pairs[len(pairs) - joins :] = [(period if joins else None, part, token)]
        elif isinstance(part, Period):
            # "Tonight at bedtime" is one time, and "morning, evening" is two.
            leads = clock and following and isinstance(following.part, Clock)
            is_same = period and abs(part.usual - period.usual) <= 3 * HOUR and not leads
            joins = is_open and (period is None or bool(is_same))
            best = period if joins and period and period.is_meal else part
            pairs[len(pairs) - joins :] = [(best, clock if joins else None, token)]
        is_open = _is_time(token) or (is_open and not isinstance(part, Link))
    periods = [period for period, _, _ in pairs if period]
    if len(periods) > 1 and all(clock is None for _, clock, _ in pairs[: len(periods) - 1]) and clocks:
        # "Morning and evening at eight", and "at eight and six".
        is_shared = len(clocks) == 1 and clocks[0].either_half and isinstance(pairs[-1][2].part, Clock)
        if is_shared or len(clocks) == len(periods):
            pairs = [(period, clocks[n % len(clocks)], pairs[-1][2]) for n, period in enumerate(periods)]
    is_list = recurs or len(periods) > 1 or any(isinstance(token.part, Link) for token in tokens)
    found: list[Clock] = []
    for period, clock, token in pairs:
        placed = clock if period is None else period.place(clock) if clock else Clock(period.usual, vague=True)
        if placed is None or (found and not is_list):
            unread.append(token)
        else:
            found.append(placed)
    for n in reversed(range(len(found) - 1)):  # "from eight to ten pm"
        if found[n].either_half and not found[n + 1].either_half and not found[n + 1].vague:
            found[n] = Clock(found[n].minutes + HALF_DAY * (found[n].minutes + HALF_DAY < found[n + 1].minutes))
    return tuple(found)


def _assemble(tokens: list[Token], unread: list[Token], now: datetime) -> TimeSpec:
    main, clauses = _clauses(tokens, unread)
    is_real_time = any(isinstance(token.part, TimeSpec) and token.part.unit in REAL_TIME for token in main)
    is_timed = any(isinstance(token.part, Clock) for token in main)
    for link, each in clauses if main or len(clauses) > 1 else []:
        # In "every day until Friday at eight", the time is that of every day.
        may_give = link is Link.STARTING or (not is_real_time and any(map(_is_day, each)))
        if not is_timed and may_give and any(isinstance(token.part, Clock) for token in each):
            main, each[:] = [*main, *filter(_is_time, each)], [token for token in each if not _is_time(token)]
            is_timed = True
    spec, *others = (_merge(each, unread, now) for each in _alternatives(main))
    if is_real_time and not spec.last_time and spec.times and (spec.times[0].vague or len(spec.times) > 1):
        unread += filter(_is_time, main)  # "every hour in the morning" has no clear first or last
    if spec.unit == "day" and spec.count == len(spec.times):  # "every day, three times, at…"
        spec = replace(spec, count=0)
    for link, each in clauses:
        clause = _merge(each, unread, now)
        if link is Link.UNTIL and not spec and not spec.until:  # "snooze until five"
            spec = replace(clause, until=clause)
            continue
        if not spec.times and (link is Link.STARTING or (clause.has_day and not is_real_time)):
            spec, clause = replace(spec, times=clause.times), replace(clause, times=())
        name = "starting" if link is Link.STARTING else "until"
        if link is Link.EXCEPT:
            is_clear = clause.has_day and (not clause.times if clause._is_weekly() else not clause.recurs)
            spec = replace(spec, exceptions=(*spec.exceptions, clause), recurs=spec.recurs or clause._is_weekly())
            is_month = clause.month and not clause.monthdays
            unread += each * bool(is_month or not is_clear or not spec.recurs)
        elif getattr(spec, name) or (link is Link.STARTING and clause.times and not clause.has_day):
            unread += each
        elif clause:
            spec = replace(spec, **{name: clause})  # type: ignore[arg-type]
    if spec.starting and spec.until and spec.starting.monthdays and not spec.starting.month:
        spec = replace(spec, starting=replace(spec.starting, month=spec.until.month))  # "the third to the tenth of May"
    if not spec.recurs:
        spec = _implied(spec)
    # These leave no room for one of the parts: "three times" with nothing to repeat, or two ends.
    idle = {
        "count": spec.count > 1 and (not spec.recurs or spec.until or spec.lasting),
        "lasting": spec.recurs and spec.until,
        "minute": spec.minute is not None and (spec.minute if spec.times else spec.has_day),
    }
    for name in (name for name, is_idle in idle.items() if is_idle):
        unread += [token for token in main if getattr(token.part, name, None) not in (None, 0) and not _is_time(token)]
    times = spec.times or next((other.times for other in others if other.times), ())
    routine: dict[str, Any] = {"recurs": True, "unit": spec.unit, "interval": spec.interval}
    others = [replace(o, **routine) if spec.recurs and not o.recurs and o._is_weekly() else o for o in others]
    others = [replace(other, times=other.times or times) for other in others]
    return replace(spec, times=times, others=tuple(others))


def _implied(spec: TimeSpec) -> TimeSpec:
    """A spec with no "every". A run of days means each of them, and a start with no end is just a day."""
    day = replace(TimeSpec(), **{name: getattr(spec, name) for name in DAY_FIELDS}) if spec.has_day else None
    span, start = spec.lasting or spec.stretch, spec.starting or day
    is_run = span and (span.months or span.days > 1) and (spec.times or start)
    if is_run or (spec.until and spec.until.has_day and day != replace(spec.until, times=()) and (start or spec.times)):
        blank = {name: getattr(TimeSpec(), name) for name in DAY_FIELDS}
        return replace(spec, **blank, recurs=True, unit="day", starting=start)
    if spec.starting and not spec.has_day:
        return replace(spec.starting, times=spec.times, last_time=spec.last_time, lasting=spec.lasting)
    return spec
