"""Topics, through the real stores and models."""

from dataclasses import replace
from datetime import datetime

import pytest

from audio.clips import decode_clip, hear_clip
from audio.recognizer import Heard, Reading
from daemon.cli.access import owning
from daemon.encoders.tagger import Tagging
from daemon.journal.records import Fact, Triple
from daemon.understanding.parser import Parser
from tests.rig.person import wav
from tests.rig.processes import chat, exported, json_lines, mynah
from tests.rig.talk import MONDAY, Talk

NOT_TOLD = "You haven't told me."


def heard(text, confidence=1.0, gaps=False, others=()):
    return Heard(text, confidence, gaps, b"", tuple(Reading(other, -0.5) for other in others))


def test_a_repeated_fact_is_live_once_and_nothing_is_deleted(talk):
    talk.tell(*["my locker is number twelve"] * 3)
    assert (talk.app.journal.all.count(), len(talk.app.journal.all.unerased())) == (1, 3)
    assert talk.answer("what number is my locker") == "your locker is number twelve."


def test_a_change_of_mind_wins_and_the_history_is_kept(talk):
    talk.tell("i like olives", "i don't like olives any more")
    assert talk.answer("do i like olives") == "no, you don't like olives any more."
    assert len(talk.app.journal.all.unerased()) == 2


def test_a_new_fact_retires_only_what_it_contradicts(talk):
    talk.tell("nora works at the bakery", "nora runs the bakery's choir")
    assert talk.answer("where does nora work") == "nora works at the bakery."


def test_questions_and_replies_never_become_facts(talk):
    talk.tell("i have a cat")
    assert {talk.answer("what pet do i have") for _ in range(20)} == {"you have a cat."}
    assert len(talk.app.journal.all.after()) == 1


def test_a_filler_is_no_fact(talk):
    assert talk("um okay well then").category == "unclear"
    assert talk.app.journal.all.after() == []


def test_near_twins_stay_apart(talk):
    talk.tell("anna drives a van", "hanna drives a taxi", "box fourteen has tools", "box forty has toys")
    assert len({talk.stores.dictionary.entity(name) for name in ("anna", "hanna", "box fourteen", "box forty")}) == 4
    assert talk.answer("what does anna drive") == "anna drives a van."
    assert talk.answer("what does hanna drive") == "hanna drives a taxi."
    assert talk.answer("what's in box fourteen") == "box fourteen has tools."
    assert talk.answer("what's in box forty") == "box forty has toys."


def test_yesterday_is_reckoned_from_when_it_was_said(talk):
    talk.now = datetime(2026, 3, 31, 22, 59)
    talk.tell("i paid the rent yesterday")
    talk.now = datetime(2026, 4, 2, 12)
    talk.extract()
    assert talk.answer("when did i pay the rent") == "you paid the rent on monday, march 30th."
    (fact,) = talk.app.journal.all.after()
    assert talk.app.language.dates.find_day(fact.text, fact.at).day.isoformat() == "2026-03-30"
    assert talk.app.language.entities.entity("yesterday") == ""


def test_a_guessed_date_hides_nothing(talk):
    talk.tell("we bought a scarf for may", "omar lives in flat 2019")
    assert "scarf" in talk.answer("what did we buy for may")
    assert "omar" in talk.answer("who lives in flat 2019")


def test_dont_forget_is_a_statement_and_its_mishearing_can_be_undone(talk):
    talk.tell("don't forget the bins go out on monday")
    assert talk("forget the bins go out on monday").reply == "Forgotten: the bins go out on monday."
    assert talk("when do the bins go out").reply == NOT_TOLD
    assert "back" in talk("bring that back", hours=20).reply
    assert "monday" in talk.answer("when do the bins go out")


def test_what_was_never_told_is_never_a_no(talk):
    assert talk("did i take my tablet this morning").reply == NOT_TOLD
    talk.tell("i take my tablet with breakfast")
    talk("i took my tablet this morning", days=1)
    assert "took your tablet" in talk.answer("did i take my tablet this morning")
    assert talk("did i take my tablet this morning", days=1).reply.startswith("You haven't told me of that today.")


@pytest.mark.parametrize("request_", ["what's the weather like in new york", "lock the front door"])
def test_it_says_what_it_cannot_do(talk, request_):
    assert talk(request_).reply.startswith("I can't")
    assert talk.app.journal.all.after() == []


