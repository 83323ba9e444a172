"""Has Piper say household sentences, numbers and spellings: `python -m training.voices FOLDER VOICE.onnx...`.

FOLDER gets the clips and a `manifest.tsv`, for `training.transcriber`.
"""

import argparse
import csv
import json
import random
import re
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile
import soxr
from num2words import num2words
from piper import PiperConfig, PiperVoice, SynthesisConfig

from audio import SPEECH_RATE
from audio.onnx import open_session
from daemon.language.data import read_items, read_medicines
from daemon.language.en.speech import say_digits
from training.examples import HOUSEHOLDS, utterances
from training.frames import lines

AS_SPOKEN = re.compile(r"[a-z' ]{2,90}")
LETTERS = re.compile(r"\b(?<!')[a-z](?: [a-z]\b(?!'))+")
ACCENTS = ("en-us", "en-us", "en", "en-gb-scotland")  # espeak's, whose sounds the voice then says


def sentences(count: int, chance: random.Random) -> list[str]:
    told = [json.loads(line)["say"] for file in sorted(HOUSEHOLDS.glob("en-*.jsonl")) for line in file.open()]
    misheard = {example.text for example in utterances("en", "train", "misheard")}
    orders = [example.text for example in utterances("en", "train") if example.text not in misheard]
    care = [" ".join(clause.text for clause in line) for line in lines("en", held_out=False)]
    names = sorted({name for each in utterances("en", "train") for name in each.slot("person") + each.slot("speaker")})
    shares = ((told, 0.45), (orders, 0.25), (care, 0.1), (list(_codes(count, names, chance)), 0.2))
    pools = ((sorted(filter(AS_SPOKEN.fullmatch, set(pool))), share) for pool, share in shares)
    chosen = [line for pool, share in pools for line in chance.sample(pool, min(len(pool), int(share * count)))]
    return chance.sample(chosen, len(chosen))


def _codes(count: int, names: list[str], chance: random.Random) -> Iterator[str]:
    medicines, items = sorted(read_medicines("en")), sorted(read_items("en"))
    for _ in range(count):
        digits = say_digits("".join(chance.choices("0123456789", k=chance.choice((3, 4, 4, 5, 6, 7, 10, 11)))))
        digits = digits.replace(",", "").replace("zero", chance.choice(("zero", "oh")))
        name, medicine = chance.choice(names), chance.choice(medicines)
        letters = " ".join(filter(str.isalpha, chance.choice((name, name, chance.choice(items)))[:10]))
        amount = num2words(chance.choice((chance.randrange(1, 20), chance.randrange(20, 100, 5), 250, 500)))
        amount = amount.replace("-", " ")
        yield chance.choice((
            digits, f"{name}'s number is {digits}", f"the code is {digits}", letters, f"that's spelt {letters}",
            f"{name} takes {amount} milligrams of {medicine}", f"is {name} on {medicine}",
            f"we need {chance.choice(items)} and {chance.choice(items)}",
        ))  # fmt: skip


def spoken(text: str, voice: PiperVoice, chance: random.Random) -> np.ndarray:
    """Played faster or slower, a voice also changes its pitch and its size."""
    size = chance.uniform(0.85, 1.15)
    voice.config.espeak_voice = chance.choice(ACCENTS)
    delivery = SynthesisConfig(
        length_scale=size * chance.uniform(0.85, 1.15),
        noise_scale=chance.uniform(0, 0.7),
        noise_w_scale=chance.uniform(0, 0.8),
    )
    written = LETTERS.sub(lambda run: ", ".join(run[0].upper().split()) + ",", text).rstrip(",")
    samples = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(f"{written}.", delivery)])
    quiet = [int(chance.uniform(0.05, 0.5) * SPEECH_RATE) for _ in "ab"]
    return np.pad(0.7 * soxr.resample(samples, voice.config.sample_rate * size, SPEECH_RATE), quiet)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("voices", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    configs = {path: PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes())) for path in options.voices}
    voices = {path: PiperVoice(open_session(path, 1, keep_buffers=True), config) for path, config in configs.items()}
    options.folder.mkdir(parents=True, exist_ok=True)
    with (options.folder / "manifest.tsv").open("w", buffering=1) as file:
        manifest = csv.writer(file, delimiter="\t", lineterminator="\n")
        manifest.writerow(("file", "source", "speaker", "transcript"))
        for number, (text, path) in enumerate(zip(sentences(options.count, chance), cycle(options.voices))):
            soundfile.write(options.folder / f"{number}.flac", spoken(text, voices[path], chance), SPEECH_RATE)
            manifest.writerow((f"{number}.flac", "piper", path.stem, text))


if __name__ == "__main__":
    main()
