"""The slow parts of set-up that a quick start has put off. Each has a mark in the model folder until it is done."""

from pathlib import Path
from typing import Literal, TypedDict

from models.catalogue import Role

SLOW: tuple[Role, ...] = ("transcriber", "extractor", "llm")  # in the order in which they follow
MARKS = ".postponed"

Stage = Literal["waiting", "compiling", "fetching", "failed"]


class Progress(TypedDict):
    role: Role
    stage: str
    fetched_bytes: int


class Postponed:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def roles(self) -> list[Role]:
        return [role for role in SLOW if (self._folder / MARKS / role).exists()]

    def mark(self, role: Role, stage: Stage, model: str) -> None:
        (self._folder / MARKS).mkdir(parents=True, exist_ok=True)
        (self._folder / MARKS / role).write_text(f"{stage} {model}")

    def clear(self, role: Role) -> None:
        (self._folder / MARKS / role).unlink(missing_ok=True)

    def progress(self) -> list[Progress]:
        try:
            return [self._progress(role) for role in self.roles()]
        except FileNotFoundError:  # set-up has just finished a file
            return self.progress()

    def _progress(self, role: Role) -> Progress:
        stage, _, model = (self._folder / MARKS / role).read_text().partition(" ")
        fetched = (self._folder / ".downloads" / model).glob("*/*") if model else ()
        return {"role": role, "stage": stage or "waiting", "fetched_bytes": sum(f.stat().st_size for f in fetched)}
