"""Pages as headings, paragraphs and tables, without what is only there to find one's way on paper."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from daemon.documents.layout.columns import regions
from daemon.documents.layout.geometry import Page, Piece, Row, flat, rows_of, space_above
from daemon.documents.layout.grids import Grid, with_grids
from daemon.documents.outline import DEEPEST, TICKED, UNTICKED, Block
from daemon.documents.prose import BULLETS, ENDED, LISTED, Line, paragraphs
from daemon.documents.tables import Table

ONLY_A_MARKER = re.compile(rf"{BULLETS}|[{TICKED}{UNTICKED}\ufffd\ue000-\uf8ff]|\(?\d\d?[.)]|\d\d?(?:\.\d\d?)+\.?")
PAGE_NUMBER = re.compile(r"(?i)[-–\s]*(?:page |第\s*)?\d{1,4}(?:\s*(?:of|/)\s*\d{1,4})?\s*页?[-–\s]*")
LEADER = re.compile(r"(?<=[^\s.·…_]) ?(?:[.·…_] ?){4,}+(?=\S)")
LARGER, LARGER_IN_A_PICTURE = 1.12, 1.4
MOST_HEADING_WORDS = 14
LEAST_CONTENTS = 4


def blocks_on(pages: Sequence[Page]) -> list[Block]:
    levels = _levels(pages)
    parts: list[tuple[bool, Line | Grid]] = []
    for page, pieces in zip(pages, _without_margins(pages), strict=True):
        for each in (pieces, *page.turned):
            for region in regions(_with_markers(each), page.rules):
                parts += ((page.pictured, part) for part in _parts(region, page, levels))
    blocks: list[Block] = []
    for (pictured, kind), run in groupby(parts, lambda part: (part[0], type(part[1]))):
        found = [part for _, part in run]
        if kind is Line:
            read = paragraphs([line for line in found if isinstance(line, Line)])
        else:
            read = list(_tables([grid for grid in found if isinstance(grid, Grid)]))
        blocks += (block._replace(pictured=pictured) for block in read)
    return blocks


def _levels(pages: Sequence[Page]) -> dict[int, int]:
    """A heading's level by the size of its type. The size of most of the text has level 0."""
    sizes: Counter[int] = Counter()
    for page in pages:
        for piece in page.pieces if not page.pictured else ():
            sizes[round(piece.size)] += len(piece.text)
    body = max(sizes, key=lambda size: (sizes[size], -size), default=0)
    larger = sorted((size for size in sizes if size > LARGER * body), reverse=True)
    return {body: 0} | {size: min(level, DEEPEST - 1) for level, size in enumerate(larger, 1)}


def _without_margins(pages: Sequence[Page]) -> Iterator[list[Piece]]:
    """Page numbers go, and a line that tops or ends several pages is kept once."""
    all_rows = [rows_of(page.pieces) for page in pages]
    outer = [[rows[0], rows[-1]] if len(rows) > 2 else [] for rows in all_rows]
    counts = Counter(form for number, rows in enumerate(outer) for row in rows for form in _forms(row, number))
    seen: set[str] = set()
    for number, (rows, edges) in enumerate(zip(all_rows, outer, strict=True)):
        for row, inner in zip(edges, (rows[1:2], rows[-2:-1]), strict=False):
            is_apart = max(space_above(row, inner[0]), space_above(inner[0], row)) > 1
            form = max(_forms(row, number), key=counts.__getitem__)
            text, counts_pages = _text(row), form != _text(row)
            is_a_number = PAGE_NUMBER.fullmatch(text) and (
                counts_pages or not text.isdigit() or int(text) == number + 1
            )
            runs = form in seen and counts[form] + counts_pages > 2 and row[0].size <= inner[0][0].size * LARGER
            if is_apart and (is_a_number or runs):
                rows.remove(row)
            seen.add(form)
        yield flat(_without_contents(rows))


def _forms(row: Row, page: int) -> list[str]:
    """Its text, and its text with each number in turn counted from the page's. A running line keeps one of them."""
    text = _text(row)
    numbers = re.finditer(r"(?<![\d.,])\d{1,4}(?![\d.,])", text[:200])
    return [text, *(f"{text[: n.start()]}#{int(n[0]) - page}{text[n.end() :]}" for n in numbers)]


def _text(row: Row) -> str:
    return " ".join(piece.text for piece in row)


