"""Finds how the box mishears the English examples: `python -m training.mishearing VOSK WHISPER VOICE.onnx...`.

Piper says a sample of them, in made-up rooms. The lines that come back changed, from Vosk alone or from both
recognisers, go to `train/misheard.txt` with their slots carried over, and the changed words to `confusions.json`.
"""

import json
import random
import re
import sys
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import cycle, groupby
from pathlib import Path

import numpy as np
import soxr
from numpy.random import default_rng

from audio import SPEECH_RATE, Samples
from audio.recognizer import Recognizer
from audio.voice import Voice
from audio.whisper import Whisper
from daemon.hearing.merging import Merger
from daemon.language import load_language
from daemon.language.en import hearing
from training.examples import UTTERANCES, Example, utterances
from training.rooms import in_a_room

SAMPLE = 700
SEED = 1
AS_SPOKEN = re.compile(r"[a-z' ]{1,60}")
STILL_LIKE_IT = 0.6  # a line that has lost more than this could mean anything
FOLDER = UTTERANCES / "en"


def as_heard(example: Example, heard: str, confusions: dict[str, list[str]]) -> Example | None:
    said = [(number, word) for number, (_, words) in enumerate(example.parts) for word in words.split()]
    matcher, placed = SequenceMatcher(None, [word for _, word in said], heard.split()), []
    for change, start, end, first, last in matcher.get_opcodes():
        words = heard.split()[first:last]
        placed += [(said[min(start + n, max(start, end - 1), len(said) - 1)][0], w) for n, w in enumerate(words)]
        if change == "replace" and end - start == 1:
            confusions[said[start][1]].append(" ".join(words))
    if not STILL_LIKE_IT <= matcher.ratio() < 1:
        return None
    runs = (
        (example.parts[part][0], " ".join(word for _, word in run)) for part, run in groupby(placed, lambda p: p[0])
    )
    return example.with_markup(" ".join(f"[{slot} {words}]" if slot else words for slot, words in runs))


def main() -> None:
    recognizer, whisper = Recognizer(Path(sys.argv[1])), Whisper(Path(sys.argv[2]), 1)
    voices, english, chance = [Voice(Path(path), 1) for path in sys.argv[3:]], load_language("en"), default_rng(SEED)
    merger, talkers = Merger(hearing, english.tokens, lambda _: False, trained=True), list[Samples]()
    (FOLDER / "train/misheard.txt").unlink(missing_ok=True)
    spoken = [example for example in utterances("en", "train") if AS_SPOKEN.fullmatch(example.text)]
    confusions: dict[str, list[str]] = defaultdict(list)
    lines: dict[str, list[str]] = defaultdict(list)
    for example, voice in zip(random.Random(SEED).sample(spoken, SAMPLE), cycle(voices)):
        talkers.append(soxr.resample(np.concatenate(list(voice.say([example.text]))), voice.rate, SPEECH_RATE))
        transcription = recognizer.begin(SPEECH_RATE)
        transcription.feed(in_a_room(talkers[-1], talkers, chance)[:, None])
        first = transcription.finish()
        merged = merger.merge_whole(first.text, hearing.as_spoken(whisper.transcribe(first.sound, ()), first.text))
        for changed in filter(
            None, (as_heard(example, each, confusions) for each in sorted({merged.text, first.text}))
        ):
            lines[f"# {example.labels[0]}" + (example.context and f" @{example.context}")].append(changed.markup)
    groups = ("\n".join([header, *group]) for header, group in sorted(lines.items()))
    (FOLDER / "train/misheard.txt").write_text("\n".join(groups) + "\n")
    (FOLDER / "confusions.json").write_text(json.dumps(confusions, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
