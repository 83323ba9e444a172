"""States other than medicines, habits, briefings, and two requests in one breath."""

import pytest


def test_a_state_is_given_as_of_the_time_asked_about(talk):
    talk.tell("the gate code is four four one two", "from the first of april the gate code is nine one eight three")
    today = talk.answer("what's the gate code")
    assert today.index("four four") < today.index("still to come") < today.index("nine one")
    assert "four four" not in talk.answer("what's the gate code", days=70)
    assert "nine one" not in talk.answer("what was the gate code in march")


def test_what_was_suspended_comes_back(talk):
    talk.tell("i park the van in bay six", "for the next three days i park the van in bay two")
    assert "bay two" in talk.answer("where do i park the van", days=1)
    assert talk.answer("where do i park the van", days=5) == "you park the van in bay six."


def test_what_has_lapsed_is_not_given_as_sure(talk):
    talk.tell("ola is staying in the spare room until friday")
    response = talk("who is staying in the spare room", days=20)
    assert not response.known and "March 6th" in response.reply


def test_an_age_is_said_with_its_day(talk):
    talk.tell("the puppy is nine weeks old")
    assert "march 2nd" in talk.answer("how old is the puppy", days=90)


def test_a_habit_is_on_the_calendar_with_its_exceptions(talk):
    talk.tell("the cleaner comes every thursday at two", "the cleaner isn't coming next week")
    assert "cleaner" in talk.answer("what's on thursday")
    assert "March 12th" not in talk("what's on thursday", days=7).reply
    off = talk.answer("is the cleaner coming tomorrow", days=2)
    assert off.startswith("no, not then") and "march 19th at 2 pm" in off


def test_things_that_take_turns_get_the_day_and_the_thing(talk):
    talk.tell("it's the green bin this wednesday and the grey bin the week after they alternate")
    assert talk.answer("which bin is it next week") == "on wednesday, march 11th: grey bin."
    assert "green bin" in talk.answer("which bin is it this week", days=14)


def test_a_briefing_puts_what_matters_most_first(talk):
    talk.tell("dad takes ramipril five milligrams")
    talk("the roses have been pruned", days=5)
    talk.tell("dad refused his ramipril", "dad's ramipril has gone down to two milligrams")
    said = talk.answer("what happened over the weekend", days=2)
    assert said.index("two milligrams") < said.index("refused") < said.index("roses") and "five" not in said


def test_a_briefing_on_a_subject_has_only_that(talk):
    talk.tell("the kitchen tiles have arrived", "the car needs a new tyre", "the kitchen worktop is being cut")
    said = talk.answer("where are we with the kitchen", days=9)
    assert "tiles" in said and "worktop" in said and "tyre" not in said


def test_a_briefing_goes_back_to_the_speakers_last_visit(talk):
    talk.tell("the hose is in the shed")
    talk.as_person("ann", "i changed the beds")
    talk("the boiler has been serviced", days=2)
    talk("this is ann", days=4)
    said = talk.then("what's new since i was last here").reply
    assert "boiler" in said and "hose" not in said


def test_two_requests_in_one_breath_are_both_carried_out(talk):
    reply = talk("put glue on the shopping list and remind me at six to ring the vet").reply
    assert reply == "Added to the shopping list: glue. I'll remind you today at 6 pm: ring the vet."


def test_a_task_that_sounds_like_two_requests_is_one(talk):
    assert "ring mum and cancel the paper" in talk("remind me at six to ring mum and cancel the paper").reply


@pytest.mark.parametrize(
    ("statement", "question", "answer"),
    [
        ("the chainsaw takes the red two stroke oil", "what oil goes in the chainsaw", "red two stroke"),
        ("the bread needs forty minutes in the oven", "how long does the bread take", "forty minutes"),
        ("the vicar gave dad a pot of honey", "what did the vicar give dad", "honey"),
    ],
)
def test_other_talk_is_not_taken_for_a_dose_or_a_span(talk, statement, question, answer):
    talk.tell("dad takes ramipril five milligrams every morning", statement)
    said = talk.answer(question, days=3)
    assert answer in said and "ramipril" not in said and "over" not in said
