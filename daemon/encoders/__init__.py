"""The small transformer models, on onnxruntime. None of them writes a word."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from audio.onnx import open_session
from daemon.encoders.cores import give_way
from daemon.errors import MynahError
from models import word_table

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
            self._inputs = {each.name: each.shape for each in self._session.get_inputs()}
            shape, rows = self._inputs.get(word_table.INPUT), self._tokenizer.get_vocab_size()
            self._words = word_table.WordTable(folder, rows, shape[-1]) if shape else None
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
        return tokens, self._outputs(tokens.ids, tokens.type_ids)

    def _outputs(self, ids: Sequence[int], types: Sequence[int]) -> Floats:
        give_way()
        given = {"input_ids": ids, "attention_mask": [1] * len(ids), "token_type_ids": types}
        inputs = {name: np.array([each], np.int64) for name, each in given.items() if name in self._inputs}
        words = {word_table.INPUT: self._words.look_up(ids)[np.newaxis]} if self._words else {}
        outputs: Floats = self._session.run(None, inputs | words)[0][0]
        return outputs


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
