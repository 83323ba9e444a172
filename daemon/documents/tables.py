"""Tables as spreadsheets and people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from daemon.documents.headers import Row, is_header, is_second_header, names_columns, spans_columns, stacked
from daemon.documents.outline import COLONS, Block
from daemon.errors import MynahError

DELIMITERS = ",;\t"
SAMPLE_CHARACTERS = 50_000
SAMPLE_ROWS = 50
MOST_TITLE_ROWS = 10
TEXT_COLUMN = "text"
WITH_UNIT = re.compile(r"(.+?) ?[(\[（]([^\s\d()]{1,7})[)\]）]")
FIGURES = re.compile(r"-?\d[\d.,]*(?: ?[-–~] ?\d[\d.,]*)?")


class Table:
    """Without its empty rows, and with any title apart from its header. It may have no header."""

    def __init__(self, rows: list[Row], *, marked: bool = False) -> None:
        """`marked` says that the file sets its top row off as a header."""
        numbered = [(number, [cell.strip() for cell in row]) for number, row in enumerate(rows, 1)]
        filled = [(number, row) for number, row in numbered if any(row)]
        top = [[" ".join(cell.split()) for cell in row] for _, row in filled[:SAMPLE_ROWS]]
        widths = Counter(_width(row) for _, row in filled)
        usual = max(widths, key=lambda width: (widths[width], width), default=0)
        first = top[:MOST_TITLE_ROWS]
        of_notes = [i for i, row in enumerate(first) if TEXT_COLUMN in map(str.casefold, row)]
        wide = [i for i, row in enumerate(first) if _width(row) >= min(usual, 2) + (usual > 2 and _is_a_title(top, i))]
        start = [*of_notes, *wide, 0][0]
        self.titles = [", ".join(dict.fromkeys(filter(None, row))) for row in top[:start]]
        self.header: Row = []
        size = (
            1 if of_notes else self._find_header(top[start:], marked=marked and any(numbered[0][1]) if top else False)
        )
        self.header = top[start] if of_notes else self.header
        self.rows = filled[start + size :]  # each with its number

    def _find_header(self, rows: list[Row], *, marked: bool) -> int:
        """Gives the number of its rows."""
        if len(rows) > 2 and is_second_header(rows[0], rows[1], rows[2:]):
            self.header, unused = stacked(rows[0], rows[1], spans=spans_columns(rows[0]))
            self.titles += [", ".join(unused)] if unused else []
            return 2
        if len(rows) > 1 and is_header(rows[0], rows[1:], marked=marked):
            self.header = rows[0]
        return int(bool(self.header))

    @classmethod
    def parse(cls, text: str) -> "Table":
        if text.startswith("sep="):  # Excel's own line
            text = "\n" + text.partition("\n")[2]
        try:
            delimiter = max(DELIMITERS, key=lambda each: _evenness(text[:SAMPLE_CHARACTERS], each))
            reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
            rows = list(reader)
        except csv.Error as error:
            raise MynahError(f"has a broken row at line {reader.line_num}: {error}") from None
        return cls(rows)

    def sentences(self) -> Iterator[str]:
        """Each row with its header's words, so that it can be found and said by itself."""
        table, start = self, 0
        for end in (*self._later_tables(), len(self.rows)):
            if start:
                table = Table([row for _, row in self.rows[start:end]])
            yield from table.titles
            rows = [row for _, row in (table.rows if start else self.rows[:end]) if row != table.header]
            yield from (_sentence(table.header, row) for row in rows) if rows else [_sentence([], table.header)]
            start = end

    def blocks(self) -> list[Block]:
        return list(map(Block, self.sentences()))

    def _later_tables(self) -> Iterator[int]:
        """Where an empty row is followed by another header, perhaps under a title."""
        rows = self.rows
        for place in range(1, len(rows) - 1):
            if rows[place][0] > rows[place - 1][0] + 1:
                header = rows[place + (_width(rows[place][1]) == 1)][1]
                if _width(header) > 1 and names_columns(header):
                    yield place


def _sentence(header: Row, row: Row) -> str:
    row = [" ".join(cell.split()) for cell in row]
    if header and _width(row) == 1 and sum(map(bool, row)) > 2:  # one cell across the table
        header, row = [], [max(row)]
    if header:
        cells = zip_longest(header, row, fillvalue="")
        return "; ".join(_named(name.rstrip(":："), cell) for name, cell in cells if cell).replace(".; ", "; ")
    first, *rest = [cell for cell in row if cell] or [""]
    if len(rest) > 1 and all(label.endswith(COLONS) for label in [first, *rest][::2]):  # a form, two fields across
        return _sentence([first, *rest][::2], rest[::2])
    label = first if first.endswith("?") else f"{first.rstrip(':：.')}:"
    return f"{label} {', '.join(rest)}" if rest else first


def _named(name: str, cell: str) -> str:
    """A unit in the header goes with the figure, where it is said as a word."""
    if (unit := WITH_UNIT.fullmatch(name)) and FIGURES.fullmatch(cell):
        return f"{unit[1]}: {unit[2]}{cell}" if unit[2] in "£$€¥" else f"{unit[1]}: {cell} {unit[2]}"
    return f"{name}: {cell}" if name else cell


def _width(row: Row) -> int:
    """A cell that spans the whole row counts once."""
    cells = list(filter(None, row))
    return 1 if len(set(cells)) == 1 and len(cells) == len(row) else len(cells)


def _is_a_title(top: list[Row], position: int) -> bool:
    """A typed title may have a comma in it."""
    return any(len(row) > len(top[position]) for row in top[position + 1 : MOST_TITLE_ROWS])


def _evenness(sample: str, delimiter: str) -> tuple[int, int]:
    """How many rows this delimiter cuts into the same number of cells, and that number."""
    widths = Counter(len(row) for row in csv.reader(io.StringIO(sample), delimiter=delimiter) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
