"""The lines of one passage that may answer a question, each measured and worded."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from daemon.answering.answers import Answer, ScoredLine
from daemon.answering.disagreement import Claim
from daemon.answering.features import UNREAD_ODDS, scaled
from daemon.answering.governing import Governing, whole_sentence
from daemon.answering.matching import Matcher, telling_terms
from daemon.answering.quoting import Sequel, cells_asked_for, in_parts, quoted, run_together, spoken, under_headings
from daemon.answering.sections import Sections
from daemon.documents.outline import BULLET, COLONS, STEP, unmarked
from daemon.documents.passages import ROW, Parts, parts_of
from daemon.documents.wording import warns
from daemon.encoders import Reader
from daemon.journal.readings import Readings
from daemon.journal.records import Passage
from daemon.language import Language
from daemon.language.meaning import TYPED, Question, Wanted
from daemon.search.library import Library, document_of, heading_of, name_of, titles_of
from daemon.search.recall import Hit

LINES_A_PASSAGE = 3
MAX_WORDS = 36
SHORTEST_SENTENCE = 4  # words. A shorter line is a heading
LABEL = re.compile(r"\w(?:: |：)\S")
FIGURED_DAY = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4})\b")
ENTRY = re.compile(r"[^.:]{1,40}: .{1,40}")  # a label with its value

Covered = Callable[[str], float]


class Quote(NamedTuple):
    line: ScoredLine
    rest: Sequel
    passage: Passage
    words: str  # the reply, without the document's name
    claim: Claim
    is_exact: bool = False
    terms: frozenset[str] = frozenset()  # its own, and those of the titles over it
    said: str = ""


@dataclass
class Quoter:
    library: Library
    matcher: Matcher
    reader: Reader
    readings: Readings
    language: Language

    def quotes(self, hit: Hit[Passage], question: Question, covered: Covered, told: str) -> list[Quote]:
        """`told` is what the facts answered, if they did."""
        language, view, passage = self.language, self.library.view, hit.memory
        document = document_of(passage, view)
        titles = ". ".join(titles_of(passage, document))
        headings, marked = parts = parts_of(passage.text)
        governing = Governing(language, name_of(document, view), heading_of(document, view))
        lines = [spoken(line, language) for line in marked]
        span = self.reader.read(question.text, " ".join(lines))
        read = "\n".join(lines).count("\n", 0, (span.start + span.end) // 2) if self.reader.reads else None

        def terms_of(said: str) -> frozenset[str]:
            return frozenset(language.tokens.terms(f"{titles}. {said}"))

        def measures(said: str, shown: str, *, is_read: bool) -> dict[str, float]:
            found = self._measures(question, f"{titles}. {said}", shown, covered) | {
                "passage_chooser": scaled(hit.signals["chooser"]),
                "passage_covers": covered(f"{document.title} {passage.text}"),
                "passage_reader": scaled(span.odds if is_read else UNREAD_ODDS),
                "is_read": is_read,
            }
            return found | (self._of_fact(question, told, said, covered) if told else {})

        def claim(said: str, over: Sequence[str], answer: str = "") -> Claim:
            is_reversed = language.tokens.is_negative(said) or any(warns(each, language) for each in over)
            return Claim(said, answer, is_reversed)

        def scored(words: str, sources: tuple[Passage, ...], measures: dict[str, float]) -> ScoredLine:
            return ScoredLine(Answer(quoted(words, sources[0], view), sources), measures)

        if section := self._sections.asked_for(question, passage, document.title):
            rest = in_parts(section.lines, section.headings, language)
            count = len(rest.parts) if len(rest.parts) <= rest.at_a_time + 1 else rest.at_a_time
            said = " ".join(text for text, _ in rest.parts[:count])
            sources = tuple(dict.fromkeys(source for _, source in rest.parts[:count]))
            own = [each for each in section.headings[-1:] if each.casefold() != document.title.casefold()]
            over = list(dict.fromkeys([*governing.over(said, section.headings), *own]))
            found = measures(said, under_headings(own, said), is_read=True) | {"is_row": False, "is_labelled": True}
            words = language.retelling.sentence(under_headings(over, said))
            whole = claim(" ".join(spoken(line.text, language) for line in section.lines), over)
            rest = rest._replace(parts=rest.parts[count:])
            return [Quote(scored(words, sources, found), rest, passage, words, whole, section.is_exact, terms_of(said))]

        def quote(number: int) -> Quote:
            said, rest, sources = self._line(parts, lines, number, passage, question)
            is_bare = said == lines[number] and self._is_bare(marked[number])
            is_led = marked[number].startswith(BULLET) and "".join(headings).endswith(COLONS)
            reply = cells_asked_for(said, question, titles, language) if ROW.match(said) else said
            # A heading counts towards the line's own measures only if the line is nothing without it.
            shown = under_headings(headings[-1:], reply) if is_bare or is_led else reply
            found = measures(said, shown, is_read=number == read)
            over = governing.over(marked[number], headings)
            words = language.retelling.sentence(under_headings(over, reply))
            answer = " ".join(lines)[span.start : span.end] if number == read else ""
            line = scored(words, sources, found)
            return Quote(line, rest, passage, words, claim(reply, over, answer), terms=terms_of(said), said=said)

        asked = set(language.tokens.terms(question.text)) - terms_of("")  # the titles' words tell no line from another
        numbers = sorted(
            self._rivals(marked, question, titles),
            key=lambda n: (n == read, len(asked & terms_of(lines[n])), covered(lines[n])),
            reverse=True,
        )
        return list(map(quote, numbers[:LINES_A_PASSAGE]))

    def _line(
        self, parts: Parts, lines: list[str], number: int, passage: Passage, question: Question
    ) -> tuple[str, Sequel, tuple[Passage, ...]]:
        """Its words with any that it needs from the lines around it, the steps after it, and the passages of those."""
        language, (headings, marked) = self.language, parts
        line = marked[number]
        if not (line.endswith((".", "。")) and not line[0].islower()):
            around = self._sections.lines_under(passage, headings)
            texts = [each.text for each in around]
            whole = [around[n] for n in whole_sentence(texts, texts.index(line), language)] if line in texts else []
            if len(whole) > 1:
                return run_together(whole, language), Sequel(), tuple(dict.fromkeys(each.passage for each in whole))
        if STEP.match(line) and sum(bool(STEP.match(each)) for each in marked) == 1:
            return line, Sequel(), (passage,)  # "12. March" is a day
        is_an_item = line.startswith(BULLET) and self._is_bare(line)
        steps = self._sections.steps_after(line, passage) if STEP.match(line) else []
        rest = in_parts(steps, headings, language, at_a_time=1)._replace(is_offered=False) if steps else Sequel()
        # The item before is no context: in a list under "Do not", a second sentence would sound like an order.
        is_an_item |= line.startswith(BULLET) and marked[number - 1].startswith(BULLET) and bool(number)
        return lines[number] if is_an_item else self._said(lines, number, question), rest, (passage,)

    def _rivals(self, lines: list[str], question: Question, titles: str) -> list[int]:
        """The lines that may answer. The models can't tell one row or ingredient from the next, so their words do."""
        terms = self.language.tokens.terms
        asked = telling_terms(question.text, self.language)
        own = {term for term in asked - set(terms(titles)) if not self.language.papers.is_framing(term)}
        held = [asked.intersection(terms(line)) for line in lines]
        items = [n for n, line in enumerate(lines) if len(lines) > 1 and self._is_bare(line)]
        entries = [n for n, line in enumerate(lines) if n in items or ROW.match(line) or ENTRY.fullmatch(line)]
        outdone = {n for n in entries if any(held[n] < held[other] for other in entries)}
        return [n for n in range(len(lines)) if n not in outdone and not (n in items and own and not own & held[n])]

    def _is_bare(self, line: str) -> bool:
        """A few words, or a quantity, which mean little without the heading that they stand under."""
        is_short = len(self.language.tokens.words(unmarked(line))) < SHORTEST_SENTENCE
        return (is_short and not LABEL.search(line)) or (line.startswith(BULLET) and unmarked(line)[0].isnumeric())

    @property
    def _sections(self) -> Sections:
        return Sections(self.library.view, self.language)

    def _said(self, lines: list[str], number: int, question: Question) -> str:
        language, said = self.language, lines[number]
        if said.endswith(("?", "？")):  # the document's own question
            return " ".join(lines[number : number + 2])
        if self._is_bare(said) and set(language.tokens.terms(said)) <= set(language.tokens.terms(question.text)):
            # Only a label. Its value is under it, or over it as in a letter's signature.
            return ": ".join([said, *(lines[number + 1 : number + 2] or lines[max(0, number - 1) : number])])
        if (
            number
            and language.statements.leans(said)
            and len(language.tokens.words(lines[number - 1])) >= SHORTEST_SENTENCE
            and not ROW.match(said)
        ):
            said = f"{language.retelling.sentence(lines[number - 1])} {said}"
        if len(said.split()) <= MAX_WORDS or ROW.match(said) or warns(said, language):
            return said
        # By whole sentences, since a clause alone may be a stem, or lack the stem that governs it.
        span, end, kept = self.reader.read(question.text, said), 0, []
        for sentence in language.statements.sentences(said):
            end = (start := said.find(sentence, end)) + len(sentence)
            kept += [sentence] if start < span.end and span.start < end else []
        return said if not kept or language.statements.leans(kept[0]) else " ".join(kept)

    def _measures(self, question: Question, titled: str, said: str, covered: Covered) -> dict[str, float]:
        language, labels = self.language, len(LABEL.findall(said))
        has_kind = language.questions.holds(said, question.wanted)
        has_kind = has_kind or (question.wanted is Wanted.DAY and bool(FIGURED_DAY.search(said)))
        return {
            "chooser": scaled(self.library.chooser.relevance(question.text, titled)),
            "cosine": self.matcher.similarity(question.text, titled),
            "covers": covered(titled),
            "covers_by_itself": covered(said),
            "wrong_kind": not has_kind,
            "has_kind": question.wanted in TYPED and has_kind,
            "yes_or_no": question.wanted is Wanted.YES_OR_NO,  # which the reader was not taught
            "is_row": labels > 1,  # nor these
            "is_labelled": labels == 1,
            "only_a_heading": len(language.tokens.words(said)) < SHORTEST_SENTENCE and not labels,
            "about_the_past": question.past,
        }

    def _of_fact(self, question: Question, told: str, said: str, covered: Covered) -> dict[str, float]:
        return {
            "fact": 1,
            "fact_chooser": scaled(self.library.chooser.relevance(question.text, told)),
            "fact_covers": covered(told),
            "fact_changes": self.readings.of(told).changes,
            "fact_is_alike": self.matcher.similarity(told, said),
        }
