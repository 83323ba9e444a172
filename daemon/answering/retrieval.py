"""The first stage: finds the facts that might answer a question."""

from dataclasses import dataclass
from datetime import datetime

from daemon.graph import Graph
from daemon.graph.entities import Entities
from daemon.journal.records import Fact, in_one_breath
from daemon.journal.updates import Updates
from daemon.journal.view import View
from daemon.language.meaning import Question
from daemon.search.comparer import Comparer
from daemon.search.recall import Recall
from daemon.search.update_finder import UpdateFinder

RECALLED = 7
RERANKED = 8
BY_MEANING = 3  # for a question that shares no word with its answer
BY_ENTITY = 4
FOLLOWED = 3  # to what has since been said of them


@dataclass(frozen=True)
class Retriever:
    view: View
    recall: Recall
    graph: Graph
    entities: Entities
    update_finder: UpdateFinder
    comparer: Comparer

    def retrieve(self, question: Question, focus: list[Fact], now: datetime) -> list[tuple[Fact, Fact | None]]:
        """Each with the remark before it, if it leans on that."""
        recalled = [hit.memory for hit in self.recall.search(question.text, RECALLED, now, RERANKED)]
        nearest = self.view.facts(self.comparer.nearest(question.text, BY_MEANING))
        of_entities = self.about(question, BY_ENTITY)
        followed = list(dict.fromkeys([*recalled[:FOLLOWED], *of_entities[:1]]))
        self.update_finder.catch_up(followed)
        facts = list(dict.fromkeys([*recalled, *nearest, *of_entities, *focus, *self._changes_of(followed, question)]))
        around, cues = self.view.neighbours(facts, 1), self.view.language.statements.cues

        def leant_on(fact: Fact) -> Fact | None:
            before = around.get(fact.sequence - 1)
            return before if before and in_one_breath(fact, before) and cues(fact.text).leans else None

        return [(fact, leant_on(fact)) for fact in facts]

    def about(self, question: Question, limit: int) -> list[Fact]:
        """Of the statements that mention the question's entities by any name, the nearest in meaning."""
        asked = {entity for each in question.about if each.is_outermost for entity in each.entities}
        mentioning = self.graph.mentioning(self.entities.graph_names(asked)) if asked else set()
        ids = self.comparer.nearest(question.text, limit, among=mentioning)
        return sorted(self.view.facts(ids), key=lambda fact: ids.index(fact.id))

    def _changes_of(self, facts: list[Fact], question: Question) -> list[Fact]:
        """What has since been said of them need not share a word with the question."""
        updates = Updates(self.view)
        later = [update.later for update in map(updates.latest, facts) if update]
        return later + [older for fact in (*facts, *later) if question.earlier for older in updates.before(fact)[:1]]
