"""Loads the models. The daemon goes on without one that is missing, damaged or fatal.

`python -m daemon.app.engines ROLE` loads one and exits, to see whether that kills a process.
"""

import importlib
import logging
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, cast

from audio import AudioError
from audio.recognizer import Recognizer
from audio.transcriber import Transcriber
from audio.voice import Voice
from daemon.app.once import once
from daemon.encoders import Embedder, Reader
from daemon.encoders.chooser import Chooser
from daemon.encoders.cores import Cores
from daemon.encoders.framer import FrameModel
from daemon.encoders.linker import LinkModel
from daemon.encoders.null_models import ExactWords, NoFrames, NoLinks, NoReader, Restatements, SharedWords, WordEmbedder
from daemon.encoders.relations import UpdateModel
from daemon.encoders.tagger import IntentModel, Tagger
from daemon.errors import MynahError
from daemon.language import load_language
from daemon.llm import LanguageModel, Task
from daemon.llm.on_demand import OnDemand, Seat
from daemon.settings import Settings, load_settings
from daemon.system.home import Home, find_home, models_folder
from models import ModelError
from models.catalogue import ON_LLAMA_CPP, Model, Role, choose, locate, may_be_absent
from models.postponed import Postponed

log = logging.getLogger(__name__)

MAX_THREADS = 4  # beyond a Pi's four cores, memory bandwidth is the limit
PROBE = [sys.executable, "-m", "daemon.app.engines"]
PROBE_S = 200
SPEECH = ("recognizer", "voice")  # nothing stands in for these


