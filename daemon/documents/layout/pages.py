"""Pages as headings, paragraphs and tables, without what is only there to find one's way on paper."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise
from statistics import median

from daemon.documents.layout.columns import regions
from daemon.documents.layout.geometry import LARGER, Page, Piece, Row, flat, rows_of, space_above, text_of
from daemon.documents.layout.grids import Grid, with_grids
from daemon.documents.layout.signposts import without_signposts
from daemon.documents.outline import DEEPEST, STEP, TICKED, UNTICKED, Block
from daemon.documents.prose import BULLETS, ENDED, LISTED, Line, paragraphs
from daemon.documents.tables import Table

ONLY_A_MARKER = re.compile(rf"{BULLETS}|[{TICKED}{UNTICKED}\ufffd\ue000-\uf8ff]|\(?\d\d?[.)]|\d\d?(?:\.\d\d?)+\.?")
CALLOUTS = re.compile(r"\d\d?(?: \d\d?)*")  # numbers that point into a drawing
A_WORD = re.compile(r"(?<![\w-])[^\W\d]{2,}(?![\w-]*\d)|[\u4e00-\u9fff]")  # and not a model's number
PROSE = re.compile(r"[.,]$|。|[a-z]{4}\. ")
LABEL = re.compile(r": \S")
LARGER_IN_A_PICTURE = 1.4
MOST_HEADING_WORDS = 14


def blocks_on(pages: Sequence[Page]) -> list[Block]:
    pages = list(without_signposts(pages))
    levels = _levels(pages)
    parts: list[tuple[bool, Line | Grid]] = []
    for page in pages:
        for each in (page.pieces, *page.turned):
            for region in regions(_with_markers(each), page.rules):
                parts += ((page.pictured, part) for part in _parts(region, page, levels))
    blocks: list[Block] = []
    for (pictured, kind), run in groupby(parts, lambda part: (part[0], type(part[1]))):
        found = [part for _, part in run]
        if kind is Line:
            read = paragraphs(list(_without_false_headings([line for line in found if isinstance(line, Line)])))
        else:
            read = list(_tables([grid for grid in found if isinstance(grid, Grid)]))
        blocks += (block._replace(pictured=pictured) for block in read)
    return blocks


def _levels(pages: Sequence[Page]) -> dict[int, int]:
    """A heading's level by the size of its type. The size of most of the text has level 0."""
    sizes: Counter[int] = Counter()
    for page in pages:
        for piece in page.pieces if not page.pictured else ():
            sizes[round(piece.size)] += len(piece.text) * bool(A_WORD.search(piece.text))
    body = max(sizes, key=lambda size: (sizes[size], -size), default=0)
    larger = sorted((size for size in +sizes if size > LARGER * body), reverse=True)
    # One title that is set a point larger than its fellows does not stand over them.
    strays = {size for size in larger if size - 1 in larger and size > 10 and sizes[size] < sizes[size - 1] / 4}
    ranked = [size for size in larger if size not in strays]
    # With too many sizes the largest share a level, since the smallest tell one section from another.
    extra = max(0, len(ranked) - (DEEPEST - 1))
    return {body: 0} | {size: max(1, sum(other > size for other in ranked) + 1 - extra) for size in larger}


def _without_false_headings(lines: list[Line]) -> Iterator[Line]:
    """A manual sets its steps and its warnings in bold or larger type. They are sentences all the same."""
    start = 0
    for end, (line, following) in enumerate(pairwise([*lines, Line("", apart=True)]), 1):
        if following.apart or following.level != line.level or STEP.match(following.text) or ENDED.search(line.text):
            run, start = lines[start:end], end
            text = " ".join(each.text for each in run)
            is_prose = PROSE.search(text) and not text.endswith(("?", "？"))
            is_a_heading = not is_prose and len(text.split()) <= 2 * MOST_HEADING_WORDS
            for each in run:
                wraps = each.level and each is not run[-1]
                yield each if is_a_heading else each._replace(level=0, full=bool(each.full or wraps))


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
    # The labels of a drawing overlap its neighbours' lines.
    spaces = [space for before, row in pairwise(region) if (space := space_above(row, before)) > -0.1]
    usual = min(sorted(spaces)[len(spaces) // 4], 1.3) if spaces else 0
    body = median(piece.size for piece in page.pieces or pieces)
    parts, before, last_level = list(with_grids(region, page.rules)), None, 0
    for part, following in pairwise([*parts, None]):
        if isinstance(part, Grid):
            yield part
            before = None
        elif part and any(piece.whole for piece in part):
            yield from (Line(piece.text, apart=True) for piece in part)
            before = part
        elif part and not _is_a_callout(part, before):
            text, size = text_of(part), part[0].size
            level = _level(part, text, levels) if not page.pictured else int(size > LARGER_IN_A_PICTURE * body)
            is_short = len(text.split()) <= MOST_HEADING_WORDS and bool(A_WORD.search(text))
            word = following[0].text.partition(" ")[0][:12] if isinstance(following, list) else "word"
            reach = part[-1].right + 0.55 * size * (len(word) + 1)
            if before is None:  # a sentence may go on in the next column, or on the next page
                apart = not text[0].islower()
            else:
                is_other_type = not page.pictured and abs(size - before[0].size) > 0.1 * size
                apart = space_above(part, before) > usual + 0.4 or is_other_type or before[0].whole
            is_full = reach > right - 0.1 * (right - left) and right - left > 10 * size
            is_full = is_full or (text[0].islower() and not apart)  # in a narrow box, beside a drawing
            if before and not apart and last_level and _is_set_alike(part, before) and not LABEL.search(text):
                level, is_short = last_level, True  # a heading, or a sentence in its type, goes on
            yield Line(
                text, is_full, apart, last_level := level * is_short, indent=round(2 * (part[0].left - left) / size)
            )
            before = part


def _is_a_callout(row: Row, before: Row | None) -> bool:
    """Not so if it stands close under some words, whose value or last line it may be."""
    is_under_words = before is not None and space_above(row, before) < 1 and abs(row[0].left - before[0].left) < 20
    return bool(CALLOUTS.fullmatch(text_of(row))) and not is_under_words


def _is_set_alike(row: Row, other: Row) -> bool:
    return len({(piece.bold, round(piece.size)) for piece in (*row, *other)}) == 1


def _level(row: Row, text: str, levels: dict[int, int]) -> int:
    if text.endswith((".", ",", "。")) or LABEL.search(text) or text[0].islower():
        return 0 if text[0].isupper() or round(row[0].size) not in levels else levels[round(row[0].size)]
    is_bold = all(piece.bold for piece in row) and not (LISTED.match(text) and not text[0].isdigit())
    return levels.get(round(row[0].size)) or DEEPEST * is_bold


def _tables(grids: list[Grid]) -> Iterator[Block]:
    """One that goes on over the page keeps its header."""
    joined: list[Grid] = []
    for grid in (grid for grid in grids if not CALLOUTS.fullmatch(" ".join(" ".join(chain(*grid.cells)).split()))):
        if joined and len(grid.cells[0]) == len(joined[-1].cells[0]):
            joined[-1].cells.extend([[], *grid.cells])
        else:
            joined.append(grid)
    for cells, marked in joined:
        is_steps = all(len(row) == 2 and row[0] == str(n) and ENDED.search(row[1]) for n, row in enumerate(cells, 1))
        yield from (Block(f"{n}. {step}") for n, step in cells) if is_steps else Table(cells, marked=marked).blocks()
