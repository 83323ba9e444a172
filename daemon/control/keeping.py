"""The owner's dealings with single memories and entities."""

import re
import statistics
import uuid
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, validate_call

from daemon.clock import ConversationClock
from daemon.control import Json
from daemon.control.parts import Parts
from daemon.errors import MynahError
from daemon.language.meaning import ME
from daemon.memory.erasure import erase, finish_erasing, forget
from daemon.memory.extraction import backlog
from daemon.memory.graph import entities
from daemon.memory.graph.tables import TableGraph
from daemon.memory.journal import STANDING, Journal
from daemon.memory.records import Kind, Memory
from daemon.memory.transfer import MAX_NOTE_CHARACTERS, Text

METHODS = frozenset("memories show correct forget forget_everything entities around rename stats".split())
MOST_LISTED = 1_000
MOST_ENTITIES = 100_000
MOST_EDGES = 2_000
ID_OR_ITS_START = re.compile(r"[0-9a-f-]{6,36}")
SUSPECT_DEGREE, SUSPECT_TIMES_USUAL = 20, 10

Limit = Annotated[int, Field(ge=1, le=MOST_LISTED)]


@dataclass
class Keeping:
    parts: Parts
    clock: ConversationClock
    journal: Journal  # as the user may see it

    @validate_call
    def memories(
        self, kind: Kind = Kind.FACT, limit: Limit = 50, skip: Annotated[int, Field(ge=0, le=10**9)] = 0
    ) -> Json:
        """The newest first."""
        wanted = f"kind = ? AND {STANDING} ORDER BY at DESC, sequence DESC LIMIT ? OFFSET ?"
        return {"memories": [self._entry(memory) for memory in self.journal.select(wanted, kind, limit, skip)]}

    @validate_call
    def show(self, id: str) -> Json:
        memory = latest = self.find(id)
        seen = {memory.id}
        while (newer := self.journal.get([latest.replaced_by or ""])) and newer[0].id not in seen:
            seen.add((latest := newer[0]).id)
        history = [m for m in self.journal.with_earlier_wordings([latest]) if m.id != memory.id and not m.forgotten_at]
        return self._entry(memory) | {
            "triples": self.journal.triples(memory),
            "history": [self._entry(each) for each in sorted(history, key=lambda each: each.sequence)],
        }

    @validate_call
    def correct(self, id: str, text: Annotated[Text, Field(min_length=1, max_length=MAX_NOTE_CHARACTERS)]) -> Json:
        """It keeps its time, so that "yesterday" means what it did, and later changes still stand."""
        old, journal = self.find(id), self.journal
        if not text or old.kind is not Kind.FACT or not old.live:
            raise MynahError("Only a fact that still stands can be corrected, and only to some words.")
        kept = {name: getattr(old, name) for name in ("moment", "emphasis", "clock_mark", "person", "private")}
        with journal.database.transaction():
            new = journal.insert(Memory(str(uuid.uuid4()), text, old.at, **kept))
            journal.supersede(old, new)
        return self._entry(new)

    @validate_call
    def forget(self, ids: list[str]) -> Json:
        return self._erase([self.find(id, hidden_too=True) for id in ids])

    @validate_call
    def forget_everything(self, confirm: int | None = None) -> Json:
        """Everyone's. It does nothing unless `confirm` is their number."""
        everything = self.journal.whole.select("text != '' AND part_of IS NULL")
        return self._erase(everything) if confirm == len(everything) else {"held": len(everything)}

    @validate_call
    def entities(self, limit: Limit = 50) -> Json:
        return {"entities": _counted(entities.degrees(self.journal, limit))}

    @validate_call
    def around(self, name: str) -> Json:
        """An entity's edges, each with the words it came from."""
        edges = sorted(TableGraph(self.journal).edges([name], MOST_EDGES))
        texts = {memory.id: memory.text for memory in self.journal.get(edge.memory for edge in edges)}
        return {"edges": [edge._asdict() | {"text": texts.get(edge.memory, "")} for edge in edges]}

    @validate_call
    def rename(self, old: Text, new: Text, merging: bool) -> Json:
        entity = self.journal.language.entity
        return {
            "name": entity(new),
            "memories": entities.rename(self.journal, entity(old) or old, entity(new), merging=merging),
        }

    def stats(self) -> Json:
        journal = self.journal
        told = f"FROM memories WHERE kind = 'fact' AND forgotten_at IS NULL AND {journal.visible}"
        growth = journal.database.read(
            f"SELECT substr(at, 1, 7) AS month, count(*) {told} GROUP BY month ORDER BY month"
        )
        degrees, (waiting, failed) = entities.degrees(journal, MOST_ENTITIES), backlog(journal)
        bar = max(SUSPECT_DEGREE, SUSPECT_TIMES_USUAL * statistics.median(degrees.values() or [0]))
        expected = {ME, *journal.people()}
        return {
            "counts": {kind: journal.count(kind) for kind in Kind} | {"entity": len(degrees)},
            "journal_bytes": journal.database.path.stat().st_size,
            "growth": {row[0]: row[1] for row in growth},
            "extraction": {"waiting": waiting, "failed": failed},
            "hubs": _counted({name: count for name, count in degrees.items() if count >= bar and name not in expected}),
        }

    def find(self, id: str, *, hidden_too: bool = False) -> Memory:
        """By its id, or the start of it."""
        held = "text != ''" if hidden_too else "forgotten_at IS NULL"
        id = id.strip().lower()
        found = (
            self.journal.select(f"id >= ?1 AND id < ?1 || 'z' AND {held} LIMIT 2", id)
            if ID_OR_ITS_START.fullmatch(id)
            else []
        )
        if len(found) != 1:
            raise MynahError(
                "More than one memory's id begins so. Give more of it." if found else "No memory has that id."
            )
        return found[0]

    def _erase(self, memories: list[Memory]) -> Json:
        self.parts.conversations.save()
        hidden = forget(self.journal, memories, self.clock.now())
        erase(self.journal.whole, hidden)
        mirror, rotation = self.parts.mirror, self.parts.rotation
        if rotation:
            rotation.catch_up()
        if mirror:
            mirror.catch_up()
        finish_erasing(self.journal)
        behind = {"the backups": rotation and not rotation.up_to_date, "Neo4j": mirror and not mirror.in_step}
        behind["the journal's log"] = self.journal.database.log_may_hold_erased
        return {
            "erased": sum(not m.part_of or m in memories for m in hidden),
            "not_yet_from": [p for p, lags in behind.items() if lags],
        }

    def _entry(self, memory: Memory) -> Json:
        details = {
            name: getattr(memory, name) for name in ("kind", "person", "private", "doubtful", "replaced_by", "repeat")
        }
        due = memory.due and memory.due.isoformat(timespec="seconds")
        return source(memory, self.journal) | details | {"due": due, "clip": self.journal.clip(memory) is not None}


def source(memory: Memory, journal: Journal) -> Json:
    document = {"document": found[0].text} if memory.part_of and (found := journal.get([memory.part_of])) else {}
    return {"id": memory.id, "text": memory.as_said, "at": memory.at.isoformat(timespec="seconds")} | document


def _counted(degrees: dict[str, int]) -> list[Json]:
    return [{"name": name, "relations": count} for name, count in degrees.items()]
