"""Clips as a microphone across a kitchen would take them: with reverberation, and noise 15 dB under the speech.

python -m benchmarks.room CLIPS NOISY        CLIPS was made by households/speak.py. Needs the extra `bench`
"""

import argparse
import zlib
from pathlib import Path

import numpy as np
import pyroomacoustics
import soundfile
import soxr
from scipy import signal

RATE = 16_000
KITCHEN = (4.5, 3.5, 2.5)  # metres
MICROPHONE, SINK = (0.4, 1.7, 1.0), (3.9, 0.5, 1.0)
REVERBERATION_S = 0.4
SNR_DB = 15


def responses(speaker):
    """How the room carries sound to the microphone, from the speaker and from the sink."""
    absorption, order = pyroomacoustics.inverse_sabine(REVERBERATION_S, KITCHEN)
    room = pyroomacoustics.ShoeBox(KITCHEN, RATE, materials=pyroomacoustics.Material(absorption), max_order=order)
    room.add_source(speaker).add_source(SINK).add_microphone(MICROPHONE)
    room.compute_rir()
    return room.rir[0]


def kitchen_noise(length, chance):
    """Synthetic: a fridge's hum, an extractor fan, a running tap, and crockery."""
    time = np.arange(length) / RATE

    def band(low, high):
        return signal.sosfilt(signal.butter(2, (low, high), "band", fs=RATE, output="sos"), chance.normal(size=length))

    hum = sum(np.sin(2 * np.pi * 50 * harmonic * time) / harmonic for harmonic in range(1, 7))
    tap = band(1000, 6000) * (1 + 0.4 * np.sin(2 * np.pi * chance.uniform(2, 6) * time))
    crockery = np.zeros(length)
    for start in chance.integers(length, size=1 + length // RATE):
        since = time[: length - start]
        crockery[start:] += np.exp(-40 * since) * np.sin(
            2 * np.pi * np.outer(chance.uniform(1500, 5500, 3), since)
        ).sum(0)
    return sum(chance.uniform(0.3, 1) * part / part.std() for part in (hum, band(80, 900), tap, crockery))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clips", type=Path)
    parser.add_argument("noisy", type=Path)
    options = parser.parse_args()
    places = [responses(place) for place in ((1.2, 1.5, 1.6), (1.6, 2.4, 1.6), (2.2, 1.2, 1.5))]  # 1 to 2 metres off
    for file in sorted(options.clips.glob("*/*.wav")):
        name = file.relative_to(options.clips)
        chance = np.random.default_rng(zlib.crc32(str(name).encode()))
        from_speaker, from_sink = places[chance.integers(len(places))]
        samples = soxr.resample(*soundfile.read(file), RATE)
        speech = signal.fftconvolve(samples, from_speaker)[: len(samples)]
        noise = signal.fftconvolve(kitchen_noise(len(speech), chance), from_sink)[: len(speech)]
        mixed = speech + noise * speech.std() / noise.std() / 10 ** (SNR_DB / 20)
        (options.noisy / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(options.noisy / name, 0.5 * mixed / np.abs(mixed).max(), RATE)


if __name__ == "__main__":
    main()
