"""The text that was read from a picture, for its owner to check and correct."""

from daemon.documents.outline import DEEPEST, Block, as_line, as_text, from_line, tidied
from daemon.documents.passages import parts_of
from daemon.errors import MynahError
from daemon.journal.records import Document, Passage
from daemon.journal.rows import STANDING
from daemon.journal.view import View

OF_DOCUMENT = f"part_of = ? AND {STANDING}"


def is_pictured(document: Document, view: View) -> bool:
    return bool(view.select(Passage, f"{OF_DOCUMENT} AND doubtful LIMIT 1", document.id))


def transcript(document: Document, view: View) -> list[Block]:
    """Its passages put together again, a sentence to a block. Empty if none of it came from a picture."""
    if not is_pictured(document, view):
        return []
    blocks: list[Block] = []
    over: tuple[str, ...] = ()
    for passage in view.select(Passage, f"{OF_DOCUMENT} ORDER BY sequence", document.id):
        headings, lines = parts_of(passage.text)
        overlaps = bool(blocks) and headings == over and blocks[-1].text == lines[0] and len(lines) > 1
        same = next((n for n, heading in enumerate(headings) if over[n : n + 1] != (heading,)), len(headings))
        new = (from_line(line) for line in passage.text.split("\n")[same : len(headings)])
        # A lead-in is found again from its colon.
        blocks += (Block(text, level * (level <= DEEPEST), passage.doubtful) for text, level, _ in new)
        blocks += (Block(line, 0, passage.doubtful) for line in lines[overlaps:])
        over = headings
    return blocks


def as_typed(blocks: list[Block]) -> str:
    """A line for each block, and one # before the outermost heading."""
    levels = [0, *sorted({block.level for block in blocks} - {0})]
    return "\n".join(as_line(block._replace(level=levels.index(block.level))) for block in blocks)


def as_corrected(typed: str, before: list[Block]) -> str:
    """It still came from a picture, but for the lines of any page that had real text."""
    certain = {block.text for block in before if not block.pictured}
    blocks = [from_line(tidied(line)) for line in typed.splitlines() if tidied(line)]
    if not blocks:
        raise MynahError("The text is empty. To be rid of the document, forget it.")
    return as_text(block._replace(pictured=block.text not in certain) for block in blocks)
