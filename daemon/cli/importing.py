"""`mynah import`."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from tqdm import tqdm

from daemon.cli.access import connected
from daemon.cli.options import as_json, printable, report
from daemon.control.notes import take_notes
from daemon.errors import MynahError
from daemon.memory.documents.reading import read_document

if TYPE_CHECKING:
    from daemon.control.session import Session

MAX_FILES = 10_000
LITTER = ("thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r", "$recycle.bin", "@eadir")
OUTCOMES = {
    "added": "added",
    "replaced": "replaces its older version",
    "unchanged": "already here",
    "forgotten": "left out, since it was forgotten. --again takes it all the same",
}


@click.command("import")
@as_json
@click.option("--triples", is_flag=True, help="Also extract triples from documents. On a Pi that can take days.")
@click.option("--again", is_flag=True, help="Take a document even if it was forgotten.")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def import_(as_json: bool, triples: bool, again: bool, paths: tuple[Path, ...]) -> None:
    """Add text, Markdown, PDF, DOCX or CSV, notes or an export: files or folders. A bad file adds nothing."""
    files, refused = list(islice((file for path in paths for file in _files(path)), MAX_FILES + 1)), False
    if len(files) > MAX_FILES:
        raise MynahError(f"That is more than the limit of {MAX_FILES:,} files at a time.")
    with connected() as box:
        box.index()  # fails now, before anything is added, if there is no embedding model
        for file in tqdm(files, "Reading", unit="file", leave=False, disable=None):
            name = str(file).encode(errors="replace").decode()
            try:
                result = _import(box, file, triples=triples, again=again)
                said = (
                    OUTCOMES[result["outcome"]]
                    if "outcome" in result
                    else f"{result['added']} added, of {result['of']}"
                )
            except (MynahError, OSError) as error:
                result, said, refused = {"error": f"{name} {error}".replace(" ,", ",", 1)}, "", True
            with tqdm.external_write_mode():
                report(as_json, {"file": name} | result, [f"{name}: {said}"] if said else [])
                if not said:
                    click.echo(printable(f"mynah: {result['error']}. Nothing was taken from it."), err=True)
        index(box)
    if refused:
        sys.exit(1)


def index(box: "Session") -> None:
    box.index()
    if total := box.index_passages():
        with tqdm(desc="Indexing", total=total, unit="passage", disable=None) as progress:
            while left := box.index_passages():
                progress.update(max(0, total - left - progress.n))
            progress.update(total - progress.n)


def _files(path: Path) -> Iterator[Path]:
    """Without what is hidden or other programs leave about, and links to folders, which may lead in a circle."""
    if not path.is_dir():
        yield path
        return
    for each in sorted(path.rglob("*")):
        parts = each.relative_to(path).parts
        if not each.is_dir() and not any(part.startswith((".", "~$")) or part.lower() in LITTER for part in parts):
            yield each


def _import(box: "Session", file: Path, **options: bool) -> dict[str, Any]:
    if not file.is_file():
        raise MynahError("is read twice, so it must be a file and not a pipe")
    if taken := take_notes(box, file.name, lambda: file.open("rb"), file.stat().st_size):
        return taken
    path = str(file.resolve()).encode(errors="replace").decode()
    return {"outcome": box.add_document(path, read_document(file.name, file.read_bytes()), **options)}
