"""Weighs measures into chances. `python -m benchmarks.fit` makes each language's weights."""

import json
import math
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any


class Weights:
    def __init__(self, package: str) -> None:
        self.file = files(package) / "weights.json"
        self._models: dict[str, dict[str, float]] = json.loads(self.file.read_bytes())

    def has(self, model: str) -> bool:
        return model in self._models

    def weighed(self, model: str, measures: Mapping[str, Any]) -> float:
        """As log odds."""
        weights = self._models[model]
        return weights["bias"] + sum(weights.get(name, 0) * float(value) for name, value in measures.items())

    def chances(self, model: str, alternatives: Sequence[Mapping[str, Any]]) -> list[float]:
        """They add up to less than 1: the rest is the chance that none of the alternatives is right."""
        odds = [math.exp(self.weighed(model, measures)) for measures in alternatives]
        return [each / (1 + sum(odds)) for each in odds]


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))
