"""Spans and the log against simple models, with a clock that may be set back between any two statements."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.journal.records import Fact, Frame
from daemon.journal.spans import midnight, timed
from daemon.timeline.entries import Entry
from daemon.timeline.log import settled
from daemon.timeline.regimen import courses
from tests.rig.languages import en, zh

START = datetime(2026, 3, 20, 10)  # summer time begins nine days later
DAY = timedelta(days=1)


def entries(frames_and_times, name="ramipril"):
    moment = datetime.min
    for number, (frame, at) in enumerate(frames_and_times):
        fact = Fact(id=str(number), text=frame.words, at=at, sequence=number, moment=(moment := max(moment, at)))
        own = frame.medicine or name
        yield Entry(fact, frame, "dad", frozenset([own]), own)


def dose_at(course, moment, **how):
    standing = course.at(moment, **how)
    assert not standing.is_in_conflict
    return None if standing.stop else [each.amount_from.frame.amount for each in standing.doses]


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 6), st.integers(0, 3), st.booleans()), max_size=6))
def test_the_dose_on_any_day_is_that_of_the_last_change_that_covers_it(changes):
    """Each is told on the day that it begins or up to three days before, for good or for some days."""
    told, by_day = [(Frame(kind="takes", words="", amount="100", starts=START), START)], dict.fromkeys(range(60), "100")
    for number, (is_for_a_while, length, notice, stops) in enumerate(changes):
        first, stops = 5 * (number + 1), stops and is_for_a_while
        at = START + (first - notice) * DAY
        starts = midnight(START.date()) + first * DAY if notice else at
        ends = midnight(starts.date()) + length * DAY if is_for_a_while else None
        kind, amount = ("stops", "") if stops else ("changes", str(number))
        told.append((Frame(kind=kind, words="", amount=amount, starts=starts, ends=ends), at))
        by_day |= dict.fromkeys(range(first, first + length if ends else 60), amount or None)
    (course,) = courses(entries(told), en)
    for day, amount in by_day.items():
        assert dose_at(course, START + day * DAY + timedelta(hours=2), as_it_was=True) == (amount and [amount])


@given(st.lists(st.integers(-400, 400), min_size=1, max_size=6), st.integers(-400, 400))
def test_the_last_change_told_stands_whatever_the_clock_did(days, asked):
    times = [START + each * DAY for each in days]
    told = [(Frame(kind="changes", words="", amount=str(n), starts=at), at) for n, at in enumerate(times)]
    (course,) = courses(entries(told), en)
    assert dose_at(course, START + asked * DAY) == [str(len(days) - 1)]


@given(st.lists(st.tuples(st.sampled_from(["a", "b", "c"]), st.booleans(), st.integers(-30, 30)), max_size=12))
def test_the_log_has_every_dose_that_was_not_taken_back_and_no_other(steps):
    told, expected = [], []
    for medicine, takes_back, hours in steps:
        at = START + timedelta(hours=hours)
        own = [each for each in expected if each[1] == medicine]
        if takes_back and own:
            told.append((Frame(kind="retracts", words="", about=own[-1][0], happened=at), at))
            expected.remove(own[-1])
        else:
            expected.append((str(len(told)), medicine))
            told.append((Frame(kind="given", words="", medicine=medicine, happened=at), at))
    read = [each if each.frame.medicine else Entry(each.fact, each.frame) for each in entries(told)]
    log = settled(read, en)
    assert sorted((each.fact.id, each.medicine) for each in log if each.was_done) == sorted(expected)
    assert [each.happened for each in log] == sorted(each.happened for each in log)


@given(st.datetimes(datetime(2026, 3, 20), datetime(2026, 11, 1)), st.lists(st.integers(1, 30), min_size=1, max_size=4))
@pytest.mark.parametrize(("language", "words"), [(en, "for {} days"), (zh, "吃{}天")])
def test_the_stages_of_a_taper_leave_no_gap_and_no_overlap(london, language, words, at, lengths):
    kinds = ["takes", *["then"] * len(lengths)]
    frames = [Frame(kind=kind, words="", until=words.format(n)) for kind, n in zip(kinds, lengths, strict=False)]
    stages = timed(frames, at, language)
    assert [each.starts for each in stages] == [at, *(each.ends for each in stages[:-1])]
    assert [(each.ends.date() - each.starts.date()).days for each in stages] == lengths


@given(
    st.datetimes(datetime(2026, 3, 20), datetime(2026, 11, 1)),
    st.sampled_from(["", "at nine", "this morning", "last night", "tonight", "an hour ago", "on monday", "tomorrow"]),
)
def test_no_deed_happens_after_it_is_told(london, at, when):
    (deed,) = timed([Frame(kind="given", words="", when=when)], at, en)
    assert at - 8 * DAY < deed.happened <= at


@pytest.mark.parametrize(
    ("kind", "roles", "starts", "ends"),
    [
        ("changes", {"since": "from next monday"}, "03-23", None),
        ("takes", {"until": "for the next three days"}, None, "03-23"),
        ("takes", {"until": "until tuesday"}, None, "03-25"),
        ("stops", {"until": "until tuesday"}, None, "03-24"),
        ("stops", {"until": "tomorrow"}, "03-21", "03-22"),
        ("off", {"when": "next week"}, "03-23", "03-30"),
        ("holds", {"since": "from the first of april", "until": "to the tenth"}, "04-01", "04-11"),
        ("holds", {"until": "until june"}, None, "06-01"),
        ("stops", {"until": "until the scan"}, None, None),
    ],
)
def test_a_span_is_what_its_words_give(kind, roles, starts, ends):
    (frame,) = timed([Frame(kind=kind, words="", **roles)], START, en)
    days = [day and datetime.fromisoformat(f"2026-{day}") for day in (starts, ends)]
    assert (frame.starts, frame.ends, frame.in_doubt) == (days[0] or START, days[1], False)


def test_a_change_that_begins_at_an_unknown_time_is_in_doubt():
    (frame,) = timed([Frame(kind="changes", words="", since="after the operation")], START, en)
    assert frame.in_doubt
