"""The first stage: finds the facts that might answer a question."""

from dataclasses import dataclass
from datetime import datetime

from daemon.graph import Graph
from daemon.graph.entities import Entities
from daemon.journal.records import Fact
from daemon.language.meaning import Question
from daemon.search.recall import Recall
from daemon.search.update_finder import UpdateFinder

RECALLED, BY_ENTITY = 14, 10
FOR_A_SET = 32, 64  # in their place
FOLLOWED = 3  # to what has since been said of them


@dataclass(frozen=True)
class Retriever:
    recall: Recall
    graph: Graph
    entities: Entities
    update_finder: UpdateFinder

    def retrieve(self, question: Question, now: datetime) -> list[Fact]:
        """The nearest of all, and the nearest of those that mention the question's entities by any name."""
        most, of_entities = FOR_A_SET if question.is_gathered else (RECALLED, BY_ENTITY)
        recalled = [hit.memory for hit in self.recall.unread(question.text, most, now)]
        asked = {entity for each in question.about if each.is_outermost for entity in each.entities}
        mentioning = self.graph.mentioning(self.entities.graph_names(asked)) if asked else set()
        about = self.recall.among(mentioning, question.text, of_entities)
        self.update_finder.catch_up([*recalled[:FOLLOWED], *about[:1]])
        return list(dict.fromkeys([*recalled, *about]))