def test_the_newer_statement_wins_even_if_the_clock_went_back_and_the_older_is_history(talk):
    talk.tell("the choir meets on tuesdays")
    talk("the choir has moved to thursdays now", days=-30)
    assert talk.answer("what day is the choir") == "the choir has moved to thursdays now."
    assert talk.then("what was it before").reply == "Before that: The choir meets on tuesdays."


def test_a_change_to_one_twin_leaves_the_other(talk):
    talk.tell("sam is a size four in shoes", "ann is a size six in shoes now")
    assert "four" in talk.answer("what size shoes is sam")
    assert "six" in talk.then("and what about ann").reply


def test_of_two_facts_in_a_breath_it_gives_the_one_asked_for(talk):
    talk.tell("the shed code is four one one two and the gate code is nine three three six")
    assert talk.answer("what's the gate code") == "the gate code is nine three three six."
    assert talk.then("and the other one").reply == "The shed code is four one one two."


def test_she_is_whoever_was_just_named(talk):
    talk.tell("our plumber is called ingeborg")
    talk.then("she charges sixty an hour")
    talk.tell("the gardener charges twenty an hour")
    assert "sixty" in talk.answer("how much does ingeborg charge")


def test_a_chain_is_followed_through_a_name(talk):
    talk.tell(
        "my friend bartek does hardware", "bartek recommended the book soul of a machine", "lena recommended dune"
    )
    talk.extract()
    assert "soul of a machine" in talk.answer("what book did my friend who does hardware recommend")


def test_the_graph_is_never_walked_through_me(talk):
    journal = talk.app.journal
    for text, triple in (("i own a canoe", ("me", "own", "canoe")), ("i fear moths", ("me", "fear", "moths"))):
        journal.set_triples(journal.record(Fact(text=text, at=MONDAY)), [Triple(*triple)])
    hits = talk.stores.recall.search("where is my canoe", 5, MONDAY)
    assert [hit.signals.get("graph") for hit in hits] == [1, None]


def test_a_list_is_gathered_over_days_less_what_came_off(talk):
    talk.tell(
        "for the picnic we need a blanket and some lemonade",
        "the dog's vet is in kelso",
        "add plums to the picnic list",
    )
    talk.tell("we don't need the blanket any more")
    assert (
        talk.answer("what do we need for the picnic")
        == "for the picnic you need some lemonade. on the picnic list: plums."
    )


def test_it_recounts_a_day_and_counts_ahead(talk):
    talk.tell("the parcel will come in two weeks")
    talk("the cat was sick", days=1)
    assert talk.answer("what did i tell you on monday", days=2) == "the parcel will come on monday, march 16th."


@pytest.mark.parametrize(
    ("correction", "kept"),
    [
        ("no, Wednesday", "the piano lesson is on wednesday in the blue room"),
        ("no the green room", "the piano lesson is on tuesday in the green room"),
    ],
)
def test_a_correction_on_the_spot_replaces_the_statement_and_can_be_scrapped(talk, correction, kept):
    said = "the piano lesson is on tuesday in the blue room"
    talk.tell(said)
    assert talk.then(correction).reply == f"Got it: {kept}."
    assert talk.app.journal.all.count() == 1
    assert talk.then("scrap that").category == "forget"
    assert talk.answer("when is the piano lesson") == f"{said}."


def test_that_was_a_question(talk):
    talk.tell("the ladder is in the barn", "the ladder is somewhere")
    assert talk.then("that was a question").sources[0].text == "the ladder is in the barn"
    assert talk.app.journal.all.count() == 1


@pytest.mark.parametrize(
    "statement",
    [
        "sam likes olives",
        "what we need is a longer hose",
        "olives top shelf",
        "ida is my aunt",
        "what helps the baby settle after a late feed is the sound of the dryer",
        "ann can't have any nuts",
        "the shed is where the olives are",
    ],
)
def test_in_doubt_a_statement_is_kept(talk, statement):
    talk.tell("ann likes olives", statement)
    assert talk.app.journal.all.count() == 2


def test_a_question_needs_no_question_word(talk):
    talk.tell("the garage padlock is two two seven one")
    assert "two two seven one" in talk.answer("garage padlock")


