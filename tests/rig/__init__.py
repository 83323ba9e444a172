"""The real parts that the tests run against."""

import os
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Apart from the user's own models, since the Vosk copy here is not the publisher's.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mynah-tests"
MODELS = CACHE / "models"
NEO4J_JARS = CACHE / "neo4j-5.26.30"
# The small model: these tests check mechanics. Figures come from the benchmarks.
ENVIRONMENT = {"MYNAH_MODELS": str(MODELS), "MYNAH_MODEL_LLM": "smollm2-360m"}


def eventually(condition, within_s=60):
    """The condition's value, once it is true. The limit is there only to end a failing test."""
    give_up = time.monotonic() + within_s
    while not (value := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return value
