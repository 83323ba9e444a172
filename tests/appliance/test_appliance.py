"""The state machine with mock pins, on the virtual sound card, with every engine real."""

import time
from contextlib import closing

import numpy as np
import vosk
from gpiozero.pins.mock import MockPin, MockSPIDevice

from audio import cards, devices
from audio.devices import FALLBACK_RATES
from daemon.appliance import machine
from daemon.appliance.events import Events, State
from daemon.appliance.light import LOOKS, Light
from daemon.appliance.panel import Panel
from daemon.control.session import Session
from daemon.journal import messages
from daemon.settings import PinSettings, load_settings
from tests.rig import eventually
from tests.rig.sound_card import RATE

STATEMENT = "people left the green ladder in the garden"
TURN = [State.LISTENING, State.THINKING, State.SPEAKING, State.READY]


def wrap_stream(monkeypatch, sounddevice, kind, change):
    """Injects a fault: `change` may alter the options with which the real stream is opened."""
    real = getattr(sounddevice, kind)
    monkeypatch.setattr(sounddevice, kind, lambda **options: real(**change(options)))


def colours_shown(pins):
    """Which of red, green and blue were lit together for more than an instant, in order."""
    changes = []
    for channel, number in enumerate((22, 23, 24)):
        times = np.cumsum([state.timestamp for state in pins.pin(number).states])
        changes += [(at, channel, state.state > 0) for at, state in zip(times, pins.pin(number).states, strict=True)]
    changes.sort()
    lit, shown = [False] * 3, []
    for (at, channel, on), (until, *_) in zip(changes, [*changes[1:], (np.inf,)], strict=True):
        lit[channel] = on
        colour = "".join(name for name, on in zip("rgb", lit, strict=True) if on)
        if colour and until - at > 0.01 and shown[-1:] != [colour]:
            shown.append(colour)
    return shown


def test_the_led_follows_a_turn(start, person, pins):
    for number in (22, 23, 24):
        pins.pin(number)  # made together, so that their clocks agree
    with start() as box:
        box.turn(person.says(STATEMENT))
        time.sleep(0.2)
        assert box.states == [State.STARTING, State.READY, *TURN]
        shown = iter(colours_shown(pins))
        assert all(colour in shown for colour in ["rgb", "g", "b", "rg", "gb", "g"]), colours_shown(pins)


def test_a_single_led_tells_the_states_apart_by_rhythm(pins):
    assert len({look.rhythm for look in LOOKS.values()}) == len({look.colour for look in LOOKS.values()}) == len(State)
    light, pin = Light(PinSettings(led=(22,))), pins.pin(22)
    light.show(State.THINKING)
    eventually(lambda: [state.state for state in pin.states][-3:] == [1, 0, 1])
    light.show(State.LISTENING)
    pin.clear_states()
    time.sleep(0.3)
    assert [state.state for state in pin.states] == [1]
    light.close()


