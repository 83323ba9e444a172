"""Reads an adapter that `training` wrote."""

from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Adapter(NamedTuple):
    tensors: dict[str, NDArray[np.float32]]
    outputs: str  # JSON that describes what the model gives

    @classmethod
    def read(cls, adapter: Traversable) -> "Adapter":
        with adapter.open("rb") as file, np.load(file) as saved:
            return cls(
                {name: saved[name].astype(np.float32) for name in saved if name != "outputs"}, str(saved["outputs"])
            )

    def change(self, name: str) -> NDArray[Any] | None:
        """What its low-rank pair adds to the weight of that name, if it has one."""
        layer, _, part = name.rpartition(".")
        up = self.tensors.get(f"{layer}.up") if part == "weight" else None
        return None if up is None else up @ self.tensors[f"{layer}.down"]