class Engines:
    """Each is loaded at its first use, so that an export loads none."""

    def __init__(self, home: Home, settings: Settings) -> None:
        self._home = home
        self._settings = settings
        self._folder = models_folder()
        self.threads = settings.model.threads or min(MAX_THREADS, len(os.sched_getaffinity(0)))
        self.forgiving = False  # a command has someone to read its error, and the box has not
        self._open = ExitStack()
        self._seat = Seat()
        self.cores = self._open.enter_context(Cores(self.threads, "encoder"))
        self.failures: dict[Role, str] = {}
        self.postponed = Postponed(self._folder)
        self.awaited = self.postponed.roles()

    @once
    def recognizer(self) -> Recognizer | None:
        return self.load("recognizer") or None

    @once
    def voice(self) -> Voice | None:
        return self.load("voice") or None

    @once
    def tagger(self) -> Tagger:
        return self.load("intents") or ExactWords(load_language(self._settings.language))

    @once
    def embedder(self) -> Embedder:
        return self.load("embedder") or WordEmbedder(load_language(self._settings.language))

    @once
    def comparer(self) -> Chooser:
        return self.load("comparer") or self.chooser

    @once
    def chooser(self) -> Chooser:
        return self.load("ranker") or SharedWords(load_language(self._settings.language))

    @once
    def reader(self) -> Reader:
        return self.load("reader") or NoReader()

    @once
    def updates(self) -> UpdateModel:
        return self.load("updates") or Restatements(load_language(self._settings.language))

    @once
    def linker(self) -> LinkModel:
        return self.load("linker") or NoLinks()

    @once
    def framer(self) -> FrameModel:
        return self.load("frames") or NoFrames()

    @once
    def extractor(self) -> OnDemand | None:
        return self._open_extractor()

    @once
    def llm(self) -> OnDemand | None:
        return self._open_llm()

    @once
    def transcriber(self) -> Transcriber | None:
        return self.load("transcriber") or None

    def take_up(self) -> Role | None:
        """Load a model that set-up had put off, if it has come since."""
        role = next((role for role in self.awaited if role not in self.postponed.roles()), None)
        if role:
            self.awaited = [other for other in self.awaited if other != role]
            importlib.invalidate_caches()
            opening = {"llm": self._open_llm, "extractor": self._open_extractor}.get(role)
            setattr(self, role, opening() if opening else self.load(role))
        return role

    def close(self) -> None:
        if transcriber := vars(self).get("transcriber"):
            transcriber.rest()
        self._open.close()

    def path(self, role: Role) -> Path:
        if (chosen := self._chosen(role)) is None:
            raise ModelError(f"There is no {role} model for the language {self._settings.language!r}.")
        return locate(chosen, self._folder)

    def is_left_out(self, role: Role) -> bool:
        """Whether it is still to come, or the language has no such model here and can do without."""
        if role in self.awaited:
            return True
        try:
            self.path(role)
        except ModelError:
            with suppress(ModelError):
                return may_be_absent(self._chosen(role), self._settings.language)
        return False

    def load(self, role: Role) -> Any:
        """The engine. None for one that is left out, and if forgiving for one that can't be had."""
        if role not in SPEECH and self.is_left_out(role):
            return None
        return self._forgiven(role, self._load_with_care if self.forgiving else self._load)

    def try_out(self, role: Role) -> Any:
        engine = self._load(role)
        if role in ON_LLAMA_CPP:  # an instruction that the board lacks is met only when the model computes
            engine.prepare(Task(""))
        return engine

    def _open_llm(self) -> OnDemand | None:
        """Only its file is looked for: a gigabyte is too much to read at each start."""
        is_here = not self.is_left_out("llm") and self._forgiven("llm", self.path)
        return self._on_demand("llm") if is_here else None

    def _open_extractor(self) -> OnDemand | None:
        return None if self.is_left_out("extractor") else self._on_demand("extractor")

    def _on_demand(self, role: Role) -> OnDemand:
        return self._open.enter_context(closing(OnDemand(lambda: self.load(role), self._seat)))

    def _forgiven(self, role: Role, get: Callable[[Role], Any]) -> Any:
        try:
            return get(role)
        except (AudioError, ModelError, MynahError) as error:
            if not self.forgiving:
                raise
            log.error("Going on without the %s. %s", role, error)
            self.failures[role] = str(error)
            return None

    def _chosen(self, role: Role) -> Model | Path | None:
        return choose(role, self._settings.language, self._settings.model.choice(role))

    def _load_with_care(self, role: Role) -> Any:
        """A mark left by the last start means a crash, or else a power cut. Another process finds out which."""
        mark = self._home.folder / f"loading-{role}"
        is_suspect = mark.exists() or (role in ON_LLAMA_CPP and not self.failures.keys().isdisjoint(ON_LLAMA_CPP))
        if is_suspect and _is_fatal(role, self._home):
            raise MynahError(f"The {role} model crashes on this board. Run the installer again, to build for it.")
        with suppress(OSError):
            mark.touch()
        try:
            return self.try_out(role)
        finally:
            mark.unlink(missing_ok=True)

    def _load(self, role: Role) -> Any:
        loaders: dict[Role, Callable[[Path], Any]] = {
            "recognizer": Recognizer,
            "voice": lambda path: Voice(path, self.threads),
            "intents": IntentModel,
            "embedder": Embedder,
            "comparer": Chooser,
            "ranker": Chooser,
            "reader": Reader,
            "updates": UpdateModel,
            "linker": LinkModel,
            "frames": FrameModel,
            "llm": self._llama,
            "extractor": self._llama,
            "transcriber": lambda path: Transcriber(path, max(1, self.threads // 2)),  # the rest rehearse
        }
        return loaders[role](self.path(role))

    def _llama(self, path: Path) -> LanguageModel:
        try:
            from daemon.llm.llama import LlamaModel  # only now: a build for another board may die as it is imported
        except (ImportError, OSError, RuntimeError) as error:
            raise MynahError(f"llama.cpp can't be loaded: {error}") from error
        return LlamaModel(path, self.threads)


def _is_fatal(role: Role, home: Home) -> bool:
    try:
        environment = os.environ | {"MYNAH_HOME": str(home.folder)}
        return subprocess.run([*PROBE, role], env=environment, capture_output=True, timeout=PROBE_S).returncode < 0
    except subprocess.TimeoutExpired:
        return True


def main() -> None:
    home = find_home()
    Engines(home, load_settings(home.config, os.environ)).try_out(cast(Role, sys.argv[-1]))


if __name__ == "__main__":
    main()
