"""People, reminders and everyday controls, from Piper's voice through Vosk."""

import base64
import time

import numpy as np

from audio.recognizer import Heard, Reading
from daemon.appliance.events import State
from daemon.control.session import Session
from tests.rig import eventually
from tests.rig.person import wav
from tests.rig.sound_card import RATE


def test_a_households_day_in_clips(app, person):
    session = Session(app)
    for hour, said, reply in (
        (9, "this is david", "Hello, David"),
        (9, "my passport is in the kitchen", "Got it"),
        (9, "keep this private", "private"),
        (9, "my wallet is in the garden", "Got it"),
        (10, "this is mary", "Hello, Mary"),
        (10, "my wallet is in the office", "Got it"),
        (10, "where is my passport", "haven't told me"),
        (11, "where is my wallet", "Who is speaking"),
        (11, "this is david", "garden"),
        (11, "what do you know about mary", "office"),
        (12, "remind me on thursday at six to water the garden", "Thursday, March 5th at 6 pm"),
        (12, "remind me every morning at eight to walk the dog", "every day"),
        (12, "set a timer for three hours and ten minutes", "3 hours and 10 minutes"),
        (12, "what are my reminders", "dog"),
        (12, "cancel the reminder about the dog", "Cancelled"),
        (12, "what's on this week", "water"),
        (13, "what time is it", "1 pm"),
        (13, "what's the date", "March 2nd"),
        (16, "what can you do", "Time's up"),
        (16, "snooze for five minutes", "5 minutes"),
    ):
        sound = base64.b64encode(wav(person.says(said))).decode()
        response = session.hear(audio=sound, at=f"2026-03-02T{hour:02}:00:00")
        assert reply in response["reply"], (said, response)
    assert app.journal.all.count() == 3


def test_a_timer_chimes_speaks_and_holds_the_light_until_a_press(start, person):
    with start() as box, box.card.recording() as played:
        box.speak(person.says("set a timer for five seconds"))
        box.reaches(State.WAITING)
        assert "time's up" in person.hears(played()[-4 * RATE :]).replace("times", "time's")
        time.sleep(1.5)
        assert box.states[-1] is State.WAITING
        box.hold(0.15)
        box.reaches(State.READY)
        eventually(lambda: not any(memory.live for memory in box.app.journal.all.after()), 10)


def test_again_slower_and_louder(start, person, environ):
    environ({"MYNAH_AUDIO_CHIMES": "false"})
    with start() as box:

        def sound_of(said):
            with box.card.recording() as played:
                box.turn(person.says(said))
                loud = np.flatnonzero(np.abs(sound := played()) > 0.01)
            return sound[loud[0] : loud[-1]]

        box.turn(person.says("the ladder is in the garden"))
        usual, slower, louder = map(sound_of, ("say that again", "speak more slowly", "speak louder"))
        assert set(box.replies) == {"Got it: the ladder is in the garden."}
        assert len(slower) > 1.04 * len(usual) and louder.std() > 1.2 * slower.std()


def test_a_misheard_order_is_carried_out_and_a_garbled_one_is_not_kept(talk):
    timer = Heard("set a tiger for five minutes", 0.8, False, b"", (Reading("set a timer for five minutes", -1),))
    assert talk(timer).reply.startswith("Timer set for 5 minutes")
    assert "kept nothing" in talk(Heard("a pair time camping list", 0.6, False, b"")).reply
    assert talk.app.journal.all.count() == 0
