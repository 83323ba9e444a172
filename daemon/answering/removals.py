"""What later statements have taken off a set: "got the barrier cream", "Lenny can't come after all"."""

from collections.abc import Sequence
from dataclasses import dataclass

from daemon.answering.matching import Matcher, telling_terms
from daemon.answering.subjects import Subjects
from daemon.journal.records import Fact
from daemon.journal.updates import Updates
from daemon.journal.view import View
from daemon.language.meaning import Question
from daemon.search.keywords import Keywords

LOOKED_AT = 40
RELATED_COSINE = 0.35


@dataclass(frozen=True)
class Removals:
    view: View
    keywords: Keywords
    matcher: Matcher
    subjects: Subjects

    def left_of(self, members: Sequence[Fact], question: Question) -> tuple[dict[Fact, str], set[Fact]]:
        """The words that still stand of each member that has any, and the statements that took the rest."""
        language, asked = self.view.language, set(self.view.language.tokens.terms(question.text))
        left, taken_off = {}, set()
        for member in members:
            text = self.subjects.saying(member, question)
            topic = asked.union(*(language.tokens.terms(other.text) for other in members if other != member))
            ended = Updates(self.view).latest(member)
            # Of a statement that stands alone, its end is the answer.
            ending = [ended.later] if ended and ended.relation == "ends" and members[1:] else []
            for later in dict.fromkeys([*self._cued(member, topic, question), *ending]):
                items = language.statements.bridging_terms(text) & language.gathering.removed_terms(later.text) - topic
                rest = language.gathering.without_item(text, items) if items or later not in ending else ""
                if items and rest == text:  # then both are said
                    left[later] = self.subjects.saying(later, question)
                text = rest
                taken_off.add(later)
            if text:
                left[member] = text
        return dict(sorted(left.items(), key=lambda each: each[0].order)), taken_off

    def _cued(self, member: Fact, asked: set[str], question: Question) -> list[Fact]:
        """The later statements that say they take off something that this one names. They need not name the set."""
        language, topic = self.view.language, telling_terms(question.text, self.view.language)
        found = self.keywords.search(language.statements.bridging_terms(member.text) - asked, LOOKED_AT)
        return [
            later
            for later in sorted(self.view.facts(found), key=lambda fact: fact.order)
            if later.order > member.order
            and language.statements.cues(later.text).removes
            and (
                topic.intersection(language.tokens.terms(later.text))
                or self.matcher.similarity(member.text, later.text) > RELATED_COSINE
            )
        ]
