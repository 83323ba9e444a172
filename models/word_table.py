"""An encoder's word embeddings, in a file of their own. They are half its size, and a household uses few of them."""

import os
import weakref
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

FILE = "words.f16"
INPUT = "inputs_embeds"  # of the model that goes with it
KEPT_ROWS = 1024


def write(table: NDArray[Any], folder: Path) -> None:
    table.astype(np.float16).tofile(folder / FILE)


class WordTable:
    """Rows are read, and not mapped: the kernel would map their neighbours too, and soon the whole file."""

    def __init__(self, folder: Path, rows: int, width: int) -> None:
        file, size = os.open(folder / FILE, os.O_RDONLY), width * np.float16().itemsize
        weakref.finalize(self, os.close, file)
        if os.fstat(file).st_size < rows * size:
            raise ValueError(f"{FILE} is cut short")
        self._row = lru_cache(KEPT_ROWS)(lambda id: np.frombuffer(os.pread(file, size, id * size), np.float16))

    def look_up(self, ids: Sequence[int]) -> NDArray[np.float32]:
        return np.array([self._row(id) for id in ids], np.float32)
