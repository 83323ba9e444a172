"""Where a PDF page's words and ruled lines are. Distances run from the page's top left corner."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from daemon.documents.layout.geometry import GUTTER, Piece, Rule
from daemon.documents.outline import RAISED

SPACE, WORD_SPACE = 0.2, 0.3  # the least and the usual, of the type's size
SYMBOL, AROUND = 4, ("()", "“”")  # the widest that a drawn symbol is, and what it stands between
SHORTEST_RULE = 6
MOST_SEGMENTS = 2000  # a path with more is a drawing
NO_SYMBOL = re.compile(r" ?(?:\( \)|“ ”)")
END_OF_LINE_HYPHEN = (2, 0xFFFE)
# A font with no map to Unicode nearly always has Windows' codes for its signs. Ghostscript puts a bullet at 127.
SIGNS = {sign.encode("cp1252")[0]: sign for sign in "•°±×‘’“”–—£€½¼¾"} | {0x7F: "•"}
NARROW, LIGATURE = 0.36, 1.75  # the width of an i in the type's size, and of "fi" in the width of an i
STEP_NUMBER = 1.3  # times the size of its words
ASKEW = 4  # among the quarter turns


class Letter(NamedTuple):
    text: str
    left: float
    right: float
    base: float
    size: float
    bold: bool
    spaced: bool  # a space comes before it
    font: bytes = b""


def pieces_on(page: pdfium.PdfPage, rules: list[Rule]) -> tuple[list[Piece], list[Rule], list[list[Piece]]]:
    """Those that run the way most do, the rules as seen from there, and the pieces that run each other way."""
    by_turn = _letters(page)
    if not by_turn:
        return [], rules, []
    main, *others = sorted(by_turn, key=lambda turn: (turn == ASKEW, -len(by_turn[turn])))
    rules = [_turned_rule(rule, main) for rule in rules]
    return list(_pieces(by_turn[main], rules)), rules, [list(_pieces(by_turn[turn], [])) for turn in others]


def rules_on(page: pdfium.PdfPage) -> list[Rule]:
    """The upright and level edges of what is drawn."""
    rules, x, y = set(), ctypes.c_float(), ctypes.c_float()
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH]):
        if (count := raw.FPDFPath_CountSegments(path)) > MOST_SEGMENTS:
            continue
        matrix, within = path.get_matrix(), path.container
        while within is not None:
            matrix, within = matrix.multiply(within.get_matrix()), within.container
        points = []
        for segment in (raw.FPDFPath_GetPathSegment(path, number) for number in range(count)):
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            points.append((*matrix.on_point(x.value, y.value), raw.FPDFPathSegment_GetType(segment)))
        for (x0, y0, _), (x1, y1, kind) in pairwise(points):
            short, long = sorted((abs(x1 - x0), abs(y1 - y0)))
            if kind == raw.FPDF_SEGMENT_LINETO and short < 1 and long > SHORTEST_RULE:
                rules.add(Rule(min(x0, x1), -max(y0, y1), max(x0, x1), -min(y0, y1)))
    return sorted(rules)


def _turned(x: float, y: float, turn: int) -> tuple[float, float]:
    return ((x, y), (-y, x), (-x, -y), (y, -x), (x, y))[turn]


def _turned_rule(rule: Rule, turn: int) -> Rule:
    (x0, y0), (x1, y1) = _turned(rule.left, rule.top, turn), _turned(rule.right, rule.bottom, turn)
    return Rule(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def _letters(page: pdfium.PdfPage) -> dict[int, list[Letter]]:
    """By the number of quarter turns that they are set at."""
    found: dict[int, list[Letter]] = defaultdict(list)
    box, matrix, x, y = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    name, (left, bottom, right, top) = ctypes.create_string_buffer(128), page.get_bbox()
    spaced, size, bold, turn, last = False, 1.0, False, 0, None
    with closing(page.get_textpage()) as text_page:
        text = text_page.raw
        for place in range(raw.FPDFText_CountChars(text)):
            code = raw.FPDFText_GetUnicode(text, place)
            letter = "-" if code in END_OF_LINE_HYPHEN else chr(min(code, 0x10FFFF))
            if letter.isspace():
                spaced = spaced or letter not in "\r\n"
                continue
            owner = ctypes.cast(raw.FPDFText_GetTextObject(text, place), ctypes.c_void_p).value
            if owner != last:
                raw.FPDFText_GetMatrix(text, place, matrix)
                raw.FPDFText_GetFontInfo(text, place, name, len(name), None)
                size = abs(raw.FPDFText_GetFontSize(text, place)) * math.hypot(matrix.c, matrix.d) or 1.0
                bold = any(weight in name.value.lower() for weight in (b"bold", b"black", b"heavy", b"cmbx"))
                quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
                turn, last = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.1 else ASKEW, owner
            raw.FPDFText_GetLooseCharBox(text, place, box)
            raw.FPDFText_GetCharOrigin(text, place, x, y)
            if not (left - size <= x.value <= right and bottom - size <= y.value <= top):
                continue
            if raw.FPDFText_HasUnicodeMapError(text, place) == 1 and not 0x20 < code < 0x7F:
                letter = SIGNS.get(code, "\ufffd")
            start, end = sorted((_turned(box.left, -box.top, turn)[0], _turned(box.right, -box.bottom, turn)[0]))
            base = 0.0 if turn == ASKEW else _turned(x.value, -y.value, turn)[1]
            found[turn].append(Letter(letter, start, end, base, size, bold, spaced, name.value))
            spaced = False
    return {turn: list(_with_ligatures(letters)) for turn, letters in found.items()}


def _with_ligatures(letters: list[Letter]) -> Iterator[Letter]:
    """Some programs record only the last letter of "fi" or "fl". It is then far wider than that font's own."""

    def width(letter: Letter) -> float:
        return (letter.right - letter.left) / letter.size

    narrowest: dict[bytes, float] = {}
    for letter in (letter for letter in letters if letter.text in "il" and width(letter) > 0.1):
        narrowest[letter.font] = min(width(letter), narrowest.get(letter.font, 1))
    for before, letter in pairwise([*letters[:1], *letters]):
        usual = narrowest.get(letter.font, 1)
        is_cut = letter.text in "il" and usual < NARROW and width(letter) > LIGATURE * usual
        has_its_own = before.text == "f" and letter.left < (before.left + before.right) / 2
        yield letter._replace(text=f"f{letter.text}") if is_cut and not has_its_own else letter


