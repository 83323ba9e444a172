"""Deeds and readings: when they happened, and how often."""

from tests.rig import CHINESE
from tests.rig.talk import Talk


def test_a_question_about_today_is_not_answered_from_yesterday(talk):
    talk.tell("grandad's had his eye drops")
    response = talk("has grandad had his eye drops today", days=1)
    assert not response.known
    assert "haven't told me of that today" in response.reply and "Yesterday at 10" in response.reply
    talk("i've given grandad his eye drops", minutes=25)
    assert "today at 10:25" in talk.answer("has grandad had his eye drops today")


def test_the_last_occasion_is_given_and_not_the_instruction(talk):
    talk.tell("leo can have a spoon of calpol every four hours", "i gave leo some calpol")
    talk("i gave leo some calpol", hours=4, minutes=10)
    assert "3:10" in talk.answer("when did leo last have calpol", hours=2)
    assert talk.answer("how long since leo had calpol", minutes=30).startswith("2 hours and 30 minutes ago")


def test_occasions_are_counted_within_the_days_that_are_named(talk):
    for gap in (0, 2, 6, 1, 1):
        talk("i watered the orchids", days=gap, hours=1)
    talk.tell("i watered the tomatoes")
    assert "3 times" in talk.answer("how many times did i water the orchids this week")
    assert "5 times" in talk.answer("how many times have i watered the orchids")


def test_readings_are_picked_by_day_and_by_number(talk):
    for reading in ("six point one", "seven point four", "five point nine", "eight point two"):
        talk(f"dad's blood sugar was {reading}", days=1)
    on_the_day = talk.answer("what was dad's blood sugar on the fourth of march")
    assert "seven point four" in on_the_day and "eight" not in on_the_day
    latest = talk.answer("what were dad's last three blood sugar readings")
    assert latest.index("eight point") < latest.index("five point") < latest.index("seven point")
    assert "six point" not in latest


def test_a_deed_of_another_day_is_dated_in_chinese(environ, request):
    environ(CHINESE)
    talk = Talk(request.getfixturevalue("app"))
    talk.tell("奶奶吃过降压药了")
    response = talk("奶奶今天吃降压药了吗", days=1)
    assert not response.known and "昨天" in response.reply


def test_a_dose_that_was_left_out_is_not_the_last_one(talk):
    talk.tell("i gave dad his digoxin")
    talk("dad's pulse was low so no digoxin this morning", days=1)
    assert "gave dad" in talk.answer("when did dad last have his digoxin")


def test_a_reading_is_found_by_its_day_in_any_tense(talk):
    talk.tell("mum's temperature is thirty eight point two")
    talk("mum's temperature was thirty seven", days=3)
    assert "thirty eight" in talk.answer("what was mum's temperature on the second")
