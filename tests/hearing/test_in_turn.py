"""The second hearing within the turn."""

import base64

import numpy as np
import psutil
import pytest

from audio import SPEECH_RATE
from audio.clips import hear_clip
from audio.pauses import Pauses
from audio.recognizer import Heard
from audio.transcriber import Word
from daemon.journal.hearings import backlog
from daemon.journal.records import Fact
from tests.rig import HEARS_IN_TURN
from tests.rig.languages import en
from tests.rig.person import wav
from tests.rig.processes import Daemon, say
from tests.rig.sound_card import RATE

NUMBER = "oh seven seven four two eight one four two six"


@pytest.fixture(autouse=True)
def _hears_in_turn(home, environ):
    environ(HEARS_IN_TURN | {"MYNAH_MODEL_LLM": "none"})


@pytest.fixture
def speaks(talk, person, monkeypatch):
    monkeypatch.setattr(talk.app.engines.transcriber, "pace", -9)  # however busy this machine is
    return lambda text, **later: talk(hear_clip(person.ears, wav(person.says(text))), **later)


@pytest.fixture
def hears(talk, monkeypatch):
    """Each recogniser writes what a test says, since the real ones can't be made to differ."""

    def turn(first, second, chance=0.95, pace=0, sure=1.0):
        written = [Word(word, chance) for word in second.split()]
        monkeypatch.setattr(talk.app.engines.transcriber, "transcribe", lambda *_: written)
        monkeypatch.setattr(talk.app.engines.transcriber, "pace", pace)
        return talk(Heard(first, sure, False, b"", sound=b"sound"))

    return turn


def test_a_phone_number_that_is_spoken_at_the_box_comes_back_right(card, person, tmp_path):
    with Daemon(card, tmp_path / "log") as box:
        box.turn(person.says(f"The plumber's number is {NUMBER}"))
        assert NUMBER in say("what is the plumber's number").replace("zero", "oh")


def test_a_medicine_is_right_in_the_confirmation_and_nothing_is_left_to_hear(speaks, talk):
    response = speaks("My tablet for cholesterol is atorvastatin")
    assert "atorvastatin" in response.reply and "atorvastatin" not in response.sources[0].transcripts.first
    assert backlog(talk.app.journal) == 0


def test_a_name_that_the_household_has_given_is_heard_as_that(speaks, talk):
    talk.tell("Imani is my sister", "Vasilenko cleans the windows")
    talk.app.listener.read_on()
    assert speaks("Imani has paid Vasilenko").heard == "imani has paid vasilenko"


def test_spelling_works_after_a_statement_and_after_an_answer(speaks, talk):
    talk("the piano teacher is called kerry")
    assert speaks("That's spelt C, E, R, I", seconds=5).sources[0].text == "the piano teacher is called ceri"
    (told,) = talk("the vet is called shawn").sources
    talk("what is the vet called", days=2)
    (mended,) = speaks("That's spelt S, E, A, N", seconds=5).sources
    assert (mended.text, mended.at) == ("the vet is called sean", told.at)


@pytest.mark.parametrize("loudness", [0, 0.001, 0.2])
def test_silence_and_noise_give_no_words(session, loudness):
    noise = loudness * np.random.default_rng(1).standard_normal(3 * RATE)
    assert session.hear(base64.b64encode(wav(noise)))["heard"] == "" and not session._app.journal.all.after()


def test_a_number_on_which_they_differ_is_said_digit_by_digit(hears, talk):
    response = hears("the spare tyre takes fifteen pounds", "The spare tyre takes fifty pounds")
    assert response.reply.endswith("I heard the number as five, zero. Is that right?")
    talk.then("yes")
    assert talk.answer("what does the spare tyre take") == "the spare tyre takes fifty pounds."
    hears("set a timer for thirty minutes", "Set a timer for thirteen minutes")
    talk.then("no")
    assert "thirteen" not in talk.then("how long is left on the timer").reply
    assert "number" not in hears("the code is for one to nine", "The code is four one two nine").reply


def test_what_it_did_not_catch_is_neither_kept_nor_answered(hears, talk):
    talk.tell("the ladder is in the shed")
    for first, second in (("wares the latter rough", "Where's a ladder off"), ("said a tie more", "Sat at my moor")):
        assert hears(first, second, chance=0.2).reply == en.phrases.garbled
    assert talk.app.journal.all.count() == 1


def test_a_slow_board_waits_only_when_in_doubt(hears, talk):
    talk.tell("the ladder is in the shed")
    assert hears("the hose is out", "The hoe is out", pace=1).heard == "the hose is out"
    assert hears("the hose is out", "The hoe is out", pace=1, sure=0.8).heard == "the hoe is out"
    assert hears("we have nine hens", "We have five hens", pace=1).heard == "we have five hens"
    assert hears("where is the larder door", "Where is the ladder", pace=1).known


def test_of_two_requests_neither_keeps_the_others_words(hears, talk):
    said = "the key is under the blue {} and set a timer for ten minutes"
    hears(said.format("part"), said.format("pot"))
    (fact,) = (each for each in talk.app.journal.all.after() if isinstance(each, Fact))
    assert "pot" in fact.text and "timer" not in fact.transcripts.model_dump_json()


def test_the_turn_goes_on_if_whisper_dies(speaks, talk):
    speaks("The ladder is in the garden")
    psutil.Process(talk.app.engines.transcriber.pid).kill()
    assert speaks("Where is the ladder").known
    assert speaks("The hose is in the garden").sources[0].transcripts


def test_the_sound_stays_the_same_through_a_pause_so_that_it_is_heard_only_once():
    pauses, loud = Pauses(), np.random.default_rng(1).standard_normal(SPEECH_RATE // 25).astype("f") / 9
    for block in [loud] * 5 + [loud / 100] * 2:
        pauses.add(block)
    assert pauses.paused is None
    pauses.add(loud / 100)
    first = pauses.paused
    pauses.add(loud / 100)
    assert first and pauses.sound() is first
    pauses.add(loud / 10)
    assert pauses.paused is None and len(pauses.sound()) > len(first)


def test_a_spelling_mends_an_item_and_never_a_digit(talk):
    talk("add zorta to the shopping list")
    assert talk.then("no it's spelled z a a t a r").changed.added[0].text == "zaatar"
    talk("the number for my aunt is oh one six one oh three")
    assert "aoife one" not in talk.then("that's spelt a o i f e").reply


def test_a_repetition_is_left_out_however_sure_whisper_is(hears):
    assert hears("the rake is in the barn", "The rake is in the barn" + " r" * 40).heard == "the rake is in the barn"
