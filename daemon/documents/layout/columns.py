"""Finds columns of text, which are read one after the other, and tells them from a table's, which are read across."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from statistics import median

from daemon.documents.layout.geometry import (
    GUTTER,
    Gap,
    Piece,
    Row,
    Rule,
    crossing,
    flat,
    gaps_in,
    narrowed,
    rows_of,
    size_of,
    space_above,
)
from daemon.documents.prose import ENDED, LISTED, UNSPACED

MOST_NESTED = 12
FAR_APART = 4  # sizes of type between rows
LONGER_THAN_A_CELL = 15  # rows
LINE_OF_PROSE = 4  # words


def regions(pieces: list[Piece], rules: list[Rule], depth: int = 0) -> Iterator[list[Row]]:
    """The parts of a page that are each one column wide, in the order of reading."""
    rows = rows_of(pieces)
    for start, end, gap in _gutters(rows) if depth < MOST_NESTED else ():
        for first, last in (*_drawn_together(rows, start, end, gap), (start, end)):
            left, right = _sides(rows[first:last], gap)
            if left and right and _are_columns(left, right, gap, rules):
                first = _start_of_right(rows, first, left, right, gap)
                for part in (flat(rows[:first]), *_sides(rows[first:last], gap), flat(rows[last:])):
                    yield from regions(part, rules, depth + 1)
                return
    if rows:
        yield rows


def _sides(rows: list[Row], gap: Gap) -> tuple[list[Piece], list[Piece]]:
    return [p for p in flat(rows) if p.left < gap[0]], [p for p in flat(rows) if p.left >= gap[0]]


def _start_of_right(rows: list[Row], first: int, left: list[Piece], right: list[Piece], gap: Gap) -> int:
    """The right column may begin above the left, beside a picture. It was then drawn straight on from there."""
    earliest, others = min(piece.order for piece in right), [piece.order for piece in left]
    for place in reversed(range(first)):
        beside, own = _sides(rows[place : place + 1], gap)
        others += (piece.order for piece in beside)
        start = min((piece.order for piece in own), default=earliest)
        is_broken = (own and start >= earliest) or any(start < order < earliest for order in others)
        is_far = own and space_above(rows[first], own) > FAR_APART
        if is_broken or is_far or any(piece.right > gap[1] for piece in beside):
            break
        first, earliest = place if own else first, start
    return first


def _drawn_together(rows: list[Row], start: int, end: int, gap: Gap) -> Iterator[tuple[int, int]]:
    """Stretches of rows that were drawn as one block, side after side. A table's rows each are, but come in a run."""
    latest = list(accumulate((max(piece.order for piece in row) for row in rows[start:end]), max))
    earliest = list(accumulate((min(piece.order for piece in row) for row in reversed(rows[start:end])), min))[::-1]
    cuts = [start, *(start + i for i in range(1, end - start) if latest[i - 1] < earliest[i]), end]
    blocks = list(pairwise(cuts))
    has_both = [len({piece.left < gap[0] for piece in flat(rows[first:last])}) > 1 for first, last in blocks]
    for place, (first, last) in enumerate(blocks):
        is_long = last - first >= LONGER_THAN_A_CELL
        if last - first > 2 and has_both[place] and (is_long or sum(has_both[max(0, place - 1) : place + 2]) == 1):
            yield first, _end_of_side(rows, first, last, end, gap)


def _end_of_side(rows: list[Row], first: int, last: int, end: int, gap: Gap) -> int:
    """The side that was drawn last may go on below the other."""
    is_left = max(flat(rows[first:last]), key=lambda piece: piece.order).left < gap[0]
    while last < end and all((piece.left < gap[0]) == is_left for piece in rows[last]):
        last += 1
    return last


