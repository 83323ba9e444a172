"""`mynah import`."""

import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from pydantic_core import from_json
from tqdm import tqdm

from daemon.cli.access import connected
from daemon.cli.lines import OverlongLine, read_lines
from daemon.cli.options import as_json, printable, report
from daemon.control.notes import at_place, checked_rows
from daemon.errors import MynahError
from daemon.memory.documents.reading import check_size, read_document
from daemon.memory.transfer import EXPORT_VERSION, HEADER_KEY, Header, read_record

if TYPE_CHECKING:
    from daemon.control.session import Session

MAX_LINE_BYTES = 4 << 20  # a memory with two minutes of sound takes a tenth of this
MAX_FILES = 10_000
BATCH = 200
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
    """Without hidden files, Word's lock files, and links to folders, which may lead in a circle."""
    if not path.is_dir():
        yield path
        return
    for each in sorted(path.rglob("*")):
        if not each.is_dir() and not any(part.startswith((".", "~$")) for part in each.relative_to(path).parts):
            yield each


def _import(box: "Session", file: Path, **options: bool) -> dict[str, Any]:
    if not file.is_file():
        raise MynahError("is read twice, so it must be a file and not a pipe")
    if _is_json_lines(file):
        return _take_in(box, lambda: _checked_lines(file))
    check_size(file.stat().st_size)
    content = file.read_bytes()
    if (rows := checked_rows(file.name, content)) is not None:
        return _take_in(box, lambda: iter(rows))
    path = str(file.resolve()).encode(errors="replace").decode()
    return {"outcome": box.add_document(path, read_document(file.name, content), **options)}


def _is_json_lines(file: Path) -> bool:
    with file.open("rb") as stream:
        start = stream.read(1024).removeprefix(BOM_UTF8).lstrip()
    return (
        file.suffix.lower() in (".jsonl", ".ndjson", ".json")
        or not start
        or (start[1:].lstrip().startswith(b'"') and start.startswith(b"{"))
    )


def _take_in(box: "Session", read: Callable[[], Iterator[str | Header]]) -> dict[str, Any]:
    """It is all checked before any is added."""
    total = sum(isinstance(line, str) for line in read())
    lines, added = read(), 0
    while batch := list(islice(lines, BATCH)):
        for header in (line for line in batch if isinstance(line, Header)):
            box.take_in_topics(header.conversations)
        added += box.take_in([line for line in batch if isinstance(line, str)])
    return {"added": added, "of": total}


def _checked_lines(file: Path) -> Iterator[str | Header]:
    version = 0
    with file.open("rb") as stream:
        for number, line in enumerate(read_lines(stream, MAX_LINE_BYTES), 1):
            try:
                if isinstance(line, OverlongLine):
                    raise ValueError(line)
                if line and _is_header(line):
                    yield (header := Header.model_validate_json(line))
                    version = header.mynah_export
                elif line:
                    yield read_record(line, version).model_dump_json(exclude_defaults=True)
            except ValueError as error:
                raise at_place(f"line {number}", error) from None


def _is_header(line: bytes) -> bool:
    try:
        content = from_json(line)
    except ValueError as error:
        raise ValueError(f'expected JSON lines in UTF-8, such as {{"text": "..."}} ({error})') from None
    if not isinstance(content, dict) or HEADER_KEY not in content:
        return False
    if content[HEADER_KEY] not in range(1, EXPORT_VERSION + 1):
        raise ValueError(f"this export is in format {content[HEADER_KEY]}, from a newer Mynah")
    return True
