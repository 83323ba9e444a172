"""Notes and exports, taken in the same way for `mynah import` and for the page."""

import io
import json
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import TYPE_CHECKING, BinaryIO

from pydantic import ValidationError
from pydantic_core import from_json

from daemon.control import explain
from daemon.control.lines import OverlongLine, read_lines
from daemon.documents.decoding import decoded
from daemon.documents.headers import Row
from daemon.documents.reading import check_size, is_a_keep_note
from daemon.documents.tables import Table
from daemon.errors import MynahError
from daemon.journal.export import EXPORT_VERSION, HEADER_KEY, Header, read_record
from daemon.journal.spreadsheet import BadRowError, holds_notes, notes_in

if TYPE_CHECKING:
    from daemon.control.session import Session

MAX_LINE_BYTES = 4 << 20  # a memory with two minutes of sound takes a tenth of this
BATCH = 200

Opener = Callable[[], BinaryIO]


def take_notes(box: "Session", name: str, opened: Opener, size: int) -> dict[str, int] | None:
    """How many were added, and of how many. None if the file is a document."""
    suffix = PurePath(name).suffix.lower()
    if _is_json_lines(suffix, opened):
        in_utf8 = _in_utf8(opened, size)
        return _take_in(box, lambda: _checked_lines(in_utf8))
    check_size(size)
    if suffix not in (".csv", ".tsv") or not size:
        return None
    with opened() as stream:
        table = Table.parse(decoded(stream.read()))
    return _take_in(box, _checked_rows(table).__iter__) if holds_notes(table) else None


def take_sheets(box: "Session", sheets: list[list[Row]]) -> dict[str, int] | None:
    """A workbook's, as if each were saved as CSV."""
    tables = list(map(Table, sheets))
    if not any([holds_notes(table) for table in tables]):  # noqa: C419 (any of them may be refused)
        return None
    if not all(map(holds_notes, tables)):
        raise MynahError("has a sheet of notes among other sheets. Save that sheet by itself")
    return _take_in(box, [row for table in tables for row in _checked_rows(table)].__iter__)


def _checked_rows(table: Table) -> list[str]:
    """As lines of an export."""
    try:
        return [record.model_dump_json(exclude_defaults=True) for record in notes_in(table)]
    except BadRowError as bad:
        raise at_place(f"row {bad.number}", bad.cause) from None


def at_place(place: str, error: ValueError) -> MynahError:
    return MynahError(f", {place}: {explain(error) if isinstance(error, ValidationError) else error}")


def _is_json_lines(suffix: str, opened: Opener) -> bool:
    with opened() as stream:
        start = stream.read(MAX_LINE_BYTES if suffix == ".json" else 1024).removeprefix(BOM_UTF8).lstrip()
    if suffix == ".json":
        return not is_a_keep_note(start)
    return suffix in (".jsonl", ".ndjson") or (start.startswith(b"{") and start[1:].lstrip().startswith(b'"'))


def _in_utf8(opened: Opener, size: int) -> Opener:
    """PowerShell writes UTF-16. An export of any size is in UTF-8 already, and is read a line at a time."""
    with opened() as stream:
        if json.detect_encoding(start := stream.read(4)).startswith("utf-8"):
            return opened
        check_size(size)
        content = decoded(start + stream.read()).encode()
    return lambda: io.BytesIO(content)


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