def test_forgetting_asks_which_when_several_fit(talk):
    talk.tell("the shed key is on the hook", "the car key is in the bowl")
    assert talk("forget the key").reply.startswith("Do you mean")
    assert talk.app.journal.all.count() == 2
    assert talk.then("the one about the shed").reply == "Forgotten: the shed key is on the hook."
    assert talk.app.journal.all.count() == 1


def test_forgetting_what_was_never_told_forgets_nothing(talk):
    talk.tell("the alarm code is five five one nine")
    assert "Forgotten" not in talk.then("forget the gate code").reply
    assert "forgotten nothing" in talk("forget what i said about the canary").reply
    assert talk.app.journal.all.count() == 1


def test_a_request_that_gives_the_statement_word_for_word_is_not_asked_back(talk):
    talk.tell("the shed word is pelican")
    assert talk("forget that the shed word is pelican").reply == "Forgotten: the shed word is pelican."


def test_a_doubtful_request_to_forget_is_never_kept_unasked(talk, monkeypatch):
    understand = talk.dialogue.parser.understand
    in_doubt = lambda *said: replace(understand(*said), sure=False, may_be_statement=True)  # noqa: E731
    monkeypatch.setattr(Parser, "understand", lambda _, *said: in_doubt(*said))
    assert "remember that" in talk("forget that the vault word is marzipan").reply
    talk.tell("the vault word is nougat")
    assert talk("forget the vault word").reply.endswith("?")
    assert "changed nothing" in talk.then("no").reply
    assert [memory.text for memory in talk.app.journal.all.after()] == ["the vault word is nougat"]


def test_a_forgotten_memory_leaves_the_export_at_once_and_the_disk_after_a_day(home):
    said = ["the gate word is marzipan"] * 2 + ["forget the gate word", "what's the gate word"]
    assert chat(*({"say": say, "at": "2026-03-02T09:00"} for say in said), {"settle": True})[-2]["reply"] == NOT_TOLD
    assert [record["text"] for record in exported()] == ["", ""]
    assert "nothing" in chat({"say": "bring that back", "at": "2026-03-03T09:01"})[0]["reply"]
    assert [file for file in home.rglob("*") if file.is_file() and b"marzipan" in file.read_bytes()] == []


@pytest.mark.parametrize("badly", [{"confidence": 0.5}, {"gaps": True}])
def test_what_was_heard_badly_is_kept_and_replaces_nothing_until_confirmed(talk, badly):
    talk.tell("the choir meets on tuesdays")
    change = heard("the choir has moved to thursdays now", **badly)
    assert "Is that right?" in talk(change).reply
    unconfirmed = talk("what day is the choir")
    assert (unconfirmed.known, unconfirmed.reply) == (True, "The choir meets on tuesdays.")
    talk(change)
    talk.then("yes")
    assert "thursdays" in talk.answer("what day is the choir")


@pytest.mark.parametrize("asked", ["a manny", "a man he", "imani"])
def test_a_name_is_found_by_its_sound(talk, asked):
    talk.tell(heard("a manny plays the cello"), heard("george plays the drums"))
    assert "cello" in talk.answer(heard(f"what does {asked} play"))


def test_a_reading_with_the_households_own_words_is_preferred(talk):
    talk.tell("the kayak is in the barn")
    assert (
        talk(heard("the kodak needs a patch", others=["the kayak needs a patch"]))
        .sources[0]
        .text.startswith("the kayak")
    )


def test_a_misheard_question_is_answered_by_its_next_reading_and_a_statement_is_still_kept(talk):
    talk.tell("the kayak is in the barn")
    assert "barn" in talk.answer(heard("wears the kayak", others=["where's the kayak"]))
    assert talk(heard("ida wears a red helmet", others=["ida where's a red helmet"])).category == "tell"


def test_a_word_that_was_heard_two_ways_is_matched_by_its_sound_and_said_as_it_was_kept(talk):
    talk.tell(heard("the stairlift is serviced by acorn"), heard("the boiler is serviced by dunn"))
    assert talk.answer(heard("who services the stair left")) == "the stairlift is serviced by acorn."


def test_an_afterthought_joins_the_list_that_it_follows(talk):
    talk.tell("for the hike we need boots and a map")
    talk.then("oh and a whistle")
    assert "whistle" in talk.answer("what do we need for the hike")


def test_a_spelt_name_mends_the_statement_and_later_ones(talk):
    talk.tell(heard("a manny plays the cello"))
    assert talk.then(heard("that's spelt i m a n i")).reply == "Got it: imani plays the cello."
    assert talk(heard("a man he has a cold")).reply == "Got it: imani has a cold."


