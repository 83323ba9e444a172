"""The catalogue's entries, and where a chosen model lies on disk."""

import hashlib
import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from models import ModelError

Role = Literal[
    "recognizer", "voice", "intents", "embedder", "comparer", "ranker", "reader", "updates", "linker",
    "frames", "llm", "extractor", "transcriber",
]  # fmt: skip

NONE = "none"  # as the setting of a role that may be turned off
ON_LLAMA_CPP = ("llm", "extractor")
MAY_BE_OFF = ("llm", "extractor", "transcriber")

# What an engine opens within a model's folder. The other roles open the folder itself.
MAIN_FILE: dict[Role, str] = {"llm": "*.gguf", "extractor": "*.gguf", "voice": "*.onnx"}


class Source(BaseModel, frozen=True, extra="forbid"):
    url: str
    files: dict[str, str]
    prepare: Literal["keep", "unzip", "smollm-to-gguf", "bert-to-onnx", "whisper-to-ctranslate2"] = "keep"

    @property
    def is_pinned(self) -> bool:
        return all(self.files.values())


class Model(BaseModel, frozen=True, extra="forbid"):
    name: str
    role: Role
    languages: list[str]
    licence: str
    measured: bool
    default_for: list[str] = []
    optional: bool = False
    adapter: str = ""  # in `adapters/`. Set-up merges it into the source's weights
    sources: list[Source]

    @property
    def adapter_file(self) -> Traversable | None:
        return files("models") / "adapters" / self.adapter if self.adapter else None

    @property
    def folder(self) -> str:
        """Its name in the model folder. Each adapter makes another model, so releases can share that folder."""
        file = self.adapter_file
        return f"{self.name}-{hashlib.sha256(file.read_bytes()).hexdigest()[:8]}" if file else self.name


@cache
def catalogue() -> dict[str, Model]:
    entries = tomllib.loads((files("models") / "catalogue.toml").read_text(encoding="utf-8"))
    return {name: Model(name=name, **entry) for name, entry in entries.items()}


def choose(role: Role, language: str, choice: str) -> Model | Path | None:
    """The model that a setting names: a preset, a path, or else the language's default if it has one."""
    if role in MAY_BE_OFF and choice == NONE:
        return None
    if "/" in choice:
        return Path(choice).expanduser()
    presets = [model for model in catalogue().values() if model.role == role and language in model.languages]
    for model in presets:
        if model.name == choice or (language in model.default_for and not choice):
            return model
    if not choice:
        return None
    names = ", ".join([*(model.name for model in presets), *[NONE] * (role in MAY_BE_OFF)])
    raise ModelError(
        f"model.{role}: there is no preset {choice!r}. Use {names or 'no setting'}, or a full path."
        f" To go back to the default, run `mynah set model.{role}=` and then `mynah setup`."
    )


def may_be_absent(chosen: Model | Path | None, language: str) -> bool:
    return chosen is None or (isinstance(chosen, Model) and chosen.optional and language in chosen.default_for)


def locate(chosen: Model | Path, folder: Path) -> Path:
    """The path to hand to the model's engine."""
    if isinstance(chosen, Path):
        if not chosen.exists():
            raise ModelError(f"The settings name a model at {chosen}, and nothing is there.")
        return chosen
    place = folder / chosen.folder
    found = next(place.glob(MAIN_FILE[chosen.role]), None) if chosen.role in MAIN_FILE else place
    if found is None or not found.exists():
        flag = " --vosk DIR" if chosen.role == "recognizer" else ""
        raise ModelError(f"The {chosen.role} model {chosen.name} is not in {folder}. Run `mynah setup{flag}`.")
    return found
