"""When a reminder is wanted, in terms that hold for any language."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any, ClassVar

from dateutil import rrule

FREQUENCIES: dict[str, Any] = {"day": rrule.DAILY, "week": rrule.WEEKLY, "month": rrule.MONTHLY, "year": rrule.YEARLY}
USUAL_HOUR = time(9)
FIRST_MORNING_HOUR = 7  # "at six" is taken for the evening, and "at seven" for the morning
SHORTEST_MONTH = 28
HALF_DAY = timedelta(hours=12)


@dataclass(frozen=True)
class Repeat:
    unit: str
    every: int = 1
    on: tuple[int, ...] = ()  # weekdays from Monday's 0, or one day of the month

    PATTERN: ClassVar = (
        r"^((minute|hour|day|year) [1-9]\d{0,2}|week [1-9]\d{0,2}( [0-6]){0,7}"
        r"|month [1-9]\d{0,2}( ([12]\d?|3[01]?|[4-9]))?)$"
    )

    @classmethod
    def parse(cls, stored: str) -> "Repeat":
        unit, every, *on = stored.split()
        return cls(unit, int(every), tuple(map(int, on)))

    def __str__(self) -> str:
        return " ".join(map(str, (self.unit, self.every, *self.on)))

    @property
    def interval(self) -> timedelta | None:
        """For one that goes by the time that has passed, and not by the wall clock."""
        return timedelta(**{f"{self.unit}s": self.every}) if self.unit in ("minute", "hour") else None

    def next(self, start: datetime, now: datetime) -> datetime:
        """The first time from `start` on that is after `now`."""
        if step := self.interval:
            return start + step * max(0, (now.astimezone() - start.astimezone()) // step + 1)
        days = self.on if self.unit == "month" else ()
        rule = rrule.rrule(
            FREQUENCIES[self.unit],
            start.replace(tzinfo=None),
            self.every,
            byweekday=self.on if self.unit == "week" and self.on else None,
            # The thirty-first is the last day of a shorter month.
            bymonthday=range(min(days[0], SHORTEST_MONTH), days[0] + 1) if days else None,
            bysetpos=-1 if days else None,
        )
        return rule.after(now) or start


@dataclass(frozen=True)
class Schedule:
    day: date | None = None
    hour: time | None = None
    either_half: bool = False
    after: timedelta | None = None
    repeat: Repeat | None = None

    def __bool__(self) -> bool:
        return bool(self.day or self.hour is not None or self.after or self.repeat)

    def first(self, now: datetime, *, waking: bool = False) -> datetime:
        """See `Memory.due`. It may be in the past, if a day was named."""
        wait = self.after or (self.repeat and self.hour is None and self.repeat.interval)
        if wait:
            return now.astimezone() + wait
        due = datetime.combine(self.day or now.date(), USUAL_HOUR if self.hour is None else self.hour)
        if self.either_half and not waking:
            is_today = due.date() == now.date() and not self.repeat
            has_passed = is_today and due <= now < due + HALF_DAY
            due += HALF_DAY * (has_passed or due.hour < FIRST_MORNING_HOUR)
        if self.repeat:
            return self.repeat.next(due.astimezone() if self.repeat.interval else due, now)
        return due + timedelta(days=self.day is None and due <= now)


def on_the_wall(due: datetime) -> datetime:
    return due.astimezone().replace(tzinfo=None) if due.tzinfo else due