def _gutters(rows: list[Row]) -> list[tuple[int, int, Gap]]:
    """Each strip that runs down between several rows, with the first row and the one after the last. Longest first."""
    found: list[tuple[int, int, Gap]] = []
    for first, row in enumerate(rows):
        for opening in gaps_in([*row, *flat(rows[first + 1 : first + 2])]):
            if any(end > first and gap[0] < opening[1] and opening[0] < gap[1] for _, end, gap in found):
                continue
            gap, last, least = opening, first, GUTTER * size_of(row)
            while last < len(rows) and (last == first or space_above(rows[last], rows[last - 1]) < FAR_APART):
                if (rest := narrowed(gap, rows[last])) is None or rest[1] - rest[0] < least:
                    break
                gap, last = rest, last + 1
            if last - first > 1:
                found.append((first, last, gap))
    return sorted(found, key=lambda each: each[0] - each[1])


def _are_columns(left: list[Piece], right: list[Piece], gap: Gap, rules: list[Rule]) -> bool:
    one, other = rows_of(left), rows_of(right)
    top, bottom = max(one[0][0].top, other[0][0].top), min(one[-1][0].bottom, other[-1][0].bottom)
    ruled = crossing(rules, sum(gap) / 2, top, bottom)
    if len(one) < 2 or len(other) < 2 or len(ruled) > 1 or (ruled and len(other) < 6):
        return False
    around = crossing(rules, sum(gap) / 2, top - 2 * one[0][0].size, max(p.bottom + 2 * p.size for p in left + right))
    is_walled = any(not r.is_level and gap[0] - 1 < r.left < gap[1] + 1 and r.top < top + 2 < r.bottom for r in rules)
    if is_walled and len(around) > 1 and len(one) < LONGER_THAN_A_CELL:
        return False
    paired = [(a, b) for a in one for b in other if abs(a[0].middle - b[0].middle) < 0.3 * a[0].size]
    drawn = sorted([(p.order, 0) for p in left] + [(p.order, 1) for p in right])
    if sum(bool(LISTED.match(row[0].text)) for row in other) > 1 and not _start_together(one, paired):
        return _in_turn(drawn) or (len(one) > len(other) / 2 and not (gaps_in(left) or gaps_in(right)))
    if _in_turn(drawn):
        return len(paired) < 0.9 * max(len(one), len(other)) or min(_words(one), _words(other)) >= LINE_OF_PROSE
    if len(paired) < 0.5 * min(len(one), len(other)):
        return min(len(one), len(other)) > 3
    return _is_prose(one) and _is_prose(other) and not _start_together(one, paired)


def _in_turn(drawn: list[tuple[int, int]]) -> bool:
    """Whether one side was drawn, and then the other."""
    return bool(drawn[0][0]) and sum(a[1] != b[1] for a, b in pairwise(drawn)) <= 2


def _start_together(left: list[Row], paired: list[tuple[Row, Row]]) -> bool:
    """Whether each new entry on the left has a new one beside it, as in a table."""
    starts = [row for row in left if _starts(row)]
    together = sum(_starts(a) and _starts(b) for a, b in paired)
    return len(starts) > 2 and together >= 0.9 * len(starts)


def _starts(row: Row) -> bool:
    return row[0].text[0].isupper() or bool(LISTED.match(row[0].text))


def _words(rows: list[Row]) -> float:
    return median(len(text.split()) + len(UNSPACED.findall(text)) / 2 for text in (row[0].text for row in rows))


def _is_prose(rows: list[Row]) -> bool:
    """Whether its lines are long, and some sentence goes on from one to the next."""
    texts = [" ".join(piece.text for piece in row) for row in rows]
    runs_on = any(not ENDED.search(a) and (b[0].islower() or UNSPACED.match(b)) for a, b in pairwise(texts))
    has_sentences = any(re.search(r"[.!?。](?: |$)|。", text) for text in texts)
    return _words(rows) >= LINE_OF_PROSE - 1 and has_sentences and (runs_on or _words(rows) > LINE_OF_PROSE)
