"""What must be said with a document's line for it to mean what it does on the page."""

from collections.abc import Sequence
from dataclasses import dataclass

from daemon.answering.matching import telling_terms
from daemon.documents.outline import COLONS, MARKER
from daemon.documents.passages import ROW
from daemon.documents.prose import DANGLES, ENDED
from daemon.documents.wording import warns
from daemon.language import Language

CUT_WORDS = 20  # a line that is this long and has no full stop is half of a sentence
MOST_COMPLETING = 6


@dataclass(frozen=True)
class Governing:
    language: Language
    name: str  # the document's, which is said anyway
    title: str  # the heading that it opens with

    def over(self, line: str, headings: Sequence[str]) -> list[str]:
        """The nearest heading, since any wording may reverse a line, and any outer one that plainly does."""
        found = [heading for heading in headings[:-1] if is_binding(heading, self.language)]
        found += [heading for heading in headings[-1:] if self._adds_to(line, heading)]
        return [heading for heading in found if heading.casefold() != self.name.casefold()]

    def _adds_to(self, line: str, heading: str) -> bool:
        if is_binding(heading, self.language):
            return True
        is_repeated = telling_terms(heading, self.language) <= telling_terms(line, self.language)
        stands_alone = not MARKER.match(line) and bool(ENDED.search(line) or ": " in line or "：" in line)
        return not is_repeated and not (heading == self.title and stands_alone)


def is_binding(heading: str, language: Language) -> bool:
    return heading.endswith(COLONS) or warns(heading, language)


def whole_sentence(lines: Sequence[str], number: int, language: Language) -> range:
    """The lines that the one at this place needs: what a stem leads to, or the other parts of a cut sentence."""

    def runs_on(line: str, following: str) -> bool:
        is_cut = len(language.tokens.words(line)) >= CUT_WORDS and not following[0].isupper()
        is_open = not (ENDED.search(line) or ROW.match(line) or MARKER.match(following))
        return is_open and bool(DANGLES.search(line) or is_cut)

    first = last = number
    while first and runs_on(lines[first - 1], lines[first]):
        first -= 1
    is_a_stem = lines[number].endswith(COLONS)
    while last + 1 < min(len(lines), number + MOST_COMPLETING + 1) and (
        runs_on(lines[last], lines[last + 1]) or (is_a_stem and (last == number or MARKER.match(lines[last + 1])))
    ):
        last += 1
    return range(first, last + 1)
