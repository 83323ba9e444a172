"""Speech to text with an English Whisper on CTranslate2: slower than Vosk, and better.

`python -m audio.whisper FOLDER THREADS` answers a line of JSON with a line of JSON. See `audio.transcriber`.
"""

import base64
import io
import json
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import soundfile
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from tokenizers import Tokenizer

from audio import SPEECH_RATE, AudioError, Samples
from audio.transcriber import Word

FRAME, HOP = 400, 160
WINDOW = 30 * SPEECH_RATE  # all that the model takes at once
# It was trained on whole windows. A shorter one takes a third of the time, but with too little quiet it stammers.
LEAST_WINDOW, LEAST_QUIET = 12 * SPEECH_RATE, 4 * SPEECH_RATE
CUT_WITHIN = 8 * SPEECH_RATE
PAUSE = SPEECH_RATE // 5
BEAMS = 5
MOST_PROMPT_TOKENS = 100
TOKENS_A_SECOND = 8  # more than anyone says, so it ends a repetition that would never end
MOST_TOKENS = 448


class Whisper:
    def __init__(self, folder: Path, threads: int) -> None:
        try:
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            described = json.loads((folder / "preprocessor_config.json").read_bytes())
            self._filters = np.array(described["mel_filters"], np.float32)
        except Exception as error:  # the libraries' errors share no narrower base
            raise AudioError(f"{folder} is not a Whisper model as `mynah setup` makes one.") from error
        # A clip may be heard with a second prompt, and encoding takes most of the time.
        self._encoded = lru_cache(maxsize=1)(self._encode)

    def transcribe(self, clip: bytes, prompt: str) -> list[Word]:
        """`prompt` is taken for what was said just before, so its spellings and its style are followed."""
        return [word for sound, length in self._encoded(clip) for word in self._decode(sound, length, prompt)]

    def _encode(self, clip: bytes) -> list[tuple[Any, int]]:
        frames, rate = soundfile.read(io.BytesIO(clip), dtype="float32", always_2d=True)
        windows = list(_windows(soxr.resample(frames[:, 0], rate, SPEECH_RATE)))
        spectra = (ctranslate2.StorageView.from_array(self._spectrum(window)) for window in windows)
        return [(self._model.encode(each), len(window)) for each, window in zip(spectra, windows, strict=True)]

    def _spectrum(self, samples: Samples) -> Samples:
        """The log-mel spectrogram that Whisper was trained on."""
        length = min(WINDOW, max(LEAST_WINDOW, (len(samples) + LEAST_QUIET) // SPEECH_RATE * SPEECH_RATE))
        padded = np.pad(np.pad(samples, (0, length - len(samples))), FRAME // 2, "reflect")
        frames = sliding_window_view(padded, FRAME)[::HOP][:-1] * np.hanning(FRAME + 1)[:-1]
        mel = np.log10(np.maximum(self._filters @ np.square(np.abs(np.fft.rfft(frames))).T, 1e-10))
        return np.ascontiguousarray((np.maximum(mel, mel.max() - 8)[None] + 4) / 4, np.float32)

    def _decode(self, sound: Any, length: int, prompt: str) -> list[Word]:
        tokenizer, special = self._tokenizer, self._tokenizer.token_to_id
        before = tokenizer.encode(f" {prompt}", add_special_tokens=False).ids[-MOST_PROMPT_TOKENS:]
        start = [*([special("<|startofprev|>"), *before] if prompt else []), special("<|startoftranscript|>")]
        most = min(MOST_TOKENS, 2 * (len(start) + TOKENS_A_SECOND * (1 + length // SPEECH_RATE)))
        (found,) = self._model.generate(
            sound, [[*start, special("<|notimestamps|>")]], beam_size=BEAMS, max_length=most
        )
        if not (ids := found.sequences_ids[0]):
            return []
        chances = self._model.align(sound, start, [ids], max(length // HOP, 20))[0].text_token_probs
        pieces = [tokenizer.decode([id]) for id in ids]
        starts = [place for place, piece in enumerate(pieces) if not place or piece.startswith(" ")]
        return [
            Word(
                tokenizer.decode(ids[a:b]).strip(),
                min((chances[i] for i in range(a, b) if _is_said(pieces[i])), default=1),
            )
            for a, b in pairwise([*starts, len(ids)])
        ]


def _is_said(piece: str) -> bool:
    """Doubt about a comma is no doubt about the word."""
    return any(map(str.isalnum, piece))


def _windows(samples: Samples) -> Iterator[Samples]:
    """A long clip is cut at its quietest moments."""
    while len(samples) > WINDOW:
        loudness = np.square(samples[WINDOW - CUT_WITHIN : WINDOW]).reshape(-1, PAUSE).sum(axis=1)
        cut = WINDOW - CUT_WITHIN + int(loudness.argmin()) * PAUSE + PAUSE // 2
        yield samples[:cut]
        samples = samples[cut:]
    yield samples


def main() -> None:
    whisper = Whisper(Path(sys.argv[1]), int(sys.argv[2]))
    print("[]", flush=True)  # it has loaded
    for line in sys.stdin:
        clip, prompt = json.loads(line)
        print(json.dumps(whisper.transcribe(base64.b64decode(clip), prompt)), flush=True)


if __name__ == "__main__":
    main()
