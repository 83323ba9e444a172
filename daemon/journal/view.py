"""The journal as one person may read it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, TypeVar

from daemon.journal.database import Database
from daemon.journal.records import UNCLAIMED, Fact, Kind, Memory, Triple
from daemon.journal.rows import AMONG, LIVE_FACT, SETTLED, STANDING, among, from_row
from daemon.language import Language

M = TypeVar("M", bound=Memory)

ID_OR_ITS_START = re.compile(r"[0-9a-f-]{6,36}")
LISTABLE = f"{STANDING} AND (kind != 'document' OR digest IS NOT NULL)"  # a document has its digest once it is whole


@dataclass(frozen=True)
class Viewer:
    name: str | None = None
    # Whoever stands at a box where nobody has a name is its one user. A browser may be anyone's.
    at_the_box: bool = True
    secrets: bool = True  # whether they see their own


GUEST = Viewer(at_the_box=False, secrets=False)  # another device, where anyone may give any name


@dataclass(frozen=True)
class View:
    """It is read-only, and every query through it leaves out other people's private memories."""

    database: Database
    language: Language
    viewer: Viewer | None  # None sees everything, and is for the box's own upkeep
    retold: bool = False  # slips are left out, and other people's "I" and "my" give way to their names

    @property
    def person(self) -> str | None:
        return self.viewer.name if self.viewer else None

    @property
    def is_a_guests(self) -> bool:
        return self.viewer is not None and not self.viewer.secrets

    @cached_property
    def visible(self) -> str:
        """The SQL condition that every store's query holds."""
        if self.viewer is None:
            return "true"
        if not self.viewer.secrets or not (self.viewer.name or self.viewer.at_the_box):
            return "(NOT private)"
        if self.viewer.name is None:
            return "(NOT private OR person IS NULL)"
        owner = f"coalesce(person, '{UNCLAIMED}')"
        return f"(NOT private OR {owner} = CAST(x'{self.viewer.name.encode().hex()}' AS TEXT))"

    def select(self, of_type: type[M], condition: str, *parameters: Any) -> list[M]:
        """For this package alone. `condition` is SQL, and never holds a user's words."""
        query = f"SELECT * FROM (SELECT * FROM memories WHERE {self.visible}) AS shown WHERE {condition}"
        found = map(from_row, self.database.read(query, parameters))
        return [self._retold(memory) if self.retold else memory for memory in found if isinstance(memory, of_type)]

    def get(self, ids: Iterable[str], of_type: type[M]) -> list[M]:
        """Those of that type, in any state."""
        return self.select(of_type, f"id {AMONG}", among(ids))

    def facts(self, ids: Iterable[str]) -> list[Fact]:
        """Those that are live facts."""
        return self.select(Fact, f"id {AMONG} AND {LIVE_FACT}", among(ids))

    def settled_facts(self, ids: Iterable[str]) -> list[Fact]:
        """Those that have been compared with the others, and that nothing has changed."""
        settled = f"SELECT sequence FROM memories AS own WHERE id {AMONG} AND {LIVE_FACT} AND {SETTLED.format('own')}"
        return self.select(Fact, f"sequence IN ({settled})", among(ids))

    def find(self, start_of_id: str) -> list[Memory]:
        """Up to two that are not erased."""
        is_an_id = ID_OR_ITS_START.fullmatch(start_of_id)
        return (
            self.select(Memory, "id >= ?1 AND id < ?1 || 'z' AND text != '' LIMIT 2", start_of_id) if is_an_id else []
        )

    def newest(self, kind: Kind, limit: int, skip: int = 0) -> list[Memory]:
        wanted = f"kind = ? AND {LISTABLE} ORDER BY at DESC, sequence DESC LIMIT ? OFFSET ?"
        return self.select(Memory, wanted, kind, limit, skip)

    def after(self, sequence: int = 0, limit: int = -1) -> list[Memory]:
        """Everything in the order of the journal, tombstones included."""
        return self.select(Memory, "sequence > ? ORDER BY sequence LIMIT ?", sequence, limit)

    def unerased(self) -> list[Memory]:
        """All that still has its words, but for documents' passages."""
        return self.select(Memory, "text != '' AND kind != 'passage'")

    def said_on(self, day: date, limit: int) -> list[Fact]:
        wanted = f"at >= ? AND at < ? AND {LIVE_FACT} ORDER BY at, sequence LIMIT ?"
        return self.select(Fact, wanted, day.isoformat(), (day + timedelta(1)).isoformat(), limit)

    def said_by(self, person: str | None, limit: int) -> list[Fact]:
        return self.select(Fact, f"person IS ? AND {LIVE_FACT} ORDER BY sequence DESC LIMIT ?", person, limit)

    def first_told_after(self, moment: datetime) -> Memory | None:
        wanted = "at > ? AND text != '' AND forgotten_at IS NULL ORDER BY at LIMIT 1"
        return next(iter(self.select(Memory, wanted, moment.isoformat())), None)

    def neighbours(self, facts: Iterable[Fact], reach: int) -> dict[int, Fact]:
        """The live facts told up to `reach` places from these, by sequence."""
        wanted = {fact.sequence + step for fact in facts for step in range(-reach, reach + 1)}
        return {fact.sequence: fact for fact in self.select(Fact, f"sequence {AMONG} AND {LIVE_FACT}", among(wanted))}

    def replaced_by(self, memory: Memory) -> list[Memory]:
        """What this memory repeated or corrected, in any state."""
        return self.select(Memory, "replaced_by = ?", memory.id)

    def with_earlier_wordings(self, memories: Iterable[Memory]) -> list[Memory]:
        found = {memory.id: memory for memory in memories}
        newer = list(found)
        while newer:
            older = {m.id: m for m in self.select(Memory, f"replaced_by {AMONG}", among(newer)) if m.id not in found}
            found, newer = found | older, list(older)
        return list(found.values())

    def parts_of(self, memories: Iterable[Memory]) -> list[Memory]:
        """The passages, messages and items that came of these, and still have their words."""
        return self.select(Memory, f"part_of {AMONG} AND text != ''", among(memory.id for memory in memories))

    def latest_wording(self, memory: Memory) -> Memory:
        seen = {memory.id}  # an imported file may lead in a circle
        while (newer := self.get([memory.replaced_by or ""], Memory)) and newer[0].id not in seen:
            seen.add((memory := newer[0]).id)
        return memory

    def people(self) -> list[str]:
        """Everyone who has something in the journal."""
        return [row[0] for row in self.database.read("SELECT DISTINCT person FROM memories WHERE person IS NOT NULL")]

    def hidden(self) -> list[str]:
        """The ids of what this view leaves out, for a store that can't test `visible`."""
        return [row[0] for row in self.database.read(f"SELECT id FROM memories WHERE private AND NOT {self.visible}")]

    def unclaimed(self) -> list[Memory]:
        """What was made private by a speaker who gave no name."""
        return self.select(Memory, f"private AND person = ? AND {STANDING}", UNCLAIMED)

    def holds_private(self) -> bool:
        return bool(self.select(Memory, "private LIMIT 1"))

    def names(self, memory: Memory | None = None) -> list[str]:
        """The names that were spelt out, for one memory or for any."""
        query = (
            f"SELECT name FROM names JOIN memories ON sequence = memory WHERE forgotten_at IS NULL AND {self.visible}"
        )
        rows = (
            self.database.read(f"{query} AND memory = ?", (memory.sequence,)) if memory else self.database.read(query)
        )
        return [row[0] for row in rows]

    def clip(self, memory: Memory) -> bytes | None:
        rows = self.database.read("SELECT opus FROM clips WHERE memory = ?", (memory.sequence,))
        return rows[0][0] if rows else None

    def triples(self, memory: Memory, *, as_extracted: bool = False) -> list[Triple]:
        said = "said_" * as_extracted
        query = f"SELECT {said}subject, relation, {said}object FROM triples WHERE memory = ?"
        return [Triple(*row) for row in self.database.read(query, (memory.sequence,))]

    def count(self, kind: Kind = Kind.FACT) -> int:
        query = f"SELECT count(*) FROM memories WHERE kind = ? AND {LISTABLE} AND {self.visible}"
        return int(self.database.read(query, (kind,))[0][0])

    def facts_by_month(self) -> dict[str, int]:
        told = f"FROM memories WHERE kind = 'fact' AND forgotten_at IS NULL AND {self.visible}"
        rows = self.database.read(f"SELECT substr(at, 1, 7) AS month, count(*) {told} GROUP BY month ORDER BY month")
        return {row[0]: row[1] for row in rows}

    def _retold(self, memory: M) -> M:
        text = memory.without_slips
        if memory.person not in (None, self.person):
            text = self.language.people.said_of(text, memory.person or "")
        return memory if text == memory.text else replace(memory, text=text, verbatim=memory.text)
