"""Makes paragraphs of lines: joins those that a margin cut, and keeps apart those that their writer did."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from daemon.documents.outline import (
    BULLET,
    COLONS,
    DEEPEST,
    MARKER,
    STEP,
    TICKED,
    UNTICKED,
    Block,
    is_a_stem,
    under,
    unmarked,
)

BULLETS = r"[-–*•◦▪■●○‣·►➢\uf0a7\uf0b7]"
LISTED = re.compile(
    rf"{BULLETS}\s+|[•◦▪■●‣]|·(?=[\u4e00-\u9fff])"
    r"|(?:(?i:step) (\d\d?)[.:)]?\s+|\(?(\d\d?)(?:[.)]\s+|[.)、](?=[A-Z\u4e00-\u9fff])))(?=\S)"
)
ONLY_A_STEP = re.compile(rf"(?i)(?:{BULLET}|\d\d?\. )?(?:step|步骤) ?(\d\d?)[.:：]?")
ENDED = re.compile(r"[.!?:。！？：][\"'”’)）]?$")
HOLDS_AN_END = re.compile(r"[a-z]{2}[.!?] [A-Z]|[。！？]")
DANGLES = re.compile(
    r"(?:[,，、&]|\b(?:the|an?|of|to|and|or|but|with|for|from|by|at|in|is|are|be|not|your|than|that|Mrs?|Dr))$"
)
LABELLED = re.compile(r"[^\W\d][^.,:：]{0,30}(?:: |：)\S")
ONLY_A_LABEL = re.compile(r"[A-Z][A-Za-z']*(?: [A-Za-z']+){0,3}:?")
ONLY_A_VALUE = re.compile(r"[A-Z]|[A-Z£$€/-]{0,6} ?\d[A-Z\d ,./%-]{0,24}")
UNSPACED = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
KEEPS_ITS_HYPHEN = re.compile(r"(?i)\b(?:self|non|anti|well|half|\w+-\w+|\w*\d|\w|(?:twen|thir|for|fif)ty)-$")
CORROBORATING = 2  # lines that plainly run on, after which the margin is believed
NARROWEST_MARGIN = 28
MOST_HEADING_WORDS = 8


class Line(NamedTuple):
    text: str
    full: bool = False  # the next line's first word would not have fitted on it
    apart: bool = False  # space or a change of type sets it off from the line before
    level: int = 0  # if its type shows it to be a heading
    pictured: bool = False
    indent: int = 0  # in letters, roughly


def typed_lines(text: str) -> list[Line]:
    """Of plain text, where the margin is the length of a paragraph's longest line."""
    found = []
    for paragraph in re.split(r"\n\s*\n", text):
        typed = [line.expandtabs() for line in paragraph.splitlines() if line.strip()]
        lines = [" ".join(line.split()) for line in typed]
        margin = max([NARROWEST_MARGIN, *map(len, lines)])
        for number, (line, following) in enumerate(pairwise([*lines, ""])):
            reach = len(line) + 1 + len(following.partition(" ")[0][:20])
            indent = len(typed[number]) - len(typed[number].lstrip())
            found.append(Line(line, full=reach > 0.8 * margin, apart=number == 0, indent=indent))
    return found


def paragraphs(lines: Sequence[Line], *, find_headings: bool = True) -> list[Block]:
    joined = _with_lists(_with_values(list(_unwrapped(lines))))
    blocks = [Block(line.text, line.level, line.pictured) for line in joined]
    for place, (line, following) in enumerate(pairwise(joined) if find_headings else ()):
        if not line.level and _heads(line, following, joined[place - 1] if place else None):
            blocks[place] = blocks[place]._replace(level=DEEPEST)
    return blocks


def with_headings(blocks: list[Block]) -> list[Block]:
    """For a writer who used no styles."""
    if any(block.level > 1 for block in blocks):
        return blocks
    return paragraphs([Line(text, apart=True, level=b.level) for b in blocks if (text := b.text.strip())])


def with_steps(blocks: list[Block]) -> list[Block]:
    """A line that says only "Step 2" gives its number to the paragraph under it."""
    found: list[Block] = []
    for block in blocks:
        step = ONLY_A_STEP.fullmatch(found[-1].text.strip()) if found and not block.level else None
        if step and not STEP.match(block.text):
            found[-1] = block._replace(text=f"{step[1]}. {unmarked(block.text)}")
        else:
            found.append(block)
    return found


def join(first: str, second: str, compounds: frozenset[str] = frozenset()) -> str:
    """Two lines as one. `compounds` are the words that the document spells with a hyphen."""
    if re.search(r"\w[-\u00ad]$", first[-2:]):
        word = f"{first[-40:].split()[-1]}{re.split(r'[^a-z]', second, maxsplit=1)[0]}".lower()
        if re.match(r"(?:and|or) ", second):  # "pre- and post-wash"
            return f"{first} {second}"
        is_cut = second[:1].islower() or (first[-4:-1].isupper() and first[-4:-1].isalpha() and second[:2].isalpha())
        is_own = word in compounds or KEEPS_ITS_HYPHEN.search(first[-40:]) or not is_cut
        return first + second if is_own and first.endswith("-") else first[:-1] + second
    is_unspaced = not first or (UNSPACED.match(first[-1]) and UNSPACED.match(second))
    return first + second if is_unspaced else f"{first} {second}"


