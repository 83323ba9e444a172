"""How well people's recordings are heard, and how long Whisper takes over each: Mynah, and the peer faster-whisper.

python -m benchmarks.hearing VOICES [--room] [--peer]

VOICES is as for `benchmarks.room`, with a folder `check` of clips and their `manifest.tsv`.
The peer needs the extra `bench`.
"""

import argparse
import csv
import io
import json
import re
import statistics
import tempfile
import time
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import jiwer
import soundfile
from num2words import num2words

from audio import SPEECH_RATE
from audio.clips import hear_clip
from benchmarks.replay import new_app
from benchmarks.room import in_a_room, read

DIGITS = dict(zip("zero one two three four five six seven eight nine oh o".split(), "012345678900", strict=True))
SAME = {"mr": "mister", "mrs": "missus", "dr": "doctor", "ok": "okay"}
OF_CODES = "an4"  # the source that has only numbers, dates and spellings


def words(text):
    found = re.findall(r"\d+|[a-z]+", text.lower().replace("'", "").replace("’", ""))
    spelt = " ".join(num2words(int(word[:15])) if word.isdigit() else SAME.get(word, word) for word in found)
    return " ".join(re.findall("[a-z]+", spelt))


def code(text):
    """A string of single digits or letters, however it is written. None for anything else."""
    found = re.findall(r"\d|[a-z]+", text.lower())
    if all(word.isdigit() or word in DIGITS for word in found):
        return "".join(DIGITS.get(word, word) for word in found)
    return "".join(found) if len(found) == 1 or all(len(word) == 1 for word in found) else None


def scores(rows, heard):
    pairs = [(row["source"] == OF_CODES, row["transcript"], text) for row, text in zip(rows, heard, strict=True)]
    said, prose = zip(*((words(said), words(text)) for is_code, said, text in pairs if not is_code), strict=True)
    codes = [code(said) == code(text) for is_code, said, text in pairs if is_code and code(said)]
    return {"words_wrong": round(jiwer.wer(list(said), list(prose)), 3), "codes_right": f"{sum(codes)} of {len(codes)}"}


def by_mynah(clips):
    """The time is that of the second hearing, as if none of it were done in a pause before the release."""
    with tempfile.TemporaryDirectory() as folder, closing(new_app(folder, {"MYNAH_MODEL_LLM": "none"})) as app:
        dialogue = app.dialogue()
        for number, samples in enumerate(clips):
            soundfile.write(file := io.BytesIO(), samples, SPEECH_RATE, format="WAV")
            heard, began = hear_clip(app.engines.recognizer, file.getvalue()), time.monotonic()
            if in_turn := dialogue.box.in_turn():
                in_turn.merged(heard, heard.text)
            took = time.monotonic() - began
            yield dialogue.respond(heard, datetime(2026, 3, 2) + timedelta(hours=number)).heard, took


def by_the_peer(clips, model):
    from faster_whisper import WhisperModel

    whisper = WhisperModel(model)
    for samples in clips:
        began = time.monotonic()
        yield " ".join(each.text for each in whisper.transcribe(samples.astype("f"))[0]), time.monotonic() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("voices", type=Path)
    parser.add_argument("--room", action="store_true")
    parser.add_argument("--peer", nargs="?", const="base.en", metavar="MODEL", help="its name, or a folder")
    options = parser.parse_args()
    with (options.voices / "check/manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    clips = [read(options.voices / "check" / row["file"]) for row in rows]
    if options.room:
        clips = [in_a_room(clip, row["file"], options.voices) for clip, row in zip(clips, rows, strict=True)]
    heard, seconds = zip(*(by_the_peer(clips, options.peer) if options.peer else by_mynah(clips)), strict=True)
    print(json.dumps(scores(rows, heard) | {"median_ms": round(1000 * statistics.median(seconds))}))


if __name__ == "__main__":
    main()
