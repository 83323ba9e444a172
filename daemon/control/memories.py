"""Seeing, searching, mending and erasing single memories and entities."""

import heapq
import time
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Annotated, Any

from pydantic import Field

from daemon.app.search import Stores
from daemon.control.base import Base, Utterance, method
from daemon.control.results import EntityList, Entries, Entry, Erased, Link, Renamed, Shown, Source, Sources
from daemon.graph import renaming
from daemon.graph.dictionary import Dictionary
from daemon.graph.entities import Entities
from daemon.graph.tables import TableGraph
from daemon.hearing.mending import mend
from daemon.journal import lists, messages
from daemon.journal.export import MAX_NOTE_CHARACTERS, Text
from daemon.journal.hearings import Hearings, in_doubt
from daemon.journal.leftovers import remove_damaged, unsalvaged
from daemon.journal.picture_text import as_typed, is_pictured, transcript
from daemon.journal.records import Document, Fact, Item, Kind, Memory, Passage, Reminder
from daemon.journal.updates import Update, Updates
from daemon.search.recall import Hit

MOST_VACUUM_S = 1.0  # the writer finishes a longer one
MOST_LISTED = 1_000
MAX_MENDED = 500  # characters
MOST_EDGES = 2_000
RERANKED_PASSAGES = 10

Limit = Annotated[int, Field(ge=1, le=MOST_LISTED)]
Mended = Annotated[Text, Field(min_length=1, max_length=MAX_MENDED)]


