"""From a frame's words to its times: from and until when a state holds, and when a deed happened."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from daemon.journal.records import Frame
from daemon.language import Language
from daemon.language.meaning import DEEDS, REGIMEN
from daemon.times.timespec import HALF_DAY, TimeSpec

DAY = timedelta(days=1)
EARLY = timedelta(hours=4)  # so long before its usual time, a part of the day may have begun


def timed(frames: Sequence[Frame], at: datetime, language: Language) -> list[Frame]:
    """A stage begins where the last one ends. Other clauses on one medicine share the span that any of them gives."""
    found: list[Frame] = []
    frames = _with_its_start_first(frames, at, language)
    for place, frame in enumerate(frames):
        last = next((each for each in found[::-1] if each.kind in REGIMEN), None)
        with suppress(OverflowError):  # "for nine thousand years"
            if frame.kind in DEEDS:
                frame = frame.model_copy(update={"happened": _happened(frame, at, language)})
            elif last and _is_a_stage(frame, last):
                if frame.kind == "then" and not frame.when and frame.amount:
                    frame = frame.model_copy(update={"when": last.when})
                frame = _spanned(frame, at, last.ends, language, is_placed=last.ends is not None and not last.in_doubt)
            elif frame.kind not in ("other", "task"):
                frame = _spanned(_with_shared_span(place, frames, language), at, None, language)
        found.append(frame)
    return found


def midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def _with_its_start_first(frames: Sequence[Frame], at: datetime, language: Language) -> Sequence[Frame]:
    """In "ten for a week and then stop, starting tomorrow", it is the course that starts tomorrow."""
    stages = [each for each in frames if each.kind in REGIMEN]
    if not stages[1:] or not stages[-1].since or stages[-1].medicine or any(each.since for each in stages[:-1]):
        return frames
    first, last, since = stages[0], stages[-1], stages[-1].since
    ends = _spanned(first, at, None, language).ends
    if not (ends and _start(_read(since, at, language), at) < ends and _read(first.until, at, language).lasting):
        return frames
    moved = {id(first): since, id(last): ""}
    return [each.model_copy(update={"since": moved.get(id(each), each.since)}) for each in frames]


def _is_a_stage(frame: Frame, last: Frame) -> bool:
    is_bare = frame.kind == "stops" and not (frame.medicine or frame.when or frame.until or frame.amount)
    goes_on = frame.kind in ("stops", "changes") and (last.ends or is_bare) and frame.medicine in ("", last.medicine)
    return not frame.since and bool(frame.kind == "then" or (goes_on and frame.kind != last.kind))


def _with_shared_span(place: int, frames: Sequence[Frame], language: Language) -> Frame:
    frame = frames[place]
    if frame.since or frame.until or frame.kind not in REGIMEN:
        return frame
    for near, later in ((frames[max(0, place - 1)], frame), (after := frames[min(place + 1, len(frames) - 1)], after)):
        is_a_swap = {near.kind, frame.kind} in ({"stops", "takes"}, {"stops", "changes"}) and later.medicine
        if near.kind == frame.kind and not later.medicine:
            return frame.model_copy(update={"since": near.since, "until": near.until})
        # "From Monday he stops one and starts the other", or "he goes from one to the other on Monday".
        is_one_step = near is not later or _is_led_by(later.words, language.vocabulary.swap_leads)
        if is_a_swap and near.since and is_one_step:
            return frame.model_copy(update={"since": near.since})
    return frame


def _spanned(frame: Frame, at: datetime, after: datetime | None, language: Language, is_placed: bool = True) -> Frame:
    """One whose start can't be worked out is in doubt. One whose end can't be is open, and its words say the rest."""
    since, until, when = (_read(words, at, language) for words in (frame.since, frame.until, frame.when))
    if not when and (note := _read(frame.note, at, language)).has_day and not note.unread:
        when = note
    is_past = language.dates.is_past(frame.words)
    starts, ends = after or at, None
    if since.has_day or since.offset or since.times:
        is_coming = _is_led_by(frame.since, language.vocabulary.start_leads) and not since.month
        starts = _start(since, at, past=is_past and not is_coming and _is_nearer_back(since, at))
        if since.has_day and _is_led_by(frame.since, language.vocabulary.after_leads):
            then = timedelta(minutes=since.times[0].minutes) + EARLY if since.times else DAY
            starts = midnight(starts.date()) + min(then, DAY)
    elif frame.since and not (since.same_time or is_past or not since.unread):
        is_placed = False
    if length := until.lasting or until.stretch or (until.offset and not until.has_day and until.offset):
        ends = (starts if length.seconds else midnight(starts.date())) + length.delta
        ends = None if length.seconds and frame.kind == "holds" else ends  # "it bakes for an hour" always does
    elif until.until or (until.has_day and (since or _is_led_by(frame.until, language.vocabulary.end_leads))):
        last = (until.until or until).only_day.days(max(at, starts)) if (until.until or until).has_day else None
        # "None until Friday" starts again on Friday, and "two until Friday" has two on Friday.
        resumes = (frame.kind in ("stops", "off") and starts <= at) or _is_only_roughly(until.until or until)
        ends = last and max(midnight(last[0]) if resumes else midnight(last[1]) + DAY, midnight(starts.date()) + DAY)
    elif days := _days(until if until else when if _is_one_occasion(frame, when, is_past) and not since else None, at):
        starts = max(_start(until or when, at), at) if days[0] > at.date() else at
        ends = midnight(days[1]) + DAY if until or frame.kind in ("stops", "off", "extra") else None
    return frame.model_copy(update={"starts": starts, "ends": ends, "in_doubt": frame.in_doubt or not is_placed})


def _is_one_occasion(frame: Frame, when: TimeSpec, is_past: bool) -> bool:
    """Whether the words for its time give its span: "none on Friday" do, and "he takes it on Friday" may not."""
    is_ahead = (when.ahead or 0) > 0 or when.direction > 0 or bool(when.within and when.within[1] > 0)
    is_dated = {"takes": is_ahead, "off": True}.get(frame.kind, frame.kind in REGIMEN and (is_ahead or not is_past))
    is_weekly = when.recurs or (frame.kind == "changes" and when.weekdays[1:] and not is_ahead)
    return is_dated and when.has_day and not is_weekly


def _days(spec: TimeSpec | None, at: datetime) -> tuple[date, date] | None:
    """On a Friday, "this Friday" is today."""
    if spec is None or not spec.has_day:
        return None
    is_today = spec.only_day == TimeSpec(weekdays=(at.weekday(),), direction=spec.direction) and spec.direction >= 0
    days = (at.date(), at.date()) if is_today else spec.days(at)
    return days if days and days[1] >= at.date() else None


def _read(words: str, at: datetime, language: Language) -> TimeSpec:
    return language.times.parse_time(words, at) if words else TimeSpec()


def _is_led_by(words: str, leads: Sequence[str]) -> bool:
    return words.casefold().startswith(tuple(leads))


def _is_only_roughly(end: TimeSpec) -> bool:
    """ "Until June" and "until next week" end as those begin."""
    return not (end.weekdays or end.monthdays or end.ahead is not None or (end.within and not end.within[1]))


def _is_nearer_back(since: TimeSpec, at: datetime) -> bool:
    """ "The doctor said from Monday" has a past tense too, so only the last two days count."""
    day = since.day(at, past=True)
    return bool(since.month or (day and at.date() - day <= 2 * DAY))


def _start(spec: TimeSpec, at: datetime, *, past: bool = False) -> datetime:
    day = replace(spec, until=None).day(at, past=past) or at.date()
    if not spec.times:
        return at if day == at.date() else midnight(day)
    usual = midnight(day) + timedelta(minutes=spec.times[0].minutes)
    return max(midnight(day), usual - EARLY) if usual > at + EARLY else min(usual, at)


def _happened(frame: Frame, at: datetime, language: Language) -> datetime:
    """The latest time that fits the words. "His morning tablets" may say when, too."""
    spec, named = _read(frame.when, at, language), _read(frame.medicine, at, language)
    if spec.offset and spec.offset.seconds and not spec.anchored:
        return min(at, at + spec.offset.delta)
    days = spec.days(at, past=True) if spec.has_day or spec.offset else None
    is_today = spec == replace(spec, direction=0, within=None, monthdays=(), weekdays=(at.weekday(),))
    day = at.date() if is_today or not days or days[0] != days[1] else min(days[0], at.date())
    clocks = spec.times or tuple(each for each in named.times if each.vague)
    if not clocks:
        return datetime.combine(day, at.time())
    minutes, either_half, is_vague = clocks[0]
    fitting = [midnight(day) + timedelta(minutes=minutes + half) for half in (0, HALF_DAY)[: 1 + either_half]]
    fitting += [each - DAY for each in fitting if spec.times and not days]
    slack = EARLY if is_vague else timedelta(minutes=20)
    return min(at, max((each for each in fitting if each <= at + slack), default=at))
