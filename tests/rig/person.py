"""Someone who speaks to the box and listens to it, by way of Piper and Vosk."""

import io

import numpy as np
import soundfile
import soxr

from audio.clips import hear_clip
from audio.recognizer import Recognizer
from audio.voice import Voice
from tests.rig import MODELS
from tests.rig.sound_card import RATE


def wav(samples, rate=RATE, subtype="PCM_16"):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, subtype, format="WAV")
    return file.getvalue()


class Person:
    def __init__(self):
        self.voice = Voice(next((MODELS / "kristin").glob("*.onnx")), threads=2)
        self.ears = Recognizer(MODELS / "vosk-small-en")

    def says(self, text):
        """With no silence before or after."""
        samples = soxr.resample(np.concatenate(list(self.voice.say([text + "."]))), self.voice.rate, RATE)
        loud = np.flatnonzero(np.abs(samples) > 0.01)
        return samples[loud[0] : loud[-1]]

    def hears(self, samples):
        return hear_clip(self.ears, wav(samples)).text
