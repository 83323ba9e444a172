"""Named lists, by voice."""

import random

import pytest

from daemon.encoders.slots import Slot
from daemon.journal import lists
from daemon.journal.records import Item
from daemon.language import load_language
from daemon.understanding import intents
from daemon.understanding.item_runs import recut
from tests.rig.readings import read_as
from tests.rig.talk import Talk


def held(talk, name="shopping", person=None):
    return [item.text for item in lists.items(talk.app.journal.view(person), name)]


@pytest.fixture
def shopping(talk):
    for item in ("milk", "oat milk", "grape juice", "grapes", "two tins of sardines"):
        talk(f"add {item} to the shopping list")
    return talk


@pytest.mark.parametrize(
    ("order", "gone"),
    [
        ("take grape juice off the list", "grape juice"),
        ("cross off the milk", "milk"),
        ("remove the sardines from the grocery list", "two tins of sardines"),
        ("tick off grape", "grapes"),
    ],
)
def test_taking_one_off_leaves_its_like_and_can_be_undone(shopping, order, gone):
    before = held(shopping)
    assert shopping(order).reply == f"Taken off: {gone}. 4 left on the shopping list."
    assert held(shopping) == [item for item in before if item != gone]
    shopping.then("undo")
    assert held(shopping) == before


def test_a_part_of_an_item_is_asked_about(shopping):
    assert shopping("take the juice off the list").reply == "Do you mean: grape juice?"
    assert len(held(shopping)) == 5 and shopping.then("yes").reply.startswith("Taken off: grape juice")


def test_a_misheard_item_is_matched_by_its_sound(talk):
    talk("add thyme to the shopping list")
    talk("add leeks to the shopping list")
    talk("take leaks off the shopping list")
    assert held(talk) == ["thyme"]


def test_a_remark_changes_no_list(shopping):
    before = held(shopping)
    shopping.tell("the milk delivery has been cancelled", "the shopping list pad is by the toaster")
    assert held(shopping) == before


def test_questions_about_it(shopping):
    assert shopping.answer("are grapes on the list") == "yes, the shopping list has grapes."
    assert shopping.answer("is tea on the shopping list") == "no, the shopping list does not have tea."
    assert shopping.answer("how many things are on the shopping list") == "the shopping list has 5."
    shopping("put a torch on the camping list")
    assert shopping.answer("which lists have i got") == "your lists: camping and shopping."


def test_a_want_goes_on_the_shopping_list_once_and_more_can_follow(talk):
    assert talk("we're out of tea").reply == "Added to the shopping list: tea."
    talk.then("and some honey")
    assert talk.then("and tea").reply == "The shopping list already has tea."
    assert held(talk) == ["tea", "honey"] and talk.app.journal.all.count() == 0


def test_clearing_can_be_undone_within_a_day(shopping):
    before = held(shopping)
    assert "empty" in shopping("clear the shopping list").reply and held(shopping) == []
    shopping("bring that back", hours=5)
    assert held(shopping) == before


def test_a_long_list_is_read_in_parts(talk):
    names = [f"part {number}" for number in range(25)]
    talk.dialogue.perform(intents.AddItems(tuple(names), "shopping"), talk.now)
    replies = [talk("read the shopping list"), talk.then("go on"), talk.then("go on")]
    assert [item.text for reply in replies for item in reply.sources] == names
    assert "15 more" in replies[0].reply and talk.then("go on").reply == "That's all."


def test_a_private_item_is_its_owners_alone(talk):
    ann = Talk(talk.app, "ann")
    ann("add a necklace to the shopping list and keep that private")
    assert held(talk) == [] and held(talk, person="ann") == ["necklace"]
    assert "necklace" not in talk("what's on the shopping list").reply


def test_a_full_list_takes_nothing_more(talk, monkeypatch):
    monkeypatch.setattr(lists, "MOST_ITEMS", 1)
    assert talk("add tea and honey to the shopping list").reply.startswith("I can't") and held(talk) == []


def test_after_any_changes_a_list_is_what_a_set_would_be(talk):
    chance, wanted, storage, view = random.Random(0), {}, talk.app.storage, talk.app.journal.view()
    with talk.app.journal.transaction():
        for _ in range(5000):
            text = f"thing {chance.randrange(12)}"
            if chance.random() < 0.5:
                added = storage.lists.add(view, Item(text=text, at=talk.now, list_name="shopping"))
                assert (added is None) == (text in wanted)
                wanted.setdefault(text, added)
            elif text in wanted:
                storage.eraser.forget([wanted.pop(text)], talk.now)
    assert [item.text for item in talk("what's on the shopping list").sources] == list(wanted)


@pytest.mark.parametrize(
    ("order", "items"),
    [
        ("scratch the last one", ["honey", "leeks"]),
        ("swap the leeks for spring onions", ["honey", "rice", "spring onions"]),
        ("make that two bags of rice", ["honey", "leeks", "two bags of rice"]),
        ("i've got everything except the honey", ["honey"]),
    ],
)
def test_a_change_of_mind_touches_only_what_it_names(talk, order, items):
    talk("add honey leeks and rice to the shopping list")
    talk(order, seconds=5)
    assert held(talk) == items


@pytest.mark.parametrize(
    ("code", "said", "items"),
    [
        ("en", "apples and rice", ["apples", "rice"]),
        ("en", "fish and chips", ["fish and chips"]),
        ("zh", "鸡蛋牛奶和酱油", ["鸡蛋", "牛奶", "酱油"]),
    ],
)
def test_a_run_that_the_model_left_whole_is_cut_into_known_items(code, said, items):
    slots = recut(said, [Slot("item", 0, len(said), 1)], load_language(code))
    assert [said[slot.start : slot.end] for slot in slots] == items


@pytest.mark.parametrize("items", [["size 4 nappies", "size 4+ nappies"], ["bins out", "bins in"], ["1.5 kg", "15 kg"]])
def test_items_that_differ_by_a_sign_or_a_small_word_are_two(session, items):
    for item in items:
        session.add_items("shopping", [item])
    assert [item["text"] for item in session.lists("shopping")["lists"][0]["items"]] == items


@pytest.mark.parametrize("markup", ["not [item rice milk], [item hemp milk]", "[slip not rice milk] [item hemp milk]"])
def test_a_rejected_item_comes_off_however_the_model_marks_it(talk, markup):
    talk("add rice milk, tea and jam to the shopping list")
    read_as(talk, markup, correct=1)
    assert held(talk) == ["tea", "jam", "hemp milk"]


def test_one_breath_can_take_one_thing_off_and_add_another(shopping):
    shopping("cross the grapes off the shopping list and add leeks")
    assert "leeks" in held(shopping) and "grapes" not in held(shopping)