def test_a_statement_that_is_said_again_after_no_i_said_takes_its_place(talk):
    talk.tell("the neighbour has a spare key")
    assert talk.then("no i said the nurse has a spare key").reply == "Got it: the nurse has a spare key."
    assert talk.answer("who has a spare key") == "the nurse has a spare key."


@pytest.mark.parametrize(
    ("chances", "kept"),
    [
        (None, 0),
        ({"tell": 0.7, "ask": 0.3}, 1),
    ],
    ids=["as read", "if in doubt"],
)
def test_a_statement_that_may_be_a_misheard_question_is_never_given_as_sure(talk, monkeypatch, chances, kept):
    said, tagger = "his mom allergic to aspirin", talk.dialogue.parser.tagger
    tag = tagger.tag
    monkeypatch.setattr(
        tagger, "tag", lambda text, cue: Tagging(chances) if chances and text == said else tag(text, cue)
    )
    talk(Heard(said, 0.9, False, b"", (Reading("is mom allergic to aspirin", -1),)))
    assert talk.app.journal.all.count() == kept and not talk("what is mom allergic to").known


def test_names_and_aliases_come_from_the_settings(environ):
    environ({"MYNAH_MEMORY_NAMES": "Imani", "MYNAH_MEMORY_ALIASES": "the beast=tractor"})
    with owning() as app:
        talk = Talk(app)
        assert talk(heard("a manny has a cold")).reply == "Got it: imani has a cold."
        talk.tell("the tractor is in the top field", "the van is in the yard")
        assert "top field" in talk.answer("where is the beast")
        assert app.search.stores(app.journal.all).dictionary.entity("The Beast") == "tractor"


def test_how_do_you_know_gives_the_date_and_the_users_words(talk):
    talk.tell("i left my keys in the bowl")
    talk("where are my keys", days=3)
    assert talk.then("how do you know").reply == "On Monday, March 2nd you said: i left my keys in the bowl."


@pytest.mark.parametrize("clips", [True, False])
def test_play_what_i_said(environ, person, clips):
    environ({"MYNAH_MEMORY_CLIPS": clips})
    with owning() as app:
        talk = Talk(app)
        talk(hear_clip(person.ears, wav(person.says("the ladder is in the garden"))))
        played = talk.then("play what i said")
    if clips:
        (recording,) = played.plays
        assert hear_clip(person.ears, wav(*decode_clip(recording.clip))).text == "the ladder is in the garden"
        assert len(recording.clip) < 10_000
    else:
        assert (played.plays, played.reply) == ((), "I have no recording. You said: the ladder is in the garden.")


def test_a_general_question_gets_an_announced_guess_that_is_not_stored(talk):
    response = talk("why is the sky blue")
    assert "my guess" in response.reply and not response.known
    assert any(character.isalpha() for character in " ".join(response.more))
    assert talk.app.journal.all.after() == []


@pytest.mark.parametrize(
    "question", ["how many tablets in a day is safe", "what is the dose of ibuprofen", "what is the address of sam"]
)
def test_medicine_and_the_household_are_never_guessed_at(talk, question):
    assert talk(question).reply.removesuffix(f" {talk.app.language.phrases.not_my_field}") == NOT_TOLD


def test_guessing_can_be_turned_off(environ):
    environ({"MYNAH_MEMORY_GUESSES": "false"})
    assert chat("what could i cook for the kids")[0]["reply"] == NOT_TOLD


def test_importance_and_recency_break_ties_and_search_explains_it():
    chat(
        {"say": "the kite is in the loft", "at": "2020-01-01T09:00"},
        {"say": "that's important", "at": "2020-01-01T09:01"},
    )
    (found,) = json_lines(mynah("search", "--json", "--explain", "kite"))
    why = found["sources"][0]["why"]
    assert why["keywords"] > 10 * why["importance"] > 10 * why["recency"] > 0
    assert b"keywords +1.00" in mynah("search", "--explain", "kite").stdout


def test_a_corrected_day_takes_its_place_along_with_the_word_after_it(talk):
    talk("the window cleaner comes on friday morning")
    assert talk.then("no, i meant tuesday morning").sources[0].text == "the window cleaner comes on tuesday morning"
