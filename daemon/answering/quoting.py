"""A document's own words, as the box says them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from daemon.answering.answers import Answer
from daemon.answering.matching import telling_terms
from daemon.answering.sections import Placed
from daemon.documents.outline import STEP, TICKED, UNTICKED, unmarked
from daemon.documents.passages import CELL
from daemon.journal.records import Passage
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import Question
from daemon.search.library import document_of, name_of

WORDS_AT_A_TIME = 45
MOST_STEPS, MOST_SENTENCES, MOST_ITEMS = 3, 4, 6
ITEM_WORDS = 6
FEW_CELLS = 3


class Sequel(NamedTuple):
    """What "go on" would give after an answer from a document."""

    parts: tuple[tuple[str, Passage], ...] = ()
    at_a_time: int = 1
    is_offered: bool = True  # if not, the answer is whole without it


@dataclass(frozen=True, kw_only=True)
class Quoted(Answer):
    rest: Sequel = Sequel()  # noqa: RUF009 (it is a tuple)
    line: str = ""  # the document's own words, if the answer is one line


def quoted(said: str, passage: Passage, view: View) -> str:
    phrases, name = view.language.phrases, name_of(document_of(passage, view), view)
    return (phrases.from_picture if passage.doubtful else phrases.from_document).format(name=name, said=said)


def spoken(line: str, language: Language, *, numbered: bool = False) -> str:
    """Without its bullet, and with its box in words, since a voice would pass over the sign."""
    phrases, text = language.phrases, unmarked(line).rstrip(":：;,")
    for sign, phrase in ((TICKED, phrases.ticked), (UNTICKED, phrases.not_ticked)):
        if text.startswith(sign) and text.count(TICKED) + text.count(UNTICKED) == 1:
            text = f"{text[1:].strip().rstrip('.')}: {sign}"
        text = text.replace(sign, phrase)
    step = STEP.match(line) if numbered else None
    return phrases.step.format(number=step[1], said=text) if step else text


def in_parts(lines: Sequence[Placed], language: Language) -> Sequel:
    """As many at a time as a listener can hold. A heading among them is said with the line that it stands over."""
    parts = []
    for before, line in zip([lines[0], *lines], lines, strict=False):
        said = language.retelling.sentence(spoken(line.text, language, numbered=True))
        is_new = line.headings not in (before.headings, before.headings[:-1]) and line.headings
        parts.append((labelled(line.headings[-1], said) if is_new else said, line.passage))
    words = sum(len(language.tokens.words(said)) for said, _ in parts) / len(parts)
    has_steps = any(STEP.match(line.text) for line in lines)
    most = MOST_STEPS if has_steps else MOST_ITEMS if words <= ITEM_WORDS else MOST_SENTENCES
    return Sequel(tuple(parts), max(1, min(most, round(WORDS_AT_A_TIME / max(1, words)))))


def cells_asked_for(row: str, question: Question, titles: str, language: Language) -> str:
    """Of a wide row, the cells that the question names. All of them, if it has a word that those do not account for."""
    cells, asked = CELL.split(row), telling_terms(question.text, language)
    named = [cell for cell in cells[1:] if asked & telling_terms(cell.partition(": ")[0], language)]
    kept = [cell for cell in cells if cell is cells[0] or asked & telling_terms(cell, language)]
    is_enough = asked <= telling_terms(" ".join([titles, *kept]), language)
    has_a_value = any(language.questions.holds(cell.partition(": ")[2], question.wanted) for cell in named)
    return "; ".join(kept) if len(cells) > FEW_CELLS and is_enough and has_a_value else row


def labelled(heading: str, said: str) -> str:
    if not heading:
        return said
    return f"{heading} {said}" if heading.endswith(("?", "？", "!")) else f"{heading.rstrip(':：.')}: {said}"
