"""Weighs measures into chances. `python -m benchmarks.fit` makes the weights."""

import json
import math
from collections.abc import Mapping, Sequence
from importlib.resources import files

WEIGHTS = json.loads((files("daemon.dialogue") / "weights.json").read_bytes())


def weighed(model: str, measures: Mapping[str, float]) -> float:
    """As log odds."""
    weights: dict[str, float] = WEIGHTS[model]
    return weights["bias"] + sum(weights.get(name, 0) * value for name, value in measures.items())


def chances(model: str, alternatives: Sequence[Mapping[str, float]]) -> list[float]:
    """They add up to less than 1: the rest is the chance that none of the alternatives is right."""
    odds = [math.exp(weighed(model, measures)) for measures in alternatives]
    return [each / (1 + sum(odds)) for each in odds]


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))
