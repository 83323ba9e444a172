"""Replays households in this process with every model call cached: seconds a household, once the cache is warm."""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

import diskcache

from audio.clips import decode_clip, hear_clip
from benchmarks.households.score import SETTLE_AFTER_S, read_events
from daemon.app import App
from daemon.app.engines import Engines
from daemon.control.session import Session
from daemon.dialogue.response import Response
from daemon.documents.reading import read_document
from daemon.llm import ModelOutputError, never
from daemon.settings import load_settings
from daemon.system.home import Home, models_folder
from models.catalogue import ON_LLAMA_CPP

HOUSEHOLDS = Path(__file__).parent / "households"
TUNED_ON = tuple(f"en-{number:02}" for number in (*range(1, 5), *range(11, 17), *range(31, 34)))
# Never read, and never fitted on.
UNSEEN = ("en-61", "en-62", "en-63")


def fitted_on(language):
    return sorted(file.stem for file in HOUSEHOLDS.glob(f"train/{language}-*.jsonl"))


def file_of(name):
    """Its file. Any documents are in a folder of the same name."""
    (file,) = HOUSEHOLDS.glob(f"*/{name}.jsonl")
    return file


@cache
def calls():
    """Delete this folder after changing the audio path."""
    return diskcache.Cache(models_folder().parent / "model-calls")


def remembered(key, compute):
    key = repr(key)
    if key not in calls():
        calls()[key] = compute()
    return calls()[key]


def settings_of(folder, language):
    return load_settings(Path(folder, "config.toml"), os.environ | {"MYNAH_LANGUAGE": language})


def new_app(folder, environment=None):
    return App(Home(Path(folder)), load_settings(Path(folder, "config.toml"), os.environ | (environment or {})))


@cache
def engines(language="en"):
    """The real models, each loaded at its first miss."""
    unused = Path(tempfile.gettempdir(), "unused")
    return Engines(Home(unused), settings_of(unused, language))


@cache
def engine(role, language):
    return engines(language).load(role)


class Remembering:
    reads = True

    def __init__(self, role, language):
        self._role, self._language = role, language
        self.name = f"{language} {role}"
        self._model = engines(language).path(role).name  # which changes with its adapter

    def __getattr__(self, method):
        return lambda *given: remembered(
            (self._model, method, given), lambda: getattr(engine(self._role, self._language), method)(*given)
        )


class RememberingModel:
    def __init__(self, role):
        self._role = role

    def close(self):
        pass

    def prepare(self, task, stop=never):
        pass

    def write(self, task, text, stop=never):
        def whole():
            try:
                return "".join(engine(self._role, "en").write(task, text))
            except ModelOutputError:
                return None

        key = engines().path(self._role).parts[-2:], task.instruction, task.examples, text
        if (output := remembered(key, whole)) is None:
            raise ModelOutputError("the model's reply was cut off")
        yield output


class RememberingTranscriber:
    def __init__(self):
        self._model = engines().path("transcriber").name
        self.is_for_turns, self.pace = engines().transcriber.is_for_turns, 0

    def wake(self, stop=never):
        pass

    def rest(self):
        pass

    def transcribe(self, clip, hints, stop=never):
        key = self._model, hashlib.sha256(decode_clip(clip)[0]).hexdigest(), *hints  # an Ogg file has a random serial
        return remembered(key, lambda: engines().transcriber.transcribe(clip, hints, stop))


class RememberingEngines(Engines):
    """`without` names roles to leave out, as if their models were absent."""

    def __init__(self, home, settings, without=()):
        super().__init__(home, settings)
        self._without, self._language = without, settings.language

    def load(self, role):
        if role in self._without or self.is_left_out(role):
            return None
        if role == "intents":
            return engines(self._language).tagger
        if role == "transcriber":
            return RememberingTranscriber()
        return RememberingModel(role) if role in ON_LLAMA_CPP else Remembering(role, self._language)


def hear(clip):
    def transcribe():
        return hear_clip(engines().recognizer, clip.read_bytes())

    return remembered(("heard", str(clip)), transcribe)


def add_documents(app, folder):
    session = Session(app)
    for file in sorted(folder.glob("*")):
        session.add_document(file.name, read_document(file.name, file.read_bytes()))
    while session.index_passages():
        pass


class Replayed(NamedTuple):
    event: dict
    response: Response
    app: App


def replay(name, clips=None, *, without=(), triples=True, home=None, cached=True) -> Iterator[Replayed]:
    """`without` names models to leave out. If not `cached`, the models are those of the settings, and all are run."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if home:
            subprocess.run(["cp", "--archive", "--sparse=always", f"{home}/.", folder], check=True)
        settings = settings_of(folder, name[:2])
        models = RememberingEngines(Home(folder), settings, without) if cached else Engines(Home(folder), settings)
        app = stack.enter_context(closing(App(Home(folder), settings, models)))
        if home:
            app.engines.embedder.name = engines(name[:2]).embedder.name  # so that its vectors are kept
        add_documents(app, file_of(name).with_suffix(""))
        dialogue, previous = app.dialogue(), datetime.min
        for number, event in enumerate(read_events(file_of(name)), 1):
            now = datetime.fromisoformat(event["at"])
            is_idle = (now - previous).total_seconds() > SETTLE_AFTER_S
            while clips and app.listener and (app.listener.advance(never) if is_idle else app.listener.read_on()):
                pass
            answering = app.answering
            while app.search.vectors.advance() or answering.link_finder.advance() or answering.update_finder.advance():
                pass
            while is_idle and triples and app.extractor and app.extractor.advance(never):
                pass
            previous = now
            response = dialogue.respond(hear(clips / name / f"{number:03}.wav") if clips else event["say"], now)
            yield Replayed(event, response, app)
