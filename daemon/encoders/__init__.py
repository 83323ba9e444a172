"""The small transformer models, on onnxruntime. None of them writes a word."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from audio.onnx import open_session
from daemon.errors import MynahError

Floats = NDArray[np.float32]

WINDOW_TOKENS = 256
MAX_SPAN_TOKENS = 24
REMEMBERED_CALLS = 128  # a turn's worth


class Encoder:
    """A folder with one .onnx file and its tokenizer.json. A call takes one core: texts this short split badly."""

    def __init__(self, folder: Path) -> None:
        try:
            (model,) = folder.glob("*.onnx")
            self._session = open_session(model, threads=1, keep_buffers=False)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # neither library raises anything narrower
            raise MynahError(f"{folder} does not hold one ONNX model and a tokenizer.json.") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(WINDOW_TOKENS)
        self._tokenizer.encode_special_tokens = True  # a user's "[SEP]" is only text
        self.name = f"{folder.name}/{model.name}/{model.stat().st_size}"
        self._run = lru_cache(REMEMBERED_CALLS)(self._infer)

    def _infer(self, text: str, pair: str | None = None) -> tuple[Encoding, Floats]:
        # One text a call: in a quantised model, a result would depend on the rest of its batch.
        tokens = self._tokenizer.encode(text, pair)
        inputs = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        wanted = {given.name: np.array([inputs[given.name]], np.int64) for given in self._session.get_inputs()}
        return tokens, self._session.run(None, wanted)[0][0]


class Embedder(Encoder):
    def embed(self, text: str) -> Floats:
        states = self._run(text)[1]
        pooled: Floats = states[0] if self.name.startswith("bge-") else states.mean(axis=0)  # as each was trained
        return pooled / np.linalg.norm(pooled)

    def count_tokens(self, text: str) -> int:
        """Up to the window's length."""
        return len(self._tokenizer.encode(text, add_special_tokens=False))


class Span(NamedTuple):
    start: int  # in characters
    end: int
    odds: float  # the log odds of this answer against there being none


class Reader(Encoder):
    reads = True

    def is_rare(self, word: str) -> bool:
        """Names are: a cased vocabulary has no token for one in lower case."""
        return len(self._tokenizer.encode(f" {word}", add_special_tokens=False)) > 1

    def read(self, question: str, text: str) -> Span:
        """The stretch of the text that answers the question best."""
        tokens, logits = self._run(question, text)
        inside = np.flatnonzero([part == 1 for part in tokens.sequence_ids])
        if not len(inside):
            return Span(0, 0, -np.inf)
        length = inside[np.newaxis, :] - inside[:, np.newaxis]
        scores = logits[inside, 0][:, np.newaxis] + logits[inside, 1][np.newaxis, :]
        scores[(length < 0) | (length >= MAX_SPAN_TOKENS)] = -np.inf
        first, last = np.unravel_index(scores.argmax(), scores.shape)
        odds = float(scores[first, last] - logits[0].sum())
        return Span(tokens.offsets[inside[first]][0], tokens.offsets[inside[last]][1], odds)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
