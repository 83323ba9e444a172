"""Countdowns."""

from datetime import timedelta

import pytest

from daemon.journal.reminders import pending
from daemon.scheduling.wording import time_left


def left(talk):
    return {
        timer.text: round(time_left(timer, talk.now) / timedelta(minutes=1)) for timer in pending(talk.app.journal.all)
    }


@pytest.fixture
def kitchen(talk):
    talk("set a rice timer for twelve minutes")
    talk.then("set a timer for forty minutes for the stew")
    return talk


@pytest.mark.parametrize(
    ("order", "minutes"),
    [
        ("add five minutes to the rice timer", {"rice": 17, "stew": 40}),
        ("take ten minutes off the stew timer", {"rice": 12, "stew": 30}),
        ("cancel the first timer", {"stew": 40}),
        ("cancel the forty minute timer", {"rice": 12}),
        ("cancel all the timers", {}),
        ("another one for five", {"rice": 12, "stew": 40, "5 minutes": 5}),
        ("no make it fifty", {"rice": 12, "stew": 50}),
        ("take twenty minutes off the rice timer", {"rice": 12, "stew": 40}),
        ("cancel the egg timer", {"rice": 12, "stew": 40}),
    ],
)
def test_an_order_changes_only_the_timer_that_it_names(kitchen, order, minutes):
    kitchen.then(order)
    assert {name.removeprefix("the "): count for name, count in left(kitchen).items()} == minutes


def test_it_asks_which_when_that_is_not_said(kitchen):
    assert kitchen("pause the timer", minutes=3).reply.startswith("Do you mean")
    assert "paused" in kitchen.then("the rice one").reply
    kitchen("what time is it", minutes=20)
    assert kitchen.app.storage.scheduler.ring(kitchen.now) == []
    assert kitchen.then("resume the timer").reply == "Timer for rice: 9 minutes left."
    assert kitchen.app.storage.scheduler.ring(kitchen.now + timedelta(minutes=9)) == ["Time's up: rice."]


def test_a_missing_length_is_asked_for_and_said_back_whole(talk):
    assert talk("start a timer").reply == "For how long?"
    assert talk.then("twelve minutes and thirty seconds").reply == "Timer set for 12 minutes and 30 seconds."


def test_two_timers_in_one_breath(talk):
    talk("set a timer for the beans for six minutes and the pie for thirty")
    assert left(talk) == {"beans": 6, "pie": 30}
