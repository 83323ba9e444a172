"""Finds the tables among the rows of one column, and their cells."""

import math
from bisect import bisect
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from daemon.documents.layout.geometry import (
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
from daemon.documents.prose import join

FAR_APART = 3  # sizes of type between rows
SAME_CELL = 0.6


class Grid(NamedTuple):
    cells: list[list[str]]
    marked: bool  # its top row is in bold


def with_grids(rows: list[Row], rules: list[Rule]) -> Iterator[Row | Grid]:
    place = 0
    while place < len(rows):
        end = _end_of_table(rows, place, rules)
        table = rows[place:end]
        if sum(len(row) > 1 for row in table) > 1 and (edges := _column_edges(table, rules)):
            yield _grid(table, edges, rules)
            place = end
        else:
            yield rows[place]
            place += 1


def _end_of_table(rows: list[Row], first: int, rules: list[Rule]) -> int:
    gaps, end = gaps_in(rows[first]), first + 1
    if rows[end:] and _is_boxed(rows[first], rows[end], rules):  # its top row may have cells that are merged
        gaps = gaps_in(rows[end]) if len(rows[end]) > len(rows[first]) else gaps
    if not gaps or any(piece.whole for piece in rows[first]):
        return end
    for row, before in zip(rows[end:], rows[first:], strict=False):
        rest, space, boxed = (
            [narrowed(gap, row) for gap in gaps],
            space_above(row, before),
            _is_boxed(row, before, rules),
        )
        if (
            not (all(rest) or (boxed and any(rest)))
            or any(piece.whole for piece in row)
            or (space > FAR_APART and not boxed)
        ):
            break
        is_alone = len(row) == 1 and row[0].left < gaps[0][0] and not boxed
        if is_alone and (space > SAME_CELL or not row[0].text[0].islower()):
            break
        if row[0].size > 1.15 * size_of(before) and not boxed:
            break
        gaps, end = [gap for gap in rest if gap], end + 1
    return end


def _is_boxed(row: Row, other: Row, rules: list[Rule]) -> bool:
    """Whether it is beside an upright rule that has a piece of either row on each side."""
    left, right = min(row[0].right, other[0].right), max(row[-1].left, other[-1].left)
    return any(not r.is_level and left <= r.left <= right and r.top < row[0].middle < r.bottom for r in rules)


def _column_edges(table: list[Row], rules: list[Rule]) -> list[float]:
    """Its upright rules, or else the gaps that part two cells of some row. A centred header may leave others."""
    pieces, fullest = flat(table), max(reversed(table), key=len)
    left, right = min(piece.right for piece in pieces), max(piece.left for piece in pieces)
    walls = [x for before, x in pairwise([-math.inf, *_upright(fullest[0], rules)]) if x - before > 3]
    if len(walls := [x for x in walls if left - 1 <= x <= right + 1]) >= len(fullest) - 1:
        return walls
    gaps = max((gaps_in(flat(table[skipped:])) for skipped in (0, 1)), key=len)
    kept: list[float] = []
    for edge, following in pairwise([*(sum(gap) / 2 for gap in gaps), math.inf]):
        start = kept[-1] if kept else -math.inf
        if any(len({piece.left > edge for piece in row if start < piece.left < following}) > 1 for row in table):
            kept.append(edge)
    return kept


def _upright(piece: Piece, rules: list[Rule]) -> list[float]:
    return sorted(rule.left for rule in rules if not rule.is_level and rule.top < piece.middle < rule.bottom)


def _grid(table: list[Row], edges: list[float], rules: list[Rule]) -> Grid:
    columns: list[list[Piece]] = [[] for _ in range(len(edges) + 1)]
    for piece in flat(table[1:]):
        columns[bisect(edges, piece.left + 1)].append(piece)
    for piece in table[0]:  # a header may stand over several
        walls = _upright(piece, rules)
        within = bisect(walls, piece.left + 1)
        is_walled = 0 < within < len(walls) and len(walls) > len(table[0])
        left, right = walls[within - 1 : within + 1] if is_walled else (piece.left - 1, piece.left + 3)
        for column in columns[bisect(edges, left + 2) : bisect(edges, right - 2) + 1]:
            column.append(piece)
    top, bottom = table[0][0].middle, table[-1][0].middle
    cuts = [
        crossing(rules, median((p.left + p.right) / 2 for p in column), top, bottom) if column else []
        for column in columns
    ]
    if not _has_a_rule_for_each_row(table, max(cuts, key=len), edges):
        cuts = [_row_edges(table, edges)] * len(columns)
    finest = [top - 1, *max(cuts, key=len), bottom + 1]
    cells: list[list[str]] = [[] for _ in finest[1:]]
    for column, own in zip(columns, cuts, strict=True):
        held: list[list[Piece]] = [[] for _ in range(len(own) + 1)]
        for piece in column:
            held[bisect(own, piece.middle)].append(piece)
        texts = [reduce(join, (piece.text for piece in flat(rows_of(cell))), "") for cell in held]
        for row, (upper, lower) in zip(cells, pairwise(finest), strict=True):  # a tall cell is in each of its rows
            row.append(texts[bisect(own, (upper + lower) / 2)])
    return Grid(cells, all(piece.bold for piece in table[0]) and not all(piece.bold for piece in table[-1]))


def _has_a_rule_for_each_row(table: list[Row], cuts: list[float], edges: list[float]) -> bool:
    """Not so if it is ruled only under its header, or above its total."""
    full = [
        bisect(cuts, row[0].middle)
        for row in table
        if len(row) > len(edges) and not any(piece.text[0].islower() for piece in row[:1])
    ]
    return bool(cuts) and (len(cuts) > 2 or len(full) - len(set(full)) < 1)


def _row_edges(table: list[Row], edges: list[float]) -> list[float]:
    """With no rules, a row begins with a new entry in the first column, or after a wider space."""
    spaces = [space_above(row, before) for before, row in pairwise(table)]
    is_spaced = max(spaces) - min(spaces) > 0.25 and min(spaces) < SAME_CELL
    has_capitals = table[0][0].text[0].isupper()
    found = []
    for (before, row), space in zip(pairwise(table), spaces, strict=True):
        is_new = row[0].left < edges[0] and len(row) > 1
        goes_on = has_capitals and row[0].text[0].islower() and (row[-1].text[0].islower() or is_spaced)
        if (is_new and not goes_on) or (space > min(spaces) + 0.25 and is_spaced) or (is_new and space > SAME_CELL):
            found.append((before[0].middle + row[0].middle) / 2)
    return found
