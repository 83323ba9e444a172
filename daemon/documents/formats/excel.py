"""Excel's workbooks, with each cell as it is shown."""

import io
import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from daemon.documents.contents import Job
from daemon.documents.formats.number_formats import shown_number
from daemon.documents.headers import Row
from daemon.documents.outline import TICKED, UNTICKED, Block
from daemon.documents.tables import MOST_TITLE_ROWS, TEXT_COLUMN, Table
from daemon.errors import MynahError

MAX_CELLS = 500_000
MAX_SPAN = 100
UNNAMED = re.compile(r"(?i)(?:sheet|tabelle|feuil|hoja|工作表) ?\d*")
# East Asian and Thai formats of dates and times. A workbook gives only their ids, which openpyxl does not know.
REGIONAL_DATES = frozenset((*range(27, 37), *range(50, 59), *range(71, 82)))
THREAD_NOTICE = "linkid=870924"  # ends what Excel puts before a threaded comment, in each of its languages


def read_workbook(job: Job) -> list[Block]:
    formulas = _formulas(job.content)
    book = load_workbook(io.BytesIO(job.content), data_only=True, keep_links=False)
    if not book.worksheets:
        raise MynahError("has no sheet that can be read. Save a copy as an ordinary Excel workbook")
    sheets = []
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        results = (sheet.cell(*place) for place in formulas.get(sheet.title, ()))
        job.left_out["formulas"] += sum(cell.value is None and cell.data_type == "n" for cell in results)
        if (found := _rows(sheet))[0]:
            sheets.append((sheet.title, *found))
    blocks = []
    # A sheet with no name of its own goes first, where no other's name stands over it.
    for title, rows, marked in sorted(sheets, key=lambda sheet: not UNNAMED.fullmatch(sheet[0])):
        if {TEXT_COLUMN, "private"} & {cell.casefold() for row in rows[:MOST_TITLE_ROWS] for cell in row}:
            job.found.tables = [rows for _, rows, _ in sheets]
        blocks += [Block(title, 1)] * (not UNNAMED.fullmatch(title)) + Table(rows, marked=marked).blocks()
    return blocks


def _formulas(content: bytes) -> dict[str, list[tuple[int, int]]]:
    """Where each sheet has them. This pass holds one row at a time, so it is also where the size is checked."""
    found: dict[str, list[tuple[int, int]]] = {}
    count = 0
    for sheet in load_workbook(io.BytesIO(content), read_only=True, keep_links=False).worksheets:
        sheet.reset_dimensions()  # some programs write a wrong one
        for row in sheet.iter_rows():
            found.setdefault(sheet.title, []).extend((cell.row, cell.column) for cell in row if cell.data_type == "f")
            if (count := count + len(row)) > MAX_CELLS:
                raise MynahError(f"has more than the limit of {MAX_CELLS:,} cells")
    return found


def _rows(sheet: Any) -> tuple[list[Row], bool]:
    """And whether the top one is set off as a header. Rows that a filter hides are kept, and hidden columns are not."""
    hidden = {n for each in sheet.column_dimensions.values() if each.hidden for n in range(each.min, each.max + 1)}
    # Not by iter_rows, which would make a cell for each place up to the last that has a colour.
    cells = {place: cell for place, cell in sheet._cells.items() if cell.value is not None or cell.comment}
    texts = {place: text for place, cell in cells.items() if place[1] not in hidden and (text := _with_note(cell))}
    numbers, columns = (sorted({place[axis] for place in texts}) for axis in (0, 1))
    for span in sheet.merged_cells.ranges:
        if text := texts.get((span.min_row, span.min_col), ""):
            for row in range(span.min_row, min(span.max_row, span.min_row + MAX_SPAN) + 1):
                texts |= {(row, n): text for n in range(span.min_col, min(span.max_col, span.min_col + MAX_SPAN) + 1)}
    if not numbers:
        return [], False
    rows = [[texts.get((row, n), "") for n in columns] for row in range(numbers[0], numbers[-1] + 1)]
    first, last = ([cells[row, n].font.b for n in columns if (row, n) in cells] for row in (numbers[0], numbers[-1]))
    return rows, len(first) > 1 and bool(sheet.tables or sheet.auto_filter.ref or (all(first) and not all(last)))


def _with_note(cell: Any) -> str:
    value, form = cell.value, cell.number_format or "General"
    if cell.data_type == "n" and value is not None and cell._style and cell._style.numFmtId in REGIONAL_DATES:
        with suppress(OverflowError, ValueError):  # too large for a date
            value, form = from_excel(value, cell.parent.parent.epoch), "yyyy-mm-dd hh:mm"
    text = "" if cell.font.strike else unescape(_shown(value, form)).strip()
    return f"{text} ({_own_words(cell.comment)})".strip() if cell.comment else text


def _own_words(comment: Any) -> str:
    """Without its author's name, and the labels of a thread's parts."""
    _, is_threaded, text = unescape(comment.text).rpartition(THREAD_NOTICE)
    lines = text.removeprefix(f"{comment.author}:").splitlines()
    is_a_label = re.compile(r"\S+ ?[:：]\s*").fullmatch
    return " ".join(line.strip() for line in lines if line.strip() and not (is_threaded and is_a_label(line)))


def _shown(value: object, form: str) -> str:
    """A date is in figures from the year down, since the order in a workbook's usual format is its reader's own."""
    match value:
        case None:
            return ""
        case bool():
            return TICKED if value else UNTICKED
        case datetime() if "h" in form.lower() and value.time() != time():
            return f"{value:%Y-%m-%d %H:%M}"
        case date():
            return f"{value:%B %Y}" if "d" not in form.lower() and "mmm" in form.lower() else f"{value:%Y-%m-%d}"
        case time():
            return f"{value:%H:%M:%S}".removesuffix(":00")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
        case int() | float():
            return shown_number(Decimal(f"{value:.15g}"), form)
    return str(value)