def test_a_48k_stereo_card_with_one_quiet_offset_channel(start, person, sounddevice, monkeypatch):
    def only_48k_stereo(options):
        if (options["samplerate"], options["channels"]) != (48_000, 2):
            raise sounddevice.PortAudioError("Invalid sample rate")
        return options

    wrap_stream(monkeypatch, sounddevice, "InputStream", only_48k_stereo)
    live = np.pad(person.says(STATEMENT), RATE // 4) * 0.03 + 0.02
    with start() as box:
        box.turn(np.column_stack([np.zeros_like(live), live]))
        assert box.kept == [STATEMENT]


def test_first_and_last_words_are_heard_and_the_chime_is_not(start, person, environ):
    environ({"PULSE_SINK": "room"})
    with start() as box:
        box.turn(person.says(STATEMENT))
        assert box.kept == [STATEMENT]
        with box.card.recording("room.monitor") as played:
            box.press()
            eventually(lambda: np.abs(played()).max() > 0.05)  # the chime did reach the microphone
            box.release()
        box.reaches(State.READY)
        assert box.kept == [STATEMENT]


def test_a_word_survives_an_output_that_drops_its_first_half_second(card, person, sounddevice, monkeypatch):
    from audio.speaker import Speaker

    def waking_late(options):
        fill, played = options["callback"], [0]

        def callback(block, frames, *rest):
            fill(block, frames, *rest)
            if played[0] < options["samplerate"] / 2:
                block.fill(0)
            played[0] += frames

        return options | {"callback": callback}

    wrap_stream(monkeypatch, sounddevice, "OutputStream", waking_late)
    word = person.says("Seven")
    with card.recording() as played:
        speaker = Speaker("pulse")
        speaker.open()
        speaker.play(word, RATE)
        eventually(lambda: not speaker.busy)
        speaker.close()
        assert person.hears(played()) == "seven"


def test_a_press_in_mid_reply_stops_it_and_none_of_it_is_kept(start, person, environ):
    environ({"PULSE_SINK": "room"})
    with start() as box:
        box.speak(person.says(STATEMENT))
        box.reaches(State.SPEAKING)
        time.sleep(1)
        box.turn(np.pad(person.says("the car needs new tires"), (RATE // 2, 0)))
        assert box.kept == [STATEMENT, "the car needs new tires"]
        assert box.states[-8:] == [State.READY, *TURN[:3], *TURN]


def test_a_message_waits_until_it_has_been_played_to_its_end(start, person):
    with start() as box:
        Session(box.app).leave_message("david", "the van is booked")
        box.speak(person.says("this is david"))
        box.reaches(State.SPEAKING)
        box.hold(0.1)  # a tap, which means "hush"
        box.reaches(State.READY)
        box.turn(person.says("this is david"))
        assert [reply for reply in box.replies if "van" in reply][1:]
        eventually(lambda: not messages.waiting(box.app.journal.all))


def test_a_recogniser_slower_than_real_time_loses_nothing(start, person, monkeypatch):
    real = vosk.KaldiRecognizer.AcceptWaveform

    def at_half_speed(decoder, sound):
        time.sleep(len(sound) / 16_000)
        return real(decoder, sound)

    monkeypatch.setattr(vosk.KaldiRecognizer, "AcceptWaveform", at_half_speed)
    with start() as box:
        box.turn(person.says(STATEMENT))
        assert box.kept == [STATEMENT]


def test_the_led_shows_speaking_until_a_slow_output_has_finished(start, person, sounddevice, monkeypatch):
    wrap_stream(monkeypatch, sounddevice, "OutputStream", lambda options: options | {"latency": 1.0})
    with start() as box, box.card.recording() as played:
        box.turn(person.says(STATEMENT))
        until_ready = played()
        time.sleep(1.5)
        assert np.abs(played()[len(until_ready) :]).max() < 0.01
        assert person.hears(until_ready).endswith("in the garden")


def test_a_bouncing_button_makes_one_turn(start, person):
    speech = person.says(STATEMENT)
    with start() as box:
        box.bounce(box.press, box.release)
        box.reaches(State.LISTENING)
        box.card.play(speech)
        box.bounce(box.release, box.press)
        box.reaches(State.READY)
        assert box.states[2:] == TURN
        assert box.kept == [STATEMENT]


def test_a_knock_gets_nothing_and_a_tap_gets_advice(start):
    with start() as box:
        for held_s, states, replies in (
            (0.03, [State.LISTENING, State.READY], []),
            (0.12, TURN, ["Hold the button down while you speak."]),
        ):
            box.states.clear()
            box.hold(held_s)
            box.reaches(State.READY)
            assert (box.states, box.replies, box.kept) == (states, replies, [])


def test_a_stuck_button_shows_a_fault_and_keeps_nothing(start, person, environ):
    environ({"MYNAH_AUDIO_MAX_PRESS_S": 2})
    with start() as box:
        box.press()
        box.card.play(person.says(STATEMENT))
        box.reaches(State.FAULT)
        assert "down for 2 seconds" in eventually(lambda: box.replies)[0]
        box.release()
        box.reaches(State.READY)
        assert box.kept == []


def test_what_is_said_with_the_button_up_is_not_heard(start, person):
    with start() as box:
        box.card.play(person.says(STATEMENT))
        time.sleep(0.3)
        box.turn(np.zeros(RATE))
        assert "didn't hear" in box.replies[0]
        assert box.kept == []


def test_a_journal_that_cannot_be_written_is_never_confirmed(start, person):
    with start() as box:
        with box.app.journal.database.transaction() as connection:
            connection.execute("PRAGMA query_only = ON")
        box.speak(person.says(STATEMENT))
        box.reaches(State.FAULT)
        assert box.replies == ["I couldn't save that. The disk may be full."]


def test_a_card_that_is_busy_for_ten_opens_is_waited_for(start, person, sounddevice, monkeypatch):
    refusals = iter(range(10 * len(FALLBACK_RATES)))

    def busy(options):
        if next(refusals, None) is not None:
            raise sounddevice.PortAudioError("Device unavailable")
        return options

    monkeypatch.setattr(cards, "RETRY_S", 0)
    monkeypatch.setattr(machine, "IDLE_TICK_S", 0.05)
    wrap_stream(monkeypatch, sounddevice, "InputStream", busy)
    with start() as box:
        box.turn(person.says(STATEMENT))
        assert box.states[:3] == [State.STARTING, State.FAULT, State.READY] and box.kept == [STATEMENT]


def test_a_microphone_that_stops_in_mid_sentence_keeps_nothing_and_is_reopened(start, person, monkeypatch):
    monkeypatch.setattr(devices, "STALLED_AFTER_S", 1)
    with start() as box:
        box.press()
        box.card.play(person.says("dad takes two tablets"))
        device = box.app.hardware.cards.microphone.device
        device._stream.stop()
        eventually(lambda: device.silent_for_s > machine.CUT_OFF_S)
        box.release()
        assert "microphone" in eventually(lambda: box.replies)[0]
        eventually(lambda: box.states[-1] in (State.READY, State.FAULT))
        time.sleep(1)
        box.turn(person.says(STATEMENT))
        assert box.kept == [STATEMENT]


def test_the_respeaker_preset_drives_its_three_leds(pins, tmp_path):
    class Strip(MockSPIDevice):
        def on_bit(self):
            frames.append(self.rx_buf[-1])

    pins.pin_class = MockPin  # which the mock SPI pins are kinds of
    frames, settings = [], load_settings(tmp_path / "none", {"MYNAH_PRESET": "respeaker"})
    with Strip(11, 10, 9, 7), closing(Panel(settings.pins, Events())) as panel:
        assert panel.failure is None
        panel.show(State.LISTENING)
        eventually(lambda: len(frames) >= 160)
    blue, dark = np.packbits(np.array(frames, bool)).reshape(-1, 20)[[0, -1]].tolist()
    assert blue == [0] * 4 + [0xE8, 255, 0, 0] * 3 + [255] * 4 and dark[4:8] == [0xE8, 0, 0, 0]
    assert [LOOKS[State.FAULT].rhythm.brightness(at) for at in (0.1, 0.8, 1.5)] == [1, 0, 1]
