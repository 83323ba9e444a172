"""One text from two transcripts."""

import pytest

from daemon.hearing.alignment import carried_over
from daemon.hearing.merging import Merger
from tests.rig.languages import en

RARE = {"atorvastatin", "imani", "amani", "quinoa", "parminder"}


def merged(first, written, chance=0.9, **options):
    second = en.hearing.as_spoken([(word, chance) for word in written.split()], first)
    text, transcripts, _ = Merger(en.hearing, en.tokens, RARE.__contains__, **options).merge(first, second)
    assert transcripts.first == first
    return text, [doubt.words for doubt in transcripts.doubts]


def test_the_second_hearing_mends_a_word_and_an_unusual_one_stays_in_doubt_until_it_is_vouched_for():
    both = "dad takes to have asked that in at night", "Dad takes atorvastatin at night."
    assert merged(*both) == ("dad takes atorvastatin at night", ["atorvastatin"])
    assert merged(*both, vouched={"atorvastatin"}) == ("dad takes atorvastatin at night", [])


def test_a_common_word_is_in_doubt_only_if_the_second_hearing_is_unsure_of_it():
    both = "the key is under the blue part", "The key is under the blue pot."
    assert merged(*both, chance=0.95) == ("the key is under the blue pot", [])
    assert merged(*both, chance=0.2) == ("the key is under the blue part", ["part"])
    assert merged(*both, chance=0.6) == ("the key is under the blue pot", ["pot"])


@pytest.mark.parametrize(
    ("first", "written"),
    [
        ("the code is four four eight two", "The code is 4482."),
        ("the lock is six two oh seven", "The lock is 6207"),
        ("we married in nineteen sixty eight", "We married in 1968."),
        ("the rent is four hundred and eighty", "The rent is 480."),
        ("i owe six pounds fifty", "I owe £6.50."),
        ("it pays twelve sixty an hour", "It pays $12.60 an hour."),
        ("take five milligrams at seven thirty pm", "Take 5 mg at 7:30 p.m."),
        ("doctor hale comes on the twenty sixth", "Dr. Hale comes on the 26th."),
        ("it is a hundred miles", "It is 100 miles."),
    ],
)
def test_the_same_number_in_digits_is_no_disagreement(first, written):
    assert merged(first, written) == (first, [])


def test_a_number_on_which_they_disagree_is_in_doubt_and_without_a_recording_is_not_changed():
    both = "take fifteen drops", "Take 50 drops."
    assert merged(*both, chance=0.99) == ("take fifty drops", ["fifty"])
    assert merged(*both, chance=0.99, cautious=True) == ("take fifteen drops", ["fifteen"])


def test_a_negation_on_which_they_disagree_is_in_doubt():
    assert merged("the dog can have grapes", "The dog can't have grapes.", 0.99) == (
        "the dog can't have grapes",
        ["can't"],
    )
    assert merged("do not use the ladder", "Do use the ladder.", 0.99) == ("do not use the ladder", ["not"])


@pytest.mark.parametrize("written", ["The gate code is for now", "The gate code is theoretically for now"])
def test_a_number_that_the_second_hearing_lost_is_kept(written):
    first = "the gate code is three eight five two for now"
    assert merged(first, written) == (first, ["three eight five two"])


def test_invented_words_are_left_out():
    assert merged("the key is in the shed", "The key is in the shed. Thanks for watching!") == (
        "the key is in the shed",
        [],
    )
    text, doubts = merged("the key is in the shed", "The key is in the end of the day in the shed")
    assert text == "the key is in the shed" and doubts


@pytest.mark.parametrize("written", ["", "No, Wednesday."])
def test_a_transcript_of_other_words_changes_nothing(written):
    first = "swimming lessons at the leisure centre are on wednesday"
    assert merged(first, written) == (first, [])


def test_a_spelt_name_stays():
    assert merged("imani has the blue part", "Amani has the blue pot", fixed={"imani"}) == (
        "imani has the blue pot",
        [],
    )


def test_only_the_part_that_was_kept_is_taken():
    assert merged("keen wa", "Add milk and quinoa to the shopping list")[0] == "quinoa"
    whole = "This is Ann. Parminder has my ring. Keep this private."
    assert merged("per minder has my ring", whole)[0] == "parminder has my ring"


def test_changes_are_carried_into_what_quotes_the_old_words():
    old, new = "per minder comes on tuesday no wait friday", "parminder comes on thursday no wait friday"
    assert carried_over("per minder comes on friday", old, new) == "parminder comes on friday"
    assert carried_over("minder", old, new) == "minder"
    assert carried_over("", old, new) == ""
