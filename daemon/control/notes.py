"""Notes and exports, taken in the same way for `mynah import` and for the page."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import TYPE_CHECKING, BinaryIO

from pydantic import ValidationError
from pydantic_core import from_json

from daemon.control import explain
from daemon.control.lines import OverlongLine, read_lines
from daemon.errors import MynahError
from daemon.memory.documents.reading import check_size, decoded
from daemon.memory.documents.tables import Table
from daemon.memory.spreadsheet import BadRowError, holds_notes, notes_in
from daemon.memory.transfer import EXPORT_VERSION, HEADER_KEY, Header, read_record

if TYPE_CHECKING:
    from daemon.control.session import Session

MAX_LINE_BYTES = 4 << 20  # a memory with two minutes of sound takes a tenth of this
BATCH = 200

Opener = Callable[[], BinaryIO]


def take_notes(box: "Session", name: str, opened: Opener, size: int) -> dict[str, int] | None:
    """How many were added, and of how many. None if the file is a document."""
    if _is_json_lines(name, opened):
        return _take_in(box, lambda: _checked_lines(opened))
    check_size(size)
    with opened() as stream:
        rows = checked_rows(name, stream.read())
    return None if rows is None else _take_in(box, lambda: iter(rows))


def checked_rows(name: str, content: bytes) -> list[str] | None:
    """Its rows as lines of an export. None if the file is a document."""
    if PurePath(name).suffix.lower() not in (".csv", ".tsv") or not holds_notes(table := Table.parse(decoded(content))):
        return None
    try:
        return [record.model_dump_json(exclude_defaults=True) for record in notes_in(table)]
    except BadRowError as bad:
        raise at_place(f"row {bad.number}", bad.cause) from None


def at_place(place: str, error: ValueError) -> MynahError:
    return MynahError(f", {place}: {explain(error) if isinstance(error, ValidationError) else error}")


def _is_json_lines(name: str, opened: Opener) -> bool:
    with opened() as stream:
        start = stream.read(1024).removeprefix(BOM_UTF8).lstrip()
    return (
        PurePath(name).suffix.lower() in (".jsonl", ".ndjson", ".json")
        or not start
        or (start[1:].lstrip().startswith(b'"') and start.startswith(b"{"))
    )


def _take_in(box: "Session", read: Callable[[], Iterator[str | Header]]) -> dict[str, int]:
    """It is all checked before any is added."""
    total = sum(isinstance(line, str) for line in read())
    lines, added = read(), 0
    while batch := list(islice(lines, BATCH)):
        for header in (line for line in batch if isinstance(line, Header)):
            box.take_in_topics(header.conversations)
        added += box.take_in([line for line in batch if isinstance(line, str)])
    return {"added": added, "of": total}


def _checked_lines(opened: Opener) -> Iterator[str | Header]:
    version = 0
    with opened() as stream:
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
