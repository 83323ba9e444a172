"""The mechanisms that make a turn quick. The times themselves are in `benchmarks/`."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audio import chimes
from audio.recognizer import MOST_USES
from daemon.answering import answerer
from daemon.appliance.events import State
from daemon.cli.access import owning
from daemon.llm import Task, never
from tests.rig import eventually
from tests.rig.languages import en
from tests.rig.processes import mynah
from tests.rig.talk import Talk

STATEMENT = "people left the green ladder in the garden"


@pytest.fixture
def in_the_balance(monkeypatch):
    """Every answer needs the language model's word."""
    monkeypatch.setattr(answerer, "IN_THE_BALANCE", (0, 1))
    monkeypatch.setattr(answerer, "SURE", 1)


def asked_about_the_hose(app):
    talk = Talk(app)
    talk.tell("the hose is in the shed")
    return talk("where is the hose")


def test_a_plain_answer_makes_no_model_call(app, monkeypatch):
    monkeypatch.setattr(app.engines.llm, "weigh", lambda *_: pytest.fail("the model was called"))
    assert asked_about_the_hose(app).known


def test_the_model_settles_a_doubt_if_it_has_the_time(environ, in_the_balance):
    environ({"MYNAH_MODEL_BUDGET_S": 60})
    with owning() as app:
        assert asked_about_the_hose(app).known


def test_a_board_known_to_be_too_slow_does_not_wait_and_says_so(app, in_the_balance, monkeypatch):
    app.engines.llm._speeds.append(4)  # a Pi 4's tokens a second
    monkeypatch.setattr(app.engines.llm, "weigh", lambda *_: pytest.fail("the model was called"))
    response = asked_about_the_hose(app)
    assert not response.known
    assert response.reply == "I'm not sure, with no time to check; you did tell me: The hose is in the shed."


def test_a_call_that_overruns_its_budget_is_stopped(environ, in_the_balance):
    environ({"MYNAH_MODEL_BUDGET_S": 0.001})
    with owning() as app:
        assert "no time to check" in asked_about_the_hose(app).reply


def test_a_budget_of_nothing_keeps_the_model_out_of_answering(environ, in_the_balance):
    environ({"MYNAH_MODEL_BUDGET_S": 0})
    with owning() as app:
        assert asked_about_the_hose(app).reply.startswith("I'm not sure; ")


def test_extraction_does_not_evict_the_examples_that_an_answer_needs(app, monkeypatch):
    choice, extraction = Task(*en.prompts.choice, max_tokens=1), Task(*en.prompts.extraction)
    app.engines.llm.prepare(choice)
    app.engines.llm.weigh(extraction, "the rake is in the shed", ["rake"])
    read, real = [], app.engines.llm._llama.eval
    monkeypatch.setattr(app.engines.llm._llama, "eval", lambda tokens: read.extend(tokens) or real(tokens))
    app.engines.llm.weigh(choice, "Note: the hose is in the shed", en.prompts.choice_options)
    assert 0 < len(read) < 20


def test_a_decoder_is_used_again_but_not_for_ever(app):
    lent = []
    for _ in range(2 * MOST_USES):
        with app.engines.recognizer.decoder() as decoder:
            lent.append(decoder)
    assert max(Counter(map(id, lent)).values()) == MOST_USES


def test_memories_are_read_ahead_once_each(app):
    Talk(app).tell("um the hose is in the shed", "the kite is in the loft")
    assert [app.answering.comparer.read_ahead(never) for _ in range(3)] == [True, True, False]
    app.answering.comparer.embed("the hose is in the shed")
    assert app.answering.comparer.embed.cache_info()[:2] == (1, 2)


@pytest.mark.parametrize(
    ("reply", "first"),
    [
        ("Got it: the hose is in the shed.", "Got it:"),
        ("You put the spare key under the blue pot.", "You put the spare key,"),
        ("You haven't told me.", "You haven't told me."),
    ],
)
def test_the_first_phrase_is_short(reply, first):
    assert en.speech.in_phrases(reply)[0] == first


@given(st.lists(st.sampled_from(["the", "key", "is", "under", "it:", "and", "pot.", "$5", "Dr."]), max_size=20))
def test_phrases_lose_no_word(words):
    text = " ".join(words)
    assert en.tokens.words(" ".join(en.speech.in_phrases(text))) == en.tokens.words(en.speech.speakable(text))


def test_got_it_is_not_synthesised_again_and_the_turns_stages_are_shown(start, person, monkeypatch):
    with start() as box:
        made, real = [], box.app.engines.voice._sentences
        monkeypatch.setattr(
            box.app.engines.voice, "_sentences", lambda text, pace: made.append(text) or real(text, pace)
        )
        box.turn(person.says(STATEMENT))
        assert made == [f"{STATEMENT}."]
        assert [list(stages) for stages in box.app.turn_times] == [["capture", "hearing", "dialogue", "voice"]]
        assert b"from the release to the first sound (capture " in mynah("status").stdout


def test_a_slow_reply_ticks_meanwhile(start, person, monkeypatch):
    from audio.speaker import Speaker

    ticks, play = [], Speaker.play

    def counting(speaker, samples, rate):
        ticks.extend([samples] * np.array_equal(samples, chimes.WORKING))
        play(speaker, samples, rate)

    monkeypatch.setattr(Speaker, "play", counting)
    with start() as box:
        with box.app.journal.transaction():  # which the statement must wait for
            box.speak(person.says(STATEMENT))
            eventually(lambda: len(ticks) > 1)
            assert box.states[-1] is State.THINKING
        box.reaches(State.READY)
        assert box.kept == [STATEMENT]


def test_doctor_times_the_engines_and_names_a_missing_model(environ, tmp_path):
    environ({"MYNAH_MODEL_BUDGET_S": 0.001})
    report = mynah("doctor", "--speed").stdout.decode()
    assert "Hearing a second of speech: " in report and "answers without it" in report
    environ({"MYNAH_MODELS": tmp_path})
    done = mynah("doctor", check=False)
    assert done.returncode == 1 and b"Run `mynah setup`" in done.stdout
