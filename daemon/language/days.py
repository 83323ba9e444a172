"""Finds the days that a sentence names. A language says where to look, and its time parser says which day it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime
from re import Pattern

from daemon.language.meaning import Dated
from daemon.times.timespec import TimeSpec


@dataclass(frozen=True)
class DayFinder:
    plain: Callable[[str], str]  # gives the text that the patterns read
    parse_time: Callable[[str, datetime], TimeSpec]
    is_past: Callable[[str], bool]
    fixed: Pattern[str]  # a date: its `day`, and any `year` in digits
    relative: Pattern[str]
    weekday: Pattern[str]
    period: Pattern[str]  # that a question about the past may name
    lasting: Pattern[str]  # with the `length` of something that runs out

    def find_day(self, text: str, at: datetime, past: bool | None = None) -> Dated | None:
        """The day that the text names. `past` overrides the guess from its tense."""
        said, past = self.plain(text), self.is_past(text) if past is None else past
        at = at.replace(hour=12)  # an imported note with no time of day is dated at midnight
        if match := self.fixed.search(said):
            spec = self.parse_time(match["day"], at)
            spec = replace(spec, year=int(match["year"] or spec.year))
        # Without a past tense, "on Monday" may as well be every Monday.
        elif match := self.relative.search(said) or (self.weekday.search(said) if past else None):
            spec = self.parse_time(match[0], at)
        else:
            return None
        day = spec.day(at, past=past and not spec.offset)
        return Dated(day, match[0], relative=match.re is not self.fixed) if day else None

    def find_past_days(self, text: str, now: datetime) -> tuple[tuple[date, date] | None, str]:
        """The day, the week, the month or the year that a question about the past names, and its words."""
        dated, period = self.find_day(text, now, past=True), self.period.search(text)
        if period and (not dated or dated.words in period[0]):
            return self.parse_time(period[0], now).days(now, past=True), period[0]
        return ((dated.day, dated.day), dated.words) if dated else (None, "")

    def find_end(self, text: str, at: datetime) -> date | None:
        """The day when a stretch such as "for a fortnight" runs out."""
        match, start = self.lasting.search(self.plain(text)), self.find_day(text, at)
        length = self.parse_time(match["length"], at).lasting if match else None
        return TimeSpec(offset=length).day(datetime.combine(start.day, at.time()) if start else at) if length else None
