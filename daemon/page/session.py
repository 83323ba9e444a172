"""What the page asks of a home, where that differs from what a command asks."""

import io
import threading
from functools import partial
from itertools import count
from pathlib import PurePath
from typing import Any

from daemon.app import App
from daemon.control.base import Utterance, method
from daemon.control.importing import Result, refusal, take_file
from daemon.control.memories import MOST_EDGES, MOST_LISTED
from daemon.control.results import Entry, Erased
from daemon.control.session import Session
from daemon.documents.contents import Progress
from daemon.errors import CHANGED, MynahError
from daemon.graph.dictionary import Dictionary
from daemon.graph.tables import TableGraph
from daemon.journal.documents import digest_of
from daemon.journal.records import Document, Kind, Memory
from daemon.page.wording import translated

NEAREST = 15
MOST_PAST = 100

_shelving = threading.Lock()  # two phones may send the same name at once


class ErasedWordings(Erased):
    ids: list[str]  # so that the page can drop the answers that quoted any of them


class PageSession(Session):
    def __init__(self, app: App) -> None:
        super().__init__(app, at_the_box=False)

    @method
    def pulse(self) -> dict[str, Any]:
        """`state` differs after any change, and each minute, since "tomorrow" goes stale too."""
        state = f"{self._app.journal.head().revision} {self._clock.now():%F %R}"
        return {"state": state, "ringing": self.ringing()["scheduled"]}

    @method
    def find(self, query: Utterance) -> dict[str, list[Entry]]:
        """The nearest that do match, and then every fact that has all of the words. `search` always gives some."""
        view, terms = self._view, self._app.language.tokens.terms
        nearest = self.search(query, NEAREST, explain=True)["sources"]
        ids = [each["id"] for each in nearest if each["why"].get("keywords") or each["why"]["chooser"] > 0]
        wanted, scores = set(terms(query)), self._stores.keywords.search(terms(query), MOST_LISTED)
        whole = {fact.id for fact in view.facts(scores) if wanted <= set(terms(fact.text))}
        ids = list(dict.fromkeys([*ids, *(id for id in scores if id in whole)]))
        found = {memory.id: memory for memory in view.get(ids, Memory)}
        return {"memories": [self._entry(found[id]) for id in ids]}

    @method
    def correct(self, id: str, text: str) -> Entry:
        with self._app.journal.transaction():
            if not self._find(id, hidden_too=True).live:
                raise MynahError(CHANGED)
            return super().correct(id=id, text=text)

    @method
    def forget(self, ids: list[str]) -> ErasedWordings:
        """A card may be older than the last correction, and erasing only its own words would leave the memory."""
        self._app.storage.topics.save()
        with self._app.journal.transaction():
            memories = [self._find(id, hidden_too=True) for id in ids]
            if any(memory.replaced_by for memory in memories):
                raise MynahError(CHANGED)
            # Hidden at once, so that no correction slips in. A document takes none, and is long to hide.
            self._app.storage.eraser.forget([m for m in memories if not isinstance(m, Document)], self._clock.now())
        wordings = [each.id for each in self._view.with_earlier_wordings(memories)]
        return {**super().forget(ids), "ids": wordings}

    @method
    def around(self, name: str) -> dict[str, Any]:
        """By any of the entity's names. It gives the one that the graph uses, and what no longer holds of it."""
        usual = Dictionary(self._view, self._app.language, self._app.settings.memory.aliases).entity(name)
        graph = TableGraph(self._view)
        name = next((each for each in (name, usual, name.casefold()) if graph.edges([each], MOST_EDGES)), name)
        told = map(self._entry, self._view.facts({edge.memory for edge in graph.edges([name], MOST_EDGES)}))
        past = sorted((each for each in told if each["until"]), key=lambda each: each["at"], reverse=True)
        return {**super().around(name), "name": name, "past": past[:MOST_PAST]}

    @method
    def correct_document(self, id: str, text: str) -> str:
        if not any(memory.live for memory in self._view.get([id], Document)):
            raise MynahError(CHANGED)
        return super().correct_document(id, text)

    def upload(self, name: str, content: bytes, replace: str, progress: Progress, *, keep_both: bool) -> Result:
        shelve = partial(self._shelve, name, replace, keep_both)
        try:
            result = take_file(self, name, lambda: io.BytesIO(content), len(content), shelve, progress)
        except MynahError as error:
            raise MynahError(f"{refusal(name, error)}.") from None
        self.index()
        left_out = [translated(each, self._app.language) for each in result.get("left_out", ())]
        return {"outcome": "added" if result.get("added") else "unchanged", **result, "left_out": left_out}

    def _shelve(self, sent_as: str, replace: str, keep_both: bool, own_name: str, text: str) -> Result:
        """Unlike a path, a name alone does not show that a file is a newer version of another."""
        name, digest = own_name or sent_as, digest_of(text)
        with _shelving:
            if id := self.document_with(digest):
                return {"outcome": "unchanged", "id": id}
            held = {each.text: each for each in self._view.newest(Kind.DOCUMENT, -1) if isinstance(each, Document)}
            if name in held and keep_both:
                path = PurePath(name)
                name = next(free for n in count(2) if (free := f"{path.stem} ({n}){path.suffix}") not in held)
            elif name in held and held[name].id != replace:
                return {"outcome": "taken", "by": held[name].id, "name": name}
            outcome = self.add_document(name, text, again=True)
            return {"outcome": outcome, "name": name, "id": self.document_with(digest)}
