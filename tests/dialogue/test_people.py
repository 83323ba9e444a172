"""Several people, and what each keeps private."""

import pytest

from audio.recognizer import Heard
from daemon.cli.access import owning
from daemon.control.session import Session
from daemon.errors import MynahError
from daemon.journal.records import Triple
from tests.rig import ROOT
from tests.rig.commands import export, run, texts
from tests.rig.languages import en
from tests.rig.readings import read_as
from tests.rig.talk import Talk

SECRET = "the surprise puppy is at the quarry kennels"


def test_my_is_the_speakers_and_the_box_asks_when_it_does_not_know(talk):
    talk.as_person("ann", "my passport is in the blue drawer")
    assert not talk.as_person("bob", "where is my passport").sources
    talk.then("my passport is in the safe")
    assert talk.then("where is my passport").reply == "Your passport is in the safe."
    assert talk.then("where is ann's passport").reply == "Ann's passport is in the blue drawer."
    assert talk("where is my passport").reply.endswith("Who is speaking?")
    assert talk.then("it's ann").reply == "Your passport is in the blue drawer."
    assert talk("my locker is number nine").reply.endswith("Who is speaking?")
    talk.then("bob")
    assert talk("This is Ann, what is bob's locker number").reply == "Bob's locker is number nine."


def test_what_others_said_of_themselves_is_not_given_as_mine(talk):
    talk.as_person("ann", "i am allergic to nuts")
    assert not talk.as_person("bob", "what am i allergic to").known
    talk.then("i am allergic to shellfish")
    assert talk.then("what am i allergic to").reply == "You are allergic to shellfish."


def test_a_household_of_one_never_meets_any_of_it(talk):
    talk.tell(
        "my passport is in the drawer", "this is the key to the shed", "this is broken", "this is ann from next door"
    )
    assert talk.answer("where is my passport") == "your passport is in the drawer."
    assert talk.app.journal.all.people() == []


def test_a_memory_from_before_there_were_people_is_the_households():
    run("import", ROOT / "tests/fixtures/export-1.jsonl")
    with owning() as app:
        assert "blue pot" in Talk(app, "bob").answer("where is my spare key")
        assert app.journal.all.people() == []


@pytest.mark.parametrize(
    "turns",
    [
        ["this is ann", SECRET, "keep this private"],
        ["this is ann", f"keep this private: {SECRET}"],
        ["this is ann", f"{SECRET} and keep that to yourself"],
        ["this is ann", "keep this private", SECRET],
        [SECRET, "keep that private", "ann"],
        ["this is ann", SECRET.replace("kennels", "farm"), "that's private", "no, at the quarry kennels"],
    ],
)
def test_each_way_of_asking_keeps_it_to_its_owner(talk, turns):
    for said in turns:
        talk.then(said)
    assert "kennels" in talk.as_person("ann", "where is the surprise puppy").reply
    assert "quarry" not in talk("where is the surprise puppy").reply + str(talk.app.journal.view("bob").after())


def test_no_route_leaks_it():
    with owning() as app:
        talk = Talk(app)
        talk.tell("the hose is in the shed")
        (secret,) = talk.as_person("ann", f"{SECRET}, keep this private").sources
        talk.then("remind me tomorrow at ten to collect the puppy, keep this private")
        talk.then("what do the quarry people charge")
        app.journal.set_triples(secret, [Triple("puppy", "is at", "quarry")])
        app.journal.set_name(secret, "quarry")
        said = []
        for probe in (
            *("say that again", "slower", "how do you know", "play what i said", "and where is it", "forget that"),
            *("what about the other one", "where is the surprise", "what did i tell you today", "what's on this week"),
            *("what do you know about ann", "what were we talking about", "what are my reminders", "bring that back"),
            *("forget the surprise", "play what i said about the kennels", "cancel all reminders", "snooze"),
        ):
            for handover in ({"seconds": 5}, {"minutes": 3}):
                talk.then("this is ann")
                assert "quarry" in talk.then("where is the surprise puppy").reply
                said += [talk.then("this is bob")] if "seconds" in handover else []
                said.append(talk(probe, **handover))
        said += app.storage.scheduler.ring(talk.now.replace(day=3, hour=10))

        for viewer in (None, "bob"):
            view = app.journal.view(viewer)
            keywords, graph, *_ = app.search.stores(view)
            assert not (
                keywords.search(en.tokens.terms(SECRET), 5) or keywords.holds("puppi") or graph.edges(["puppy"])
            )
            assert secret.id not in app.search.vectors.search(SECRET, 5, view.hidden()) and not view.names()
        assert secret.id in app.search.vectors.search(SECRET, 5)
        session = Session(app)
        said += [
            getattr(session, method)()
            for method in ("memories", "entities", "stats", "lists", "scheduled", "export_calendar", "header")
        ]
        said += [session.search(query="puppy", limit=9), session.around(name="puppy")]
        for method, arguments in (("show", {"id": secret.id}), ("forget", {"ids": [secret.id]})):
            with pytest.raises(MynahError, match="No memory"):
                getattr(session, method)(**arguments)
    said += [run("export", "--format", form, "--user", "bob").stdout for form in ("jsonl", "csv", "markdown")]
    assert [each for each in map(str, said) if "puppy" in each or "quarry" in each] == []
    assert SECRET in texts("--user", "Ann") and "collect the puppy" in str(export("--user", "ann"))


