"""Sets that are told one member at a time, and the figures that code works out from them."""

import random

from num2words import num2words


def test_a_set_has_members_told_in_any_words_and_no_others(talk):
    talk.tell(
        "osian is allergic to walnuts",
        "osian hates broccoli",
        "his sister mair is allergic to latex",
        "penicillin brings osian out in hives",
    )
    said = talk.answer("what is osian allergic to")
    assert "walnuts" in said and "penicillin" in said and "latex" not in said and "broccoli" not in said


def test_a_loan_closes_by_ordinary_speech(talk):
    talk.tell("i lent gwen the pressure washer", "i lent hamid my jigsaw", "gwen dropped the pressure washer back")
    said = talk.answer("what have i lent out")
    assert "jigsaw" in said and "washer" not in said


def test_one_member_of_a_statement_is_taken_off(talk):
    talk.tell("anwen and piotr are coming to the barbecue", "piotr can't make the barbecue after all")
    assert talk.answer("who's coming to the barbecue").count("piotr") == 0


def test_members_are_counted_and_named(talk):
    talk.tell(
        "my grandson callum is learning to swim", "my granddaughter ffion has started school", "my niece is a vet"
    )
    said = talk.answer("how many grandchildren have i got")
    assert "2" in said and "callum" in said and "ffion" in said


def test_a_number_that_was_told_is_not_counted_again(talk):
    talk.tell("we keep five hens", "our oldest hen is called beryl")
    said = talk.answer("how many hens have we got")
    assert "five" in said and "6" not in said


def test_a_total_is_the_sum_of_its_members_and_of_nothing_else(talk):
    prices = random.Random(3).sample(range(11, 99), 3)
    for item, price in zip(("tiles", "taps", "a mirror"), prices, strict=True):
        talk.tell(f"i spent {num2words(price).replace('-', ' ')} pounds on {item} for the bathroom")
    talk.tell("i spent two hundred pounds on turf for the garden")
    said = talk.answer("how much have i spent on the bathroom")
    assert said.startswith(f"{sum(prices)} pounds") and "mirror" in said and "turf" not in said


def test_the_greater_and_the_lesser_are_told_apart(talk):
    talk.tell("bramble weighs nine kilos", "fudge weighs fourteen kilos")
    assert talk.answer("who is heavier bramble or fudge").startswith("that's fudge")
    assert talk.answer("who is lighter bramble or fudge").startswith("that's bramble")


def test_a_series_is_read_by_its_dates(talk):
    for reading in (4100, 4380, 4590):
        talk(f"the gas meter reads {reading}", days=31)
    in_may = talk.answer("what was the gas meter reading in may")
    assert "4380" in in_may and "4590" not in in_may
    assert talk.answer("has the gas meter reading gone up").startswith("it has gone up by 210")


def test_a_sum_is_worked_out_and_not_kept(talk):
    assert talk("what's fourteen times six").reply == "14 times 6 is 84."
    talk.tell("the parcel weighs three pounds")
    talk.answer("how much does the parcel weigh")
    assert talk.then("what's that in kilos").reply == "3 pounds is 1.36 kilos."
    assert len(talk.app.journal.all.unerased()) == 1


def test_no_total_is_given_from_an_amount_that_was_put_right(talk):
    talk.tell("i spent 120 pounds on tiles for the bathroom", "i spent 45 pounds on paint for the bathroom")
    talk.tell("actually the tiles were 140 not 120")
    said = talk.answer("how much have i spent on the bathroom altogether")
    assert "165" not in said and ("140" in said or "185" in said)
