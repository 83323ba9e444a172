"""A board with no clock."""

import time
from datetime import date, datetime, timedelta
from datetime import time as at

import pytest

from daemon.cli.access import owning
from daemon.control.session import Session
from daemon.journal.redating import redate
from tests.rig.languages import en


def saying(app):
    session = Session(app)
    return lambda text: session.say(say=text)


@pytest.mark.parametrize(
    ("said", "day", "hour", "either_half"),
    [
        ("half past three in the afternoon", None, at(15, 30), False),
        ("quarter to one", None, at(0, 45), True),
        ("twenty five to twelve in the morning", None, at(11, 35), False),
        ("six oh five p m", None, at(18, 5), False),
        ("12:01am", None, at(0, 1), False),
        ("eleven at night", None, at(23), False),
        ("eighteen thirty", None, at(18, 30), False),
        ("noon", None, at(12), False),
        ("tuesday the third of march twenty twenty seven", date(2027, 3, 3), None, False),
        ("march 9th at 7:15 pm", date(2026, 3, 9), at(19, 15), False),
        ("the thirtieth of february", None, None, False),
    ],
)
def test_a_moment_is_read(said, day, hour, either_half):
    when = en.times.parse_time(said, now := datetime(2026, 3, 2))
    assert (when.day(now) if when.monthdays else None, when.clock, when.either_half) == (day, hour, either_half)


def test_no_date_is_sure_until_the_clock_is_set_by_voice_and_what_was_told_meanwhile_is_then_dated(machine):
    with owning() as app:
        say = saying(app)
        say("i paid the rent yesterday")
        say("the concert is on the ninth of june")
        assert say("when is the concert")["known"]
        assert "not sure of the date" in say("how are you")["reply"]
        assert not say("what did i tell you today")["known"]
        assert "set the time" in say("today is the third of march twenty thirty one")["reply"]
        assert "morning, afternoon" in say("set the time to four fifteen")["reply"]
        assert not say("when did i pay the rent")["known"] and not redate(app.journal, app.clock)
        assert "4:15 pm, Monday, March 3rd, 2031" in say("set the time to four fifteen in the afternoon")["reply"]
        assert redate(app.journal, app.clock) and app.journal.all.count() == 2
        app.clock.set(date(2031, 3, 9), None)
        answer = say("when did i pay the rent")
        assert answer["known"] and "March 2nd" in answer["reply"]
    with owning() as app:
        assert app.clock.sure and app.clock.now().year == 2031
        machine("proc/sys/kernel/random/boot_id", "second")
        assert not app.clock.sure
        machine("run/systemd/timesync/synchronized", "")
        assert app.clock.sure and abs(app.clock.now() - datetime.now()) < timedelta(minutes=1)


def test_what_was_told_in_a_boot_whose_clock_was_never_set_keeps_its_doubt(machine, app):
    saying(app)("i paid the rent")
    machine("proc/sys/kernel/random/boot_id", "second")
    machine("sys/class/rtc/rtc0/since_epoch", int(time.time()))
    machine("sys/class/rtc/rtc0/hctosys", 1)
    assert app.clock.sure and not redate(app.journal, app.clock)
    answer = saying(app)("when did i pay the rent")
    assert not answer["known"] and "clock was not set" in answer["reply"]


def test_a_pi_5_with_no_battery_is_not_believed(machine, app):
    machine("sys/class/rtc/rtc0/since_epoch", 40)
    assert not app.clock.sure


def test_the_later_statement_wins_though_the_clock_went_back(talk):
    talk.tell("the spare key is under the blue pot")
    talk("the spare key is in the hall drawer now", days=-40)
    assert "hall drawer" in talk.answer("where is the spare key")