def test_a_secret_with_no_name_is_hidden_from_a_household_and_not_lost(talk):
    talk.as_person("ann", "the hose is in the shed")
    talk(f"keep this private {SECRET}")
    assert "quarry" not in talk.then("say that again").reply + talk("where is the puppy").reply
    assert [memory.text for memory in talk.app.journal.view("someone").after() if memory.private] == [SECRET]


@pytest.mark.parametrize(
    ("own", "said"),
    [
        ("I always keep my keys here", "Ann always keeps Ann's keys here"),
        ("i'm vegan and i don't fly", "Ann is vegan and Ann doesn't fly"),
        ("i lent bob mine, he owes me", "Ann lent bob Ann's, he owes Ann"),
        ("my seat is in row I", "Ann's seat is in row I"),
        ("we keep our wi-fi key here", "we keep our wi-fi key here"),
    ],
)
def test_the_third_person(own, said):
    assert en.people.said_of(own, "ann") == said


def test_making_a_repeat_private_takes_nothing_from_the_household(talk):
    talk.tell("the hose is in the shed")
    talk.as_person("ann", "the hose is in the shed", "keep this private")
    assert "shed" in talk.answer("where is the hose")


def test_it_says_what_became_private_and_its_owner_alone_can_undo_that(talk):
    assert "hose" in talk.as_person("ann", "the hose is in the shed", "keep this private").reply
    assert not talk.as_person("bob", "that's not private").sources and not talk("where is the hose").sources
    talk.as_person("ann", "where is the hose", "that's not private any more")
    assert "shed" in talk.answer("where is the hose")


@pytest.mark.parametrize("said", ["I'm Ann", "ann here", "hi it's ann", "my name is ann"])
def test_someone_it_knows_can_say_so_in_other_words(talk, said):
    talk.as_person("ann", "the hose is in the shed")
    assert talk(said).reply == "Hello, Ann."
    talk.tell("I'm vegan")


def test_a_secret_from_before_anyone_had_a_name_is_locked_once_someone_gives_one(talk):
    talk(f"{SECRET} keep this private")
    assert "quarry" in talk.answer("where is the surprise puppy")
    talk("this is bob")
    assert not talk.then("where is the surprise puppy").sources and not talk("where is the surprise puppy").sources
    assert "quarry" in Talk(talk.app, "someone").answer("where is the surprise puppy")


def test_a_request_for_privacy_waits_for_the_next_statement_however_long_it_takes(talk):
    talk.as_person("ann", "keep this private", "what time is it")
    assert talk(SECRET).sources[0].private
    assert not talk("the hose is in the shed").sources[0].private


@pytest.mark.parametrize(
    "mending", ["no, at the quarry farm", "sorry i meant the farm has the puppy", "it has moved now"]
)
def test_a_correction_inherits_privacy(talk, mending):
    assert talk.as_person("ann", f"{SECRET} keep this private", mending).sources[0].private


def test_a_new_speaker_starts_with_no_last_turn(talk):
    talk.as_person("ann", "the hose is in the shed")
    talk.then("this is bob")
    talk.then("forget that")
    assert talk.app.journal.all.count() == 1


def test_declining_to_give_a_name_names_nobody(talk):
    talk.as_person("ann", "my bike is red")
    talk.as_person("bob", "my bike is blue")
    assert talk("what colour is my bike").reply.endswith("Who is speaking?")
    assert "Hello" not in talk.then("never mind").reply and sorted(talk.app.journal.all.people()) == ["ann", "bob"]


def seen_by(talk, person):
    return str([memory.text for memory in talk.app.journal.view(person, at_the_box=False).after()])


@pytest.mark.parametrize(
    "between",
    ["what's on the shopping list", "set a timer for ten minutes", "remind me at noon to rest", "forget the moon"],
)
def test_a_request_for_privacy_outlasts_whatever_comes_before_the_secret(talk, between):
    for item in "abcdefghijklm":
        Session(talk.app).add_item("shopping", f"{item} clip")
    assert talk.as_person("ann", "keep this private", between, SECRET).sources[0].private


