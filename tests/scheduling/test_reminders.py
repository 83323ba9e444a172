"""Reminders and timers, on a clock of the test's own."""

import os
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.cli.access import owning
from daemon.control.session import Session
from daemon.errors import SaveError
from daemon.journal.migrations import OLD_REPEAT, old_schedule
from daemon.journal.records import Reminder
from daemon.journal.reminders import Reminders, pending
from daemon.scheduling.wording import say_repetition
from daemon.times.recurrence import Schedule, on_the_wall
from daemon.understanding.intents import ChangeReminder
from tests.rig.readings import read_as
from tests.rig.talk import MONDAY, Talk


def at(day, hour, minute=0, month=3):
    return datetime(2026, month, day, hour, minute)


@pytest.mark.parametrize(
    ("said", "due", "repeat", "what"),
    [
        ("remind me on Thursday at six to put the bins out", at(5, 18), None, "put the bins out"),
        ("remind me every morning at eight to stretch", at(3, 8), "every day at 8 am", "stretch"),
        ("every weekday at ten to nine remind me to leave", at(3, 8, 50), "every weekday at 8:50 am", "leave"),
        ("remind me to ring mum tomorrow at 6:30 am", at(3, 6, 30), None, "ring mum"),
        ("remind me tonight at eight to lock up", at(2, 20), None, "lock up"),
        ("remind me at eight to lock up", at(2, 20), None, "lock up"),
        ("remind me on the third of april about the fair", at(3, 9, month=4), None, "the fair"),
        ("remind me on friday that tea is on sunday at four", at(6, 9), None, "tea is on sunday at four"),
        ("remind me on the 31st of every month to pay", at(31, 9), "on the 31st of every month at 9 am", "pay"),
        ("remind me every four hours to drink", at(2, 13), "every 4 hours, starting today at 1 pm", "drink"),
        ("remind me in an hour and a half to baste it", at(2, 10, 30), None, "baste it"),
        ("set a timer for three hours and ten minutes", at(2, 12, 10), None, ""),
        ("start a quarter of an hour egg timer", at(2, 9, 15), None, "egg"),
        ("set a timer for two and a half hours", at(2, 11, 30), None, ""),
    ],
)
def test_when_and_what(said, due, repeat, what, talk):
    (reminder,) = talk(said, seconds=0).sources
    name = what or talk.app.language.times.say_duration(due - MONDAY)
    assert (on_the_wall(reminder.due), say_repetition(reminder.schedule, MONDAY, talk.app.language)) == (due, repeat)
    assert reminder.text.removeprefix("the ") == name.removeprefix("the ")


@pytest.mark.parametrize("said", ["remind me where the fuse box is", "remind me what time tea is on sunday"])
def test_remind_me_can_still_be_a_question(said, talk):
    assert talk(said).action == "ask"


@given(st.from_regex(OLD_REPEAT, fullmatch=True).filter(str.isascii), st.integers(0, 10**5))
def test_the_next_time_is_always_after_now(stored, minutes):
    now = MONDAY + timedelta(minutes=minutes)
    assert on_the_wall(old_schedule(stored, MONDAY).after(now)) > now


def test_list_cancel_correct_and_snooze(talk):
    scheduler = talk.app.storage.scheduler
    talk("remind me on thursday at six to put the bins out")
    assert "7 pm" in talk.then("no, at seven").reply
    talk("remind me to water the ferns")
    talk.then("tomorrow at noon")
    assert talk("what are my reminders").reply == (
        "Tomorrow at 12 pm: water the ferns. On Thursday, March 5th at 7 pm: put the bins out."
    )
    assert talk("cancel the reminder").reply.startswith("Do you mean")
    assert talk.then("the first").reply == "Cancelled: water the ferns."
    assert "none like that" in talk("cancel the reminder about the goat").reply
    assert not scheduler.is_due(at(5, 18, 59)) and scheduler.ring(at(5, 19)) == ["Reminder: put the bins out."]
    talk.now = at(5, 19)
    assert "in 5 minutes" in talk.then("snooze for five minutes").reply
    assert not scheduler.is_waiting(at(5, 19, 4)) and scheduler.ring(at(5, 19, 6)) == ["Reminder: put the bins out."]
    assert "passed" in talk("remind me today at 8 am to wake").reply


