"""`mynah lists`, `mynah schedule` and `mynah export --format ics`."""

from datetime import date, datetime, time, timedelta

import icalendar
import pytest
from dateutil.rrule import rrulestr

from daemon.cli.access import owning, serving_others
from daemon.journal.records import Item, Reminder
from daemon.journal.reminders import pending
from daemon.times.recurrence import Schedule, on_the_wall
from tests.rig.commands import as_json, refusal, run, texts
from tests.rig.talk import MONDAY, Talk


@pytest.fixture(autouse=True)
def box(environ):
    """Running, at nine on a Monday."""
    environ({"MYNAH_CLOCK_TRUST": "never"})
    with owning() as app, serving_others(app):
        app.clock.set(MONDAY.date(), MONDAY.time())
        yield app


def listed(*arguments):
    return {each["name"]: [item["text"] for item in each["items"]] for each in as_json("lists", *arguments)["lists"]}


def scheduled(*options):
    return {entry["text"]: entry for entry in as_json("schedule", "show", *options)["scheduled"]}


def change(text, *words):
    return as_json("schedule", "change", scheduled()[text]["id"][:8], *words)["reply"]


def calendar(*options):
    return icalendar.Calendar.from_ical(run("export", "--format", "ics", *options).stdout_bytes).walk("VEVENT")


def test_a_list_is_added_to_ticked_cleared_and_put_back():
    assert listed("add", "Shopping list", "milk", "oat milk", "eggs", "egg") == {
        "shopping": ["milk", "oat milk", "eggs"]
    }
    assert run("lists", "add", "camping", "torch\x1b[2J").stdout == "camping:\n- torch [2J\n"
    assert listed("remove", "groceries", "milk") == {"shopping": ["oat milk", "eggs"]}
    assert "'butter'. Nothing was taken off" in refusal("lists", "remove", "shopping", "eggs", "butter")
    assert listed("clear", "shopping") == {"shopping": []}
    assert listed("undo", "shopping") == {"shopping": ["oat milk", "eggs"]}
    assert [item["text"] for item in as_json("lists", "show", "shopping")["lists"][0]["ticked"]] == ["milk"]
    assert list(listed("show")) == ["camping", "shopping"]
    assert "Nothing has come off the camping list" in refusal("lists", "undo", "camping")
    assert "200" in refusal("lists", "add", "camping", "x" * 201)


def test_items_are_added_all_or_none():
    run("lists", "add", "parts", "glue")
    assert "500 items each. Nothing was added" in refusal("lists", "add", "parts", *(f"bolt {n}" for n in range(500)))
    assert "200" in refusal("lists", "add", "parts", "nails", "x" * 201)
    assert listed("show") == {"parts": ["glue"]}


def test_each_kind_is_set_shown_and_changed():
    run("schedule", "add", "every day at 8pm", "take", "the", "tablets")
    run("schedule", "add", "--kind", "timer", "10 minutes", "pasta")
    run("schedule", "add", "--kind", "alarm", "tomorrow at 7am", "school")
    run("schedule", "add", "--kind", "event", "Friday at 3pm", "dentist")
    assert "David" in as_json("schedule", "message", "David", "the cat is fed")["reply"]
    assert [entry["kind"] for entry in scheduled().values()] == ["message", "timer", "reminder", "alarm", "event"]
    assert "message   for David: the cat is fed" in run("schedule", "show").stdout

    change("pasta", "move", "20 minutes")
    change("pasta", "pause")
    left = scheduled()["pasta"]["seconds_left"]
    change("pasta", "extend", "5 minutes")
    assert scheduled()["pasta"]["seconds_left"] == left + 300
    change("take the tablets", "done")
    change("take the tablets", "skip")
    change("take the tablets", "reword", "take", "the", "drops")
    change("school", "move", "7:30am")
    change("dentist", "move", "Saturday at 10am")
    assert change("the cat is fed", "cancel") == "Cancelled: the cat is fed."
    assert {text: entry["next"] for text, entry in scheduled().items()} == {
        "pasta": None,
        "school": "2026-03-03T07:30:00",
        "take the drops": "2026-03-04T20:00:00",
        "dentist": "2026-03-07T10:00:00",
    }
    for text in scheduled():
        change(text, "cancel")
    assert scheduled() == {}


