"""Replays households in this process with every model call cached: seconds a household, once the cache is warm."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import datetime
from functools import cache
from pathlib import Path

import diskcache

from audio.clips import hear_clip
from benchmarks.households.score import SETTLE_AFTER_S, read_events
from daemon.cli.parts import Parts
from daemon.home import Home, models_folder
from daemon.llm import ModelOutputError, never
from daemon.memory.documents.reading import read_document
from daemon.settings import load_settings

HOUSEHOLDS = Path(__file__).parent / "households"
TUNED_ON = tuple(f"en-{number:02}" for number in (*range(1, 5), *range(11, 17), *range(31, 34)))
# Replayed with extraction still queued, as it is after an import. The weights must serve then too.
WITHOUT_TRIPLES = tuple(f"en-{number}" for number in (*range(21, 29), *range(41, 44), *range(51, 54)))
# Never read, never fitted on, and replayed without triples too.
UNSEEN = ("en-61", "en-62", "en-63")


def fitted_on(language):
    """The sixties are kept unseen in every language."""
    return sorted(file.stem for file in HOUSEHOLDS.glob(f"{language}-[0-57]*.jsonl"))


@cache
def calls():
    """Delete this folder after changing a model or the audio path."""
    return diskcache.Cache(models_folder().parent / "model-calls")


def remembered(key, compute):
    key = repr(key)
    if key not in calls():
        calls()[key] = compute()
    return calls()[key]


def new_parts(kind, folder, environment=None):
    return kind(Home(Path(folder)), load_settings(Path(folder, "config.toml"), os.environ | (environment or {})))


@cache
def engines(language="en"):
    """The real models, each loaded at its first miss."""
    return new_parts(Parts, tempfile.gettempdir() + "/unused", {"MYNAH_LANGUAGE": language})


class Remembering:
    reads = True

    def __init__(self, role, language):
        self._role, self._language = role, language
        self.name = f"{language} {role}"

    def __getattr__(self, method):
        return lambda *given: remembered(
            (self.name, method, given), lambda: getattr(getattr(engines(self._language), self._role), method)(*given)
        )


class RememberingModel:
    NAME = "model-q4_0.gguf:smollm2-1.7b"

    def __init__(self):
        self.live_calls = 0

    def prepare(self, task, stop=never):
        pass

    def reading_time_s(self, task, text):
        return 0

    def write(self, task, text, stop=never):
        def whole():
            try:
                return "".join(engines().llm.write(task, text))
            except ModelOutputError:
                return None

        if (output := remembered((self.NAME, "write", task, text), whole)) is None:
            raise ModelOutputError("the model's reply was cut off")
        yield output

    def weigh(self, task, text, options, stop=never):
        self.live_calls += 1
        return remembered((self.NAME, "weigh", task, text, options), lambda: engines().llm.weigh(task, text, options))


class RememberingParts(Parts):
    def __init__(self, home, settings):
        super().__init__(home, settings)
        roles = {"embedder": "embedder", "fine_embedder": "comparer", "ranker": "ranker", "reader": "reader"}
        present = [part for part, role in roles.items() if not self.engines.is_left_out(role)]
        self.made |= {part: Remembering(part, settings.language) for part in present}
        self.made["llm"] = None if self.engines.is_left_out("llm") else RememberingModel()


def hear(clip):
    def transcribe():
        return hear_clip(engines().recognizer, clip.read_bytes())

    return remembered(("readings", str(clip)), transcribe)


def add_documents(parts, folder):
    """A household that has documents keeps them in a folder of its name."""
    library = parts.stores(parts.journal).library
    for file in sorted(folder.glob("*")):
        text = read_document(file.name, file.read_bytes())
        library.add(file.name, text, datetime(2026, 1, 1), lambda: None, triples=False, again=False)
    while parts.passage_vectors.advance():
        pass


def replay(name, clips=None, adapt=lambda parts, dialogue: None, *, triples=True, home=None) -> Iterator:
    """Yields each event, what was heard, the response, and whether the language model was needed live."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        if home:
            subprocess.run(["cp", "--archive", "--sparse=always", f"{home}/.", folder], check=True)
        parts = stack.enter_context(closing(new_parts(RememberingParts, folder, {"MYNAH_LANGUAGE": name[:2]})))
        if home:
            parts.embedder.name = engines(name[:2]).embedder.name  # so that its vectors are kept
        add_documents(parts, HOUSEHOLDS / name)
        dialogue = parts.dialogue()
        adapt(parts, dialogue)
        previous = datetime.min
        # Each change to hearing changes the words, and extracting them all again would take an hour.
        with_triples = triples and name in TUNED_ON and not clips
        for number, event in enumerate(read_events(HOUSEHOLDS / f"{name}.jsonl"), 1):
            now = datetime.fromisoformat(event["at"])
            while with_triples and (now - previous).total_seconds() > SETTLE_AFTER_S and parts.extractor.advance(never):
                pass
            while parts.vectors.advance():
                pass
            previous, calls_before = now, parts.llm and parts.llm.live_calls
            said = hear(clips / name / f"{number:03}.wav") if clips else event["say"]
            heard, response = dialogue.respond(said, now)
            yield event, heard, response, bool(parts.llm and parts.llm.live_calls > calls_before)
