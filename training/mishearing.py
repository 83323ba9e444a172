"""Finds how Vosk mishears the English examples: `python -m training.mishearing VOSK_FOLDER VOICE.onnx...`.

Piper says a sample of them. The lines that come back changed are written to `train/misheard.txt`, with their
slots carried over, and the words that were changed to `confusions.json`.
"""

import json
import random
import re
import sys
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import cycle, groupby
from pathlib import Path

from audio.recognizer import Recognizer
from audio.voice import Voice
from training.examples import UTTERANCES, Example, utterances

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
    recognizer, voices = Recognizer(Path(sys.argv[1])), [Voice(Path(path), 1) for path in sys.argv[2:]]
    (FOLDER / "train/misheard.txt").unlink(missing_ok=True)
    spoken = [example for example in utterances("en", "train") if AS_SPOKEN.fullmatch(example.text)]
    confusions: dict[str, list[str]] = defaultdict(list)
    lines: dict[str, list[str]] = defaultdict(list)
    for example, voice in zip(random.Random(SEED).sample(spoken, SAMPLE), cycle(voices)):
        transcription = recognizer.begin(voice.rate)
        for samples in voice.say([example.text]):
            transcription.feed(samples[:, None])
        if changed := as_heard(example, transcription.finish().text, confusions):
            lines[f"# {example.labels[0]}" + (example.context and f" @{example.context}")].append(changed.markup)
    groups = ("\n".join([header, *group]) for header, group in sorted(lines.items()))
    (FOLDER / "train/misheard.txt").write_text("\n".join(groups) + "\n")
    (FOLDER / "confusions.json").write_text(json.dumps(confusions, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
