"""A message stays until it has been heard, follows corrections, can be heard again, and goes only to its person."""

import pytest

from daemon.control.session import Session
from daemon.journal import messages
from daemon.journal.records import Kind

DOSE = "tell david the dose is five ml"


def test_it_waits_for_its_person_and_can_be_heard_again_for_a_week(talk):
    talk.as_person("ann", "tell david my keys are on the hook")
    assert "hook" not in talk.as_person("bob", "any messages for me").reply
    assert talk("are there any messages").reply == "Who is speaking?"
    assert talk.then("david").reply == "A message from Ann, left today: Ann's keys are on the hook."
    assert talk("this is david", days=2).reply == "Hello, David."
    again = talk.then("any messages for me").reply
    assert again.startswith("You have no new messages.") and "hook" in again
    talk("this is david", days=8)
    assert talk.then("any messages for me").reply == "There are no messages for you."


def test_it_waits_until_a_reply_has_been_played_to_its_end(talk):
    talk(DOSE)
    assert "five ml" in talk.dialogue.respond("this is david", talk.now).reply  # and a press cuts it short
    assert "five ml" in talk("this is david").reply
    assert talk("this is david").reply == "Hello, David."


def test_of_many_only_those_that_were_said_count_as_heard(talk):
    for number in range(7):
        Session(talk.app).leave_message("david", f"parcel {number} has come")
    assert "parcel 4" not in talk("this is david").reply and len(messages.waiting(talk.app.journal.all)) == 3
    assert "parcel 6" in talk.then("go on").reply and not messages.waiting(talk.app.journal.all)


def test_forgetting_it_stops_it(talk):
    talk("tell david the cake is in the tin")
    talk.then("scrap that")
    assert talk("this is david").reply == "Hello, David."
    talk("tell david the cake is in the tin")
    talk.as_person("david", "forget that")
    assert not talk("where is the cake").sources


@pytest.mark.parametrize("correction", ["no, two", "no, two ml", "no i said tell david the dose is two ml"])
def test_it_follows_a_correction_and_the_taking_back_of_one(talk, correction):
    talk(DOSE)
    assert talk.then(correction).reply == "I'll tell David, when they next give their name: the dose is two ml."
    assert [each.text for each in messages.waiting(talk.app.journal.all)] == ["the dose is two ml"]
    assert [each["text"] for each in Session(talk.app).memories(Kind.MESSAGE)["memories"]] == ["the dose is two ml"]
    talk.then("scrap that")
    assert talk("this is david").reply == "Hello, David. A message, left today: the dose is five ml."


def test_a_correction_that_has_no_one_place_goes_with_it(talk):
    talk("tell david the doses are five ml and three ml")
    talk.then("no, four")
    assert talk("this is david").reply.endswith("three ml; no, four.")


def test_one_that_is_corrected_after_it_was_heard_waits_again_and_for_whom_it_now_names(talk):
    (told,) = talk(DOSE).sources
    talk("this is david")
    corrected = talk.app.storage.facts.correct(told, "tell david the dose is never five ml")
    assert talk("this is david").reply.endswith(": the dose is never five ml.")
    talk.app.storage.facts.correct(corrected, "tell daniel the dose is two ml")
    assert talk("this is david").reply == "Hello, David."
    assert talk("this is daniel").reply.endswith(": the dose is two ml.")


def test_a_later_change_is_said_with_it(talk):
    talk("tell david the spare key is under the mat")
    talk("the spare key has moved to the shed now")
    assert "shed" in talk("this is david").reply


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        ("tell emma the concert is on friday", "the concert is on friday"),
        ("tell emma lunch is at half past twelve", "lunch is at half past twelve"),
        ("tell emma not to wait up tonight", "not to wait up tonight"),
    ],
)
def test_no_word_of_it_is_dropped(talk, said, heard):
    talk(said)
    assert talk("this is emma").reply.endswith(f": {heard}.")


@pytest.mark.parametrize(
    ("to", "hearing", "others"),
    [
        ("Tom and Lucy", ["tom", "lucy"], []),
        ("José", ["Jose"], []),
        ("Will", ["Will"], ["Bill"]),
        ("Dad", ["daddy"], ["dan"]),
        ("Dan", ["dan"], ["Dawn", "Dana"]),
        ("Louis", ["louis"], ["Louise"]),
    ],
)
def test_it_goes_to_those_whom_it_names_and_nobody_else(talk, to, hearing, others):
    talk(f"tell {to} that the van is booked")
    assert [name for name in (*others, *hearing) if "van" in talk(f"this is {name}").reply] == hearing


def test_a_message_for_everyone_goes_to_each_who_is_known(talk):
    for name in ("ann", "bob"):
        talk.as_person(name, "i like olives")
    assert "Ann and Bob" in talk.as_person("cat", "tell everyone that the van is booked").reply


@pytest.mark.parametrize(
    "turns", [[DOSE, "keep that private"], ["keep this private", DOSE], [f"{DOSE}, keep this private"]]
)
def test_a_private_one_is_seen_only_by_its_sender_and_its_recipient(talk, turns):
    talk.as_person("ann", *turns)
    session = Session(talk.app, at_the_box=False)
    assert "dose" not in str([session.scheduled(), talk.app.journal.view("bob").after()])
    assert talk("this is david").reply.endswith("A message from Ann, left today: the dose is five ml.")


@pytest.mark.parametrize("said", ["text Sam that I'm late", "send a whatsapp to mum saying we have landed"])
def test_it_says_that_it_cannot_send_a_text(talk, said):
    assert talk(said).reply.startswith("I can't") and talk.app.journal.all.after() == []


@pytest.mark.parametrize(("first", "hears"), [("Nora", ["Norman"]), ("Nora and Pip", ["Norman", "Pip"])])
def test_a_message_that_was_meant_for_someone_else_goes_only_to_them(talk, first, hears):
    assert "your pen is in my bag" in talk(f"tell {first} that your pen is in my bag").reply
    assert "Norman" in talk.then("sorry that's for Norman not Nora").reply
    heard = {name: talk(f"this is {name}").reply for name in ("Nora", "Norman", "Pip")}
    assert [name for name in heard if heard[name].endswith("your pen is in my bag.")] == hears
