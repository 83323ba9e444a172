"""The hashes of a prepared model's files, so that a card that has rotted can be told from a bad model."""

from pathlib import Path

from models.download import sha256

SEAL = "SHA256SUMS"


def seal(folder: Path) -> None:
    files = sorted(file for file in folder.rglob("*") if file.is_file() and file.name != SEAL)
    (folder / SEAL).write_text("".join(f"{sha256(file)}  {file.relative_to(folder)}\n" for file in files))


def broken_files(folder: Path) -> list[str]:
    """None are known for a model with no seal."""
    lines = (folder / SEAL).read_text(errors="replace").splitlines() if (folder / SEAL).is_file() else []
    sealed = (line.partition("  ") for line in lines)
    return [name for wanted, _, name in sealed if not (folder / name).is_file() or sha256(folder / name) != wanted]
