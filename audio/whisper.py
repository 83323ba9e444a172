"""Speech to text with an English Whisper on CTranslate2: slower than Vosk, and better.

`python -m audio.whisper FOLDER THREADS` answers a line of JSON with a line of JSON. See `audio.transcriber`.
"""

import base64
import json
import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import soundfile
import soxr
from tokenizers import Tokenizer

from audio import SPEECH_RATE, AudioError, Samples
from audio.spectrum import HOP, hint_tokens, spectrum
from audio.transcriber import ADAPTED, Word

WINDOW = 30 * SPEECH_RATE  # all that the model takes at once
TRAINED_QUIET = 4 * SPEECH_RATE // 10  # after the clip, for a model that was trained on short windows
# Any other stammers with too little quiet, and follows the manner of what it takes to have been said before.
LEAST_WINDOW, LEAST_QUIET = 12 * SPEECH_RATE, 4 * SPEECH_RATE
MANNER = " It's on the twenty third, at half past four. It's nineteen fifty, and the number is six oh five two."
CUT_WITHIN = 8 * SPEECH_RATE
PAUSE = SPEECH_RATE // 5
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
        self._is_adapted = (folder / ADAPTED).exists()
        # A clip may be heard again with hints, and encoding takes most of the time.
        self._encoded = lru_cache(maxsize=1)(self._encode)

    def transcribe(self, clip: bytes, hints: Sequence[str]) -> list[Word]:
        """`hints` are words that may be in it."""
        if self._is_adapted:
            before = hint_tokens(hints, self._tokenizer)[-MOST_PROMPT_TOKENS:]
        else:
            said = f"{MANNER} {', '.join(hints).title()}." if hints else MANNER
            before = self._tokenizer.encode(said, add_special_tokens=False).ids[-MOST_PROMPT_TOKENS:]
        return [word for sound, length in self._encoded(clip) for word in self._decode(sound, length, before)]

    def _encode(self, clip: bytes) -> list[tuple[Any, int]]:
        frames, rate = soundfile.read(BytesIO(clip), dtype="float32", always_2d=True)
        windows = list(_windows(soxr.resample(frames[:, 0], rate, SPEECH_RATE)))
        spectra = (spectrum(window, self._padded(len(window)), self._filters)[None] for window in windows)
        encoded = (self._model.encode(ctranslate2.StorageView.from_array(each)) for each in spectra)
        return list(zip(encoded, map(len, windows), strict=True))

    def _padded(self, length: int) -> int:
        wanted = length + TRAINED_QUIET if self._is_adapted else max(LEAST_WINDOW, length + LEAST_QUIET)
        return min(WINDOW, wanted - wanted % (2 * HOP))

    def _decode(self, sound: Any, length: int, before: list[int]) -> list[Word]:
        tokenizer, special = self._tokenizer, self._tokenizer.token_to_id
        start = [*([special("<|startofprev|>"), *before] if before else []), special("<|startoftranscript|>")]
        most = min(MOST_TOKENS, 2 * (len(start) + TOKENS_A_SECOND * (1 + length // SPEECH_RATE)))
        (found,) = self._model.generate(
            sound,
            [[*start, special("<|notimestamps|>")]],
            beam_size=1,
            max_length=most,
            suppress_blank=not self._is_adapted,  # it has learnt to write nothing for noise
            return_logits_vocab=True,
        )
        ids = found.sequences_ids[0]
        chances = [1 / float(np.exp((each := np.asarray(step)) - each.max()).sum()) for step in found.logits[0]]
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
        clip, hints = json.loads(line)
        print(json.dumps(whisper.transcribe(base64.b64decode(clip), hints)), flush=True)


if __name__ == "__main__":
    main()
