"""Another calendar's events, from an .ics file."""

from datetime import date

import pytest

from daemon.control.session import Session
from daemon.errors import MynahError
from daemon.scheduling.calendar import Calendar
from tests.documents.making import ics, take

SWIMMING = "UID:s SUMMARY:Swimming DTSTART;TZID=Europe/London:20250902T173000 RRULE:FREQ=WEEKLY;BYDAY=TU"


def on(talk, until=date(2026, 4, 8)):
    events = Calendar(talk.app.journal.view()).between(talk.now.date(), until, each=9)
    return [f"{event.starts:%m-%d %H:%M}".removesuffix(" 00:00") for event in events]


pytestmark = pytest.mark.usefixtures("london")


@pytest.mark.parametrize(
    ("event", "times"),
    [
        ("DTSTART:20260331T080000Z", ["03-31 09:00"]),
        ("DTSTART;TZID=W._Europe_Standard_Time:20260310T120000", ["03-10 11:00"]),
        ("DTSTART;VALUE=DATE:19480305 RRULE:FREQ=YEARLY", ["03-05"]),
        ("DTSTART:20260223T090000 RRULE:FREQ=WEEKLY;COUNT=3", ["03-02 09:00", "03-09 09:00"]),
        (
            "DTSTART:20260303T090000 RRULE:FREQ=DAILY;UNTIL=20260305T090000Z EXDATE:20260304T090000",
            ["03-03 09:00", "03-05 09:00"],
        ),
        ("DTSTART:20250131T190000 RRULE:FREQ=MONTHLY;BYDAY=-1FR", ["03-27 19:00"]),
        # Their clocks go forward three weeks before ours.
        (
            "DTSTART;TZID=America/New_York:20260304T090000 RRULE:FREQ=WEEKLY;INTERVAL=2",
            ["03-04 14:00", "03-18 13:00", "04-01 14:00"],
        ),
    ],
)
def test_an_event_falls_when_its_own_calendar_says(talk, event, times):
    assert take(talk, "a.ics", ics(f"UID:1 SUMMARY:Choir {event}")) == {"added": 1, "of": 1}
    assert on(talk) == times


def test_events_are_asked_about_and_changed_as_spoken_ones_are(talk):
    moved = "UID:s SUMMARY:Swimming RECURRENCE-ID;TZID=Europe/London:20260317T173000 DTSTART:20260318T160000Z"
    holiday = "UID:h SUMMARY:Cornwall DTSTART;VALUE=DATE:20260228 DTEND;VALUE=DATE:20260305"
    vet = "UID:v SUMMARY:Vet DTSTART:20260306T101500 LOCATION:Mill_Lane DESCRIPTION:<b>Bring</b>_the_blue_card"
    take(talk, "a.ics", ics(SWIMMING, moved, holiday, vet))
    tomorrow = talk.answer("what's on tomorrow")
    assert "until wednesday, march 4th: cornwall" in tomorrow and "tomorrow at 5:30 pm: swimming" in tomorrow
    assert "march 6th at 10:15 am: vet at mill lane" in talk.answer("when is the vet")
    assert "blue card" in talk.answer("what do i bring to the vet")
    talk.tell("swimming is cancelled on the tenth of march")
    assert on(talk, date(2026, 3, 25)) == ["02-28", "03-03 17:30", "03-06 10:15", "03-18 16:00", "03-24 17:30"]

    before = on(talk)
    exported = Session(talk.app).export_calendar()
    assert take(talk, "own.ics", exported)["added"] == 0 and on(talk) == before


def test_a_second_import_moves_and_cancels_and_brings_back_nothing_that_was_forgotten(talk):
    def again(day, *others, more="SEQUENCE:0"):
        return take(talk, "a.ics", ics(f"UID:1 SUMMARY:Dentist DTSTART:202603{day}T090000 {more}", *others))["added"]

    assert [again(10), again(10), again(12), again(10)] == [1, 0, 1, 1] and on(talk) == ["03-10 09:00"]
    take(talk, "other.ics", ics(fair := "UID:1 SUMMARY:Fair DTSTART;VALUE=DATE:20260320"))
    assert on(talk) == ["03-10 09:00", "03-20"]
    talk.app.storage.eraser.erase_now([each for each in talk.app.journal.all.after() if "Fair" in each.text], talk.now)
    assert again(10, fair, more="STATUS:CANCELLED") == 0 and on(talk) == []


