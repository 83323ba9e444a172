"""Pieces of text on a page, the lines that they make, and the gaps between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

GUTTER = 0.8  # of the type's size. A narrower gap is between words
LARGER = 1.12  # times the size of the type beside it


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    bold: bool = False
    order: int = 0  # in which it was drawn, if that is known
    whole: bool = False  # a label with its value, which joins nothing

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


class Rule(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def is_level(self) -> bool:
        return self.right - self.left > self.bottom - self.top


@dataclass
class Page:
    pieces: list[Piece]
    rules: list[Rule]
    turned: list[list[Piece]] = field(default_factory=list)  # text that runs another way
    pictured: bool = False

    @property
    def text(self) -> str:
        return " ".join(piece.text for pieces in (self.pieces, *self.turned) for piece in pieces)


Row = list[Piece]  # side by side, from the left
Gap = tuple[float, float]


def rows_of(pieces: Iterable[Piece]) -> list[Row]:
    rows: list[Row] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if rows and piece.middle - rows[-1][0].middle < 0.5 * min(piece.size, rows[-1][0].size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def flat(rows: Iterable[Row]) -> list[Piece]:
    return [piece for row in rows for piece in row]


def text_of(row: Row) -> str:
    return " ".join(piece.text for piece in row)


def size_of(pieces: Sequence[Piece]) -> float:
    return median(piece.size for piece in pieces)


def gaps_in(pieces: Iterable[Piece]) -> list[Gap]:
    """The upright strips that none of them reaches into."""
    gaps, reach = [], None
    for piece in sorted(pieces, key=lambda piece: piece.left):
        if reach is not None and piece.left > reach + 1:
            gaps.append((reach, piece.left))
        reach = piece.right if reach is None else max(reach, piece.right)
    return gaps


def narrowed(gap: Gap, row: Row) -> Gap | None:
    """The widest part of the gap that the row leaves open."""
    parts = [gap]
    for piece in row:
        cut = (((start, min(end, piece.left)), (max(start, piece.right), end)) for start, end in parts)
        parts = [part for pair in cut for part in pair if part[1] - part[0] > 1]
    return max(parts, key=lambda part: part[1] - part[0], default=None)


def space_above(row: Row, before: Row) -> float:
    """In sizes of its type."""
    return (min(piece.top for piece in row) - max(piece.bottom for piece in before)) / size_of([*row, *before])


def crossing(rules: Iterable[Rule], x: float, top: float, bottom: float) -> list[float]:
    """How far down each level rule is that passes this place. A thick or doubled one counts once."""
    heights: list[float] = []
    for y in sorted(r.top for r in rules if r.is_level and r.left - 1 <= x <= r.right + 1 and top < r.top < bottom):
        heights += [y] if not heights or y - heights[-1] > 3 else []
    return heights
