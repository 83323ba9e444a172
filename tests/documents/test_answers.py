"""Answers from what stands under a heading."""

import pytest

from daemon.answering.governing import whole_sentence
from daemon.documents.passages import parts_of, passages
from daemon.journal.documents import digest_of
from daemon.journal.records import Document, Kind, Passage
from tests.documents.making import shelve
from tests.rig.languages import en, zh
from tests.rig.talk import MONDAY

STEPS = [f"Fold the dough {word}." for word in "once twice thrice gently again firmly lightly briskly".split()]
SCONES = "# Cheese scones\n## Ingredients\n- 225 g flour\n- 3 eggs\n- 50 g butter\n## Method\n" + "".join(
    f"{number}. {step}\n" for number, step in enumerate(STEPS, 1)
)
DRYER = """# Tumblewell 9
## Emptying the tank
1. Pull out the drawer.
2. Tip the water away.
## If there is a burning smell
Switch off at the wall. Leave the door shut.
## Faults
| Code | Meaning | Lamp | Wait |
|-|-|-|-|
| E05 | The filter is blocked | red | 5 minutes |
| E31 | The heater has failed | amber | 40 minutes |
"""


def test_a_passage_carries_its_headings_and_no_word_is_lost():
    text = "# Van\n\n## Tyres\n\nCheck them.\n\nTo change one:\n\n1. Jack it up.\n\n2. Swap.\n\nDrive on.\n\n## Code 12"
    assert [tuple(parts_of(each)) for each in passages(text, lambda words: len(words.split()), en)] == [
        (("Van", "Tyres"), ["Check them."]),
        (("Van", "Tyres", "To change one:"), ["1. Jack it up.", "2. Swap."]),
        (("Van", "Tyres"), ["Drive on."]),
        (("Van",), ["Code 12"]),
    ]


def test_a_recipe_is_read_in_parts_however_long_the_cook_takes(talk):
    shelve(talk.app, "baking.md", SCONES)
    assert "3 eggs" in talk.answer("how many eggs in cheese scones")
    assert not talk("how many lemons in cheese scones").known
    assert "225 g flour. 3 eggs. 50 g butter." in talk.answer("what do i need for cheese scones")
    first = talk("how do i make cheese scones").reply
    assert f"Step 1: {STEPS[0]}" in first and STEPS[3] not in first and "go on" in first
    assert talk.then("next").reply.startswith(f"Step 4: {STEPS[3]}")
    talk.then("set a timer for an hour")
    assert talk("what's next", minutes=20).reply == f"Step 7: {STEPS[6]} Step 8: {STEPS[7]}"
    assert talk.then("go on").reply == en.phrases.no_more


def test_a_manual_answers_by_heading_and_by_code_until_it_is_forgotten(talk):
    shelve(talk.app, "dryer guide.md", DRYER)
    assert "switch off at the wall" in talk.answer("what should i do if there is a burning smell")
    assert "step 1: pull out the drawer" in talk.answer("how do i empty the dryer tank")
    assert "#" not in talk.then("how do you know").reply
    assert "heater" in talk.answer("what does e thirty one mean")
    assert "filter" in talk.answer("what does e oh five mean on the dryer")
    assert not talk("what does e ninety mean").known
    talk.tell("the dryer is in the garage")
    assert "dryer guide" in talk("forget the dryer manual").reply and talk.app.journal.all.count(Kind.DOCUMENT)
    talk.then("yes")
    assert [talk.app.journal.all.count(kind) for kind in (Kind.DOCUMENT, Kind.PASSAGE, Kind.FACT)] == [0, 0, 1]


@pytest.mark.parametrize("order", ["delete the dishwasher manual", "forget the tenancy agreement"])
def test_forgetting_a_document_spares_what_was_just_talked_of(talk, order):
    shelve(talk.app, "SMS4_en.md", "# Brightwash dishwasher user manual\nAdd salt once a month.")
    shelve(talk.app, "Tenancy agreement FINAL (2).md", "The deposit is five weeks of rent.")
    talk.tell("the spare key is under the blue pot")
    talk("where is the spare key")
    assert order.split()[2] in talk.then(order).reply.lower()
    talk.then("yes")
    assert [talk.app.journal.all.count(kind) for kind in (Kind.DOCUMENT, Kind.FACT)] == [1, 1]


def test_an_item_is_said_with_the_words_that_lead_to_it(talk):
    refused = "Never put in:\n\n- Nappies\n- Wrapping paper\n- Glass of any colour or size"
    shelve(talk.app, "bins.md", f"# Bins\n## Blue bag\n{refused}")
    assert "never put in: wrapping paper" in talk("can i put wrapping paper in the blue bag").reply.lower()
    assert "never put in: glass" in talk("can glass go in the blue bag").reply.lower()


def test_a_line_that_was_since_changed_comes_with_the_change(talk):
    shelve(talk.app, "lease.md", "The rent is £900 a month, and is due on the 3rd.\n\nThe deposit is held by Safehold.")
    talk.tell("the rent has gone up to nine hundred and fifty a month")
    assert "nine hundred and fifty" in talk("what day is the rent due").reply
    assert "rent" not in talk.answer("who holds the deposit")


def test_a_remark_on_one_code_is_no_answer_about_another(talk):
    talk.tell("the oven says f eleven")
    assert not talk("what does f24 mean on the oven").known


