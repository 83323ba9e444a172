"""A web page. Markdown and Word files are read through this too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from daemon.documents.outline import BULLET, DEEPEST, MARKER, RAISED, TICKED, UNTICKED, Block, is_a_stem, under
from daemon.documents.prose import ENDED, MOST_HEADING_WORDS, Line, paragraphs, typed_lines
from daemon.documents.tables import Table
from daemon.errors import MynahError

MAX_DEPTH = 100
MAX_SPAN = 100
UNSEEN = frozenset("head script style template noscript svg iframe object nav button s del strike rt".split())
HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.I)
INLINE = frozenset(
    "a abbr b bdi bdo big cite code data dfn em font i img ins kbd label mark nobr q ruby samp small span strong sub"
    " sup time tt u var wbr".split()
)
HEADINGS = {f"h{level}": level for level in range(1, DEEPEST + 1)} | {"summary": DEEPEST}
BREAK = "\u2028"


def too_deep() -> MynahError:
    return MynahError(f"is nested deeper than the limit of {MAX_DEPTH} levels")


def blocks_of(page: str, *, typed: bool = False) -> list[Block]:
    """`typed` says that the source's own line ends count, as they do for someone who keeps one note a line."""
    tree = LexborHTMLParser(page)
    walk = _Walk(typed, notes=_notes_taken_from(tree))
    # What lies around the page's main part goes before it, so that a footer does not stand under its last heading.
    main = next((main for main in tree.css("main") if _is_seen(main)), None)
    if main:
        main.attrs["hidden"] = "hidden"
    for part in filter(None, (tree.body, main)):
        walk.block(part, 0)
    title = tree.css_first("head > title")
    has_its_own = title is None or any(block.level == 1 for block in walk.blocks) or not walk.blocks
    return walk.blocks if has_its_own or title is None else [Block(title.text(), 1), *walk.blocks]


def _notes_taken_from(tree: LexborHTMLParser) -> dict[str, str]:
    """Footnotes, by the address that leads to each. They are put after the paragraph that cites them."""
    cited = {link.attributes.get("href") for link in tree.css("sup a[href^='#'], a[href^='#']:has(sup)")}
    notes = {}
    for note in tree.css("li[id]"):
        if (address := f"#{note.id}") in cited and not note.css_first("li li"):
            walk = _Walk()
            walk.block(note, 0)
            notes[address] = " ".join(block.text for block in walk.blocks).strip(" ↑↩\ufe0e^")
            note.attrs["hidden"] = "hidden"
    return notes


