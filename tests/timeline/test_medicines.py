"""What someone takes, as of the time that is asked about."""

import pytest

from tests.rig import CHINESE
from tests.rig.processes import chat, exported, mynah
from tests.rig.talk import Talk


@pytest.fixture
def nan(talk):
    talk.tell("nan takes bisoprolol two milligrams every morning", "she has simvastatin forty milligrams at night")
    return talk


def test_a_change_that_is_coming_is_added_and_later_takes_over(nan):
    assert "Monday, March 9th" in nan("starting on monday the bisoprolol goes up to four milligrams", days=1).reply
    before = nan.answer("how much bisoprolol is nan on")
    assert before.index("two milligrams") < before.index("still to come") < before.index("four milligrams")
    assert "two milligrams" not in nan.answer("how much bisoprolol does she take next tuesday")
    after = nan.answer("what's her bisoprolol dose", days=8)
    assert "four milligrams, every morning" in after and "two" not in after
    assert "two milligrams" in nan.answer("how much bisoprolol was she on on the fourth of march")


def test_what_was_only_for_a_while_lapses(nan):
    nan.tell("hold the simvastatin for five days")
    paused = nan.answer("does nan take simvastatin", days=1)
    assert paused.index("hold") < paused.index("after that") < paused.index("forty")
    assert nan.answer("does nan take simvastatin", days=5) == "she has simvastatin forty milligrams at night."


def test_a_list_has_exactly_what_stands(nan):
    nan.tell("nan's been started on apixaban five milligrams twice a day", "the gp has stopped her simvastatin")
    every = nan.answer("what is nan on", days=1)
    assert "bisoprolol" in every and "apixaban" in every and "simvastatin" not in every
    evening = nan.answer("what does she take in the evening")
    assert "apixaban" in evening and "bisoprolol" not in evening
    assert "stopped" in nan.answer("is she still on the simvastatin")


def test_two_doses_that_conflict_are_both_given_with_their_days(nan):
    assert "differs" in nan("nan takes bisoprolol five milligrams every morning", days=2).reply
    response = nan("how much bisoprolol does nan take", days=3)
    assert not response.known
    assert all(each in response.reply for each in ("two milligrams", "March 2nd", "five milligrams", "March 4th"))
    nan.tell("her bisoprolol has changed to five milligrams")
    assert "two" not in nan.answer("how much bisoprolol does nan take")


def test_a_taper_is_given_by_its_stage(talk):
    talk.tell("ken's on prednisolone forty milligrams for five days then twenty milligrams for five days")
    assert talk.answer("how much prednisolone does ken take today", days=1).startswith("prednisolone, forty")
    assert "forty" not in talk.answer("how much prednisolone does ken take today", days=5)
    assert "over" in talk("how much prednisolone does ken take today", days=5).reply


def test_two_peoples_doses_are_kept_apart(talk):
    talk.tell("mum takes aspirin seventy five milligrams", "dad takes aspirin three hundred milligrams")
    talk.tell("her aspirin has been stopped")
    assert talk.answer("how much aspirin does he take").count("milligrams") == 1
    assert "three hundred" in talk.answer("what is dad on")
    assert "stopped" in talk.answer("does mum take aspirin")


def test_an_overview_gives_no_dose_that_is_over(nan):
    nan.tell("nan's bisoprolol is three milligrams from tomorrow")
    assert "two milligrams" not in nan.answer("what do you know about nan", days=3)


def test_it_gives_no_advice(nan):
    assert nan("should i give her a double dose of bisoprolol").reply.startswith("I can't give medical advice")


def test_forgetting_or_hiding_a_change_takes_it_out_of_the_answer(nan):
    nan.as_person("ann", "nan's bisoprolol has gone up to seven milligrams", "keep that private")
    assert "seven" not in nan("how much bisoprolol does nan take").reply
    assert "seven" in nan.as_person("ann", "how much bisoprolol does nan take").reply
    nan.then("forget that")
    assert "seven" not in nan.as_person("ann", "how much bisoprolol does nan take").reply


def test_a_span_and_what_was_taken_back_survive_the_export(home, environ, tmp_path):
    said = "nan takes two bisoprolol for the next two days", "nan's had her bisoprolol", "no she hasn't"
    chat(*said)
    assert exported()[0]["annotation"]["frames"][0]["ends"].endswith("T00:00:00")
    (tmp_path / "all.jsonl").write_bytes(mynah("export").stdout)
    environ({"MYNAH_HOME": tmp_path / "another"})
    mynah("import", "all.jsonl")
    dose, had = chat("how much bisoprolol does nan take", "has nan had her bisoprolol")
    assert "until the end of tomorrow" in dose["reply"] and had["reply"].startswith("You haven't told me")


def test_a_span_holds_in_chinese(environ, request):
    environ(CHINESE)
    talk = Talk(request.getfixturevalue("app"))
    talk.tell("外婆每天早上吃五毫克氨氯地平", "从下周一开始氨氯地平加到十毫克")
    today = talk.answer("外婆氨氯地平吃多少")
    assert today.index("五毫克") < today.index("十毫克")
    assert "五毫克" not in talk.answer("外婆氨氯地平吃多少", days=9)


def test_doses_that_differ_by_weekday_take_the_place_of_the_daily_one(talk):
    talk.tell("nan takes levothyroxine fifty micrograms every morning")
    talk.tell("her levothyroxine is now one hundred on monday and thursday and seventy five the rest of the week")
    thursday = talk.answer("how much levothyroxine does nan take on thursday")
    assert "one hundred" in thursday and "seventy five" not in thursday and "fifty" not in thursday
    assert "one hundred" not in talk.answer("how much levothyroxine does nan take on friday")
    talk.tell("the levothyroxine has changed to eighty micrograms every morning")
    now = talk.answer("how much levothyroxine does nan take", days=1)
    assert "eighty" in now and "seventy" not in now


