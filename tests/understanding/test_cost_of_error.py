"""What the box does when the model is unsure or wrong. Its readings are injected here, as faults."""

import random
import time
from dataclasses import replace

import pytest

from daemon.encoders.null_models import ExactWords
from daemon.language import load_language
from daemon.understanding.parser import Parser
from tests.rig import CHINESE
from tests.rig.readings import read_as
from tests.rig.talk import MONDAY
from training.examples import SLOTS, utterances


def test_unsure_between_a_statement_and_an_order_it_keeps_it_and_says_so(talk):
    response = read_as(talk, "the eggs take [when six minutes]", timer_set=0.7, tell=0.3)
    assert response.action == "tell" and "wasn't sure" in response.reply and talk.app.journal.all.count() == 1


@pytest.mark.parametrize(
    ("answers", "left"),
    [
        (["yes"], []),
        (["no"], ["the bell is blue"]),
        (["no", "remember that"], ["the bell is blue", "forget the bell it is broken"]),
    ],
)
def test_unsure_about_forgetting_it_asks_and_keeps_the_sentence_only_if_told_to(talk, answers, left):
    talk.tell("the bell is blue")
    assert read_as(talk, "forget [what the bell] it is broken", forget=0.6, tell=0.4).reply.endswith("?")
    assert talk.app.journal.all.count() == 1
    for answer in answers:
        talk.then(answer)
    assert [memory.text for memory in talk.app.journal.all.after() if memory.live] == left


def test_unsure_about_clearing_or_cancelling_it_asks(talk):
    talk("add tea to the shopping list")
    talk("remind me at six to ring the vet")
    assert read_as(talk, "the [list shopping] list is done", list_clear=0.7, tell=0.3).reply.endswith("?")
    assert read_as(talk, "no need for the [which vet]", reminder_cancel=0.7, other=0.3).reply.endswith("?")
    assert all(memory.live for memory in talk.app.journal.all.after())


@pytest.mark.parametrize(
    ("markup", "said"),
    [
        ("dial [slip nine wait] two seconds", "dial nine wait two seconds"),
        ("after [slip ten no] one answers", "after ten no one answers"),
        ("the pill is white [slip no wait] yellow", "the pill is white no wait yellow"),
        ("piano is [slip every monday no wait] thursday", "piano is every thursday"),
        ("piano is [slip at four sorry] at five", "piano is at five"),
    ],
)
def test_words_are_dropped_only_where_the_speaker_plainly_took_them_back(talk, markup, said):
    response = read_as(talk, markup, tell=1)
    assert response.reply == f"Got it: {said}." and response.sources[0].text == response.heard


def test_a_word_of_the_time_that_is_in_no_slot_is_not_lost(talk):
    response = read_as(talk, "remind me [when tomorrow] at four to [what ring the vet]", reminder_set=1)
    assert response.reply == "I'll remind you tomorrow at 4 pm: ring the vet."


@pytest.mark.parametrize(("chance", "guesses"), [(0.95, True), (0.8, False)])
def test_it_guesses_only_at_what_is_surely_harmless(talk, chance, guesses):
    assert ("guess" in read_as(talk, "why is the sky blue", ask_general=chance, ask=1 - chance).reply) == guesses


def test_an_order_that_it_cannot_serve_is_kept_only_on_request(talk):
    assert talk("ring the plumber for me").reply.startswith("I can't") and talk.app.journal.all.after() == []
    assert talk.then("remember that").reply == "Got it: ring the plumber for you."


@pytest.mark.parametrize("said", ["good evening", "thanks very much", "what's tomorrow's date", "turn on the lights"])
def test_none_of_these_is_a_fact(talk, said):
    assert "Got it" not in talk(said).reply and talk.app.journal.all.after() == []


def test_a_call_for_help_gets_the_number_first_and_then_what_it_holds(environ, request):
    environ({"MYNAH_EMERGENCY_NUMBER": "112"})
    talk = request.getfixturevalue("talk")
    talk.tell("the gas tap is behind the meter", "the hose is in the shed")
    response = talk("help there's a gas leak")
    assert response.action == "emergency" and response.reply.startswith("I can't call anyone")
    assert "112. Today you told me: the gas tap is behind the meter." in response.reply and "hose" not in response.reply


def test_a_polite_request_to_remember_is_kept_and_a_statement_with_a_question_mark_is_not(talk):
    assert talk("Could you remember that the bins go out on Friday?").reply.startswith("Got it: the bins go out")
    assert talk("The key is under the pot?").category == "ask"