@dataclass
class _Walk:
    typed: bool = False
    notes: dict[str, str] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    _pieces: list[tuple[str, bool]] = field(default_factory=list)  # each with whether it is bold
    _marker: str = ""
    _cited: list[str] = field(default_factory=list)

    def block(self, node: LexborNode, depth: int) -> None:
        self._children(node, depth, bold=False)
        self._end_paragraph()

    def _children(self, node: LexborNode, depth: int, *, bold: bool) -> None:
        if depth > MAX_DEPTH:
            raise too_deep()
        start = node.attributes.get("start") or ""
        number = int(start) if re.fullmatch(r"\d{1,3}", start) else 1
        for child in node.iter(include_text=True):
            if child.is_text_node:
                text = child.text_content or ""
                self._pieces.append((text if self.typed else text.replace("\n", " "), bold))
            elif child.is_element_node and _is_seen(child):
                if child.tag == "li":
                    self._end_paragraph()
                    self._marker, number = f"{number}. " if node.tag == "ol" else BULLET, number + 1
                self._element(child, depth + 1, bold=bold)

    def _element(self, node: LexborNode, depth: int, *, bold: bool) -> None:
        tag, attributes = node.tag or "", node.attributes
        if tag == "br":
            self._pieces.append((BREAK, bold))
        elif tag in ("input", "select"):
            self._pieces.append((f" {_filled_in(node)} ", bold))
        elif tag == "a" and attributes.get("href") in self.notes:
            self._cited.append(self.notes[attributes["href"] or ""])
        elif tag == "sup" and re.fullmatch(r"[-+]?\d+", node.text()) and not node.css_first("a"):
            self._pieces.append((node.text().translate(RAISED), bold))  # or 10² would be 102
        elif tag in INLINE:
            self._children(node, depth, bold=bold or tag in ("b", "strong"))
        elif tag == "dt":
            self._end_paragraph()
            self._pieces.append((self._words(node, depth).rstrip(":") + ": ", False))
        elif tag == "dd":
            self.block(node, depth)
        else:
            self._end_paragraph()
            if tag in HEADINGS:
                self.blocks.append(Block(self._words(node, depth), HEADINGS[tag]))
            elif tag in ("ul", "ol") and (stem := self._stem_of(node)):
                start = len(self.blocks)
                self.block(node, depth)
                if items := self.blocks[start:]:
                    self.blocks[start - 1 :] = [b if b.level else Block(under(stem, b.text)) for b in items]
            elif tag == "pre":
                self.blocks += map(Block, node.text().splitlines())
            elif tag == "table" and not node.css_first("td table, td h1, td h2, td h3"):  # or it only lays a page out
                self._table(node, depth)
            else:
                self.block(node, depth)
            self._marker = "" if tag == "li" else self._marker

    def _stem_of(self, inner: LexborNode) -> str:
        """The item that this list lies within, if its items go on from that. A step keeps its own line."""
        last = self.blocks[-1].text if self.blocks and not self._marker else ""
        is_within = inner.parent is not None and inner.parent.tag in ("li", "ul")
        return last if is_within and last.startswith(BULLET) and is_a_stem(last) else ""

    def _words(self, node: LexborNode, depth: int) -> str:
        inner = _Walk(notes=self.notes)
        inner.block(node, depth)
        texts = [block.text.removeprefix(BULLET).strip() for block in inner.blocks]
        return " ".join([*(text if ENDED.search(text) else f"{text.rstrip(',')}," for text in texts[:-1]), *texts[-1:]])

    def _table(self, table: LexborNode, depth: int) -> None:
        self.blocks += (Block(self._words(caption, depth)) for caption in table.css("caption"))
        rows = [list(_cells(row)) for row in table.css("tr") if _is_seen(row)]
        if all(len(row) < 2 for row in rows):  # a box around some text
            for row in rows:
                for cell in row:
                    self.block(cell, depth)
            return
        grid: list[dict[int, str]] = [{} for _ in rows]
        for number, row in enumerate(rows):
            column = 0
            for cell in row:
                while column in grid[number]:
                    column += 1
                text, across = self._words(cell, depth), _span(cell, "colspan")
                for covered in grid[number : number + _span(cell, "rowspan")]:
                    covered.update(dict.fromkeys(range(column, column + across), text))
                column += across
        marked = all(map(_is_set_off, rows[0])) and not all(map(_is_set_off, rows[-1]))
        cells = [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in grid]
        self.blocks += Table(cells, marked=marked).blocks()

    def _end_paragraph(self) -> None:
        pieces, self._pieces = self._pieces, []
        text = "".join(piece for piece, _ in pieces).strip()
        if text:
            is_bold = all(bold for piece, bold in pieces if piece.strip())
            is_a_title = len(text.split()) <= MOST_HEADING_WORDS and not re.search(rf"[.!。{BREAK}\n]|[:：].", text)
            if is_bold and is_a_title and not self._marker:
                self.blocks.append(Block(text, DEEPEST))
            else:
                first, *rest = paragraphs(self._lines(text), find_headings=False)
                marker = "" if self._marker == BULLET and MARKER.match(first.text) else self._marker
                self.blocks += [first._replace(text=marker + first.text), *rest]
            self._marker = ""
        self.blocks += map(Block, self._cited)
        self._cited = []

    def _lines(self, text: str) -> list[Line]:
        if self.typed and self._marker and BREAK not in text:  # an item's lines are one thing
            return [Line(" ".join(text.split()))]
        return typed_lines(text.replace(BREAK, "\n\n" if self.typed else "\n"))


def _is_seen(node: LexborNode) -> bool:
    attributes = node.attributes
    return not (node.tag in UNSEEN or "hidden" in attributes or HIDDEN.search(attributes.get("style") or ""))


def _filled_in(node: LexborNode) -> str:
    kind = (node.attributes.get("type") or "text").lower()
    if node.tag == "select":
        return " ".join(option.text() for option in node.css("option[selected]"))
    if kind in ("checkbox", "radio"):
        return TICKED if "checked" in node.attributes else UNTICKED
    return "" if kind in ("hidden", "password", "submit", "button", "reset") else node.attributes.get("value") or ""


def _cells(row: LexborNode) -> Iterator[LexborNode]:
    return (cell for cell in row.iter() if cell.tag in ("td", "th"))


def _span(cell: LexborNode, name: str) -> int:
    given = cell.attributes.get(name) or ""
    return min(max(int(given), 1), MAX_SPAN) if re.fullmatch(r"\d{1,9}", given) else 1


def _is_set_off(cell: LexborNode) -> bool:
    bold = "".join(each.text() for each in cell.css("b, strong"))
    return cell.tag == "th" or bold.split() == cell.text().split()
