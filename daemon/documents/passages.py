"""Cuts a text into passages. Each has the headings that it stands under, and then whole sentences, a line each.

Under one heading, each passage begins with the last sentence of the one before.
"""

import re
from collections.abc import Callable, Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from daemon.documents.lead_ins import LEAD_IN, is_still_led, with_lead_ins
from daemon.documents.outline import MARKER, STEP, Block, as_line, blocks_in, from_line
from daemon.documents.wording import warns
from daemon.language import Language

MAX_TOKENS = 120  # the shortest window among the catalogue's embedders is 128
MAX_CHARACTERS = 2000  # a tokenizer counts any long run of letters as one unknown word
HEADING_TOKENS = 30  # of one heading. A longer one is a paragraph in large type
LEAD_IN_TOKENS = 50
ROW = re.compile(r"[^:;]{1,60}: .*?; [^:;]{1,60}: ")
CLAUSE_END = re.compile(r"(?<=[,;]) |(?<=[，；])")
CELL = re.compile(r"; (?=[^:;]{1,60}: )")

Count = Callable[[str], int]


class Cut(NamedTuple):
    text: str
    pictured: bool = False


class Parts(NamedTuple):
    """Of a stored passage."""

    headings: tuple[str, ...]  # the outermost first
    lines: list[str]


def parts_of(passage: str) -> Parts:
    blocks = list(map(from_line, passage.split("\n")))
    count = next((place for place, block in enumerate(blocks) if not block.level), 0)
    return Parts(tuple(block.text for block in blocks[:count]), [block.text for block in blocks[count:]])


def passages(text: str, count_tokens: Count, language: Language) -> Iterator[str]:
    return (cut.text for cut in cuts(text, count_tokens, language))


def cuts(text: str, count_tokens: Count, language: Language) -> Iterator[Cut]:
    blocks = with_lead_ins(blocks_in(text), language)
    placed = _placed(blocks, count_tokens, language)
    for (headings, pictured), run in groupby(placed, lambda each: (each[0], each[1].pictured)):
        top = list(map(as_line, headings))
        while sum(map(count_tokens, top)) > MAX_TOKENS // 2:
            # The title and the nearest heading say most, unless another warns.
            del top[min(range(len(top) - 1), key=lambda n: (warns(top[n], language), n == 0), default=0)]
        room = MAX_TOKENS - sum(map(count_tokens, top))
        held: list[tuple[str, int]] = []
        for line in (line for _, block in run for line in _lines(block.text, count_tokens, room, language)):
            if not _fits([*held, line], room):
                yield Cut("\n".join([*top, *(as_line(Block(text)) for text, _ in held)]), pictured)
                held = held[-1:] if _fits([held[-1], line], room) else []
            held.append(line)
        yield Cut("\n".join([*top, *(as_line(Block(text)) for text, _ in held)]), pictured)


def _placed(
    blocks: Iterator[Block], count_tokens: Count, language: Language
) -> Iterator[tuple[tuple[Block, ...], Block]]:
    """Each paragraph with the headings over it. A heading over nothing is a paragraph, so that its words are kept."""
    over: tuple[Block, ...] = ()
    for block, following in pairwise(chain(blocks, [Block("", 1)])):
        if block.level:
            over = tuple(heading for heading in over if heading.level < block.level)
            is_short = len(block.text) < MAX_CHARACTERS // 8 and count_tokens(block.text) <= HEADING_TOKENS
            if is_short and not 0 < following.level <= block.level:
                over += (block,)
                continue
        yield over, block
        if block.level and not following.level and (block.level == LEAD_IN or MARKER.match(following.text)):
            over += (block._replace(text=_shortened(block.text, count_tokens, language), level=LEAD_IN),)
        elif over and over[-1].level == LEAD_IN and not is_still_led(over[-1].text, block, following, language):
            over = over[:-1]


def _shortened(lead_in: str, count_tokens: Count, language: Language) -> str:
    """Of a long one, the clause that warns, or else its end."""
    clauses = CLAUSE_END.split(lead_in[-MAX_CHARACTERS // 4 :])
    start = next((place for place in reversed(range(len(clauses))) if warns(clauses[place], language)), None)
    kept = " ".join(clauses if start is None else clauses[start:])
    while count_tokens(kept) > LEAD_IN_TOKENS:
        cut = max(1, len(kept) // 8)
        kept = (kept[cut:].partition(" ")[2] or kept[cut:]) if start is None else kept[:-cut].rsplit(" ", 1)[0]
    return kept.strip() or "…"


def _lines(paragraph: str, count_tokens: Count, room: int, language: Language) -> Iterator[tuple[str, int]]:
    """An item, a step and a row each stay whole if they fit. What is cut from a row keeps the row's first cell."""
    is_a_row = ROW.match(paragraph)
    if (is_a_row or MARKER.match(paragraph)) and _fits([whole := (paragraph, count_tokens(paragraph))], room):
        yield whole
        return
    if is_a_row:
        first, *cells = CELL.split(paragraph)
        sentences = [f"{first}; {cell}" for cell in cells] if len(first) < 100 else [first, *cells]
    else:
        number = step[0] if (step := STEP.match(paragraph)) else ""
        first, *rest = language.statements.sentences(paragraph.removeprefix(number))
        sentences = [number + first, *rest]
    for sentence in sentences:
        yield from _fitting(sentence, count_tokens, room)


def _fits(lines: list[tuple[str, int]], room: int) -> bool:
    return sum(size for _, size in lines) <= room and sum(len(line) for line, _ in lines) <= MAX_CHARACTERS


def _fitting(sentence: str, count_tokens: Count, room: int) -> Iterator[tuple[str, int]]:
    """A sentence that is too long by itself is halved, between words if it has any."""
    if len(sentence) <= MAX_CHARACTERS and (size := count_tokens(sentence)) <= room:
        yield sentence, size
        return
    middle = len(sentence) // 2
    cut = max(sentence.rfind(" ", middle // 2, middle), 0) or middle
    for half in filter(None, (sentence[:cut].strip(), sentence[cut:].strip())):
        yield from _fitting(half, count_tokens, room)