def _pieces(letters: list[Letter], rules: list[Rule]) -> Iterator[Piece]:
    """Runs of letters on one line, with no wide gap or upright rule among them."""
    upright: dict[int, list[Rule]] = defaultdict(list)
    for rule in rules:
        if not rule.is_level:
            upright[int(rule.left)].append(rule)
    run: list[Letter] = []
    for order, letter in enumerate(letters):
        if run:
            last, size = run[-1], max(run[-1].size, letter.size)
            between = (r for x in range(int(last.right), int(letter.left) + 1) for r in upright.get(x, ()))
            gap, holds_a_symbol = (letter.left - last.right) / size, last.text + letter.text in AROUND
            is_walled = gap > WORD_SPACE and any(rule.top < letter.base < rule.bottom for rule in between)
            is_near = -1 < gap < SYMBOL if holds_a_symbol else -1 < gap < GUTTER and not is_walled
            if abs(letter.base - last.base) > 0.55 * size or not is_near:
                yield from _piece(run, order, rules)
                run = []
        run.append(letter)
    yield from _piece(run, len(letters), rules)


def _heads_words(digit: Letter, run: list[Letter]) -> bool:
    following = run[run.index(digit) + 1 :][:1]
    return any(letter.text.isalpha() and not letter.text.islower() for letter in following)


def _piece(run: list[Letter], order: int, rules: list[Rule]) -> Iterator[Piece]:
    middle = sorted(run, key=lambda letter: letter.size)[len(run) // 2]
    size, base, left, right = middle.size, middle.base, run[0].left, run[-1].right
    through = [
        rule
        for rule in rules
        if base - 0.45 * size < rule.top < base - 0.15 * size
        and rule.is_level
        and left - 0.5 * size < rule.left
        and rule.right < right + 0.5 * size
    ]
    text, last = "", run[0]
    for letter in run:
        if not any(rule.left < (letter.left + letter.right) / 2 < rule.right for rule in through):
            is_raised = letter.text.isdigit() and letter.size < 0.85 * size and letter.base < base - 0.2 * size
            text += " " * (letter.spaced or letter.left - last.right > SPACE * size)
            text += letter.text.translate(RAISED) if is_raised else letter.text
            if letter.size > STEP_NUMBER * size and text.strip().isdigit() and _heads_words(letter, run):
                text += ". "
            last = letter
    text = NO_SYMBOL.sub("", " ".join(text.split()))
    if text := text.strip().encode("utf-16", "surrogatepass").decode("utf-16", "replace"):
        bold = all(letter.bold for letter in run if letter.text.isalpha()) and middle.bold
        yield Piece(text, left, base - 0.75 * size, right, base + 0.15 * size, size, bold, order)