def test_what_cannot_be_set_or_changed_is_refused_and_leaves_nothing(box):
    assert "blorp" in refusal("schedule", "add", "tomorrow at blorp", "call the vet")
    assert "has passed" in refusal("schedule", "add", "today at 7am", "call the vet")
    assert "what it is about" in refusal("schedule", "add", "tomorrow at 7am")
    assert "needs one day" in refusal("schedule", "add", "--kind", "event", "every Monday", "swimming")
    assert box.journal.all.after() == [] and texts() == []
    run("schedule", "add", "tomorrow at 9am", "call the vet")
    id = scheduled()["call the vet"]["id"]
    assert "only these changes now: done, move, reword, cancel" in refusal("schedule", "change", id, "pause")
    assert "No memory has that id" in refusal("schedule", "change", "abcdef", "cancel")


def test_marking_one_done_leaves_another_that_has_just_rung(box):
    run("schedule", "add", "today at 10am", "feed the cat")
    run("schedule", "add", "today at 5pm", "call the vet")
    box.clock.set(None, (MONDAY + timedelta(hours=1)).time())
    box.storage.scheduler.ring(box.clock.now())
    assert change("call the vet", "done") == "Marked as done: call the vet."
    assert {text: entry["ringing"] for text, entry in scheduled().items()} == {"feed the cat": True}


def test_the_calendar_reads_back_with_the_same_times():
    odd = "tablets; two, with 水 \\ and a long tail" + " that goes on" * 9
    run("schedule", "add", "every weekday at 8:15am and 8pm", odd)
    change(odd, "skip")
    run("schedule", "add", "--kind", "event", "Friday at 3pm", "dentist")
    run("schedule", "add", "--kind", "event", "June 5", "Ella's birthday")
    run("schedule", "add", "--kind", "timer", "10 minutes", "pasta")
    dentist, birthday, *tablets = events = calendar()
    assert len({event["uid"] for event in events}) == len(events)
    assert (dentist["summary"], on_the_wall(dentist.decoded("dtstart"))) == ("dentist", datetime(2026, 3, 6, 15))
    assert (birthday.decoded("dtstart"), birthday["rrule"]["FREQ"]) == (date(2026, 6, 5), ["YEARLY"])
    assert {(str(event["summary"]), len(event.walk("VALARM"))) for event in tablets} == {(odd, 1)}

    def times(event):
        rule = rrulestr(event["rrule"].to_ical().decode(), dtstart=on_the_wall(event.decoded("dtstart")))
        skipped = {on_the_wall(each.dt) for each in event["exdate"].dts} if "exdate" in event else set()
        return {*rule.between(MONDAY, MONDAY + timedelta(days=7))} - skipped

    days = [datetime(2026, 3, day) for day in (3, 4, 5, 6)]
    wanted = {day + time for day in days for time in (timedelta(hours=8, minutes=15), timedelta(hours=20))}
    assert set().union(*map(times, tablets)) == wanted | {datetime(2026, 3, 9, 8, 15)}


def test_what_is_private_is_given_only_to_its_owner(box):
    due, hers = MONDAY + timedelta(days=1), {"at": MONDAY, "person": "ann", "private": True}
    box.journal.record(Reminder(text="insure the ring", schedule=Schedule(due), due=due, **hers))
    box.journal.record(Item(text="a card", list_name="presents", **hers))
    assert (listed("show"), scheduled(), calendar()) == ({}, {}, [])
    assert listed("show", "--user", "Ann") == {"presents": ["a card"]}
    assert list(scheduled("--user", "Ann")) == ["insure the ring"]
    assert [(event["summary"], event["class"]) for event in calendar("--user", "Ann")] == [
        ("insure the ring", "PRIVATE")
    ]


def rings(box, days=4):
    now = box.clock.now()
    times = (due for each in pending(box.journal.all) for due in each.schedule.between(now, now + timedelta(days)))
    return [f"{due:%a %H:%M}" for due in sorted(map(on_the_wall, times))]