def test_one_missed_while_the_power_was_off_comes_late_once_and_says_so():
    with owning() as app:
        Talk(app)("remind me every morning at eight to take my tablet")
    with owning() as app:
        (said,) = app.storage.scheduler.ring(at(6, 12))
        assert (
            said
            == "The reminder to take your tablet was missed today at 8 am. I have not been told whether it was done."
        )
    with owning() as app:  # nobody had pressed the button, so the light is still held
        assert app.storage.scheduler.is_waiting(at(6, 13)) and not app.storage.scheduler.is_due(at(6, 13))
        assert "take your tablet" in app.storage.scheduler.on_press(at(6, 13))[0]
        assert app.storage.scheduler.is_waiting(at(6, 13))  # the reply may yet be cut short
        app.storage.scheduler.on_heard(at(6, 13))
        assert not app.storage.scheduler.is_waiting(at(7, 7, 59)) and app.storage.scheduler.is_due(at(7, 8))


def test_summer_time_moves_neither_a_reminder_nor_a_timer(london, environ):
    environ({"MYNAH_REMINDERS_QUIET": ""})
    with owning() as app:
        talk, scheduler = Talk(app), app.storage.scheduler
        talk.now = at(28, 23)
        talk.then("set a timer for three hours")
        talk.then("remind me every day at eight am to stretch")
        talk.then("remind me tomorrow at 1:30 am to look")  # a time that does not exist
        assert not scheduler.is_due(at(29, 2, 29)) and scheduler.ring(at(29, 2, 30)) == ["Reminder: look."]
        assert not scheduler.is_due(at(29, 2, 59)) and scheduler.ring(at(29, 3, 1)) == ["Time's up: 3 hours."]
        assert not scheduler.is_due(at(29, 7, 59)) and scheduler.ring(at(29, 8)) == ["Reminder: stretch."]
        talk.now = at(24, 12, month=10)
        talk("cancel all reminders")
        talk("remind me every day at 1:30 am to look")  # a time that comes twice
        twice = at(25, 1, 30, month=10)
        assert scheduler.ring(twice) and not scheduler.is_due(twice.replace(fold=1))


def test_the_box_follows_a_change_of_time_zone(zone, app):
    zone("UTC")
    before = app.clock.now()
    os.environ["TZ"] = "Asia/Tokyo"  # as another program would change it, with no word to this one
    assert round((app.clock.now() - before) / timedelta(hours=1)) == 9


def test_quiet_hours_hold_a_reminder_but_not_a_timer(talk):
    assert "quiet hours" in talk("remind me at eleven pm to lock up").reply
    talk("set a timer for twelve hours and five minutes")
    scheduler = talk.app.storage.scheduler
    assert not scheduler.is_due(at(2, 23, 1)) and scheduler.is_waiting(at(2, 23, 1))
    assert scheduler.ring(at(2, 23, 5)) == ["Time's up: 12 hours and 5 minutes."]
    assert "lock up" in scheduler.ring(at(3, 7))[0]


def test_a_private_reminder_waits_until_its_owner_asks(talk):
    talk("this is ann")
    talk.then("remind me at noon to buy the necklace keep this private")
    scheduler = talk.app.storage.scheduler
    assert scheduler.ring(at(2, 12)) == ["I have a private reminder for Ann."]
    assert "necklace" not in str(scheduler.on_press(at(2, 13)))
    scheduler.on_heard(at(2, 13))
    assert not scheduler.is_waiting(at(2, 13))
    assert "private reminder" in talk("this is ann", hours=4).reply
    assert "necklace" in talk.then("what are my reminders").reply
    assert talk.then("what are my reminders").reply == "You have no reminders."


def test_on_a_full_disk_it_rings_once(talk, monkeypatch):
    talk("set a timer for five minutes")

    def full(*_, **__):
        raise SaveError

    monkeypatch.setattr(Reminders, "update", full)
    assert talk.app.storage.scheduler.ring(at(2, 10, 5)) and not talk.app.storage.scheduler.is_due(at(2, 10, 6))


def test_what_is_on_draws_on_reminders_and_dated_facts(talk):
    talk.tell("the plumber is coming on friday", "the fair is on the ninth of april", "i paid the rent today")
    talk("remind me on wednesday at ten to ring the vet")
    assert (
        talk.answer("what's on this week")
        == "on wednesday, march 4th at 10 am: ring the vet. on friday, march 6th: the plumber is coming."
    )
    assert not talk("what's on next week").known