def test_a_file_that_is_named_by_a_code_goes_by_its_heading(talk):
    shelve(talk.app, "TW9_EN_v3.md", "# Tumblewell dryer\n**Can I dry wool in it?**\nOnly on the cool setting.")
    assert talk.answer("can i dry wool") == "from tumblewell dryer: can i dry wool in it? only on the cool setting."
    talk("forget the dryer manual")
    talk.then("yes")
    assert not talk.app.journal.all.count(Kind.DOCUMENT)


def test_a_label_is_not_its_own_answer(talk):
    shelve(talk.app, "letter.txt", "The hall is shut in May.\n\nYours,\nMr Osei\nCaretaker")
    assert talk.answer("who is the caretaker").endswith("caretaker: mr osei.")


@pytest.mark.xfail(reason="the chooser does not take the line of a code that is two letters, such as EC")
def test_a_code_or_a_dimension_picks_its_own_line(talk):
    text = "# Fridge\n## Errors\n- E3 - Fan stopped\n- EC - Door open\n- P4 - Ice tray stuck\n## Data\n"
    shelve(talk.app, "fridge.md", f"{text}Height: 1850 mm\nWidth: 595 mm")
    assert "door open" in talk.answer("what does e c mean on the fridge")
    assert "ice tray" in talk.answer("what does p four mean")
    assert "595" in talk.answer("how wide is the fridge")


def test_a_line_that_may_answer_is_offered_with_a_doubt(talk, monkeypatch):
    monkeypatch.setattr("daemon.answering.documents.SURE", 1.1)
    shelve(talk.app, "rules.txt", "Guests may stay for up to ten nights.")
    response = talk("how long can visitors stay")
    assert (response.known, response.reply) == (
        False,
        "I'm not sure. From rules: Guests may stay for up to ten nights.",
    )


def test_what_an_older_release_stored_still_answers(talk):
    journal, words = talk.app.journal, "Kiln\n\nThe kiln takes nine hours to cool."
    old = journal.insert(Document(text="/old/kiln.md", at=MONDAY, digest=digest_of(words)))
    journal.insert(Passage(text=words.replace("\n\n", "\n"), at=MONDAY, part_of=old.id))
    assert talk("how long does the kiln take to cool").reply == "From kiln: The kiln takes nine hours to cool."


@pytest.mark.parametrize(
    ("language", "said", "code"),
    [
        (en, "f twenty two", "f22"),
        (en, "eff two two", "f22"),
        (en, "f 22", "f22"),
        (en, "e five", "e05"),
        (en, "four c", "4c"),
        (en, "u e", "ue"),
        (en, "e one hundred and six", "e106"),
        (zh, "F二十二", "f22"),
    ],
)
def test_a_spoken_code_is_spelt_as_the_document_spells_it(language, said, code):
    assert language.papers.with_codes(f"error {said} again", {code}.__contains__) == f"error {code} again"


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("Bake at 180°C", "Bake at one hundred and eighty degrees Celsius"),
        ("Freezer: - 21 °C", "Freezer: minus twenty-one degrees Celsius"),
        ("800 rpm and 1 kW", "eight hundred revolutions per minute and one kilowatt"),
        ("Spin: 1400 rpm", "Spin: one thousand four hundred revolutions per minute"),
        ("Add 1 1/2 tsp", "Add one and a half teaspoons"),
        ("Add ¾ cup", "Add three quarters cup"),
        ("Wait 4-5 min", "Wait four to five minutes"),
        ("Flat 2A", "Flat two A"),
    ],
)
def test_units_are_spoken_as_words(written, spoken):
    assert en.speech.speakable(written) == spoken


@pytest.mark.parametrize("lead_in", ["DO NOT:", "## DO NOT", "**Never**", "To avoid burns, do not:"])
def test_an_item_under_a_prohibition_is_never_said_without_it(talk, lead_in):
    items = "- Allow children to use the cooktop.\n- Leave oil heating unattended.\n- Store bleach in the drawer."
    shelve(talk.app, "hob.md", f"# Hob\n\n## Safety\n\n{lead_in}\n\n{items}")
    for question, item in [("can children use the cooktop", "children"), ("where do i store bleach", "bleach")]:
        before, found, _ = talk(question).reply.lower().partition(item)
        assert found and ("do not" in before or "never" in before)


def test_two_documents_that_differ_are_both_given_and_two_that_agree_are_not(talk):
    for year, excess in [(2025, 150), (2026, 250)]:
        lines = f"The excess is £{excess} for each claim.\n\nThe claims line is 0345 111 222."
        shelve(talk.app, f"home policy {year}.md", f"# Home insurance\n\n{lines}")
    reply = talk("what is the excess on the home insurance").reply
    assert all(each in reply for each in ("differ", "£150", "2025", "£250", "2026"))
    assert "differ" not in talk.answer("what is the claims line")


@pytest.mark.parametrize(("language", "cell"), [(en, "note: ring the bell twice"), (zh, "送货方式: 送到后门的仓库")])
def test_a_long_row_does_not_run_on_into_the_next(language, cell):
    rows = ["; ".join([cell] * 6)] * 3
    assert whole_sentence(rows, 1, language) == range(1, 2)


def test_an_item_is_not_said_after_its_neighbour_as_if_it_were_an_order(talk):
    shelve(talk.app, "heat pad.txt", "Do not:\n- fold the pad\n- leave it on the high setting overnight")
    assert "Do not: leave it on the high setting" in talk("can i leave the heat pad on overnight").reply
