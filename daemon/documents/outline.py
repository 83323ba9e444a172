"""A document's text in the one form that is stored, whatever file it came from.

A blank line follows each paragraph. A heading begins with #, an item with a bullet, and a step with its number.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

BULLET = "• "
TICKED, UNTICKED = "☑", "☐"
COLONS = (":", "：")
DEEPEST = 6
LONGEST_STEM = 200
HEADING = re.compile(r"(#{1,7}) (?=\S)")
STEP = re.compile(r"(\d{1,3})[.)] (?=\S)")
MARKER = re.compile(rf"{BULLET}|{STEP.pattern}")
PICTURE, END_OF_PICTURE = "<picture>", "</picture>"
UNSEEN = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff")) | {0: " ", 0x2011: "-", 0x2612: TICKED}
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
RAISED = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")


class Block(NamedTuple):
    text: str
    level: int = 0  # a heading's, from 1 for the outermost
    pictured: bool = False


def tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(UNSEEN | LIGATURES).split())


def as_line(block: Block) -> str:
    if block.level:
        return f"{'#' * block.level} {block.text}"
    # With a no-break space, a writer's own # is not taken for a heading's.
    return block.text.replace(" ", "\u00a0", 1) if HEADING.match(block.text) else block.text


def from_line(line: str) -> Block:
    marks = HEADING.match(line)
    return Block(line[marks.end() :], len(marks[1])) if marks else Block(line)


def as_text(blocks: Iterable[Block]) -> str:
    paragraphs: list[str] = []
    for pictured, run in groupby(blocks, lambda block: block.pictured):
        lines = [as_line(block._replace(text=text)) for block in run if (text := tidied(block.text))]
        paragraphs += [PICTURE, *lines, END_OF_PICTURE] if pictured and lines else lines
    return "\n\n".join(paragraphs).encode(errors="replace").decode()  # a PDF's font may give half a character


def blocks_in(text: str) -> Iterator[Block]:
    pictured = False
    for found in re.finditer(r"[^\n]+", text):
        if (line := found[0].strip()) in (PICTURE, END_OF_PICTURE):
            pictured = line == PICTURE
        elif line:
            yield from_line(line)._replace(pictured=pictured)


def unmarked(line: str) -> str:
    marker = MARKER.match(line)
    return line[marker.end() :] if marker else line


def under(stem: str, item: str) -> str:
    """An item of a list within a list. The stored form has no depth, so it takes the words of the item over it."""
    stem, marker = unmarked(stem).rstrip(":：.… "), MARKER.match(item)
    return f"{marker[0] if marker else BULLET}{stem}: {unmarked(item)}"


def is_a_stem(item: str) -> bool:
    """Whether the items within this one go on from its words."""
    return 0 < len(item) <= LONGEST_STEM and (item.endswith("...") or not item.endswith((".", "。")))


def bare(text: str) -> str:
    """The words alone, a paragraph at a time."""
    return "\n\n".join(unmarked(block.text) for block in blocks_in(text))
