"""What later statements replace, end and add to."""

import random

import pytest

from daemon.journal.updates import Updates, compare_again, still_holds


def settle(app):
    while app.answering.update_finder.advance():
        pass


def test_the_last_of_two_hundred_updates_stands(talk):
    bays = random.Random(1).sample(range(10, 999), 200)
    for bay in bays:
        talk(f"the van is parked in bay {bay}")
    settle(talk.app)
    assert talk.answer("where's the van").endswith(f"bay {bays[-1]}.")
    assert talk.answer("what do you know about the van") == f"the van is parked in bay {bays[-1]}."


def test_an_update_counts_before_the_writer_has_seen_it(talk):
    talk.tell("the spare fuses are in the cellar")
    talk.then("i've put the spare fuses in the hall cupboard")
    assert "cellar" not in talk.answer("where are the spare fuses", seconds=2)


def test_what_has_ended_is_said_to_have_ended(talk):
    talk.tell("gran takes amlodipine five milligrams at bedtime", "the nurse has taken gran off the amlodipine")
    assert "off the amlodipine" in talk.answer("how much amlodipine does gran take")


def test_a_set_has_all_that_stand_and_a_long_one_is_said_briefly(talk):
    dishes = [
        "a fish pie",
        "some lentil soup",
        "a leg of lamb",
        "a tub of chilli",
        "a bag of peas",
        "a loaf",
        "a curry",
    ]
    talk.tell(*(f"there's {dish} in the freezer" for dish in dishes), "there's a trifle in the fridge")
    talk.tell("we've eaten the fish pie from the freezer")
    said = talk.answer("what's in the freezer")
    assert len(said.split()) <= 40 and all(dish.split()[-1] in said for dish in dishes[1:])
    assert "trifle" not in said and "fish pie" not in said


def test_erasing_a_step_brings_no_old_value_back(talk):
    facts = [talk(f"the bike lock code is {code}").sources[0] for code in ("1122", "3344", "5566")]
    settle(talk.app)
    talk.app.storage.eraser.erase_now([facts[1]], talk.now)
    assert Updates(talk.app.journal.all).latest(facts[0]).later.id == facts[2].id
    assert "5566" in talk.answer("what's the bike lock code")


def test_a_private_update_changes_nothing_for_others(talk):
    old = talk("the ladder is in the garage").sources[0]
    talk("this is ann the ladder is in the loft now keep that private")
    settle(talk.app)
    assert Updates(talk.app.journal.view("ann")).latest(old)
    assert not Updates(talk.app.journal.view("bob")).latest(old)
    assert [change.until for change in talk.app.journal.changes(0, 10)] == [None, None]


def test_neo4j_holds_until_when_a_statement_stood(neo4j, talk):
    old = talk("the rake is in the shed").sources[0]
    new = talk("the rake is in the greenhouse now").sources[0]
    for fact, place in ((old, "shed"), (new, "greenhouse")):
        talk.app.journal.set_triples(fact, [("rake", "is in", place)])
    talk.app.start().settle()
    talk.app.storage.mirror.catch_up()
    query = "MATCH ()-[r:REL]->(o) RETURN o.name, r.valid, r.until IS NOT NULL ORDER BY o.name"
    assert neo4j.cypher(query) == [["greenhouse", True, False], ["shed", False, True]]
    talk.app.storage.eraser.retract(new, talk.now)
    talk.app.start().settle()
    assert neo4j.cypher(query) == [["shed", True, False]]


@pytest.mark.parametrize(
    ("told", "asked"),
    [
        ("locker twenty six has the spare kit", "what's in locker sixty two"),
        ("my sister's flight lands at four", "when does my brother's flight land"),
    ],
)
def test_another_number_or_person_is_never_given_as_sure(talk, told, asked):
    talk.tell(told)
    assert not talk(asked).known


