"""What stands under a heading, for a question that asks for all of it."""

from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from daemon.answering.matching import telling_terms
from daemon.documents.outline import MARKER, STEP
from daemon.documents.passages import parts_of
from daemon.journal.records import Passage
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import Part, Question, Wanted
from daemon.search.library import around

MOST_LINES = 40  # more than that is a chapter, and not an answer
FEW_LINES = 4
NAMED, NAMED_EXACTLY = 0.5, 0.75  # the share of a heading's own words that the question has


class Placed(NamedTuple):
    """A line of a document."""

    text: str
    headings: tuple[str, ...]
    passage: Passage


class Section(NamedTuple):
    headings: tuple[str, ...]  # its own comes last
    lines: list[Placed]
    is_exact: bool  # the question says nothing but what the headings do


@dataclass
class Sections:
    view: View
    language: Language

    def asked_for(self, question: Question, passage: Passage, title: str) -> Section | None:
        """The one in or beside the passage that is wanted as a whole, if any is."""
        papers, (headings, lines) = self.language.papers, parts_of(passage.text)
        part = question.part
        asked = self._terms(question.core) or self._terms(question.text)  # "I smell gas, what do I do"
        subject = {term for term in asked if not papers.is_framing(term)}
        levels = [self._terms(" ".join((title, *headings[:depth]))) for depth in range(len(headings) + 1)]
        named, beyond = subject & levels[-1], subject - levels[-1]
        depth = next(depth for depth, terms in enumerate(levels) if named <= terms)
        if part and named and not beyond and (section := self._part_of(passage, headings[:depth], part)):
            return section
        if not headings:
            return None
        own = (self._terms(headings[-1]) - levels[-2]) or self._terms(headings[-1])
        own = {term for term in own if not papers.is_framing(term)} or own
        share = len(own & asked) / max(1, len(own))
        in_lines = self._terms(" ".join(lines))
        has_steps = part is Part.STEPS and sum(bool(STEP.match(line)) for line in lines) > 1
        if has_steps:
            is_wanted = share >= NAMED or not beyond & in_lines
        elif question.wanted is Wanted.THING:
            is_wanted = share >= NAMED and (not beyond or (part is Part.STEPS and not beyond & in_lines))
        else:  # a heading that was really a note, or one over a bare value
            is_wanted = share >= NAMED and not beyond and not (named & own & in_lines) and len(lines) == 1
        found = self.lines_under(passage, headings) if is_wanted else []
        is_the_title = len(headings) == 1 and own <= levels[0]
        if not found or len(found) > (FEW_LINES if is_the_title and not has_steps else MOST_LINES):
            return None
        return Section(headings, found, not beyond and share >= NAMED_EXACTLY and not is_the_title)

    def lines_under(self, passage: Passage, headings: tuple[str, ...]) -> list[Placed]:
        """All the lines, in order, of the run of passages around this one that stand under these headings."""

        def is_under(other: Passage) -> bool:
            return parts_of(other.text).headings[: len(headings)] == headings

        before, after = around(passage, self.view)
        found: list[Placed] = []
        for each in (*reversed(list(takewhile(is_under, before))), passage, *takewhile(is_under, after)):
            over, lines = parts_of(each.text)
            overlaps = bool(found) and (found[-1].text, found[-1].headings) == (lines[0], over)
            found += (Placed(line, over, each) for line in lines[overlaps:])
        return found

    def steps_after(self, line: str, passage: Passage) -> list[Placed]:
        lines = self.lines_under(passage, parts_of(passage.text).headings)
        place = next((place for place, each in enumerate(lines) if each.text == line), len(lines))
        return list(takewhile(lambda each: STEP.match(each.text), lines[place + 1 :]))

    def _part_of(self, passage: Passage, headings: tuple[str, ...], part: Part) -> Section | None:
        """A recipe's ingredients or method: by its heading, or as the only list of its kind."""
        lines, part_named = self.lines_under(passage, headings), self.language.papers.part_named
        own = max(0, len(headings) - 1)
        tops = [
            next(
                (
                    each.headings[: n + 1]
                    for n in range(own, len(each.headings))
                    if part_named(each.headings[n]) is part
                ),
                (),
            )
            for each in lines
        ]
        if len(named := set(tops) - {()}) == 1:
            return Section(min(named), [line for line, top in zip(lines, tops, strict=True) if top], is_exact=True)
        steps = [each for each in lines if STEP.match(each.text)]
        is_one_list = [int(each.text.partition(".")[0].partition(")")[0]) for each in steps] == [
            *range(1, len(steps) + 1)
        ]
        if named or len(steps) < 2 or not is_one_list or len(steps[0].headings) > max(1, len(headings)):
            return None
        items = [each for each in lines[: lines.index(steps[0])] if MARKER.match(each.text)]
        found = (
            items if part is Part.INGREDIENTS else lines[lines.index(steps[0]) * (len(headings) < 2 or bool(items)) :]
        )
        return Section(headings, found[:MOST_LINES], is_exact=False) if found else None

    def _terms(self, text: str) -> set[str]:
        return telling_terms(text, self.language)
