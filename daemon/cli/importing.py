"""`mynah import`."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

from daemon.cli.access import connected
from daemon.cli.options import as_json, printable, report
from daemon.control.importing import Result, refusal, take_file
from daemon.control.notes import MAX_LINE_BYTES
from daemon.documents.reading import is_a_keep_note
from daemon.errors import MynahError
from daemon.journal.documents import digest_of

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
    """Add documents, pictures, calendars, contacts, notes or an export: files or folders. A bad file adds nothing."""
    files, refused = list(islice((file for path in paths for file in _files(path)), MAX_FILES + 1)), False
    if len(files) > MAX_FILES:
        raise MynahError(f"That is more than the limit of {MAX_FILES:,} files at a time.")
    with connected() as box:
        box.index()  # fails now, before anything is added, if there is no embedding model
        for file in tqdm(files, "Reading", unit="file", leave=False, disable=None):
            name = str(file).encode(errors="replace").decode()
            try:
                result = _import(box, file, triples=triples, again=again)
            except (MynahError, OSError) as error:
                result, refused = {"error": refusal(name, error)}, True
            with tqdm.external_write_mode():
                report(as_json, {"file": name} | result, _lines(name, result))
                if "error" in result:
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
        is_litter = any(part.startswith((".", "~$")) or part.lower() in LITTER for part in parts)
        if not (each.is_dir() or is_litter or _goes_with_another(each)):
            yield each


def _goes_with_another(file: Path) -> bool:
    """A browser saves a page's parts in a folder beside it. Takeout has each of Keep's notes twice, and two indexes."""
    page = file.parent.parent / file.parent.name.removesuffix("_files")
    if page != file.parent and any(Path(f"{page}{suffix}").is_file() for suffix in (".html", ".htm")):
        return True
    if file.name == "archive_browser.html" or (file.name, file.parent.name) == ("Labels.txt", "Keep"):
        return True
    if file.suffix != ".html" or not (twin := file.with_suffix(".json")).is_file():
        return False
    with twin.open("rb") as stream:
        return is_a_keep_note(stream.read(MAX_LINE_BYTES))


def _import(box: "Session", file: Path, **options: bool) -> Result:
    if not file.is_file():
        raise MynahError("is read twice, so it must be a file and not a pipe")

    # A link's own name says what kind of file it is.
    whole_path = str(file.parent.resolve() / file.name).encode(errors="replace").decode()

    def shelve(name: str, text: str) -> Result:
        path = str(file.resolve().with_name(name or file.resolve().name)).encode(errors="replace").decode()
        outcome = box.add_document(path, text, **options)
        return {"outcome": outcome} | ({"id": id} if (id := box.document_with(digest_of(text))) else {})

    def progress(done: int, total: int) -> None:
        pages.total = total
        pages.update(done - pages.n)

    with tqdm(desc="Reading pictures", unit="page", leave=False, disable=None, delay=1) as pages:
        return take_file(box, whole_path, lambda: file.open("rb"), file.stat().st_size, shelve, progress)


def _lines(name: str, result: Result) -> Iterator[str]:
    if "outcome" in result:
        yield f"{name}: {OUTCOMES[result['outcome']]}"
    if "of" in result:
        yield f"{name}: {result['added']} added, of {result['of']}"
    if "removed" in result:
        yield f"  Removed, since the file no longer has them: {result['removed']}."
    yield from (f"  Left out. {each}" for each in result.get("left_out", ()))
    if "pictured" in result and "id" in result:
        yield f"  It was read from a picture. Check the text with: mynah show {result['id'][:8]}"
