"""Sentence embeddings on onnxruntime."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from audio.onnx import open_session
from daemon.errors import MynahError

Vector = NDArray[np.float32]

WINDOW_TOKENS = 256


class Embedder:
    """A BERT-like model with mean pooling: a folder with one .onnx file and its tokenizer.json."""

    def __init__(self, folder: Path, threads: int) -> None:
        try:
            (model,) = folder.glob("*.onnx")
            self._session = open_session(model, threads)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # neither library raises anything narrower
            raise MynahError(f"{folder} does not hold one ONNX embedding model and a tokenizer.json.") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(WINDOW_TOKENS)
        self.name = f"{folder.name}/{model.name}/{model.stat().st_size}"
        self.size = len(self.embed(""))

    def embed(self, text: str) -> Vector:
        # One text a call: in a quantised model, a vector would depend on the rest of its batch.
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        wanted = {given.name: inputs[given.name] for given in self._session.get_inputs()}
        mean: Vector = self._session.run(None, wanted)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