class Memories(Base):
    @method
    def search(self, query: Utterance, limit: Limit, explain: bool = False) -> Sources:
        facts: list[Hit[Any]] = self._stores.recall.search(query, limit, self._clock.now())
        passages: list[Hit[Any]] = self._stores.library.search(query, limit, RERANKED_PASSAGES)
        sources = []
        for hit in islice(heapq.merge(facts, passages, key=lambda hit: -hit.signals["chooser"]), limit):
            sources.append(self._source(hit.memory))
            if explain:
                sources[-1]["why"] = hit.parts
        return {"sources": sources}

    @method
    def memories(
        self, kind: Kind = Kind.FACT, limit: Limit = 50, skip: Annotated[int, Field(ge=0, le=10**9)] = 0
    ) -> Entries:
        """The newest first."""
        view = self._view
        found = messages.newest(view)[skip:][:limit] if kind is Kind.MESSAGE else view.newest(kind, limit, skip)
        return {"memories": list(map(self._entry, found))}

    @method
    def show(self, id: str) -> Shown:
        view, memory = self._view, self._find(id)
        latest = view.latest_wording(memory)
        others = [
            each for each in view.with_earlier_wordings([latest]) if each.id != memory.id and not each.forgotten_at
        ]
        history = [self._entry(each) for each in sorted(others, key=lambda each: each.sequence)]
        heard = [memory.transcripts.first, memory.transcripts.second] if memory.transcripts else []
        read_as = as_typed(transcript(memory, view)) if isinstance(memory, Document) else ""
        return {
            **self._entry(memory),
            "triples": [*view.triples(memory)],
            "history": history,
            "read_as": read_as or None,
            "transcripts": heard,
        }

    @method
    def doubts(self, limit: Limit = 50) -> Entries:
        """The facts that have words in doubt, the newest first."""
        return {"memories": list(map(self._entry, in_doubt(self._view, limit)))}

    @method
    def mend(self, id: str, words: str, right: Mended, places: Sequence[int] = ()) -> Entry:
        """Settle one doubt. `right` may be the same words."""
        with self._app.journal.transaction():
            mend(Hearings(self._app.journal), self._find(id), words, right, places)
            return self._entry(self._find(id))

    @method
    def correct(self, id: str, text: Annotated[Text, Field(min_length=1, max_length=MAX_NOTE_CHARACTERS)]) -> Entry:
        return self._entry(self._app.storage.facts.correct(self._find(id), text))

    @method
    def forget(self, ids: list[str]) -> Erased:
        memories = [self._find(id, hidden_too=True) for id in ids]
        self._app.storage.topics.save()
        hidden = self._app.storage.eraser.forget(memories, self._clock.now())
        return self._erase(hidden, sum(not isinstance(memory, Passage) or memory in memories for memory in hidden))

    @method
    def hide(self, id: str) -> Source:
        """Forget it as a spoken request does, with a day to bring it back."""
        self._app.answering.update_finder.catch_up()  # so that no old value seems to stand
        self._app.storage.topics.save()
        self._app.storage.eraser.forget([memory := self._find(id)], self._clock.now())
        return self._source(memory)

    @method
    def bring_back(self, id: str) -> Source:
        self._app.storage.eraser.restore([memory := self._find(id, hidden_too=True)])
        lists.drop_duplicates([memory], self._app.storage.eraser, self._view, self._clock.now())
        return self._source(memory)

    @method
    def count_everything(self) -> int:
        return len(self._app.journal.all.unerased())

    @method
    def forget_everything(self, confirm: int | None = None) -> Erased | None:
        """Erase every person's memories, if `confirm` equals their count."""
        if confirm != (count := self.count_everything()):
            return None
        storage = self._app.storage
        storage.topics.save()
        hidden = storage.eraser.forget_everything(storage.journal.all, self._clock.now())
        remove_damaged(self._app.home)
        return self._erase(hidden, count)

    @method
    def entities(self, limit: Limit = 50) -> EntityList:
        counts = Entities(self._view).counts(limit)
        return {"entities": [{"name": name, "relations": edges, "statements": told} for name, edges, told in counts]}

    @method
    def around(self, name: str) -> dict[str, list[Link]]:
        """An entity's edges that stand, each with the words it came from."""
        edges, updates = sorted(TableGraph(self._view).edges([name], MOST_EDGES)), Updates(self._view)
        texts = {fact.id: fact.text for fact in self._view.facts({e.memory for e in edges}) if not updates.until(fact)}
        return {
            "edges": [
                {"subject": subject, "relation": relation, "object": object, "memory": id, "text": texts[id]}
                for subject, relation, object, id in edges
                if id in texts
            ]
        }

    @method
    def rename(self, old: Text, new: Text, merging: bool) -> Renamed:
        new = self._app.language.entities.entity(new) if not merging else self._graph_name(new)
        return {
            "name": new,
            "memories": renaming.rename(Entities(self._view), self._graph_name(old), new, merging=merging),
        }

    @method
    def split(self, old: Text, new: Text, ids: list[str]) -> Renamed:
        """In these memories, the entity is another one, by the new name."""
        new, whole = self._app.language.entities.entity(new), [self._find(id).id for id in ids]
        return {"name": new, "memories": renaming.split(Entities(self._view), self._graph_name(old), whole, new)}

    def _graph_name(self, name: str) -> str:
        """For any of an entity's names. Of twins, each goes only by its own name in the graph."""
        entities, plain = Entities(self._view), self._app.language.entities.entity(name) or name
        usual = Dictionary(self._view, self._app.language, self._app.settings.memory.aliases).entity(name)
        for each in (name, name.casefold(), plain, usual):
            if entities.with_graph_name(each) or TableGraph(self._view).edges([each], MOST_EDGES):
                return each
        meant = {alias.entity for alias in (*entities.labelled(plain), *entities.named(plain))}
        return entities.graph_names(meant)[0] if len(meant) == 1 else plain

    @cached_property
    def _stores(self) -> Stores:
        return self._app.search.stores(self._view)

    def _erase(self, hidden: list[Memory], count: int) -> Erased:
        storage = self._app.storage
        home, mirror, rotation = self._app.home, storage.mirror, storage.rotation
        awaits_renewal = mirror and mirror.renewed and mirror.keeps_words_of(hidden)
        beyond_reach = storage.is_beyond_reach(hidden)
        storage.eraser.erase(hidden)
        self._app.purge_vectors()
        for follower in (rotation, mirror):
            if follower:
                follower.catch_up()
        deadline = time.monotonic() + MOST_VACUUM_S
        behind = {
            "the backups": not rotation.is_scrubbed,
            "Neo4j": mirror and not mirror.in_step,
            "Neo4j's files": awaits_renewal,
            "the journal's log": not storage.eraser.finish_erasing(lambda: time.monotonic() > deadline),
            "a damaged journal": unsalvaged(home),
        }
        erased: Erased = {"erased": count, "not_yet_from": [place for place, lags in behind.items() if lags]}
        if beyond_reach:
            erased["beyond_reach"] = ["the Neo4j server's files"]
        return erased

    def _change_to(self, fact: Fact) -> tuple[datetime | None, Update | None]:
        """When it stopped holding, and by what. A change that was told ahead counts once it has begun."""
        updates = Updates(self._view)
        if until := updates.until(fact):
            return until, updates.first(fact)
        change = updates.at(fact, self._clock.now())
        starts = (each.starts for each in (change.later.frames if change else ()) if each.starts)
        return min(starts, default=None), change

    def _entry(self, memory: Memory) -> Entry:
        due = memory.due if isinstance(memory, Reminder) else None
        until, change = self._change_to(memory) if isinstance(memory, Fact) else (None, None)
        doubts = memory.transcripts.doubts if isinstance(memory, Fact) and memory.transcripts else ()
        return {
            **self._source(memory),
            "kind": memory.kind,
            "person": memory.person,
            "private": memory.private,
            "doubtful": isinstance(memory, Fact) and memory.doubtful,
            "replaced_by": memory.replaced_by,
            "until": until.isoformat(timespec="seconds") if until else None,
            "changed_by": change.later.text if change else None,
            "due": due.isoformat(timespec="seconds") if due else None,
            "clip": self._view.clip(memory) is not None,
            "list_name": memory.list_name if isinstance(memory, Item) else None,
            "pictured": isinstance(memory, Document) and is_pictured(memory, self._view),
            "doubts": [{"words": doubt.words, "other": doubt.other} for doubt in doubts],
        }
