"""What a repeating schedule keeps when all of its times are moved."""

from datetime import datetime, time, timedelta

from daemon.times.recurrence import Schedule, on_the_wall

HALF_WEEK = timedelta(days=4)


def with_exceptions(new: Schedule, old: Schedule, now: datetime) -> Schedule:
    """The new schedule, with the old one's skips and its times that were moved alone."""
    was, will_be = old.without_exceptions, new.without_exceptions
    for skipped in (due for due in old.skipped if on_the_wall(due) > now):
        for due in _counterparts(on_the_wall(skipped), was, will_be):
            new = new.skipping(due)
    for added in (due for due in old.added if on_the_wall(due) > now):
        new = new.restoring(added)
    return new


def with_times_until_it_starts(new: Schedule, old: Schedule, now: datetime) -> Schedule:
    """For a change that holds from a later day: until then it rings as before."""
    eve = datetime.combine(on_the_wall(new.start).date() - timedelta(days=1), time.max)
    for due in old.between(now, eve):
        new = new.adding(due)
    return new


def _counterparts(due: datetime, was: Schedule, will_be: Schedule) -> list[datetime]:
    """The new times that stand for an old one: on its own day, or else the nearest."""
    old, new = (_on_the_day(each, due) for each in (was, will_be))
    if len(old) == len(new):
        return [later for earlier, later in zip(old, new, strict=True) if earlier == due]
    if new:
        return [each for each in new if _nearest(old, each) == due]
    # A weekly one may have gone to another day. A day that had a time of its own stands for no other.
    around = map(on_the_wall, will_be.between(due - HALF_WEEK, due + HALF_WEEK))
    nearest = _nearest([each for each in around if not _on_the_day(was, each)], due)
    return [nearest] if nearest else []


def _on_the_day(schedule: Schedule, moment: datetime) -> list[datetime]:
    first, last = (datetime.combine(moment.date(), edge) for edge in (time.min, time.max))
    return [on_the_wall(due) for due in schedule.between(first, last)]


def _nearest(times: list[datetime], moment: datetime) -> datetime | None:
    return min(times, key=lambda each: abs(each - moment), default=None)