def test_a_change_that_is_not_worked_out_comes_before_the_old_dose(talk):
    talk.tell("nan takes gabapentin two capsules morning and night", "cut the gabapentin down to one capsule at night")
    response = talk("how much gabapentin does nan take", days=1)
    assert not response.known
    assert response.reply.index("one capsule") < response.reply.index("Before that") < response.reply.index("two")


def test_a_course_that_is_made_longer_keeps_its_dose(talk):
    talk.tell("nan takes cefalexin five hundred milligrams twice a day for five days")
    talk("the doctor wants her to carry on with the cefalexin until the twelfth", days=2)
    assert "five hundred" in talk.answer("how much cefalexin does nan take", days=6)
    assert "over" in talk.answer("how much cefalexin does nan take", days=4)


def test_new_stages_take_the_place_of_those_that_were_planned(talk):
    talk.tell("nan takes prednisolone thirty milligrams for three days then twenty for three days then stop")
    talk("keep her on thirty milligrams of prednisolone until sunday then fifteen for a week", days=1)
    assert "twenty" not in talk.answer("how much prednisolone does nan take", days=3)
    assert "fifteen" in talk.answer("how much prednisolone does nan take", days=4)


def test_two_names_that_are_said_to_be_one_person_share_their_medicines(nan):
    nan.tell("nan and edith are the same person", "edith takes apixaban five milligrams twice a day")
    every = nan.answer("what medicines does edith take")
    assert "bisoprolol" in every and "apixaban" in every


def test_one_who_is_about_to_give_a_dose_hears_that_it_was_given(nan):
    nan.tell("gave nan her bisoprolol")
    assert "given not long ago" in nan("i'm going to give nan her bisoprolol in a minute").reply


def test_a_dose_that_is_changed_under_a_nickname_is_the_same_medicine(talk):
    talk.tell("nan takes bumetanide one milligram every morning that's her water tablet")
    talk.tell("the water tablet has gone up to two milligrams")
    assert "one milligram" not in talk.answer("what is nan on", days=1)
    assert "two milligrams" in talk.answer("how much bumetanide does nan take")


@pytest.mark.parametrize(("words", "start"), [("starting monday", "March 9th"), ("after friday", "March 7th")])
def test_a_start_that_is_reported_is_still_to_come(nan, words, start):
    assert start in nan(f"the doctor said to stop the simvastatin {words}", days=1).reply


def test_a_medicine_is_known_by_its_sort_if_it_is_the_only_one(talk):
    talk.tell("mum takes levothyroxine fifty micrograms every morning", "mum takes ramipril five milligrams at night")
    talk.tell("mum's thyroid tablet has gone up to seventy five micrograms")
    listed = talk.answer("what is mum on")
    assert "seventy five" in listed and "fifty" not in listed
    talk.tell("gave mum her blood pressure tablet")
    assert talk("has mum had her ramipril today").known
    assert "blood pressure" not in talk("has mum had her levothyroxine today").reply


def test_it_asks_about_a_name_that_it_cannot_place_and_notes_a_dose_that_differs(talk):
    talk.tell("mum takes ramipril five milligrams every morning")
    assert "which medicine the pink tablet is" in talk("gave mum her pink tablet").reply
    assert "five milligrams" in talk("gave mum ten milligrams of ramipril", days=1).reply


@pytest.mark.parametrize("correction", ["no she didn't have the aspirin", "sorry it was only one not two"])
def test_to_correct_a_part_of_an_entry_leaves_the_rest(talk, correction):
    talk("mum had two senna ramipril aspirin and digoxin")
    talk.then(correction)
    assert "haven't told" not in (reply := talk("has mum had her senna today").reply) and "senna" in reply


def test_the_last_day_of_a_medicine_still_has_its_dose(talk):
    talk.tell("mum takes amiodarone one tablet every morning", "mum's last day on the amiodarone is thursday")
    assert "one tablet" in talk("does mum have amiodarone today", days=3).reply
    assert "over" in talk("does mum have amiodarone today", days=1).reply


def test_a_daily_limit_is_no_date(talk):
    talk.tell("mum can have two paracetamol when she needs them maximum eight tablets in one day")
    assert "in one day" in talk.answer("how much paracetamol can mum have", days=5)


def test_words_on_a_medicine_that_were_not_read_as_a_dose_are_said_all_the_same(talk):
    talk.tell(
        "mum can have a tramadol when she needs one", "gave mum a tramadol", "the tramadol box is open on the table"
    )
    response = talk("how many tramadol has mum had today")
    assert not response.known and "box is open" in response.reply and "gave mum a tramadol" in response.reply


def test_stages_that_cannot_be_placed_are_given_whole(talk):
    talk.tell(said := "mum takes prednisolone four tablets then two tablets then stop")
    assert said in talk("how much prednisolone does mum take").reply


def test_a_stop_after_a_dose_leaves_that_dose(talk):
    talk.tell("mum takes cyclizine one tablet morning and night", "stop mum's cyclizine after tomorrow night")
    assert "is stopped" not in talk("does mum have cyclizine tonight", days=1, hours=8).reply
    assert "is stopped" in talk("does mum have cyclizine today", hours=12).reply


def test_to_cancel_one_time_of_a_reminder_asks_before_it_takes_the_others(talk):
    talk("remind me every day at eight am and at noon and at eight pm to put the drops in")
    response = talk("cancel the noon reminder for the drops")
    assert response.pending and not response.changed
