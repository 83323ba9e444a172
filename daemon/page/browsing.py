"""Finding memories on the page: by words as a person types them, and by way of the graph."""

from typing import Any

from daemon.answering.doses import LATELY
from daemon.answering.medicines import Medicines
from daemon.control.base import Utterance, method
from daemon.control.memories import MOST_EDGES, MOST_LISTED
from daemon.control.results import Entries
from daemon.control.session import Session
from daemon.graph.entities import Entities
from daemon.graph.tables import TableGraph
from daemon.journal.records import Memory
from daemon.language.meaning import DOSES, REGIMEN
from daemon.search.keywords import Keywords
from daemon.timeline.accounts import Accounts
from daemon.timeline.timeline import Timeline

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
        by_meaning = not any(map(str.isdigit, query))  # to the chooser, one number is much like another
        ids = [e["id"] for e in nearest if e["why"].get("keywords") or (by_meaning and e["why"]["chooser"] > 0)]
        ids += Keywords(view).search_as_typed(typed, MOST_LISTED)
        ids += Keywords(view, "passage_words").search_as_typed(typed, NEAREST)
        # A word may be spelt as it sounds, or typed with the wrong Chinese characters.
        ids = ids or [each["id"] for each in nearest if each["why"].get("sounds")]
        found = {memory.id: memory for memory in view.get(ids, Memory)}
        return {"memories": [self._entry(found[id]) for id in dict.fromkeys(ids) if id in found]}

    @method
    def neighbourhood(self, name: Utterance) -> dict[str, Any]:
        """An entity's card, by any of its names: those names, its edges that stand, and all that was said of it."""
        view, graph, entities = self._view, TableGraph(self._view), Entities(self._view)
        name = self._graph_name(name)
        linked, mentioning = entities.with_graph_name(name), graph.mentioning([name])
        facts = view.facts(mentioning | {edge.memory for edge in graph.edges([name], MOST_EDGES)})
        facts.sort(key=lambda fact: fact.order, reverse=True)
        told: list[dict[str, Any]] = [
            {**self._entry(fact), "triples": view.triples(fact), "mentions_it": fact.id in mentioning}
            for fact in facts[:MOST_CARDS]
        ]
        called = (each for fact in facts[::-1] for each in entities.wording(fact).mentions if each.entity in linked)
        aliases = {each.label: each.words for each in called if not each.is_pronoun and each.label != name}
        card = {"name": name, "aliases": list(aliases.values()), "edges": self.around(name)["edges"], "told": told}
        return card | self._sheet(linked, told)

    def _sheet(self, entities: list[int], told: list[dict[str, Any]]) -> dict[str, Any]:
        """For a doctor or a relief carer: what they take today and will take, and the last week's doses."""
        scope, now = self._app.answering.scope_of(self._user, at_the_box=self._at_the_box), self._clock.now()
        timeline, accounts = Timeline(scope.view), Accounts(scope.view, now)
        medicines = Medicines(timeline, scope.answerer.renderer, now)
        people = set(filter(None, map(timeline.patients.with_entity, entities)))
        own = [each for each in timeline.courses if each.person in people]
        taken = dict.fromkeys(medicines.taken(each.person, each.name, now).text for each in own)
        doses = (e for e in timeline.log[::-1] if e.is_a_dose and e.person in people and now - e.happened < LATELY)
        covered = {each.fact.id for each in timeline.entries if each.frame.kind in (*REGIMEN, *DOSES, "retracts")}
        covered |= {each.id for each in scope.view.facts(each["id"] for each in told) if each.has_lapsed(now)}
        for each in told:
            each["on_sheet"] = each["id"] not in covered and not each["until"]
        return {
            "medicines": list(taken),
            "doses": [accounts.told(each).text for each in doses],
            "as_of": now.isoformat(timespec="minutes"),
        }