def test_what_is_left_out_is_counted_and_tasks_become_a_list(talk):
    old, private = (
        "UID:o SUMMARY:Gig DTSTART:20190101T200000",
        "UID:p SUMMARY:Clinic DTSTART:20260310T090000 CLASS:PRIVATE",
    )
    result = take(talk, "a.ics", ics(old, private, SWIMMING))
    assert result["left_out"] == ["Events that are long past: 1.", "Events that are marked private: 1."]
    take(talk, "b.ics", ics("SUMMARY:Oil_the_gate", "SUMMARY:Sweep STATUS:COMPLETED", kind="VTODO"))
    assert [item["text"] for item in Session(talk.app).lists("to do")["lists"][0]["items"]] == ["Oil the gate"]


@pytest.mark.parametrize("odd", ["DTSTART:next_week", "DTSTART:20260310T090000 no_colon RRULE:FREQ=X", "X-A:b"])
def test_one_odd_event_costs_only_itself(talk, odd):
    result = take(talk, "a.ics", ics(f"UID:g SUMMARY:Gym {odd}", SWIMMING))
    assert result == {"added": 1, "of": 1, "left_out": ["Entries that can't be read: 1."]}


def test_a_huge_calendar_adds_nothing(talk, monkeypatch):
    monkeypatch.setattr("daemon.documents.formats.events.MAX_EVENTS", 1)
    with pytest.raises(MynahError, match="limit of 1 events"):
        take(talk, "a.ics", ics(SWIMMING, "UID:g SUMMARY:Gym DTSTART:20260310T090000"))
    assert on(talk) == []


VET, FAIR = "UID:vet-0001 SUMMARY:Vet DTSTART:20260306T101500", "UID:fair-0001 SUMMARY:Fair DTSTART:20260320T120000"


@pytest.mark.parametrize("names", [("/a/family.ics", "/a/family.ics"), ("family.ics", "family (1).ics")])
@pytest.mark.parametrize(
    ("instead", "titles", "times"),
    [
        ([], ["Fair"], []),
        (["UID:vet-0002 SUMMARY:Vet DTSTART:20260309T101500"], ["Vet", "Fair"], ["03-09 10:15"]),
        ([VET.replace("Vet", "Groomer")], ["Groomer", "Fair"], ["03-06 10:15"]),
    ],
    ids=["deleted", "made anew", "retitled"],
)
def test_a_newer_copy_replaces_all_that_the_older_one_gave(talk, names, instead, titles, times):
    take(talk, names[0], ics(VET, FAIR))
    take(talk, names[1], ics(*instead, FAIR))
    assert on(talk) == [*times, "03-20 12:00"]
    assert [event.title for event in Calendar(talk.app.journal.view()).between(talk.now.date(), date.max)] == titles
    assert "Vet is on Friday" not in talk("when is the vet").reply
    take(talk, names[0], ics(VET, FAIR))
    assert on(talk) == ["03-06 10:15", "03-20 12:00"]


def test_another_calendar_of_the_same_name_removes_nothing(talk):
    take(talk, "calendar.ics", ics(VET))
    assert take(talk, "calendar.ics", ics(FAIR)) == {"added": 1, "of": 1}
    assert on(talk) == ["03-06 10:15", "03-20 12:00"]


def test_a_moved_time_keeps_its_title_and_how_to_join_a_call_is_left_out(talk):
    rule = "-::~:~::~:~:~:~:~:~:~::-"
    notes = rf"Bring_goggles\n\n{rule}\nJoin_with_Google_Meet:_https://meet.google.com/abc\nPIN:_5512\n{rule}"
    moved = "UID:s RECURRENCE-ID;TZID=Europe/London:20260303T173000 DTSTART:20260304T160000Z"
    take(talk, "a.ics", ics(f"{SWIMMING} DESCRIPTION:{notes}", moved))
    assert "march 4th at 4 pm: swimming" in talk.answer("what's on on wednesday")
    assert all(fact.text.endswith(". Bring goggles") for fact in talk.app.journal.all.after())
