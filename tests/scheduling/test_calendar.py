"""Dated statements as events."""

from datetime import date

import pytest

from daemon.errors import MynahError
from daemon.journal.reminders import pending
from daemon.scheduling.calendar import Calendar


def on(talk):
    events = Calendar(talk.app.journal.view()).between(talk.now.date(), date.max)
    return [f"{event.starts:%m-%d %H:%M}" if event.timed else f"{event.starts:%m-%d}" for event in events]


def test_an_event_moves_and_is_cancelled_and_forgetting_undoes_each(talk):
    talk.tell("dad has the optician on the tenth of march at eleven", "the fair is on the ninth of april")
    talk.tell("the optician has been moved to the seventeenth at three")
    assert on(talk) == ["03-17 15:00", "04-09"]
    assert talk.answer("when is dad's next appointment") == "on tuesday, march 17th at 3 pm: dad has the optician."
    talk.tell("the optician is cancelled")
    assert on(talk) == ["04-09"] and "cancelled" in talk.then("when does dad have the optician").reply
    talk("forget that the optician is cancelled")
    assert on(talk) == ["03-17 15:00", "04-09"]


def test_a_change_to_another_persons_event_leaves_this_one(talk):
    talk.tell("dad has the dentist on the tenth of march", "ida's dentist appointment is cancelled")
    assert on(talk) == ["03-10"]


def test_a_birthday_comes_round_each_year(talk):
    talk.tell("ida's birthday is on the fifth of march", "omar's birthday is the first of june")
    assert talk.answer("how many days until ida's birthday").startswith("in 3 days.")
    assert "omar" in talk.answer("whose birthday is next", days=10)
    assert "ida" in talk.answer("whose birthday is next", days=100)


def test_an_order_to_move_an_event_moves_no_reminder_but_its_own(talk):
    talk("remind me every day at eight pm to lock the hens in")
    talk.tell("the piano tuner is coming on thursday at four")
    talk.then("remind me an hour before")
    assert "Friday, March 6th at 5 pm" in talk("move the piano tuner to friday at five").reply
    assert on(talk) == ["03-06 17:00"]
    assert [f"{each.due:%a %H:%M}" for each in pending(talk.app.journal.all)] == ["Mon 20:00", "Fri 16:00"]
    talk.then("undo")
    assert on(talk) == ["03-05 16:00"] and pending(talk.app.journal.all)[-1].due.hour == 15


def test_an_order_to_move_what_it_never_heard_of_moves_nothing(talk):
    talk("remind me every day at eight pm to lock the hens in")
    talk("move the osteopath to friday at five")
    assert [f"{each.due:%a %H:%M}" for each in pending(talk.app.journal.all)] == ["Mon 20:00"]


def test_a_move_that_names_only_the_time_is_answered_with_the_day(talk):
    talk.tell("i see the podiatrist on friday at eleven", "they've moved the podiatrist to half past two")
    assert "friday" in talk.answer("when is the podiatrist")


@pytest.mark.parametrize(
    ("title", "repeats"), [("Ella's birthday", True), ("Ella's birthday party", False), ("Buy birthday cake", False)]
)
def test_only_an_anniversary_itself_repeats_and_its_card_says_so(talk, session, title, repeats):
    session._clock.now(talk.now)
    session.schedule("event", "June 5", title)
    (entry,) = session.scheduled()["scheduled"]
    assert (entry["repeats"], entry["repetition"]) == (repeats, "every year" if repeats else None)


def test_one_event_never_ends_another(talk, session):
    session._clock.now(talk.now)
    for title, when in [("Doctor", "Tuesday at 2pm"), ("Optician", "Wednesday at 3pm"), ("Vet", "Thursday at 4pm")]:
        session.schedule("event", when, title)
    talk.app.writer.settle()
    assert "2pm" in talk.answer("when is the doctor") and "3pm" in talk.answer("when is the optician")


def test_an_events_time_is_said_back_and_one_in_the_past_is_refused(talk, session):
    session._clock.now(talk.now)
    assert "March 5th at 7 am" in session.schedule("event", "Thursday at 7", "Quiz")["reply"]
    with pytest.raises(MynahError, match="has passed"):
        session.schedule("event", "today at 8am", "Swim")
    assert on(talk) == ["03-05 07:00"]
