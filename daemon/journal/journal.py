"""Everything the box was told, in order."""

import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from daemon.errors import MynahError
from daemon.journal import links, rows
from daemon.journal.database import Database
from daemon.journal.ledger import Ledger, Mark
from daemon.journal.records import UNCLAIMED, Change, Cursor, Document, Fact, Kind, Memory, Message, Passage, Triple
from daemon.journal.view import M, View, Viewer
from daemon.language import Language

JUST_TOLD_S = 120
# Each new record comes after whatever was told before its own time, even if the clock has since run backwards.
LATEST_MOMENT = "SELECT max(moment) FROM memories"
MOMENT_BY = "SELECT moment FROM memories WHERE moment > at AND at <= ? ORDER BY moment DESC LIMIT 1"

UNTIL = f"""
    SELECT min(iif(bounded, json_extract(newer.annotation, '$.frames[0].starts'), newer.at))
    FROM updates JOIN memories AS newer ON newer.sequence = later
    WHERE memory = memories.sequence AND relation != 'amends' AND chance >= {rows.LIKELY}
        AND NOT (bounded AND newer.annotation GLOB '*"ends":*')
        AND newer.replaced_by IS NULL AND newer.forgotten_at IS NULL AND NOT newer.private
"""


class Journal:
    """Takes records in. They are read through a `View`, and changed through their kind's own store.

    Each change gives a record the journal's next revision, and derived stores follow those numbers.
    """

    def __init__(self, path: Path, language: Language, ledger: Path | None = None) -> None:
        self.database = Database(path)
        self.path = path
        self.language = language
        self.all = View(self.database, language, None)
        self._home = dict(self.database.read("SELECT id, epoch, language FROM home")[0])
        self._told: dict[int, float] = {}
        self.ledger = Ledger(ledger, self.database) if ledger else None
        if self.ledger:
            self.database.after_commit = self.ledger.follow

    def close(self) -> None:
        self.database.close()
        if self.ledger:
            self.ledger.close()

    def view(self, person: str | None = None, *, at_the_box: bool = True, retold: bool = False) -> View:
        return View(self.database, self.language, Viewer(person, at_the_box), retold)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is done within it is on the disk when it ends, or none is. No other thread writes meanwhile."""
        with self.database.transaction():
            yield

    @property
    def commits(self) -> int:
        """A count that moves with every change, and is read without waiting."""
        return self.database.commits

    @property
    def home_id(self) -> str:
        return str(self._home["id"])

    def check(self) -> None:
        if self.database.read("PRAGMA integrity_check(1)")[0][0] != "ok":
            raise MynahError(f"{self.path} is not whole")

    def adopt(self, home_id: str) -> None:
        """Go on under a lost journal's id. The epoch differs, so the derived stores are rebuilt."""
        with self.database.transaction() as connection:
            connection.execute("UPDATE home SET id = ?", (home_id,))
        self._home["id"] = home_id

    def renew(self) -> None:
        """Begin an epoch, so that all that is derived is made again, and give what was set aside another try."""
        epoch = str(uuid.uuid4())
        with self.database.transaction() as connection:
            connection.execute("UPDATE home SET epoch = ?", (epoch,))
            connection.execute("UPDATE extractions SET attempts = 0, failure = NULL")
            connection.execute("UPDATE hearings SET attempts = 0, heard_at = NULL WHERE attempts > 0")
            for statement in links.RELINK_ALL:
                connection.execute(statement)
        self._home["epoch"] = epoch

    def reindex(self) -> None:
        """Build the keyword indexes and the links again, if they were built for another language."""
        if self._home["language"] != self.language.code:
            with self.database.transaction() as connection:
                for memory in self.all.select(Memory, "text != ''"):
                    self.index(memory)
                for statement in links.RELINK_ALL:
                    connection.execute(statement)
                connection.execute("UPDATE home SET language = ?", (self.language.code,))
            self._home["language"] = self.language.code

    def record(self, memory: M) -> M:
        """Keep what was just said. It is on the disk when this returns."""
        with self.transaction():
            memory = self.insert(replace(memory, moment=self.moment_for(memory.at, is_newest=True)))
        self._told[memory.sequence] = time.monotonic()
        return memory

    def moment_for(self, at: datetime, *, is_newest: bool) -> datetime:
        found = self.database.read(LATEST_MOMENT) if is_newest else self.database.read(MOMENT_BY, (at.isoformat(),))
        return max([at, *(datetime.fromisoformat(row[0]) for row in found if row[0])])

    def insert(self, memory: M, *, extract: bool = False) -> M:
        """Keep a record as it is given, under a new id if it has none. A fact is always queued for extraction."""
        with self.database.transaction() as connection:
            if memory.id and memory.text and self.ledger and (mark := self.ledger.mark(memory.id)):
                memory = replace(memory, **self.withheld(memory, mark))
            memory = replace(memory, id=memory.id or str(uuid.uuid4()), moment=memory.order[0])
            memory = replace(memory, sequence=rows.insert(self.database, memory))
            if memory.person or (memory.private and self.all.people()):
                self.lock_unowned_secrets()
                (memory,) = self.all.get([memory.id], type(memory))
            if memory.text:
                self.index(memory)
                if extract or isinstance(memory, Fact):
                    connection.execute("INSERT INTO extractions (memory) VALUES (?)", (memory.sequence,))
                if isinstance(memory, Fact):
                    connection.execute("INSERT INTO uncompared VALUES (?)", (memory.sequence,))
                    connection.execute(f"{links.QUEUE} AND sequence = ?", (memory.sequence,))
        return memory

    def withheld(self, memory: Memory, mark: Mark) -> dict[str, Any]:
        """What an older copy of a memory lacks of its mark in the ledger."""
        wanted: dict[str, Any] = {"private": True, "person": mark.owner} if mark.private else {}
        if mark.forgotten_at and not memory.forgotten_at:
            wanted["forgotten_at"] = datetime.fromisoformat(mark.forgotten_at)
        if mark.replaced_by and self.all.get([mark.replaced_by], Memory):
            wanted["replaced_by"] = mark.replaced_by
        elif isinstance(memory, Fact) and not memory.replaced_by and (newer := mark.outdated_by or mark.replaced_by):
            wanted["outdated_by"] = newer  # if its correction is lost, it stands, but is not given as sure
        return {name: value for name, value in wanted.items() if value != getattr(memory, name)}

    def lock_unowned_secrets(self) -> None:
        """For when anyone gives a name. From then on, a speaker with none is no longer the box's only user."""
        for memory in self.all.select(Memory, "private AND person IS NULL"):
            rows.revise(self.database, memory, person=UNCLAIMED)

    def give(self, memory: M, person: str | None, *, private: bool) -> M:
        """Make it this person's, together with its earlier wordings and all that came of them."""
        with self.transaction():
            wordings = self.all.with_earlier_wordings(self.all.get([memory.id], Memory))
            for each in (*wordings, *self.all.parts_of(wordings)):
                owner = each.recipient if private and isinstance(each, Message) else person
                if each.text:
                    rows.revise(self.database, each, person=owner, private=private)
                    self.index(replace(each, person=owner))
        return replace(memory, person=person, private=private)

    def supersede(self, memory: Memory, newer: Memory | None) -> None:
        """Retire a record and keep it as history, or with None let it stand again."""
        rows.revise(self.database, memory, replaced_by=newer and newer.id)

    def just_told(self, within_s: float = JUST_TOLD_S) -> list[int]:
        """The sequences of what was said in the last two minutes, or fewer seconds."""
        now = time.monotonic()
        for sequence, told_at in self._told.copy().items():
            if now - told_at > JUST_TOLD_S:
                self._told.pop(sequence, None)
        return [sequence for sequence, told_at in self._told.copy().items() if now - told_at <= within_s]

    def set_triples(self, memory: Memory, triples: Iterable[Triple]) -> None:
        """Finish a memory's extraction. One that was erased meanwhile is no longer queued, and gets none."""
        with self.database.transaction() as connection:
            if connection.execute("DELETE FROM extractions WHERE memory = ?", (memory.sequence,)).rowcount:
                links.name_triples(connection, memory.sequence, triples)
                rows.revise(self.database, memory)

    def set_clip(self, memory: Memory, opus: bytes, *, whole: bool = False) -> None:
        """It then waits to be heard again, unless it has been. `whole` says that none of the sound was dropped."""
        with self.database.transaction() as connection:
            connection.execute("INSERT INTO clips VALUES (?, ?)", (memory.sequence, opus))
            waiting = memory.sequence, whole, memory.sequence if memory.transcripts else None
            connection.execute("INSERT INTO hearings (memory, whole, heard_at) VALUES (?, ?, ?)", waiting)

    def set_name(self, memory: Memory, name: str) -> None:
        """Note a name that was spelt out for this memory. It is forgotten with it."""
        with self.database.transaction() as connection:
            connection.execute("INSERT INTO names VALUES (?, ?)", (memory.sequence, name))

    def head(self, kind: Kind | None = None) -> Cursor:
        query = f"SELECT coalesce(max(revision), 0) FROM memories WHERE {_of(kind)}"
        return Cursor(self._home["epoch"], self.database.read(query)[0][0])

    def changes(self, after: int, limit: int, kind: Kind | None = None) -> list[Change]:
        query = (
            f"SELECT *, ({UNTIL}) AS until FROM memories WHERE {_of(kind)} AND revision > ? ORDER BY revision LIMIT ?"
        )
        found = [
            (rows.from_row(row), row["revision"], row["until"]) for row in self.database.read(query, (after, limit))
        ]
        return [
            Change(
                memory,
                self.all.triples(memory),
                revision,
                until and datetime.fromisoformat(until),
                links.links_of(self.database, memory.sequence),
            )
            for memory, revision, until in found
        ]

    def count_changes(self, after: int, kind: Kind) -> int:
        query = f"SELECT count(*) FROM memories WHERE {_of(kind)} AND revision > ?"
        return int(self.database.read(query, (after,))[0][0])

    def index(self, memory: Memory) -> None:
        """Make the keyword indexes match its words."""
        language = self.language
        # So that Ann's "my passport" is found as "Ann's passport".
        text = language.people.said_of(memory.text, memory.person) if memory.person else memory.text
        if isinstance(memory, Passage):  # it is found by its document's name too
            text = " ".join([*(each.title for each in self.all.get([memory.part_of or ""], Document)), text])
        heard = [memory.transcripts.first, memory.transcripts.second] if memory.transcripts else []
        with self.database.transaction() as connection:
            for table in rows.INDEXES.get(memory.kind, ()):
                split = language.sounds.keys if table == "sounds" else language.tokens.terms
                terms = [*split(text), *sorted({term for each in heard for term in split(each)} - {*split(text)})]
                entry = (memory.sequence, " ".join(terms))
                connection.execute(f"INSERT OR REPLACE INTO {table} (rowid, terms) VALUES (?, ?)", entry)


def _of(kind: Kind | None) -> str:
    return f"kind = '{kind}'" if kind else "true"
