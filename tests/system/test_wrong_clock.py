"""One turn with the clock ten years ahead does no lasting harm."""

from datetime import timedelta

import pytest

from tests.rig import files_with
from tests.rig.talk import MONDAY

AHEAD = MONDAY.replace(year=2036)


@pytest.fixture(params=["a request's time", "the box's clock"])
def say(request, app, session):
    def turn(said, at):
        if request.param == "the box's clock":
            app.clock.set(at.date(), at.time())
            at = None
        response = session.say(said, at)
        session.settle()
        return response

    return turn


def test_reminders_that_it_rang_ring_again_at_their_own_times(say, session):
    say("remind me every day at ten am to water the ferns", MONDAY)
    say("remind me on friday at noon to pay the window cleaner", MONDAY)
    before = session.scheduled()
    assert "window cleaner" in say("what time is it", AHEAD)["reply"]
    say("what time is it", MONDAY + timedelta(minutes=10))
    assert session.scheduled() == before and len(before["scheduled"]) == 2
    assert "ferns" in say("what time is it", MONDAY.replace(hour=10))["reply"]
    assert "window cleaner" in say("what time is it", MONDAY + timedelta(days=4, hours=3))["reply"]


def test_the_day_of_grace_goes_on(say):
    say("the gate word is marzipan", MONDAY)
    say("forget that", MONDAY + timedelta(seconds=5))
    say("what time is it", AHEAD)
    assert "marzipan" in say("bring that back", MONDAY + timedelta(hours=1))["reply"]
    assert say("what is the gate word", MONDAY + timedelta(hours=2))["known"]


def test_what_was_forgotten_meanwhile_is_erased_a_day_later(say, home):
    say("the gate word is marzipan", MONDAY)
    say("forget that the gate word is marzipan", AHEAD)
    say("what time is it", MONDAY + timedelta(hours=1))
    assert files_with(b"marzipan", home)
    say("what time is it", MONDAY + timedelta(hours=26))
    assert not files_with(b"marzipan", home)
