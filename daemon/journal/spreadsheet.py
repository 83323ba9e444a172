"""Facts as the rows of a spreadsheet, both ways."""

import re
from collections.abc import Iterator

from pydantic import ValidationError

from daemon.documents.tables import TEXT_COLUMN, Table
from daemon.errors import MynahError
from daemon.journal.export import TIME_KEYS, Record
from daemon.journal.local_time import day_comes_first, local_time

COLUMNS = ("at", "text", "person", "private", "id")
YES = ("1", "on", "t", "true", "y", "yes", "x")
# A spreadsheet would run such a cell, unless a quote comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r]")


class BadRowError(ValueError):
    def __init__(self, number: int, cause: ValueError) -> None:
        self.number, self.cause = number, cause


def as_row(record: Record) -> list[str]:
    cells = [f"{record.at:%Y-%m-%d %H:%M:%S}", record.text, record.person or "", "yes" * record.private, str(record.id)]
    return [f"'{cell}" if FORMULA.match(cell) else cell for cell in cells]


def holds_notes(table: Table) -> bool:
    """Any other table is a document. One that marks rows as private is refused, since anyone may hear a document."""
    header = [name.casefold() for name in table.header]
    others = sorted(set(header) - {"", *COLUMNS, *TIME_KEYS})
    if TEXT_COLUMN in header and not others:
        return True
    marks = (dict(zip(header, row, strict=False)).get("private", "") for _, row in table.rows)
    if any(mark.casefold() in YES for mark in marks):
        lacks = (
            f"take out the other columns ({', '.join(others)})"
            if TEXT_COLUMN in header
            else "name its words' column text"
        )
        raise MynahError(
            f"marks rows as private, but would be read as a document, which is public. To import it, {lacks}"
        )
    return False


def notes_in(table: Table) -> Iterator[Record]:
    names = [name.casefold() for name in table.header]
    rows = {number: dict(zip(names, row, strict=False)) for number, row in table.rows}
    times = {number: " ".join(row.pop(name, "") for name in TIME_KEYS).strip() for number, row in rows.items()}
    # One date that can be read only one way settles the others.
    orders = set(map(day_comes_first, times.values())) - {None}
    day_first = orders.pop() if len(orders) == 1 else None
    for number, cells in table.rows:
        try:
            if any(cells[len(names) :]) or rows[number].pop("", ""):
                raise ValueError("it has more cells than the header. Put a text that has a comma in quotes")
            given = {
                name: cell.removeprefix("'") if FORMULA.match(cell) else cell
                for name, cell in rows[number].items()
                if cell
            }
            yield Record.model_validate(given | {"at": local_time(times[number], day_first) if times[number] else None})
        except (ValueError, ValidationError) as error:
            raise BadRowError(number, error) from None
