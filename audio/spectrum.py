"""What Whisper is given: a clip's log-mel spectrogram, and words in the tokens that it knows best."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from tokenizers import Tokenizer

from audio import Samples

FRAME, HOP = 400, 160
TAPER = np.hanning(FRAME + 1)[:-1].astype(np.float32)


def spectrum(samples: Samples, length: int, filters: Samples) -> Samples:
    """Bands by frames, of the samples with silence after them up to `length`."""
    padded = np.pad(np.pad(samples, (0, length - len(samples))), FRAME // 2, "reflect")
    frames = sliding_window_view(padded, FRAME)[::HOP][:-1] * TAPER
    mel = np.log10(np.maximum(filters @ np.square(np.abs(np.fft.rfft(frames))).T, 1e-10))
    return np.ascontiguousarray((np.maximum(mel, mel.max() - 8) + 4) / 4, np.float32)


def word_tokens(word: str, tokenizer: Tokenizer) -> list[int]:
    """With a capital if that is the commoner form, which takes fewer tokens or earlier ones."""
    forms = (tokenizer.encode(f" {form}", add_special_tokens=False).ids for form in (word, word[:1].upper() + word[1:]))
    return min(forms, key=lambda ids: (len(ids), ids))


def hint_tokens(hints: Sequence[str], tokenizer: Tokenizer) -> list[int]:
    return [id for hint in hints for word in hint.split() for id in word_tokens(word, tokenizer)]
