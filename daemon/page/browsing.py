"""Finding memories on the page: by words as a person types them, and by way of the graph."""

from typing import Any

from daemon.control.base import Utterance, method
from daemon.control.memories import MOST_EDGES, MOST_LISTED
from daemon.control.results import Entries
from daemon.control.session import Session
from daemon.graph.dictionary import Dictionary
from daemon.graph.tables import TableGraph
from daemon.journal.records import Memory
from daemon.search.keywords import Keywords

NEAREST = 15
MOST_CARDS = 100


class Browsing(Session):
    @method
    def find(self, query: Utterance) -> Entries:
        """The nearest that do match, and then whatever has all of the words. `search` always gives some."""
        view, tokens = self._view, self._app.language.tokens
        typed = tokens.terms(query) or tokens.words(query)  # "her" is not indexed, but "herbs" begins with it
        if not typed:
            return {"memories": []}
        nearest = self.search(query=query, limit=NEAREST, explain=True)["sources"]
        ids = [each["id"] for each in nearest if each["why"].get("keywords") or each["why"]["chooser"] > 0]
        ids += Keywords(view).search_as_typed(typed, MOST_LISTED)
        ids += Keywords(view, "passage_words").search_as_typed(typed, NEAREST)
        # A word may be spelt as it sounds, or typed with the wrong Chinese characters.
        ids = ids or [each["id"] for each in nearest if each["why"].get("sounds")]
        found = {memory.id: memory for memory in view.get(ids, Memory)}
        return {"memories": [self._entry(found[id]) for id in dict.fromkeys(ids) if id in found]}

    @method
    def neighbourhood(self, name: Utterance) -> dict[str, Any]:
        """By any of an entity's names: the one that the graph uses, its edges that stand, and all that was said."""
        view, graph = self._view, TableGraph(self._view)
        usual = Dictionary(view, self._app.language, self._app.settings.memory.aliases).entity(name)
        name = next((each for each in (name, usual, name.casefold()) if graph.edges([each], MOST_EDGES)), name)
        edges = self.around(name)["edges"]
        standing = {edge["memory"] for edge in edges}
        facts = view.facts({edge.memory for edge in graph.edges([name], MOST_EDGES)})
        facts.sort(key=lambda fact: (fact.id in standing, fact.order), reverse=True)
        told = [{**self._entry(fact), "triples": view.triples(fact)} for fact in facts[:MOST_CARDS]]
        return {"name": name, "edges": edges, "told": told}
