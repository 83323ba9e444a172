"""An entity's card."""

from typing import Any

from daemon.answering.doses import LATELY
from daemon.answering.medicines import Medicines
from daemon.control.base import Utterance, method
from daemon.control.memories import MOST_EDGES, Memories
from daemon.graph.entities import Entities
from daemon.graph.tables import TableGraph
from daemon.language.meaning import DOSES, REGIMEN
from daemon.timeline.accounts import Accounts
from daemon.timeline.timeline import Timeline

MOST_CARDS = 100


class Cards(Memories):
    @method
    def card(self, name: Utterance) -> dict[str, Any]:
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
        scope, now = self._app.answering.scope_of(self._viewer), self._clock.now()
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
