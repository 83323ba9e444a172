"""Word error rate on human recordings: Vosk alone, and through Mynah's audio path.

python -m benchmarks.speech FOLDER        FOLDER holds manifest.tsv and the clips that it names
"""

import csv
import io
import json
import sys
from pathlib import Path

import jiwer
import numpy as np
import soundfile
import soxr

from audio import SPEECH_RATE, Samples, chimes
from audio.clips import hear_clip
from audio.recognizer import Recognizer
from daemon.system.home import models_folder

CARD_RATE = 48_000


def vosk_alone(recognizer: Recognizer, samples: Samples, rate: int) -> str:
    with recognizer.decoder() as decoder:
        decoder.AcceptWaveform((soxr.resample(samples, rate, SPEECH_RATE).clip(-1, 1) * 32767).astype("<i2").tobytes())
        return str(json.loads(decoder.FinalResult())["alternatives"][0]["text"])


def through_mynah(recognizer: Recognizer, samples: Samples, rate: int) -> str:
    file = io.BytesIO()
    soundfile.write(file, samples, rate, "PCM_32", format="WAV")
    return hear_clip(recognizer, file.getvalue()).text


def quiet_i2s_card(recognizer: Recognizer, samples: Samples, rate: int) -> str:
    live = soxr.resample(samples, rate, CARD_RATE) * 0.03 + 0.05
    return through_mynah(recognizer, np.column_stack([np.zeros_like(live), live]), CARD_RATE)


def under_the_chime(recognizer: Recognizer, samples: Samples, rate: int) -> str:
    mixed = soxr.resample(samples, rate, chimes.RATE)
    start = chimes.RATE // 10
    mixed[start : start + len(chimes.LISTENING)] += chimes.LISTENING
    return through_mynah(recognizer, mixed.clip(-1, 1), chimes.RATE)


def main() -> None:
    folder = Path(sys.argv[1])
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    clips = [soundfile.read(folder / row["file"], dtype="float32") for row in rows]
    recognizer = Recognizer(models_folder() / "vosk-small-en")
    for path in (vosk_alone, through_mynah, quiet_i2s_card, under_the_chime):
        heard = [path(recognizer, *clip) for clip in clips]
        print(f"{path.__name__}: {jiwer.wer([row['transcript'] for row in rows], heard):.1%}", flush=True)


if __name__ == "__main__":
    main()