def test_what_was_taken_for_a_question_and_got_no_answer_can_still_be_kept(talk):
    assert not talk("who feeds the fish this term").known
    assert talk.then("remember that").sources[0].text == "who feeds the fish this term"


def test_with_no_intent_model_it_still_keeps_and_answers(talk):
    talk.dialogue.parser = Parser(ExactWords(talk.app.language), talk.app.language)
    talk.tell("the hose is in the shed", "forget the hose")
    talk.then("scrap that")
    assert talk.answer("where is the hose") == "the hose is in the shed." and talk.app.journal.all.count() == 1


@pytest.mark.parametrize("code", ["en", "zh"])
def test_no_reading_of_any_words_breaks_a_conversation(code, environ, request):
    """Any label, with slots anywhere, after any other turn."""
    environ((CHINESE if code == "zh" else {}) | {"MYNAH_MEMORY_GUESSES": "false", "MYNAH_MODEL_BUDGET_S": 0})
    talk, chance = request.getfixturevalue("talk"), random.Random(0)
    examples = list(utterances(code, "held-out"))
    labels = sorted({example.labels[0] for example in examples} - {"ask"})
    for example in chance.sample(examples, 250):
        parts = [(chance.choice(SLOTS) if chance.random() < 0.15 else slot, words) for slot, words in example.parts]
        markup = replace(example, parts=tuple(part if part[1].strip() else ("", part[1]) for part in parts)).markup
        label = example.labels[0] if chance.random() < 0.6 else chance.choice(labels)
        sure = chance.choice([1, 1, 0.8])
        response = (
            read_as(talk, markup, **{"tell": 1 - sure} | {label.replace(".", "_"): sure})
            if "_" not in label
            else talk.then(example.text)
        )
        assert response.reply and "{" not in response.reply
        assert (
            response.category == "tell"
            or response.action in ("repeat", "volume", "pace")  # each says the last reply again
            or not response.reply.startswith(("Got it", "记住了"))
        )


@pytest.mark.parametrize("code", ["en", "zh"])
def test_what_patterns_remain_take_linear_time(code):
    """By the work done on an input and on one four times as long, so that the machine's speed does not count."""
    language, chance = load_language(code), random.Random(0)
    pieces = {
        "en": "6:15 , a i no um and what the one two in week every at monday of not list it's . - um, oh".split(),
        "zh": "6:15 ， 一 十 我 每 周 点 半 不 的 了 天 分钟 在 和 那个 嗯 是 个 从 。".split(),
    }[code]

    def seconds(text):
        started = time.thread_time()
        language.retelling.retell(text)
        language.retelling.substituted(text, text[:5])
        language.statements.leans(text), language.statements.topic(text), language.statements.without("the", text)
        language.statements.clauses(text), language.statements.sentences(text)
        language.questions.last_few(text), language.questions.has_question_word(text)
        language.dates.find_day(text, MONDAY), language.dates.find_end(text, MONDAY)
        language.times.parse_time(text, MONDAY), language.speech.in_phrases(text)
        language.people.said_of(text, "ann"), language.people.without_introduction(text, text)
        language.amounts.in_figures(text), language.sounds.mend_hearing(text, [])
        return time.thread_time() - started

    joiner = " " if code == "en" else ""
    for _ in range(40):
        unit = joiner.join(chance.choices(pieces, k=chance.randint(1, 3))) + joiner
        # The lesser of two, since either may be charged for a collection of garbage.
        short, long = (min(seconds((unit * size)[:size] + end) for end in "xy") for size in (500, 2000))
        assert long < 10 * short + 0.1, unit


def test_a_no_takes_back_the_item_that_it_names_and_asks_how_to_mend_a_statement(talk):
    talk("add leeks and jam to the shopping list")
    read_as(talk, "no not the jam", no=1)
    assert talk.answer("what's on the shopping list") == "on the shopping list: leeks."
    talk.tell("the ladder is in the barn")
    assert read_as(talk, "no that's wrong", no=1).reply == talk.app.language.phrases.how_to_mend
    assert talk.then("scrap that").category == "forget"


def test_what_has_no_questions_form_and_finds_no_sure_answer_is_kept(talk):
    talk.tell("ravi's piano teacher is mister olsen")
    assert read_as(talk, "ravi passed the grade three piano exam", ask=0.98, tell=0.01).action == "tell"