def test_typed_it_comes_with_the_next_reply(app):
    session = Session(app)
    session.say(say="set a timer for five minutes", at=MONDAY)
    assert session.say(say="what time is it", at=at(2, 9, 6))["reply"] == "It's 9:06 am. Time's up: 5 minutes."
    assert app.journal.all.count() == 0


def test_a_reminder_can_be_asked_about(talk):
    talk("remind me to ring the vet")
    talk.then("on friday at ten")
    talk("remind dad at six to feed the cat")
    for asked in ("when do i have to ring the vet", "when is the vet reminder", "what am i doing on friday"):
        assert talk(asked).reply == "On Friday, March 6th at 10 am: ring the vet."
    assert "for dad, feed the cat" in talk("any reminders for today").reply.lower()
    assert not talk("when do i have to ring the bank").known and not talk("when did i ring the vet").known
    assert talk.app.journal.all.count() == 0


@pytest.mark.parametrize("order", ["stop reminding me to stretch", "don't remind me about stretching any more"])
def test_cancelling_in_other_words(talk, order):
    talk("remind me every morning at eight to stretch")
    assert talk(order).reply == "Cancelled: stretch."
    assert pending(talk.app.journal.all) == [] and talk.app.journal.all.count() == 0


def rings(talk, days=7):
    """When each pending reminder will ring, as "day hour:minute"."""
    schedules = (reminder.schedule for reminder in pending(talk.app.journal.all))
    times = (due for schedule in schedules for due in schedule.between(talk.now, talk.now + timedelta(days)))
    return [f"{due.day} {due:%H:%M}" for due in sorted(map(on_the_wall, times))]


def test_several_times_a_day_until_an_end(talk):
    talk("remind me at eight am and eight pm every day until wednesday to give the drops")
    assert rings(talk) == ["2 20:00", "3 08:00", "3 20:00", "4 08:00", "4 20:00"]


def skip_tomorrows(talk):
    tomorrow = talk.app.language.times.parse_time("tomorrow", talk.now)
    talk.dialogue.perform(ChangeReminder("skip", "", tomorrow), talk.now, chosen=tuple(pending(talk.app.journal.all)))


def test_a_plain_order_to_skip_is_carried_out_at_once_and_can_be_undone(talk):
    talk("remind me every day at six pm to feed the goat")
    assert talk("skip tomorrow's goat reminder").reply.startswith("Skipped tomorrow at 6 pm")
    assert rings(talk, 3) == ["2 18:00", "4 18:00"]
    talk.then("undo")
    assert rings(talk, 3) == ["2 18:00", "3 18:00", "4 18:00"]


def test_one_occasion_is_moved_or_done_and_the_rest_stay(talk):
    talk("remind me every day at six pm to feed the goat")
    talk("move tomorrow's goat reminder to eight pm")
    assert talk("mark the goat reminder as done").reply.startswith("Marked as done")
    assert rings(talk, 3) == ["3 20:00", "4 18:00"]


def test_a_spoken_move_is_of_one_time_and_all_are_offered(talk):
    talk("remind me every day at seven pm to feed the goat")
    assert "every day at 6 pm" in talk.then("no, at six").reply
    skip_tomorrows(talk)
    assert talk("change the goat reminder to five pm").reply == (
        "Just that once, it will be today at 5 pm and not today at 6 pm: feed the goat."
        " The others stay as they were. Shall I move them too?"
    )
    assert rings(talk, 3) == ["2 17:00", "4 18:00"]
    talk.then("yes")
    assert rings(talk, 3) == ["2 17:00", "4 17:00"]
    talk("change the goat reminder to four pm from now on")
    assert rings(talk, 3) == ["2 16:00", "4 16:00"]


def test_a_time_that_is_only_partly_understood_sets_nothing_and_the_sentence_is_kept(talk):
    asked = talk("remind me at six on the day after easter to ring the vet")
    assert (asked.action, rings(talk, 90), talk.app.journal.all.count()) == ("reminder.set", [], 1)
    assert talk.then("tomorrow at six").reply == "I'll remind you tomorrow at 6 pm: ring the vet."
    assert talk.app.journal.all.count() == 0


def test_a_missing_subject_is_asked_for(talk):
    assert talk("set a reminder for five pm").reply == "What shall I remind you of?"
    assert talk.then("to bring the washing in").reply == "I'll remind you today at 5 pm: bring the washing in."


def test_a_negation_stays_in_the_subject(talk):
    assert talk("remind me at six not to feed the cat").sources[0].text == "not to feed the cat"


