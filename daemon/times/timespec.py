"""The parts of a time that were said, in terms that hold for any language, and the days or schedule that they mean."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta

from daemon.times.recurrence import (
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


class TimeOfDay(NamedTuple):
    minutes: int
    either_half: bool = False
    vague: bool = False  # only a part of the day was said


class Period(NamedTuple):
    """A part of the day: its usual time, and the first of the twelve hours in which a time said with it lies."""

    usual: int
    first_hour: int
    is_meal: bool = False

    def place(self, clock: TimeOfDay) -> TimeOfDay | None:
        later = (clock.minutes - self.first_hour * HOUR) % (HALF_DAY if clock.either_half else DAY)
        return TimeOfDay(self.first_hour * HOUR + later) if later <= HALF_DAY else None


MORNING, AFTERNOON, EVENING, NIGHT = Period(540, 0), Period(900, 12), Period(1140, 13), Period(1200, 17)
BREAKFAST, LUNCH, DINNER = Period(480, 0, True), Period(750, 10, True), Period(1080, 12, True)
BEDTIME = Period(1290, 17, True)
DAYTIME = (TimeOfDay(8 * HOUR), TimeOfDay(20 * HOUR))


class Duration(NamedTuple):
    """A length of time. Months and days go by the calendar, and seconds by the time that passes."""

    months: int = 0
    days: int = 0
    seconds: int = 0

    @classmethod
    def of(cls, amounts: Sequence[tuple[float, str]]) -> "Duration":
        months, days, seconds = (sum(count * SPAN_OF[unit][i] for count, unit in amounts) for i in range(3))
        days += round(months % 1 * 30)
        return cls(int(months), int(days), round(seconds + days % 1 * 86400))

    def signed(self, sign: int) -> "Duration":
        return Duration(*(sign * each for each in self))

    @property
    def delta(self) -> relativedelta:
        return relativedelta(months=self.months, days=self.days, seconds=self.seconds)


@dataclass(frozen=True)
class TimeSpec:
    """The parts of a time that were said."""

    times: tuple[TimeOfDay, ...] = ()
    last_time: TimeOfDay | None = None  # "from eight to six"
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
    lasting: Duration | None = None
    stretch: Duration | None = None  # the days from today, or up to it: "the next few days"
    offset: Duration | None = None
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
    def target(self) -> "TimeSpec":
        """For a move, where "to eight" or "until Friday" is the new time, and no end."""
        is_only_an_end = self.until and not replace(self, until=None)
        return replace(self.until, unread=self.unread) if self.until and is_only_an_end else self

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
    def only_day(self) -> "TimeSpec":
        return TimeSpec(**{name: getattr(self, name) for name in DAY_FIELDS})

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
        if span is None or self.recurs or span.months or span <= Duration():
            return None
        return timedelta(span.days, span.seconds)

    @property
    def lacks_its_event(self) -> bool:
        """Whether it counts from a time that it does not give, as "an hour before, on Friday" does."""
        if not (self.anchored and self.offset) or self.event or self.times:
            return False
        return bool(self.offset.seconds) or not (self.has_day or self.recurs)

    @property
    def idle_length(self) -> timedelta | None:
        """A length that a schedule has no use for, as in "for ten minutes at five"."""
        has_a_start = self.times or self.has_day or self.offset or self.recurs or self.starting
        is_idle = self.lasting and self.lasting.seconds and has_a_start and self.unit not in REAL_TIME
        return timedelta(self.lasting.days, self.lasting.seconds) if self.lasting and is_idle else None

    def completing(self, earlier: "TimeSpec") -> "TimeSpec":
        """An answer that gives only the day, or only the time, keeps the rest of what was asked for."""
        has_days = self.has_day or self.recurs
        if earlier.offset or earlier.idle_length or self.offset or self.lasting or has_days == bool(self.times):
            return self
        blank = vars(TimeSpec())
        said = {name: value for name, value in vars(self).items() if value != blank[name]}
        said |= {name: getattr(self, name) for name in DAY_FIELDS if has_days}
        if self.either_half and earlier.times and earlier.times[0].vague:  # "in the evening", and then "at eight"
            said["times"] = tuple(near(clock, [earlier.times[0].minutes]) for clock in self.times)
        return replace(replace(earlier, unread="", others=(), number=None), **said)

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
        instead_of: TimeOfDay | None = None,
    ) -> Schedule | None:
        """The schedule that the words ask for, or None if there can be none. It starts in the past if they say so.

        `previous` is one that they change, and `instead_of` is about when it rang at the time that is to move.
        """
        now = now.replace(microsecond=0)
        if not self or (self.event and event_at is None) or len(self.others) > MAX_CLAUSES:
            return None
        try:
            spec = self
            if previous and not self.event:
                spec = self._amending(Outline.of(previous, now), now, instead_of)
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
            wait = self.offset or self.lasting or self.stretch or Duration()
            if wait.seconds or self.lasting:
                return Schedule((now.astimezone() + wait.delta).astimezone())
            if not days:
                raise ValueError("no time was said")
        minutes = self._minutes(now, waking)[: len(self.times) or 1]
        shift = timedelta(seconds=self.offset.seconds if self.offset else 0)
        if self.within and not (self.weekdays or self.monthdays or self.offset) and self.within[1]:
            days = (
                [today + Duration.of([self.within[::-1]]).delta] if not self.month else days
            )  # "next week": a week on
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
        is_often = self.unit in ("day", "week", *REAL_TIME) or (self.weekdays and not (self.unit or self.nth))
        is_bounded = bool(self.month and is_often and not self.monthdays)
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
            lead = timedelta(min(0, self.offset.days) if self.offset and self.anchored and named else 0)
            before = max(now, earliest + lead - timedelta(seconds=1))
            start = seek.first(datetime.combine(day, time()) + lead, before)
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

    def on(self, day: date) -> "TimeSpec":
        return replace(self, year=day.year, month=day.month, monthdays=(day.day,))

    def _from(self, event_at: datetime, now: datetime) -> "TimeSpec":
        """The spec with the event's day and time in place of its name."""
        times = (TimeOfDay(event_at.hour * HOUR + event_at.minute),) if event_at.time() != time() else ()
        if self.recurs or (self.offset and self.offset.seconds and not (times or self.times)):
            raise ValueError("an offset from an event happens once, and one in hours needs the event's time")
        if self.has_day and event_at.date() not in self._named_dates(now, past=False):
            raise ValueError("the event is on another day")
        return replace(self.on(event_at), times=self.times or times, weekdays=(), within=None, ahead=None)

    def _amending(self, old: Outline, now: datetime, instead_of: TimeOfDay | None) -> "TimeSpec":
        """The spec with what it leaves unsaid taken from an earlier schedule."""
        was = old.patterns[0] if old.patterns else None
        minutes = (was and was.times) or (old.first.hour * HOUR + old.first.minute,)
        spec, is_shift = self, self.anchored and not self.has_day
        if self.minute is not None and not self.recurs:
            spec = replace(self, minute=None, times=(TimeOfDay(minutes[0] // HOUR * HOUR + self.minute),))
        elif not (self.has_day or self.times or self.recurs or is_shift) and self.has_time:
            return self  # "in ten minutes" starts afresh
        if was and self.until and replace(self, until=None) == self.until:
            spec = TimeSpec(until=self.until)
        elif not was and self.lasting and not (self.has_day or self.times or self.recurs):
            spec = TimeSpec(offset=self.lasting)
        times = tuple(near(clock, minutes) for clock in spec.times)
        if len(times) == 1 < len(minutes) and not spec.recurs:  # one of the day's several times moves
            moved = min(minutes, key=lambda each: abs(each - (instead_of or times[0]).minutes))
            times = tuple(
                sorted({near(spec.times[0], [moved]), *(TimeOfDay(each) for each in minutes if each != moved)})
            )
        if not times and spec.unit not in REAL_TIME and spec.rate < 2:
            times = tuple(map(TimeOfDay, minutes))
        spec = replace(spec, times=times, same_time=False)
        if spec.recurs:
            return spec
        if was is None:
            is_set = spec.has_day or (spec.offset and not is_shift) or (old.first.date() == now.date() and not is_shift)
            return spec if is_set else spec.on(old.first)
        if len(old.patterns) > 1:
            raise ValueError("it is not clear which of the patterns is meant")
        until = TimeSpec().on(old.until) if old.until else None
        if until and old.until and old.until.time() != END_OF_DAY:
            until = replace(until, times=(TimeOfDay(old.until.hour * HOUR + old.until.minute),))
        kept = TimeSpec(spec.times, recurs=True, unit=was.unit, interval=was.interval, lasting=spec.lasting)
        kept = replace(kept, until=spec.until or (None if spec.lasting or spec.count else until), count=spec.count)
        if is_shift and spec.offset and not (spec.offset.days or spec.offset.months):
            kept, spec = (
                replace(kept, times=tuple(TimeOfDay(m + spec.offset.seconds // 60) for m, *_ in times)),
                TimeSpec(),
            )
        elif is_shift and len(was.weekdays) > 1 and spec.offset:
            spec = TimeSpec(weekdays=in_order(*((day + spec.offset.days) % 7 for day in was.weekdays)))
        if spec._is_weekly() and was.unit in ("week", "month"):
            return replace(kept, weekdays=spec.weekdays, nth=was.nth)
        if spec.has_day or spec.offset:
            return replace(kept, starting=replace(spec.on(old.first) if is_shift else spec, times=()))
        days: dict[str, Any] = {"weekdays": was.weekdays, "nth": was.nth, "monthdays": was.monthdays}
        starting = spec.starting or (TimeSpec().on(old.first) if old.says_start else None)
        return replace(kept, **days, month=was.months[0] if was.months else 0, starting=starting)


def near(clock: TimeOfDay, earlier: Sequence[int]) -> TimeOfDay:
    """The time in the half of the day that an earlier one suggests. After ten in the morning, "at two" stays open."""
    if clock.either_half:
        for minutes in (clock.minutes, clock.minutes + HALF_DAY):
            if any(abs(minutes - each) <= 3 * HOUR for each in earlier):
                return TimeOfDay(minutes)
        # What was in the afternoon is not moved to ten at night.
        if min(earlier) >= HALF_DAY and (clock.minutes < 9 * HOUR or min(earlier) >= 17 * HOUR):
            return TimeOfDay(clock.minutes + HALF_DAY)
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
