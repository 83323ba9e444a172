"""Puts clips into a measured room, with recorded kitchen noise 15 dB under the speech.

python -m benchmarks.room VOICES CLIPS NOISY

VOICES has the folders `rooms` and `noise`, which are other people's recordings. CLIPS was made by households/speak.py.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np
import soundfile
import soxr

from audio import SPEECH_RATE

SNR_DB = 15


def read(file):
    samples, rate = soundfile.read(file, always_2d=True)
    return soxr.resample(samples[:, 0], rate, SPEECH_RATE)


def in_a_room(speech, name, voices):
    """The same name always gets the same room and the same stretch of noise."""
    dice = np.random.default_rng(zlib.crc32(name.encode()))
    response, noise = (read(dice.choice(sorted((voices / kind).iterdir()))) for kind in ("rooms", "noise"))
    size = len(speech) + len(response)
    speech = np.fft.irfft(np.fft.rfft(speech, size) * np.fft.rfft(response, size), size)[: len(speech)]
    noise = np.resize(np.roll(noise, dice.integers(len(noise))), len(speech))
    mixed = speech + noise * speech.std() / noise.std() / 10 ** (SNR_DB / 20)
    return 0.5 * mixed / np.abs(mixed).max()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("voices", "clips", "noisy"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    for file in sorted(options.clips.glob("*/*.wav")):
        name = file.relative_to(options.clips)
        (options.noisy / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(options.noisy / name, in_a_room(read(file), str(name), options.voices), SPEECH_RATE)


if __name__ == "__main__":
    main()