def _unwrapped(lines: Sequence[Line]) -> Iterator[Line]:
    compounds = frozenset(
        word.lower() for line in lines if "-" in line.text for word in re.findall(r"\b\w+-\w+", line.text)
    )
    plain = sum(a.full and not b.apart and a.text[:1].isupper() and b.text[:1].islower() for a, b in pairwise(lines))
    # From the last line back, since only what comes to a full stop was a sentence.
    runs_on, ends = [False] * len(lines), False
    for place in reversed(range(len(lines) - 1)):
        line, following = lines[place], lines[place + 1]
        ends = bool(ENDED.search(following.text) or HOLDS_AN_END.search(following.text)) or (
            ends and runs_on[place + 1]
        )
        runs_on[place] = _runs_on(line, following, ends=ends, is_wrapped=plain >= CORROBORATING)
    held: list[str] = []
    for place, line in enumerate(lines):
        if held:  # only the last piece is handled again, so a long paragraph takes no longer than short ones
            whole = join(last := held.pop(), line.text, compounds)
            held += [whole[: len(last) - 1], whole[len(last) - 1 :]] if len(last) > 200 else [whole]
        else:
            first, held = line, [line.text]
        if not runs_on[place]:
            yield first._replace(text="".join(held))
            held = []


def _runs_on(line: Line, following: Line, *, ends: bool, is_wrapped: bool) -> bool:
    text, start = line.text, following.text[0]
    if following.apart or line.level != following.level:
        return False
    if LISTED.match(following.text) or start in (TICKED, UNTICKED):
        return line.full and bool(DANGLES.search(text)) and start.isdigit() and not LISTED.match(text)
    if line.level or re.search(r"[^\W\d][-\u00ad]$", text[-2:]):
        return True
    if LABELLED.match(following.text) and not (start.islower() and DANGLES.search(text)):
        return False
    if DANGLES.search(text) and (line.full or (ends and start.islower())):
        return True
    if ENDED.search(text):
        return line.full and ends and text[-1] != ":"  # sentences are told apart later
    if start.islower() and ends:
        return line.full or (text[0].isupper() and not LISTED.match(text) and not LABELLED.match(text))
    is_hanging = start.islower() and LISTED.match(text)
    return line.full and bool(is_hanging or (ends and (is_wrapped or text[0].islower() or not start.isupper())))


def _with_values(lines: list[Line]) -> list[Line]:
    """A bill or a form puts a label over its value, and sets the two apart."""
    found: list[Line] = []
    for line, following in pairwise([*lines, Line("", apart=True)]):
        label = found[-1] if found and found[-1].apart and not (found[-1].level or line.apart or line.level) else None
        if label and following.apart and ONLY_A_LABEL.fullmatch(label.text) and ONLY_A_VALUE.fullmatch(line.text):
            found[-1] = label._replace(text=f"{label.text.rstrip(':')}: {line.text}")
        else:
            found.append(line)
    return found


def _with_lists(lines: list[Line]) -> list[Line]:
    """One dash before a number may be a minus, so it is a bullet only beside another."""
    markers = [LISTED.match(line.text) for line in lines]
    found = []
    for place, (line, marker) in enumerate(zip(lines, markers, strict=True)):
        text = line.text
        if marker and not line.level:
            rest, number = text[marker.end() :], marker[1] or marker[2]
            beside = [*lines[max(0, place - 1) : place], *lines[place + 1 : place + 2]]
            is_a_sign = text[0] in "-–" and re.match(r"[£$€]?\d", rest) and all(b.text[0] != text[0] for b in beside)
            rest = re.sub(r"^\[([ xX])\] ", lambda box: f"{UNTICKED if box[1] == ' ' else TICKED} ", rest)
            text = text if is_a_sign else f"{number}. {rest}" if number else BULLET + rest
        found.append(line._replace(text=text))
    return list(_with_stems(found, [line.text[0] for line in lines]))


def _with_stems(lines: list[Line], signs: list[str]) -> Iterator[Line]:
    """An item such as "Never:" gives its words to the items within it, which have their own sign or margin."""
    place = 0
    while place < len(lines):
        stem, end = lines[place], place + 1
        if stem.text.startswith(BULLET) and is_a_stem(stem.text) and end < len(lines):
            first, has_a_colon = lines[end], stem.text.endswith(COLONS)
            is_within = first.indent > stem.indent + 1 or (has_a_colon and first.indent >= stem.indent - 1)
            while is_within and end < len(lines) and MARKER.match(lines[end].text):
                is_alike = signs[end] == signs[place + 1] or (signs[end] + signs[place + 1]).isdigit()
                if not is_alike or lines[end].indent < first.indent - 1 or lines[end].text.endswith(COLONS):
                    break
                end += 1
        yield from [item._replace(text=under(stem.text, item.text)) for item in lines[place + 1 : end]] or [stem]
        place = end


def _heads(line: Line, following: Line, before: Line | None) -> bool:
    """A few words that stand over a sentence or a list. One with a number or a verb in it is more likely a note."""
    text = line.text
    is_short = len(text.split()) <= MOST_HEADING_WORDS and len(UNSPACED.findall(text)) <= 2 * MOST_HEADING_WORDS
    is_a_title = (text[0].isupper() or UNSPACED.match(text)) and not re.search(r"[\d:：;.,!。，]|\b(?:is|are)\b", text)
    is_set_off = before is None or line.apart or before.level or ENDED.search(before.text) or MARKER.match(before.text)
    is_over_quantities = len(text.split()) <= 3 and re.match(r"[\d½¼¾]", following.text)  # a list with no bullets
    has_a_body = ENDED.search(following.text) or MARKER.match(following.text) or is_over_quantities
    return bool(is_short and is_a_title and is_set_off and not following.level and (has_a_body or text.isupper()))
