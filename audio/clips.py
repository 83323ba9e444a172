"""Sound in files."""

import io

import numpy as np
import soundfile

from audio import AudioError, Samples
from audio.devices import BLOCK_S
from audio.recognizer import Heard, Recognizer

MAX_CLIP_S = 120
MIN_RATE = 1_000


def hear_clip(recognizer: Recognizer, content: bytes) -> Heard:
    """Hear a sound file by the same path, block for block, as the microphone."""
    try:
        with soundfile.SoundFile(io.BytesIO(content)) as clip:
            rate = clip.samplerate
            if clip.frames > MAX_CLIP_S * rate:
                raise AudioError(f"The clip is longer than the limit of {MAX_CLIP_S} seconds.")
            if rate < MIN_RATE:
                raise AudioError(f"The clip's sample rate of {rate} Hz is too low for speech.")
            frames = np.nan_to_num(clip.read(dtype="float32", always_2d=True))
    except soundfile.LibsndfileError as error:
        raise AudioError(f"The clip is not audio that can be read: {error.error_string}") from None
    transcription = recognizer.begin(rate)
    step = int(rate * BLOCK_S["input"])
    for start in range(0, len(frames), step):
        transcription.feed(frames[start : start + step])
    return transcription.finish()


def decode_clip(content: bytes) -> tuple[Samples, int]:
    samples, rate = soundfile.read(io.BytesIO(content), dtype="float32", always_2d=True)
    return samples[:, 0], rate