@pytest.mark.parametrize(
    ("words", "times", "said"),
    [
        (["in 30 minutes"], ["Mon 09:30", "Thu 08:00", "Fri 08:00"], "Just that once"),
        (["Thursday at 10am"], ["Tue 08:00", "Thu 10:00", "Fri 08:00"], "Just that once"),
        (["10am"], ["Tue 10:00", "Thu 08:00", "Fri 08:00"], "and not tomorrow at 8 am"),
        (["7am", "--all"], ["Tue 07:00", "Thu 07:00", "Fri 07:00"], "every day at 7 am"),
        (["every day at 7am"], ["Tue 07:00", "Thu 07:00", "Fri 07:00"], "every one"),
        (["in 30 minutes", "--all"], ["Mon 09:30", "Tue 09:30", "Thu 09:30"], "every day at 9:30 am"),
        (["Friday at 7am", "--all"], ["Tue 08:00", "Thu 08:00", "Fri 07:00"], "starting on Friday"),
    ],
)
def test_a_move_is_of_one_time_unless_all_are_meant_and_keeps_the_skips(box, words, times, said):
    run("schedule", "add", "every day at 8am", "tablets")
    change("tablets", "skip", "Wednesday")
    assert said in change("tablets", "move", *words)
    assert rings(box) == times and scheduled()["tablets"]["repetition"].startswith("every day")
    assert "every day at 8 am" in run("schedule", "undo").stdout.lower()
    assert rings(box) == ["Tue 08:00", "Thu 08:00", "Fri 08:00"]


@pytest.mark.parametrize("has_rung", [False, True])
@pytest.mark.parametrize(
    ("words", "today"), [(["skip"], []), (["done"], []), (["snooze"], ["Mon 10:15"]), (["move", "11am"], ["Mon 11:00"])]
)
def test_a_change_to_one_that_is_due_leaves_tomorrows_and_can_be_undone(box, has_rung, words, today):
    run("schedule", "add", "every day at 10am", "tablets")
    box.clock.set(None, time(10, 5))
    if has_rung:
        box.storage.scheduler.ring(box.clock.now())
    before = scheduled()
    change("tablets", *words)
    assert rings(box, 1) == [*today, "Tue 10:00"]
    assert not any(entry["ringing"] for entry in as_json("schedule", "show")["scheduled"])
    run("schedule", "undo")
    assert scheduled() == before


def test_undo_walks_back_through_every_kind_of_change(box):
    steps = [
        lambda: run("schedule", "add", "tomorrow at 9am", "call the vet"),
        lambda: change("call the vet", "reword", "call the farrier"),
        lambda: Talk(box).then("cancel the reminder to call the farrier"),
        lambda: run("schedule", "add", "--kind", "event", "Friday at 3pm", "dentist"),
        lambda: change("dentist", "move", "Saturday at 10am"),
        lambda: change("dentist", "cancel"),
        lambda: run("schedule", "message", "David", "the cat is fed"),
        lambda: change("the cat is fed", "cancel"),
    ]
    states = []
    for step in steps:
        states.append(scheduled())
        step()
        assert scheduled() != states[-1]
    for state in reversed(states):
        assert run("schedule", "undo").stdout.startswith("Undone. ")
        assert scheduled() == state
    assert "no change to undo" in refusal("schedule", "undo")


def test_an_undo_is_refused_after_a_ring_and_to_anyone_who_may_not_see_the_entry(box):
    Talk(box, "ann")("remind me tomorrow at noon to buy the necklace keep this private")
    assert "no change to undo" in refusal("schedule", "undo")
    run("schedule", "add", "every day at 10am", "tablets")
    change("tablets", "move", "9:30am")
    box.clock.set(None, time(9, 31))
    box.storage.scheduler.ring(box.clock.now())
    assert "has rung or changed" in refusal("schedule", "undo")
    assert "necklace" not in (box.home.folder / "schedule-changes.json").read_text()


def test_a_removed_message_answers_no_questions(box):
    run("schedule", "message", "David", "the spare key is under the blue pot")
    assert Talk(box)("where is the spare key").known
    change("the spare key is under the blue pot", "cancel")
    assert "pot" not in Talk(box)("where is the spare key").reply