def test_a_dose_is_never_cut(talk):
    talk.tell("bill's lansoprazole is two capsules before breakfast and one before supper")
    for question in ("how much lansoprazole does bill have", "how many capsules does bill take before breakfast"):
        assert "two capsules before breakfast and one before supper" in talk.answer(question)


def test_a_dose_with_no_unit_is_not_cut_either(talk):
    talk.tell("bill's gabapentin is three hundred at breakfast and six hundred at night")
    assert "six hundred at night" in talk.answer("how much gabapentin does bill take")


def test_another_medicine_is_never_given_as_sure(talk):
    talk.tell("dad takes bisoprolol five milligrams", "mum takes sertraline fifty milligrams in the morning")
    assert not talk("how much bisoprolol does mum take").known


def test_an_order_to_stop_a_medicine_is_kept(talk):
    talk.tell("mum takes ramipril every morning", "stop mum's ramipril the pharmacist says")
    assert "stop" in talk("is mum still on ramipril").reply.lower()


def test_a_second_medicine_ends_none_and_answers_for_none(talk):
    talk.tell(
        "my mom takes five milligrams of amlodipine every morning",
        "mum takes five hundred milligrams of metformin twice a day with food",
    )
    assert not talk("how much aspirin does mom take").known
    assert "five milligrams" in talk.answer("how much amlodipine does mom take")
    assert not talk.app.journal.database.read("SELECT 1 FROM updates WHERE chance >= 0.5")


def test_a_change_to_one_medicine_leaves_another_standing(talk):
    talk.tell("dad takes atenolol fifty milligrams each morning", "dad's metformin is now five hundred milligrams")
    assert "fifty" in talk.answer("what's dad's atenolol dose")


@pytest.mark.parametrize(
    "remark",
    [
        "i'm toying with keeping the tent in the van",
        "somebody said the tent is at judy's but i doubt it",
        "the tent isn't in the garage",
        "the tent has a new groundsheet now",
    ],
)
def test_a_wish_a_doubt_or_a_remark_ends_nothing(talk, remark):
    told = talk("the tent is in the loft").sources[0]
    talk.tell(remark)
    assert "loft" in talk.answer("where's the tent")
    assert Updates(talk.app.journal.all).latest(told) is None


def test_a_change_to_one_attribute_leaves_the_other(talk):
    talk.tell("pilates is at the scout hut on tuesday evenings", "pilates has moved to thursdays")
    assert "thursday" in talk.answer("what day is pilates")
    assert "scout hut" in talk.answer("where is pilates")
    assert not any(map(Updates(talk.app.journal.all).latest, talk.app.journal.all.after()))


def test_what_its_owner_says_still_holds_is_not_changed_again(talk):
    old, new = (talk(f"the mop is in the {place}").sources[0] for place in ("cellar", "porch"))
    settle(talk.app)
    updates = Updates(talk.app.journal.all)
    assert updates.latest(old)
    still_holds(talk.app.journal.all, old)
    compare_again(talk.app.journal, new)
    settle(talk.app)
    assert updates.latest(old) is None
    assert "cellar" in talk.answer("what do you know about the mop")


def test_the_reading_is_stored_and_an_older_fact_gains_one(talk):
    fact = talk("i might take up the cello").sources[0]
    assert fact.annotation.reading.kind == "wished"
    talk.app.storage.facts.annotate(
        fact, fact.annotation.model_copy(update={"reading": None, "frames": None, "place": "kept"})
    )
    while talk.app.annotator.advance():
        pass
    (stored,) = talk.app.journal.all.facts([fact.id])
    assert (stored.annotation.reading.kind, stored.annotation.place) == ("wished", "kept")


def test_a_long_set_of_doses_comes_whole(talk):
    medicines = ["ramipril", "metformin", "bisoprolol", "sertraline", "amlodipine", "furosemide"]
    talk.tell(*(f"mum takes {n + 2} milligrams of {name} every morning" for n, name in enumerate(medicines)))
    said = talk.answer("what medicines does mum take")
    assert all(f"{n + 2} milligrams of {name}" in said for n, name in enumerate(medicines))
