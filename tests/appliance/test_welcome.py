"""The first boot."""

import threading
from datetime import date, datetime, time

import numpy as np
import pytest

from audio import chimes
from audio.levels import Meter
from audio.recognizer import Heard
from daemon.appliance.events import Events, Shutdown, State
from daemon.appliance.welcome import Welcome
from daemon.cli import voice
from daemon.journal.records import Fact
from daemon.settings import Settings
from tests.rig import eventually
from tests.rig.box import Box
from tests.rig.languages import en
from tests.rig.sound_card import RATE

SAYS = en.phrases


@pytest.fixture(autouse=True)
def _a_pi(machine, environ):
    environ({"MYNAH_MODEL_LLM": "none"})


def new(app):
    return Welcome(app.home, app.journal, app.clock, SAYS)


def turn(welcome, text="hello there", level="good", reply="Hello."):
    welcome.before_turn()
    return welcome.after_turn(Heard(text, 1, False, b"", level=level), reply)


def tell(app):
    app.journal.record(Fact(text="the hose is in the shed", at=datetime.now()))


def test_a_new_box_greets_and_teaches_and_keeps_what_it_is_told_meanwhile(
    machine, card, pins, sounddevice, person, app, monkeypatch
):
    machine("run/systemd/timesync/synchronized", "")
    speech = person.says("the spare key is under the blue pot")
    monkeypatch.setattr(app.engines.voice, "say", lambda *_: [chimes.WORKING])  # or the test lasts as long as the talk
    box = Box(app, card, pins, events := Events())
    thread = threading.Thread(target=voice.run_box, args=(app, events, box), kwargs={"may_welcome": True})
    thread.start()
    try:
        eventually(lambda: box.replies == [SAYS.first_hello])
        box.reaches(State.READY)
        box.turn(speech)
        assert box.replies[2:] == [SAYS.first_heard_well, SAYS.first_lesson]
        assert len(box.kept) == 1 and "key" in box.kept[0]
    finally:
        events.put(Shutdown())
        thread.join()
    assert voice._welcome(app).is_over


def test_the_meter_tells_quiet_speech_and_clipping_from_good(person):
    def level(samples):
        meter, stereo = Meter(), np.stack([0 * samples, samples], axis=1) + 0.002  # as on I2S, with an offset
        for start in range(0, len(samples), RATE // 25):
            meter.add(stereo[start : start + RATE // 25])
        return meter.level

    speech = person.says("hello there")
    assert [level(np.clip(speech * gain, -1, 1)) for gain in (1, 0.02, 20)] == ["good", "good", "clipping"]
    assert level(np.concatenate([chimes.LISTENING, speech * 0.002])) == "quiet"


def test_it_gives_advice_on_the_microphone_and_then_asks_for_the_time(app):
    welcome = new(app)
    assert welcome.hello() == [SAYS.first_hello] and welcome.hello() == []
    assert turn(welcome, "", "quiet") == [SAYS.first_too_quiet, SAYS.first_again]
    assert turn(welcome, level="clipping") == [SAYS.first_clipping, SAYS.first_again]
    assert turn(welcome) == [SAYS.first_heard_well, SAYS.clock_unset]
    app.clock.set(date(2027, 3, 3), None)
    assert turn(welcome) == []
    app.clock.set(None, time(16))
    assert turn(welcome) == [SAYS.first_lesson] and welcome.is_over and turn(welcome) == []


def test_it_ends_though_nothing_is_mended_and_never_talks_over_a_question(app):
    welcome = new(app)
    assert turn(welcome, reply="When should it be?") == []
    tell(app)
    said = [sentence for _ in range(6) for sentence in turn(welcome, level="quiet")]
    assert said.count(SAYS.first_too_quiet) == 3 and said[-2:] == [SAYS.clock_unset, SAYS.first_lesson]


def test_it_waits_through_restarts_for_someone_to_answer_and_happens_once(app):
    new(app).hello()
    welcome = new(app)
    assert welcome.hello()
    turn(welcome)
    assert new(app).is_over


def test_a_home_with_memories_gets_none_however_late_they_come(app):
    greeted, waiting = new(app), new(app)
    greeted.hello()
    tell(app)
    assert turn(greeted) == [] and waiting.hello() == []
    app.home.welcomed.unlink()
    assert new(app).is_over and app.home.welcomed.exists()


def test_it_is_only_for_a_pi_and_a_setting_turns_it_off(app, machine):
    assert voice._welcome(app).hello_is_due
    app.settings = Settings(welcome=False)
    assert voice._welcome(app) is None
    app.settings = Settings()
    for model in ("Apple MacBook Air", None):
        machine("proc/device-tree/model", model)
        assert voice._welcome(app) is None


def test_what_it_teaches_works(talk):
    statement, question, undoing = "the spare key is under the blue pot", "where is the spare key", "forget that"
    assert all(said in SAYS.first_lesson for said in (statement, question, undoing))
    assert talk("hello there").reply == SAYS.greeting
    talk.tell(statement)
    assert "blue pot" in talk.answer(question)
    assert talk.then(undoing).category == "forget" and not talk(question).known
