"""What is said back is what was said."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemon.answering.answers import Answer
from daemon.dialogue.grounding import misquoted
from daemon.journal.records import Fact, Item
from daemon.language.en import retelling
from tests.rig.languages import en, zh
from tests.rig.talk import MONDAY

digits = st.integers(1, 9999).map(str)
letters = (
    st.lists(st.sampled_from("aibkmtux"), min_size=3, max_size=5).map(" ".join).filter(lambda run: "a i" not in run)
)
codes = st.one_of(
    letters,
    st.tuples(st.sampled_from(["UM", "ER", "um", "er", "MM", "ME", "US", "AH", "I", "eh"]), digits).map(" ".join),
    st.tuples(st.sampled_from(["Mine!", "my_", "me@", "i-", "Our#", "we."]), digits).map("".join),
    st.sampled_from(["row I", "type i", "bay I", "My Little Pony", '"call me maybe"']),
)
amounts = st.tuples(digits | st.just("six"), st.sampled_from(["mm", "um", "mg", "Ah", "hm", "ml", "ER"])).map(" ".join)
negations = st.sampled_from(["not the blue one", "never on sundays", "no more than two", "without any milk"])
exact = codes | amounts | negations
frames = st.sampled_from(
    ["{} is on the label", "um my one is {}", "we need the {} sort for our shed", "okay so it says {}."]
)


@given(frames, exact)
@settings(max_examples=400)
def test_codes_units_and_negations_are_retold_whole(frame, words):
    fact = Fact(text=frame.format(words), at=MONDAY)
    if not (
        frame.startswith("{}") and words[0].isupper() and words[1].islower() and " " in words
    ):  # only "My" opens so
        assert words in en.retelling.retell(fact.text) and words in en.people.said_of(fact.text, "ann")
    assert misquoted(f"Got it: {en.retelling.retell(fact.text)}.", [fact], en) is None


@given(codes | amounts, st.sampled_from(["", "you"]), st.integers(0, 9))
def test_the_check_finds_an_exact_word_that_is_dropped_or_changed(words, instead, pick):
    fact = Fact(text=f"the label on the box says {words} in red ink", at=MONDAY)
    said = fact.text.split()
    places = [place for place, word in enumerate(en.retelling.clauses_of_words(fact.text)[0]) if word.exact]
    for place in places[pick % max(1, len(places)) :][:1]:
        assert misquoted(" ".join([*said[:place], instead, *said[place + 1 :]]), [fact], en) == fact


@pytest.mark.parametrize(
    ("language", "told", "said"),
    [
        (en, "the wifi word is k i t nine", "The wifi word is k you t nine."),
        (en, "i have type I diabetes", "You have type you diabetes."),
        (en, "6 mm screws", "On the list: 6 screws."),
        (en, "do not give him aspirin today", "Give him aspirin today."),
        (zh, "爸爸每天不能吃三片药", "爸爸每天能吃三片药。"),
    ],
)
def test_the_check_refuses(language, told, said):
    assert misquoted(said, [Fact(text=told, at=MONDAY)], language)


def test_the_check_takes_one_of_two_like_memories():
    both = [Item(text=f"dad takes just {number} mg each day", at=MONDAY) for number in (5, 10)]
    assert misquoted("Dad takes just 10 mg each day.", both, en) is None


@pytest.mark.parametrize("said", ["The sitter gets eighty dollars.", "The sitter gets eighteen dollars from Zelda."])
def test_an_answer_with_a_word_that_was_never_said_is_withheld(talk, monkeypatch, said):
    talk.tell("the sitter gets eighteen dollars")
    renderer = talk.dialogue.scope_of(None).answerer.renderer
    monkeypatch.setattr(renderer, "answer", lambda candidate, *_: Answer(said, (candidate.memory,)))
    response = talk("how much does the sitter get")
    assert (response.known, response.reply) == (
        False,
        "I'm not sure; you did tell me: The sitter gets eighteen dollars.",
    )


@pytest.mark.parametrize(
    "said",
    ["dad takes metformin ER 500 mg", "add 6 mm screws to the list", "remind me at noon to get metformin ER 500 mg"],
)
def test_a_confirmation_that_has_lost_a_word_is_followed_by_the_exact_words(talk, monkeypatch, said):
    assert "exact" not in talk(said).reply
    talk.then("undo")
    monkeypatch.setattr(retelling, "retell", lambda text: text.replace(" ER", "").replace(" mm", ""))
    _, _, exact_words = talk(said).reply.partition("In your exact words: ")
    assert " ER " in exact_words or " mm " in exact_words


def test_a_title_and_a_password_stay_as_they_are():
    assert (
        zh.retelling.retell("我的书叫《我和我的祖国》，密码是我爱你520") == "你的书叫《我和我的祖国》,密码是我爱你520"
    )
    said = "my password is my dog yesterday"
    assert en.dates.with_dates(en.retelling.retell(said), MONDAY, MONDAY.date().replace(day=9)) == "your" + said[2:]


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("The gate code is 12#.", "The gate code is twelve hash."),
        ("The password is Sun!rise_", "The password is Sun exclamation mark rise underscore"),
        ("Dad has MS, and sees dr Lee", "Dad has MS, and sees Doctor Lee"),
        ("Ella is 5!", "Ella is five!"),
    ],
)
def test_the_voice_says_a_codes_signs(written, spoken):
    assert en.speech.speakable(written) == spoken