def test_a_request_for_privacy_can_be_called_off(talk):
    assert "not private" in talk.as_person("ann", "keep this private", "never mind").reply
    assert not talk.then(SECRET).sources[0].private


@pytest.mark.parametrize("between", [["where is the surprise puppy"], ["the ring is in the loft"]])
def test_privacy_reaches_what_was_just_asked_for_and_all_that_was_just_told(talk, between):
    talk.as_person("ann", SECRET, *between, "keep all that private" if "ring" in between[0] else "keep that private")
    assert "quarry" not in seen_by(talk, "bob") and "ring" not in seen_by(talk, "bob")


def test_what_others_told_is_not_taken_from_them_unasked(talk):
    talk.tell("the hose is in the shed")
    talk.as_person("bob", "the rake is in the barn")
    assert "Someone else" in talk.as_person("ann", "where is the rake", "keep this private").reply
    assert talk.then(SECRET).sources[0].private
    assert talk.as_person("ann", "where is the hose", "keep that private").reply.endswith("the hose is in the shed?")
    assert "hose" in seen_by(talk, "bob") and "rake" in seen_by(talk, "bob")
    talk.then("yes")
    assert "hose" not in seen_by(talk, "bob")


@pytest.mark.parametrize("taking_back", ["undo", "scrap that"])
def test_undoing_a_change_of_privacy_forgets_nothing(talk, taking_back):
    talk.as_person("ann", f"keep this private, {SECRET}")
    assert "private" in talk.as_person("ann", "where is the surprise puppy", "that's not private", taking_back).reply
    assert "quarry" not in seen_by(talk, "bob") and "quarry" in talk.then("where is the surprise puppy").reply
    assert "Anyone" in talk.as_person("ann", "the hose is in the shed", "keep that private", taking_back).reply
    assert "shed" in talk.answer("where is the hose")


@pytest.mark.parametrize(
    ("request_", "result"), [("where is the surprise puppy", "quarry"), ("forget about the puppy", "orgotten")]
)
def test_a_secret_that_was_told_with_no_name_can_be_claimed(talk, request_, result):
    talk.as_person("bob", "the hose is in the shed")
    talk(f"keep this private {SECRET}")
    asked = talk.as_person("bob", request_)
    assert asked.reply.endswith("Was that you?") and "quarry" not in asked.reply + talk.then("no").reply
    assert talk.as_person("bob", "where is the ladder").reply == "You haven't told me."
    assert result in talk.as_person("ann", request_, "yes").reply and "quarry" not in seen_by(talk, "bob")


def test_a_name_that_is_like_a_known_one_is_another_person(talk):
    talk.as_person("dan", "keep this private, my pin is four one one two", "the hose is in the shed")
    assert talk("this is Dawn").reply == "Hello, Dawn." and "four" not in talk.then("what is my pin").reply
    spoken = Heard("this is dawn", 1, False, b"", ())
    assert talk(spoken).reply == "Do you mean Dan?" and talk.then("no").reply == "Hello, Dawn."
    talk(spoken)
    assert talk.then("yes").reply == "Hello, Dan." and "four" in talk.then("what is my pin").reply
    assert talk(Heard("this is dann", 1, False, b"", ())).reply == "Hello, Dan."


def test_a_request_that_names_a_secret_shares_that_one_and_no_other(talk):
    talk.as_person("Ann", "keep this private, the trampoline is hidden in the barn")
    talk.as_person("Ann", "keep this private, i've started seeing a therapist")
    assert "nothing private" in talk.then("the canoe doesn't have to be private any more").reply
    assert "trampoline" in talk.then("the trampoline doesn't have to be private any more").reply
    talk.then("yes")
    assert [fact.text for fact in talk.app.journal.view("bob").after()] == ["the trampoline is hidden in the barn"]


def test_the_last_secret_is_not_shared_unasked_if_the_words_may_name_another(talk):
    talk.as_person("Ann", "keep this private, the trampoline is hidden in the barn")
    talk.as_person("Ann", "keep this private, i've started seeing a therapist")
    assert read_as(talk, "the trampoline is no secret", share=1).reply.endswith("?")
    assert talk.app.journal.view("bob").after() == []


@pytest.mark.parametrize(
    ("said", "public"),
    [
        (["keep the thing about my bonus private"], ["the hose is in the shed"]),
        (
            ["i'm about to tell you a secret", "the ring is in the loft"],
            ["my bonus was nine hundred", "the hose is in the shed"],
        ),
    ],
)
def test_a_request_for_privacy_that_points_elsewhere_leaves_the_last_statement(talk, said, public):
    talk.as_person("Ann", "my bonus was nine hundred", "the hose is in the shed", *said)
    assert [fact.text for fact in talk.app.journal.all.after() if not fact.private] == public