def test_an_offset_from_an_event(talk):
    talk.tell("the boiler service is on the twentieth of march")
    talk("remind me two days before the boiler service to clear the cupboard")
    assert rings(talk, 30) == ["18 09:00"]
    assert "haven't told me" in talk("remind me a week before the wedding to buy a hat").reply


def test_cancelling_needs_a_real_match(talk):
    talk("remind me at four to ring the garage")
    for order in ("cancel the reminder to ring ida", "cancel the five o'clock reminder"):
        assert "Cancelled" not in talk(order).reply
    assert rings(talk) == ["2 16:00"]


def test_it_offers_to_ring_in_quiet_hours(talk):
    assert talk("remind me at eleven pm to lock up").reply.endswith("Shall I ring anyway?")
    talk.then("yes")
    assert talk.app.storage.scheduler.ring(at(2, 23)) == ["Reminder: lock up."]


def test_what_was_cancelled_after_it_rang_cannot_be_snoozed(talk):
    talk("remind me every day at noon to take the drops")
    talk.app.storage.scheduler.ring(at(2, 12))
    talk.now = at(2, 12)
    talk.then("cancel the reminder about the drops")
    assert talk.then("snooze").reply == "Nothing has rung just now." and rings(talk) == []


def test_turning_off_an_alarm_as_it_rings_leaves_tomorrows(talk):
    talk("wake me every day at six")
    talk.now = at(3, 6)
    talk.dialogue.said_besides(talk.app.storage.scheduler.ring(talk.now), talk.now)
    assert talk.then("turn off the alarm").reply == "All right." and rings(talk, 1) == ["4 06:00"]


@pytest.mark.parametrize(
    ("order", "times"),
    [
        ("move the evening tablets reminder to nine from now on", ["02 21:00", "03 08:00", "03 21:00"]),
        ("move the tablets reminder to nine tonight", ["02 21:00", "03 08:00", "03 20:00"]),
    ],
)
def test_moving_one_of_a_days_times_leaves_the_others(talk, order, times):
    (reminder,) = talk("remind me to take my tablets at eight am and eight pm every day").sources
    talk(order)
    (moved,) = talk.app.journal.all.get([reminder.id], type(reminder))
    assert [f"{due:%d %H:%M}" for due in moved.schedule.between(talk.now, talk.now + timedelta(2), 3)] == times


def test_a_reminder_can_lean_on_the_event_just_told(talk):
    talk.tell("mum has the eye clinic on friday at ten")
    reply = talk.then("remind me an hour before").reply
    assert "Friday" in reply and "at 9" in reply and "eye clinic" in reply


def test_after_a_month_away_the_latest_are_said_and_the_rest_are_counted(app):
    with app.journal.transaction():
        for number in range(400):
            due = at(3, 9) + timedelta(hours=number)
            app.journal.record(Reminder(text=f"job {number}", at=at(2, 9), schedule=Schedule(due), due=due))
    reply = " ".join(app.storage.scheduler.on_press(at(31, 12)))
    assert len(reply) < 1000 and "job 399" in reply and "394" in reply


@pytest.mark.parametrize(
    ("order", "times"),
    [
        ("move [when tomorrow's] [which goat] reminder [when to eight pm]", ["3 20:00", "4 18:00"]),
        ("move the [which goat] reminder [when on tuesday to nine]", ["3 21:00", "4 18:00"]),
        ("move the [which goat] reminder [when from tuesday to wednesday at noon]", ["4 12:00", "4 18:00"]),
    ],
)
def test_the_old_time_of_a_move_is_never_read_as_part_of_the_new(talk, order, times):
    talk("remind me every day at six pm to feed the goat")
    talk("what time is it")
    read_as(talk, order, reminder_move=1)
    assert rings(talk, 3) == ["2 18:00", *times]
    assert len(pending(talk.app.journal.all)[0].schedule.between(at(20, 0), at(27, 0))) == 7


def test_a_change_that_changed_nothing_does_not_stand_in_the_way_of_an_undo(talk):
    talk("remind me every weekday at six pm to feed the goat")
    before = rings(talk)
    talk("skip tomorrow's goat reminder")
    assert "changed nothing" in talk.then("skip the goat reminder on sunday").reply
    talk.then("undo")
    assert rings(talk) == before


def test_an_order_to_skip_that_fits_no_reminder_is_kept(talk):
    assert read_as(talk, "skip [which the top coat] on the fence", reminder_skip=1).reply.startswith("Got it")
