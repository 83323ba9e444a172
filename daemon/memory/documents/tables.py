"""Tables as spreadsheets and people save them."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from daemon.errors import MynahError

DELIMITERS = ",;\t"
SAMPLE_CHARACTERS = 50_000
MOST_TITLE_ROWS = 10
TEXT_COLUMN = "text"


class Table:
    """Without its empty rows, and with any title apart from its header."""

    def __init__(self, rows: list[list[str]]) -> None:
        numbered = [(number, [cell.strip() for cell in row]) for number, row in enumerate(rows, 1)]
        filled = [(number, row) for number, row in numbered if any(row)]
        top = [row for _, row in filled[:MOST_TITLE_ROWS]]
        widths = Counter(sum(map(bool, row)) for _, row in filled)
        usual = max(widths, key=lambda width: (widths[width], width), default=0)
        headers = [i for i, row in enumerate(top) if TEXT_COLUMN in map(str.casefold, row)]
        headers += [
            i for i, row in enumerate(top) if sum(map(bool, row)) >= min(usual, 2) + (usual > 2 and _is_a_title(top, i))
        ]
        start = headers[0] if headers else 0
        self.titles = [", ".join(filter(None, row)) for row in top[:start]]
        self.header = top[start] if top else []
        self.rows = filled[start + 1 :]  # each with its number

    @classmethod
    def parse(cls, text: str) -> "Table":
        if text.startswith("sep="):  # Excel's own line
            text = "\n" + text.partition("\n")[2]
        delimiter = max(DELIMITERS, key=lambda each: _evenness(text[:SAMPLE_CHARACTERS], each))
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            return cls(list(reader))
        except csv.Error as error:
            raise MynahError(f"has a broken row at line {reader.line_num}: {error}") from None

    def sentences(self) -> Iterator[str]:
        """Each row with its header's words, so that it can be found and said by itself."""
        yield from self.titles
        if not self.rows:
            yield ", ".join(filter(None, self.header))
        for _, row in self.rows:
            cells = ((name, " ".join(cell.split())) for name, cell in zip_longest(self.header, row, fillvalue=""))
            yield "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)


def _is_a_title(top: list[list[str]], position: int) -> bool:
    """A typed title may have a comma in it."""
    return any(len(row) > len(top[position]) for row in top[position + 1 :])


def _evenness(sample: str, delimiter: str) -> tuple[int, int]:
    """How many rows this delimiter cuts into the same number of cells, and that number."""
    widths = Counter(len(row) for row in csv.reader(io.StringIO(sample), delimiter=delimiter) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))