def _without_contents(rows: list[Row]) -> list[Row]:
    """A table of contents would answer with a page's number. Any other dotted line is a label and its value."""
    ends = {place: LEADER.split(_text(row))[-1] for place, row in enumerate(rows) if LEADER.search(_text(row))}
    numbers = {place: int(end) for place, end in ends.items() if re.fullmatch(r"\d{1,4}", end)}
    rising = sum(a <= b for a, b in pairwise(numbers.values()))
    if len(numbers) >= LEAST_CONTENTS and rising >= 0.9 * (len(numbers) - 1):
        return [row for place, row in enumerate(rows) if place not in numbers]
    for place in ends:
        if len(rows[place]) <= 2:
            first, label = rows[place][0], LEADER.sub(": ", _text(rows[place])).replace("::", ":")
            rows[place] = [replace(first, text=label, right=rows[place][-1].right, whole=True)]
    return rows


def _with_markers(pieces: list[Piece]) -> list[Piece]:
    """A bullet or a step's number is joined to its words, so that a list is not taken for a table."""
    found: list[Piece] = []
    for row in rows_of(pieces):
        last = None
        for piece in row:
            is_first = last is not None and (last is row[0] or not last.text[-1].isdigit())
            if last and is_first and _marks(last, piece, alone=len(row) == 2):
                marker = "•" if re.fullmatch(r"[\ufffd\ue000-\uf8ff]", last.text) else last.text
                found[-1], last = replace(piece, text=f"{marker} {piece.text}", left=last.left), None
            else:
                found.append(last := piece)
    return found


def _marks(marker: Piece, piece: Piece, *, alone: bool) -> bool:
    is_near = piece.left - marker.right < 3 * piece.size and not piece.whole
    is_a_dash = marker.text in ("-", "–")  # in a table, it is an empty cell
    return is_near and bool(ONLY_A_MARKER.fullmatch(marker.text)) and (alone or not is_a_dash)


def _parts(region: list[Row], page: Page, levels: dict[int, int]) -> Iterator[Line | Grid]:
    pieces = flat(region)
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    spaces = [space_above(row, before) for before, row in pairwise(region)]
    usual = min(sorted(spaces)[len(spaces) // 4], 1.3) if spaces else 0
    body = median(piece.size for piece in page.pieces or pieces)
    parts, before = list(with_grids(region, page.rules)), None
    for part, following in pairwise([*parts, None]):
        if isinstance(part, Grid):
            yield part
            before = None
        elif part and any(piece.whole for piece in part):
            yield from (Line(piece.text, apart=True) for piece in part)
            before = part
        elif part:
            text, size = _text(part), part[0].size
            level = _level(part, text, levels) if not page.pictured else int(size > LARGER_IN_A_PICTURE * body)
            is_short = len(text.split()) <= MOST_HEADING_WORDS and any(map(str.isalpha, text))
            word = following[0].text.partition(" ")[0][:12] if isinstance(following, list) else "word"
            reach = part[-1].right + 0.55 * size * (len(word) + 1)
            if before is None:  # a sentence may go on in the next column, or on the next page
                apart = not text[0].islower()
            else:
                is_other_type = not page.pictured and abs(size - before[0].size) > 0.1 * size
                apart = space_above(part, before) > usual + 0.4 or is_other_type or before[0].whole
            is_full = reach > right - 0.1 * (right - left) and right - left > 10 * size
            yield Line(text, is_full, apart, level * is_short)
            before = part


def _level(row: Row, text: str, levels: dict[int, int]) -> int:
    if text.endswith((".", ",", "。")) or re.search(r": \S", text) or text[0].islower():
        return 0 if text[0].isupper() or round(row[0].size) not in levels else levels[round(row[0].size)]
    is_bold = all(piece.bold for piece in row) and not (LISTED.match(text) and not text[0].isdigit())
    return levels.get(round(row[0].size)) or DEEPEST * is_bold


def _tables(grids: list[Grid]) -> Iterator[Block]:
    """One that goes on over the page keeps its header."""
    joined: list[Grid] = []
    for grid in grids:
        if joined and len(grid.cells[0]) == len(joined[-1].cells[0]):
            joined[-1].cells.extend([[], *grid.cells])
        else:
            joined.append(grid)
    for cells, marked in joined:
        is_steps = all(len(row) == 2 and row[0] == str(n) and ENDED.search(row[1]) for n, row in enumerate(cells, 1))
        yield from (Block(f"{n}. {step}") for n, step in cells) if is_steps else Table(cells, marked=marked).blocks()
