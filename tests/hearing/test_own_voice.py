"""The box as a process, on the virtual sound card."""

import numpy as np

from tests.rig import HEARS_TWICE
from tests.rig.processes import Daemon, call
from tests.rig.sound_card import RATE

STEP = RATE // 100


def loudness(samples):
    """Opus keeps a sound's shape, and not its waveform."""
    return np.sqrt(np.square(samples[: len(samples) // STEP * STEP]).reshape(-1, STEP).mean(axis=1))


def best_match(part, whole):
    """The highest correlation of the part with any stretch of the whole."""
    part, whole = loudness(part), np.pad(loudness(whole), (0, len(part) // STEP))
    stretches = np.lib.stride_tricks.sliding_window_view(whole, len(part))
    return max(np.corrcoef(part, stretch)[0, 1] for stretch in stretches if stretch.std())


def test_the_speaker_plays_the_users_own_recording_when_the_answer_is_in_doubt(card, person, tmp_path, environ):
    environ(HEARS_TWICE | {"MYNAH_MODEL_LLM": "none"})
    # The box has the same voice. A pause that it would never make marks the recording as the user's.
    pause = np.zeros(RATE * 6 // 10, np.float32)
    statement = np.concatenate([person.says("The window cleaner"), pause, person.says("is called Wojtek Szczepanski")])
    with Daemon(card, tmp_path / "log") as box:
        confirmation = box.turn(statement)
        call("settle")
        answer = box.turn(person.says("What is the window cleaner called"))
    assert best_match(statement, answer) > 0.9 > 0.75 > best_match(statement, confirmation)
    assert "window" not in (tmp_path / "log").read_text()
