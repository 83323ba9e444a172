"""A spreadsheet of notes, checked in the same way for `mynah import` and for the page."""

from pathlib import PurePath

from pydantic import ValidationError

from daemon.control import explain
from daemon.errors import MynahError
from daemon.memory.documents.reading import decoded
from daemon.memory.documents.tables import Table
from daemon.memory.spreadsheet import BadRowError, holds_notes, notes_in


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
