"""The real parts that the tests run against."""

import os
import socket
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Apart from the user's own models, since the Vosk copy here is not the publisher's.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mynah-tests"
MODELS = CACHE / "models"
NEO4J_JARS = CACHE / "neo4j-5.26.30"
LLAMA_CPP = CACHE / "llama.cpp"
# The small model: these tests check mechanics. Figures come from the benchmarks.
ENVIRONMENT = {"MYNAH_MODELS": str(MODELS), "MYNAH_MODEL_LLM": "smollm2-360m", "MYNAH_MODEL_TRANSCRIBER": "none"}
HEARS_TWICE = {"MYNAH_MODEL_TRANSCRIBER": "whisper-tiny-en"}
HEARS_IN_TURN = {"MYNAH_MODEL_TRANSCRIBER": "whisper-base-en"}
CHINESE = {"MYNAH_LANGUAGE": "zh", "MYNAH_MODEL_LLM": ""}


def eventually(condition, within_s=60):
    """The condition's value, once it is true. The limit is there only to end a failing test."""
    give_up = time.monotonic() + within_s
    while not (value := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def files_with(content, *folders):
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return [file for file in files if content in file.read_bytes()]
