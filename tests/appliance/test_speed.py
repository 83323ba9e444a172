"""The mechanisms that make a turn quick. The times themselves are in `benchmarks/`."""

from collections import Counter
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audio import chimes
from audio.recognizer import MOST_USES
from daemon.appliance.events import State
from daemon.appliance.rehearsal import Rehearsal
from daemon.encoders import Encoder
from daemon.encoders.cores import until
from daemon.llm import Task
from tests.rig import eventually
from tests.rig.languages import en
from tests.rig.processes import mynah
from tests.rig.talk import Talk

STATEMENT = "people left the green ladder in the garden"


def test_an_answer_makes_no_call_to_the_language_model(app, monkeypatch):
    monkeypatch.setattr(app.engines.llm, "write", lambda *_: pytest.fail("the model was called"))
    talk = Talk(app)
    talk.tell("the hose is in the shed")
    assert talk("where is the hose").known


def test_a_rehearsal_changes_nothing_and_leaves_the_models_no_work(app, monkeypatch):
    talk = Talk(app)
    talk.tell("the croquet set is in the summer house", "the deck chairs are in the loft")
    commits = app.journal.commits
    for words in ("forget the deck chairs", "add figs to the list", "the kite is in the car"):
        talk.dialogue.rehearse(words, talk.now)
    assert app.journal.commits == commits
    likely = talk.dialogue.rehearse("where's the croquet set", talk.now)
    for engine in (app.engines.tagger, app.engines.chooser, app.engines.reader, app.engines.comparer):
        monkeypatch.setattr(engine, "_session", None)
    response = talk.then("where's the croquet set")
    assert response.known and response.reply == likely


def test_work_that_is_stopped_ends_at_its_next_model_call_and_spoils_nothing(app, monkeypatch):
    talk, calls = Talk(app), []
    talk.tell("the croquet set is in the summer house", "the deck chairs are in the loft")
    run = Encoder._outputs
    monkeypatch.setattr(Encoder, "_outputs", lambda *given: (run(*given), calls.append(1))[0])
    for allowed in range(1, 8):  # so that it is stopped in each stage, the indexing of those two among them
        with until(lambda: len(calls) >= allowed):  # noqa: B023
            talk.dialogue.rehearse("where did we leave those folding chairs", talk.now)
            pytest.fail("it ran to its end")
        assert len(calls) < allowed + app.engines.threads
    assert "loft" in talk("where are the deck chairs").reply and not app.search.vectors.backlog


@pytest.fixture
def rehearsed():
    """Its jobs wait until `run`. Each reply is the words in capitals."""
    done = SimpleNamespace(jobs=[], words=[], voiced=[], ahead=[])
    worker = SimpleNamespace(submit=lambda *job: done.jobs.append(job))
    done.rehearsal = Rehearsal(worker, lambda words: done.words.append(words) or words.upper(), done.voiced.append)
    done.run = lambda: [run(words) for run, words in done.jobs]
    return done


def test_only_the_latest_words_are_rehearsed_and_they_are_voiced_only_in_a_pause(rehearsed):
    for words in ("", "where", "where is", "where is", "where is it"):
        rehearsed.rehearsal.hears(words)
    rehearsed.run()
    assert (rehearsed.words, rehearsed.voiced) == (["where is it"], [])
    rehearsed.rehearsal.hears("where is it", b"sound")
    rehearsed.run()
    assert (rehearsed.words, set(rehearsed.voiced)) == (["where is it"], {"WHERE IS IT"})


def test_in_a_pause_whispers_words_take_over_until_the_speaker_goes_on(rehearsed):
    rehearsal, sound = rehearsed.rehearsal, b"sound"
    rehearsal.in_turn = SimpleNamespace(is_quick=True, begin=lambda *given: rehearsed.ahead.append(given[2:]))
    rehearsal.hears("wears the", sound)
    ((is_stale, take),) = rehearsed.ahead
    assert not is_stale() and take("where's the kite")
    rehearsal.hears("wears the kite", sound)
    rehearsed.run()
    assert is_stale() and (rehearsed.words, set(rehearsed.voiced)) == (["where's the kite"], {"WHERE'S THE KITE"})
    rehearsal.hears("wears the kite string")
    assert not take("where's the kite")
    rehearsed.run()
    assert rehearsed.words[1:] == ["wears the kite string"]


def test_nothing_is_rehearsed_once_the_turn_has_its_words(rehearsed):
    rehearsed.rehearsal.hears("where is it", b"sound")
    rehearsed.rehearsal.end()
    rehearsed.run()
    assert rehearsed.jobs and not rehearsed.words


def test_a_prepared_phrase_is_not_synthesised_again_at_that_pace(app, monkeypatch):
    voice, made = app.engines.voice, []
    voice.prepare("The kite,")
    monkeypatch.setattr(voice, "_sentences", lambda *given: made.append(given) or iter(()))
    assert list(voice.say(["The kite,", "is in the car."])) and not list(voice.say(["The kite,"], 1.2))
    assert made == [("is in the car.", 1), ("The kite,", 1.2)]


def test_the_language_model_and_the_extractor_take_turns_in_memory(app):
    llm, extractor = app.engines.llm, app.engines.extractor
    assert extractor.wake() and llm.wake() and not extractor.is_loaded
    with closing(llm.write(Task(*en.prompts.suggestion), "what is a hose")) as reply:
        next(reply)
        assert extractor.wake() and llm.is_loaded


def test_extraction_does_not_evict_the_instruction_that_a_guess_needs(app, monkeypatch):
    guess, extraction = Task(*en.prompts.suggestion), Task(*en.prompts.extraction)
    app.engines.llm.prepare(guess)
    list(app.engines.llm.write(extraction, "the rake is in the shed"))
    read, real = [], app.engines.llm.wake()._llama.eval
    monkeypatch.setattr(app.engines.llm.wake()._llama, "eval", lambda tokens: read.extend(tokens) or real(tokens))
    with closing(app.engines.llm.write(guess, "what is a hose")) as reply:
        next(reply)
    assert 0 < len(read) < 20


def test_a_decoder_is_used_again_but_not_for_ever(app):
    lent = []
    for _ in range(2 * MOST_USES):
        with app.engines.recognizer.decoder() as decoder:
            lent.append(decoder)
    assert max(Counter(map(id, lent)).values()) == MOST_USES


@pytest.mark.parametrize(
    ("reply", "first"),
    [
        ("Got it: the hose is in the shed.", "Got it:"),
        ("You put the spare key under the blue pot.", "You put the spare key,"),
        ("The ladder is in the shed.", "The ladder,"),
        ("You changed the filter on Thursday, March 5th.", "You changed the filter,"),
        ("You haven't told me.", "You haven't told me."),
    ],
)
def test_the_first_phrase_is_short(reply, first):
    assert en.speech.in_phrases(reply)[0] == first


def test_a_long_sentence_is_cut_between_its_parts_and_never_within_a_number():
    said = "The boiler man from the village who came out in the snow last winter charged 205 for the new valve and seal"
    assert en.speech.in_phrases(said) == [
        "The boiler man,",
        "from the village who came out in the snow last winter charged two hundred and five,",
        "for the new valve and seal",
    ]


@given(st.lists(st.sampled_from(["the", "key", "is", "under", "it:", "and", "pot.", "$5", "Dr."]), max_size=60))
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
    report = mynah("doctor", "--speed").stdout.decode()
    assert "Hearing a second of speech: " in report and "Reading a note: " in report
    environ({"MYNAH_MODELS": tmp_path})
    done = mynah("doctor", check=False)
    assert done.returncode == 1 and b"Run `mynah setup`" in done.stdout
