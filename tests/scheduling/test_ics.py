"""The exported calendar is in the forms that phones show."""

from datetime import date, datetime, timedelta

import icalendar
import pytest
import recurring_ical_events

from tests.documents.making import ics, take
from tests.rig.talk import MONDAY


@pytest.fixture
def exported(london, session):
    session._clock.now(MONDAY)
    return lambda: icalendar.Calendar.from_ical(session.export_calendar())


def test_every_six_hours_is_four_daily_entries(session, exported):
    session.schedule("reminder", "every six hours", "drops")
    assert [event["RRULE"]["FREQ"] for event in exported().walk("VEVENT")] == [["DAILY"]] * 4
    found = recurring_ical_events.of(exported()).between(datetime(2026, 3, 2), datetime(2026, 3, 4, 10))
    starts = sorted(event.start.replace(tzinfo=None) for event in found)
    assert starts == [MONDAY + timedelta(hours=6 * step) for step in range(1, 9)]


def test_a_time_is_in_the_boxs_zone_which_is_described(session, exported):
    session.schedule("reminder", "every day at 8am", "tablet")
    (event,), (zone,) = exported().walk("VEVENT"), exported().walk("VTIMEZONE")
    assert event["DTSTART"].params["TZID"] == zone["TZID"] == "Europe/London"


def test_an_all_day_series_ends_on_a_day(talk, exported):
    take(talk, "a.ics", ics("UID:b SUMMARY:Bins DTSTART;VALUE=DATE:20260303 RRULE:FREQ=WEEKLY;UNTIL=20260324"))
    (event,) = exported().walk("VEVENT")
    assert (event.start, event["RRULE"]["UNTIL"]) == (date(2026, 3, 3), [date(2026, 3, 24)])
