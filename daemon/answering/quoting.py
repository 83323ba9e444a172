"""A document's own words, as the box says them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from daemon.answering.answers import Answer
from daemon.answering.matching import telling_terms
from daemon.answering.sections import Placed
from daemon.documents.outline import MARKER, STEP, TICKED, UNTICKED, unmarked
from daemon.documents.passages import CELL
from daemon.documents.prose import ENDED, join
from daemon.documents.wording import warns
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


def quoted(said: str, passage: Passage, view: View, name: str = "") -> str:
    phrases, name = view.language.phrases, name or name_of(document_of(passage, view), view)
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


def run_together(lines: Sequence[Placed], language: Language) -> str:
    """A stem with its items, or the parts of one sentence."""
    text = unmarked(lines[0].text)
    for line in lines[1:]:
        is_another_item = MARKER.match(line.text) and not ENDED.search(text)
        text = join(text.rstrip(",;") + "," if is_another_item else text, unmarked(line.text))
    return spoken(text, language)


def in_parts(lines: Sequence[Placed], said: tuple[str, ...], language: Language, at_a_time: int = 0) -> Sequel:
    """As many at a time as a listener can hold. `said` are the headings that the listener has heard already.

    Another heading is said with the line that it stands over, and one such as "Never" again after each pause.
    """
    texts = [language.retelling.sentence(spoken(line.text, language, numbered=True)) for line in lines]
    words = sum(len(language.tokens.words(text)) for text in texts) / len(texts)
    has_steps = any(STEP.match(line.text) for line in lines)
    most = MOST_STEPS if has_steps else MOST_ITEMS if words <= ITEM_WORDS else MOST_SENTENCES
    at_a_time = at_a_time or max(1, min(most, round(WORDS_AT_A_TIME / max(1, words))))
    parts = []
    for place, (line, text) in enumerate(zip(lines, texts, strict=True)):
        follows_a_pause = place % at_a_time == 0 and (place or at_a_time == 1)
        over = [each for each in line.headings if each not in said or (follows_a_pause and warns(each, language))]
        if not over and any(warns(each, language) for each in said if each not in line.headings):
            over = list(line.headings[-1:])  # so that this line is not heard as one more thing to avoid
        parts.append((under_headings(over, text), line.passage))
        said = line.headings
    return Sequel(tuple(parts), at_a_time)


def cells_asked_for(row: str, question: Question, titles: str, language: Language) -> str:
    """Of a wide row, the cells that the question names. All of them, if it has a word that those do not account for."""
    cells, asked = CELL.split(row), telling_terms(question.text, language)
    named = [cell for cell in cells[1:] if asked & telling_terms(cell.partition(": ")[0], language)]
    kept = [cell for cell in cells if cell is cells[0] or asked & telling_terms(cell, language)]
    is_enough = asked <= telling_terms(" ".join([titles, *kept]), language)
    has_a_value = any(language.questions.holds(cell.partition(": ")[2], question.wanted) for cell in named)
    return "; ".join(kept) if len(cells) > FEW_CELLS and is_enough and has_a_value else row


def under_headings(headings: Sequence[str], said: str) -> str:
    return reduce(lambda text, heading: labelled(heading, text), reversed(headings), said)


def labelled(heading: str, said: str) -> str:
    if not heading:
        return said
    return f"{heading} {said}" if heading.endswith(("?", "？", "!")) else f"{heading.rstrip(':：.')}: {said}"
