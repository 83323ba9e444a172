"""Reads a time expression in one pass. A language's rules turn words into parts, which are merged here."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from enum import Enum
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from daemon.times.recurrence import (
    REAL_TIME,
    in_order,
)
from daemon.times.timespec import (
    DAY,
    DAY_FIELDS,
    HALF_DAY,
    HOUR,
    SPREAD_OVER_WEEK,
    Duration,
    Period,
    TimeOfDay,
    TimeSpec,
)

Link = Enum("Link", "AND STARTING UNTIL EXCEPT")


Part = TimeSpec | TimeOfDay | Period | Link
Reader = Callable[[re.Match[str]], Part | Sequence[Part] | None]  # no parts for a filler, and None to decline
Rule = tuple[re.Pattern[str], Reader]


class Token(NamedTuple):
    part: Part | None  # None if no rule reads the words
    start: int
    end: int


def clock_of(hour: int, minute: int = 0, *, exact: bool = False) -> TimeOfDay | None:
    """A time as it is said, which up to twelve may be in either half of the day."""
    if hour > 24 or minute > 59:
        return None
    return (
        TimeOfDay(hour * HOUR + minute)
        if exact or not 0 < hour <= 12
        else TimeOfDay((hour * HOUR + minute) % HALF_DAY, True)
    )


def every(span: Duration, rate: int = 0) -> TimeSpec | None:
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
    return replace(spec, event=event, unread=" ".join(each.removesuffix(".0") for each in "".join(pieces).split()))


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
    return isinstance(token.part, TimeOfDay | Period)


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
            # A lead time after "starting on Saturday" is that of every time, and not of the start.
            is_a_lead = current and part.anchored and part.offset and (part.offset.seconds or part.offset.days < 0)
            if repeats or is_a_lead or part.lasting or part.stretch or part.count or part.minute is not None:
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


def _times(tokens: list[Token], unread: list[Token], recurs: bool) -> tuple[TimeOfDay, ...]:
    """The times of a clause, each joined to the part of the day that was said next to it."""
    clocks = [token.part for token in tokens if isinstance(token.part, TimeOfDay)]
    pairs: list[tuple[Period | None, TimeOfDay | None, Token]] = []
    is_open = False
    for token, following in zip_longest(tokens, tokens[1:]):
        part, (period, clock, _) = token.part, pairs[-1] if is_open else (None, None, token)
        if isinstance(part, TimeOfDay):
            joins = is_open and clock is None
            pairs[len(pairs) - joins :] = [(period if joins else None, part, token)]
        elif isinstance(part, Period):
            # "Tonight at bedtime" is one time, and "morning, evening" is two.
            leads = clock and following and isinstance(following.part, TimeOfDay)
            is_same = period and abs(part.usual - period.usual) <= 3 * HOUR and not leads
            joins = is_open and (period is None or bool(is_same))
            best = period if joins and period and period.is_meal else part
            pairs[len(pairs) - joins :] = [(best, clock if joins else None, token)]
        is_open = _is_time(token) or (is_open and not isinstance(part, Link))
    periods = [period for period, _, _ in pairs if period]
    if len(periods) > 1 and all(clock is None for _, clock, _ in pairs[: len(periods) - 1]) and clocks:
        # "Morning and evening at eight", and "at eight and six".
        is_shared = len(clocks) == 1 and clocks[0].either_half and isinstance(pairs[-1][2].part, TimeOfDay)
        if is_shared or len(clocks) == len(periods):
            pairs = [(period, clocks[n % len(clocks)], pairs[-1][2]) for n, period in enumerate(periods)]
    is_list = recurs or len(periods) > 1 or any(isinstance(token.part, Link) for token in tokens)
    found: list[TimeOfDay] = []
    for period, clock, token in pairs:
        placed = clock if period is None else period.place(clock) if clock else TimeOfDay(period.usual, vague=True)
        if placed is None or (found and not is_list):
            unread.append(token)
        else:
            found.append(placed)
    for n in reversed(range(len(found) - 1)):  # "from eight to ten pm"
        if found[n].either_half and not found[n + 1].either_half and not found[n + 1].vague:
            found[n] = TimeOfDay(found[n].minutes + HALF_DAY * (found[n].minutes + HALF_DAY < found[n + 1].minutes))
    return tuple(found)


def _assemble(tokens: list[Token], unread: list[Token], now: datetime) -> TimeSpec:
    main, clauses = _clauses(tokens, unread)
    is_real_time = any(isinstance(token.part, TimeSpec) and token.part.unit in REAL_TIME for token in main)
    is_timed = any(isinstance(token.part, TimeOfDay) for token in main)
    for link, each in clauses if main or len(clauses) > 1 else []:
        # In "every day until Friday at eight", the time is that of every day.
        may_give = link is Link.STARTING or (not is_real_time and any(map(_is_day, each)))
        if not is_timed and may_give and any(isinstance(token.part, TimeOfDay) for token in each):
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
        "anchored": spec.unit in REAL_TIME and not spec.last_time,
        "minute": spec.minute is not None and (spec.minute if spec.times else spec.has_day),
    }
    for name in (name for name, is_idle in idle.items() if is_idle):
        unread += [token for token in main if getattr(token.part, name, None) not in (None, 0) and not _is_time(token)]
    if spec.starting and not spec.recurs and (spec.has_day or spec.offset) and not spec.until:
        unread += [token for link, each in clauses if link is Link.STARTING for token in each]
    if lead := next((each.offset for each in (spec, *others) if each.anchored), None):  # it is of every time
        spec, *others = (each if each.offset else replace(each, offset=lead, anchored=True) for each in (spec, *others))
    times = spec.times or next((other.times for other in others if other.times), ())
    routine: dict[str, Any] = {"recurs": True, "unit": spec.unit, "interval": spec.interval}
    others = [replace(o, **routine) if spec.recurs and not o.recurs and o._is_weekly() else o for o in others]
    others = [replace(other, times=times if _leans_on(other, times) else other.times) for other in others]
    return replace(spec, times=times, others=tuple(others))


def _leans_on(other: TimeSpec, times: tuple[TimeOfDay, ...]) -> bool:
    """ "At nine tonight and tomorrow night" is at nine on both."""
    if not (other.times and times):
        return not other.times
    return other.times[0].vague and not times[1:] and abs(other.times[0].minutes - times[0].minutes) <= 2 * HOUR


def _implied(spec: TimeSpec) -> TimeSpec:
    """A spec with no "every". A run of days means each of them, and a start with no end is just a day."""
    day = spec.only_day if spec.has_day else None
    span, start = spec.lasting or spec.stretch, spec.starting or day
    is_run = span and (span.months or span.days > 1) and (spec.times or start)
    is_in_weeks = span and (span.months or (span.days % 7 == 0 and span.days > 7) or spec.weekdays[1:])
    if is_run and is_in_weeks and spec._is_weekly():  # "on Wednesday for four weeks"
        return replace(spec, recurs=True)
    if is_run or (spec.until and spec.until.has_day and day != replace(spec.until, times=()) and (start or spec.times)):
        blank = {name: getattr(TimeSpec(), name) for name in DAY_FIELDS}
        return replace(spec, **blank, recurs=True, unit="day", starting=start)
    if spec.starting and spec._is_weekly():  # "on Saturday, starting in April"
        return replace(spec, recurs=True)
    if spec.starting and not (spec.has_day or (spec.offset and spec.starting.offset)):
        moved = (*DAY_FIELDS, "same_time", *("offset", "anchored") * bool(spec.starting.offset))
        return replace(spec, **{name: getattr(spec.starting, name) for name in moved}, starting=None)
    return spec
