"""Decides whether several statements answer together, and whether code is to count, add or compare them."""

from dataclasses import dataclass, replace
from datetime import datetime

from daemon.answering.answers import Option, Trace
from daemon.answering.scoring import Candidate
from daemon.answering.sets import Gathered, Sets
from daemon.answering.subjects import Subjects
from daemon.answering.tallies import Tallies
from daemon.language.meaning import Question


@dataclass(frozen=True)
class Gatherer:
    sets: Sets
    tallies: Tallies
    subjects: Subjects

    def option(self, trace: Trace, now: datetime) -> Option | None:
        """All that stand, if the answer is one of several, or has lost some of its members."""
        question, own = trace.question, self.of_its_subject(trace)
        if not (question.may_be_several and own):
            return None
        found = self.sets.gather(question, own)
        if not question.is_gathered:
            is_a_set = found.sure[1:] or (found.sure and found.endings and found.sure[0] not in own)
            return Option(self.sets.said(found, now), tuple(found.sure), found.chance) if is_a_set else None
        if not found.sure:
            is_empty = found.endings and not found.doubted
            return self._by_itself(found.endings[-1], question, found, now) if is_empty else None
        if not (found.sure[1:] or found.doubted or found.endings or found.sure[0].members[1:]):
            return replace(self._by_itself(found.sure[0], question, found, now), is_partial=_needs_two(question))
        has_amounts = question.form in ("total", "most", "least")
        if has_amounts and (later := self.sets.standing.amending(found.sure, trace.candidates, question)):
            whole = [replace(each, members=()) for each in (*found.sure, *later)]
            return Option(self.sets.said(found._replace(sure=whole, doubted=[]), now), (), found.chance)
        answer = self.tallies.worked_out(question, found, now) or self.sets.said(found, now)
        return Option(answer, tuple(found.sure), found.chance)

    def of_its_subject(self, trace: Trace) -> list[Candidate]:
        """Less what was said of others. A statement that takes a member off need not name the set."""
        are_of_another, question = self.subjects.are_of_another, trace.question
        return [c for c in trace.candidates if c.reading.kind == "ended" or not are_of_another(question, c.facts)]

    def _by_itself(self, candidate: Candidate, question: Question, found: Gathered, now: datetime) -> Option:
        return Option(self.sets.renderer.answer(candidate, question, now), (), found.chance)


def _needs_two(question: Question) -> bool:
    names_two = len([each for each in question.about if each.is_outermost]) > 1
    return names_two and question.form in ("total", "most", "least")
