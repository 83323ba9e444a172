from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.encoders.null_models import ExactWords, NoFrames
from daemon.journal.readings import Readings
from daemon.language.meaning import Wanted
from tests.rig.languages import en

WEDNESDAY = datetime(2026, 3, 4, 9, 0)
VOCABULARY = (
    "i my we she it the a and no wait not what where when is was don't forget that on in two hundred of may monday"
    " yesterday weeks ago key sam's list add too off 3 10:30 $5 , . ? spelt b"
).split()
talk = st.lists(st.sampled_from(VOCABULARY), max_size=14).map(" ".join)


@pytest.mark.parametrize(
    ("said", "retold"),
    [
        ("um so i put my hat in our car", "you put your hat in your car"),
        ("the us embassy wrote to us about a mine", "the us embassy wrote to you about a mine"),
        ("I am in the US and the Wi-Fi key is Xy7-i", "you are in the US and the Wi-Fi key is Xy7-i"),
        ("there's no milk in flat two", "there's no milk in flat two"),
    ],
)
def test_retelling(said, retold):
    assert en.retelling.retell(said) == retold


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("it came the day before yesterday", date(2026, 3, 2)),
        ("it's due in two weeks", date(2026, 3, 18)),
        ("he comes a week tomorrow", date(2026, 3, 12)),
        ("we painted it on saturday", date(2026, 2, 28)),
        ("the fair is this saturday", date(2026, 3, 7)),
        ("i joined three months ago", date(2025, 12, 4)),
        ("her party is on the twenty first of june", date(2026, 6, 21)),
        ("the bins go out on monday", None),
        ("she stopped sunday lunches", None),
        ("it's on the thirtieth of february", None),
        ("we bought it for may", None),
    ],
)
def test_dates(said, day):
    found = en.dates.find_day(said, WEDNESDAY)
    assert (found and found.day) == day


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("It is **very** cold 🥶", "It is very cold"),
        ("You need:\n- eggs\n- milk", "You need: eggs, milk"),
        ("It cost $500.", "It cost five hundred dollars."),
        ("Built in 1908", "Built in nineteen oh-eight"),
        ("Ask Dr. Lee", "Ask Doctor Lee"),
        ("Take 3.5 mg", "Take three point five milligrams"),
        ("At 12:01am", "At twelve oh one ay em"),
        ("Your PIN is 1908", "Your PIN is one nine zero eight"),
        ("On 2026-03-05", "On March fifth, twenty twenty-six"),
    ],
)
def test_replies_are_spoken_as_a_person_would(written, spoken):
    assert en.speech.speakable(written) == spoken


@pytest.mark.parametrize(
    ("heard", "mended"),
    [
        ("the code is eight to six for", "the code is eight two six four"),
        ("the pin is one nine five three for the shed", "the pin is one nine five three for the shed"),
        ("the safe is open two to four", "the safe is open two to four"),
        ("a table for two for six", "a table for two for six"),
    ],
)
def test_a_misheard_code_is_mended_and_a_range_is_not(heard, mended):
    assert en.sounds.mend_hearing(heard, []) == mended


@pytest.mark.parametrize(
    ("triple", "supported"),
    [
        (("kit", "can't have", "nuts"), True),
        (("kit", "carries", "inhaler"), True),
        (("kit", "has", "nuts"), False),
        (("kit", "carries", "trombone"), False),
    ],
)
def test_a_triple_is_checked_against_its_utterance(triple, supported):
    assert en.entities.supports("kit can't have nuts at all and he carries an inhaler", *triple) == supported


def test_entities_merge_aliases_and_are_never_dates():
    assert {en.entities.entity(name) for name in ("I", "myself")} == {"me"}
    assert {en.entities.entity(name) for name in ("my father", "Dad")} == {"father"}
    assert {
        en.entities.entity(name) for name in ("yesterday", "in two weeks", "last friday", "the ninth of march", "it")
    } == {""}


def test_taking_an_item_off_leaves_the_others():
    assert en.statements.without("milk", "we need eggs, milk and bread") == "we need eggs, bread"
    assert en.statements.without("bread", "we need eggs, milk and bread") == "we need eggs, milk"
    assert en.statements.without("milk", "we need eggs milk bread") == "we need eggs bread"
    assert en.statements.without("tent", "pack the tent and the stove") == "pack the stove"


@given(talk | st.text(max_size=60))
def test_any_text_can_be_understood_and_retelling_it_adds_no_fact(text):
    assert Readings(ExactWords(en), NoFrames(), en).question(text, WEDNESDAY).text.endswith("?")
    assert not any(character.isascii() and character.isdigit() for character in en.speech.speakable(text))
    retold = en.dates.with_dates(en.retelling.retell(text), WEDNESDAY, date(2026, 4, 1))
    added = set(en.tokens.terms(retold)) - set(en.tokens.terms(" ".join([text, *en.vocabulary.computed, "today"])))
    assert all(term[0].isdigit() for term in added)
    assert all(text[start:end].strip() for start, end in en.statements.clauses(text))
    assert all(
        set(en.tokens.words(" ".join(pair))) <= set(en.tokens.words(text)) for pair in en.statements.halves(text)
    )


def test_numbers_are_never_taken_for_each_other_by_their_sound():
    assert en.sounds.in_words_of("box forty has toys", "what is in box fourteen", {"fourteen"}) == (
        "box forty has toys",
        0,
    )


def test_last_saturday_is_a_day_unless_it_is_the_last_of_a_month():
    monday = datetime(2026, 3, 2, 9)
    assert en.dates.find_day("he fell last saturday in the garden", monday).day.isoformat() == "2026-02-28"
    assert en.dates.find_day("the market is on the last saturday of the month", monday) is None


@pytest.mark.parametrize(
    ("said", "later"),
    [
        ("two tablets a day from tomorrow", "two tablets a day from Thursday, March 5th"),
        ("three cups of feed a day from now on", "three cups of feed a day from now on"),
        ("it is ninety pounds a week from today", "it is ninety pounds a week from Wednesday, March 4th"),
        ("the party is a week from tomorrow", "the party is on Thursday, March 12th"),
    ],
)
def test_a_rate_is_not_part_of_a_date(said, later):
    assert en.dates.with_dates(said, datetime(2026, 3, 4), date(2026, 4, 1)) == later


def test_a_month_is_not_a_place():
    assert en.questions.holds("the pump is in the loft", Wanted.PLACE) and not en.questions.holds(
        "it was oiled in march", Wanted.PLACE
    )
