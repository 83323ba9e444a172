"""Takes out what is only there to find one's way on paper: page numbers, running lines, tabs and the contents."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from daemon.documents.layout.geometry import LARGER, Page, Piece, Row, flat, rows_of, space_above, text_of

PAGE = r"(?:[A-Z]{1,3} ?[-–] ?)?(\d{1,4})"  # a manual in several languages has EN-4
PAGE_NUMBER = re.compile(rf"(?i)[-–\s]*(?:page |第\s*)?{PAGE}(?:\s*(?:of|/)\s*\d{{1,4}})?\s*页?[-–\s]*")
LEADER = re.compile(r"(?<=[^\s.·…_]) ?(?:[.·…_] ?){4,}+(?=\S)")
LEAST_CONTENTS = 4
LEAST_TABS = 3


def without_signposts(pages: Sequence[Page]) -> Iterator[Page]:
    tabs = Counter(text_of(pieces) for page in pages for pieces in page.turned)
    for page, pieces in zip(pages, _without_margins(pages), strict=True):
        yield replace(page, pieces=pieces, turned=[each for each in page.turned if tabs[text_of(each)] < LEAST_TABS])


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
            text, counts_pages = text_of(row), form != text_of(row)
            is_a_number = PAGE_NUMBER.fullmatch(text) and (
                counts_pages or not re.fullmatch(PAGE, text) or text == str(number + 1)
            )
            runs = form in seen and counts[form] + counts_pages > 2 and row[0].size <= inner[0][0].size * LARGER
            if (is_apart and (is_a_number or runs)) or (is_a_number and counts_pages and counts[form] > 2):
                rows.remove(row)
            seen.add(form)
        yield _without_contents(rows)


def _forms(row: Row, page: int) -> list[str]:
    """Its text, and its text with each number in turn counted from the page's. A running line keeps one of them."""
    text = text_of(row)
    numbers = re.finditer(r"(?<![\d.,])\d{1,4}(?![\d.,])", text[:200])
    return [text, *(f"{text[: n.start()]}#{int(n[0]) - page}{text[n.end() :]}" for n in numbers)]


def _without_contents(rows: list[Row]) -> list[Piece]:
    """A table of contents would answer with a page's number. Any other dotted line is a label and its value."""
    entries = [entry for row in rows if (entry := _dotted(row))]
    pages = [re.fullmatch(PAGE, LEADER.split(text_of(entry))[-1]) for entry in entries]
    numbers = [int(page[1]) for page in pages if page]
    rising = sum(a <= b for a, b in pairwise(numbers))
    if len(numbers) >= LEAST_CONTENTS and rising >= 0.9 * (len(numbers) - 1):
        gone = {piece for entry, page in zip(entries, pages, strict=True) if page for piece in entry}
        return [piece for piece in flat(rows) if piece not in gone]
    labelled = [entry for entry in entries if len(entry) <= 2]
    gone = set(flat(labelled))
    return [piece for piece in flat(rows) if piece not in gone] + list(map(_as_a_label, labelled))


def _dotted(row: Row) -> Row:
    """Its pieces up to the end of a dotted line's value. Another column may stand beside that."""
    if not LEADER.search(text_of(row)):
        return []
    return next(row[:end] for end in range(1, len(row) + 1) if LEADER.search(text_of(row[:end])))


def _as_a_label(entry: Row) -> Piece:
    text = LEADER.sub(": ", text_of(entry)).replace("::", ":")
    return replace(entry[0], text=text, right=entry[-1].right, whole=True)
