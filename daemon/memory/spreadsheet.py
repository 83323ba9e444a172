"""Facts as the rows of a spreadsheet, both ways."""

import re
from collections.abc import Iterator

from pydantic import ValidationError

from daemon.memory.documents.tables import TEXT_COLUMN, Table
from daemon.memory.local_time import day_comes_first, local_time
from daemon.memory.transfer import Record

COLUMNS = ("at", "text", "person", "private", "id")
TIME_COLUMNS = ("at", "date", "when", "time")
# A spreadsheet would run such a cell, unless a quote comes first.
FORMULA = re.compile(r"'*[=+\-@\t\r]")


class BadRowError(ValueError):
    def __init__(self, number: int, cause: ValueError) -> None:
        self.number, self.cause = number, cause


def as_row(record: Record) -> list[str]:
    cells = [f"{record.at:%Y-%m-%d %H:%M:%S}", record.text, record.person or "", "yes" * record.private, str(record.id)]
    return [f"'{cell}" if FORMULA.match(cell) else cell for cell in cells]


def holds_notes(table: Table) -> bool:
    """Any other table is a document."""
    names = {name.casefold() for name in table.header} - {""}
    return TEXT_COLUMN in names and names <= {*COLUMNS, *TIME_COLUMNS}


def notes_in(table: Table) -> Iterator[Record]:
    names = [name.casefold() for name in table.header]
    rows = {number: dict(zip(names, row, strict=False)) for number, row in table.rows}
    times = {number: " ".join(row.pop(name, "") for name in TIME_COLUMNS).strip() for number, row in rows.items()}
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
