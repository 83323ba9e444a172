"""A reminder for a course that comes in stages: "two for a week, and then one for a week"."""

from dataclasses import replace
from datetime import timedelta

from daemon.dialogue.turn import Turn
from daemon.journal.records import Reminder
from daemon.times.recurrence import Outline
from daemon.times.timespec import TimeSpec


def stages_of(turn: Turn) -> list[Reminder] | None:
    """None if it has no stages, and empty if they can't all be worked out."""
    frames = [each for each in turn.box.readings.tasks(turn.request.text) if each.amount or each.until or each.when]
    if not any(each.kind == "then" and each.amount for each in frames[1:]):
        return None
    parse, now = turn.language.times.parse_time, turn.at
    medicine = next((each.medicine for each in frames if each.medicine), "")
    when, starting, stages = TimeSpec(), None, []
    for frame in frames:
        when = own if (own := parse(frame.when, now)).recurs and (own.times or not when.times) else when
        starting = parse(frame.since, now).only_day if frame.since else starting
        if not frame.amount:
            continue
        span = parse(frame.until, now)
        spec = replace(when, starting=starting, lasting=span.lasting or span.stretch, until=span.until)
        schedule = spec.schedule(now) if when.recurs and medicine and not (when.unread or span.unread) else None
        ends = Outline.of(schedule, now).until if schedule else None
        if schedule is None or (ends is None and frame is not frames[-1]):
            return []
        task = turn.phrases.stage_of_course.format(medicine=frame.medicine or medicine, amount=frame.amount)
        stages.append(Reminder(text=task, at=now, schedule=schedule))
        starting = TimeSpec().on(ends.date() + timedelta(days=1)) if ends else None
    return stages if stages[1:] else []
