"""What waits to be heard again, and what becomes of a memory that has been."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from daemon.journal import lists, updates
from daemon.journal.erasure import Eraser
from daemon.journal.journal import Journal
from daemon.journal.records import Annotation, Fact, Item, Memory, Transcripts
from daemon.journal.rows import AMONG, STANDING, among, revise
from daemon.journal.view import View

WAITING = f"FROM hearings CROSS JOIN memories ON sequence = memory WHERE heard_at IS NULL AND {STANDING}"
IN_DOUBT = f"""+kind = 'fact' AND {STANDING} AND transcripts GLOB '*"doubts":*'"""
HEARD = "UPDATE hearings SET opus = NULL, heard_at = (SELECT max(revision) FROM memories)"


class Waiting(NamedTuple):
    memories: list[Memory]  # several, if they are the items of one order
    clip: bytes
    attempts: int


@dataclass(frozen=True)
class Hearings:
    journal: Journal

    def expect(self, memories: Sequence[Memory], clip: bytes) -> None:
        with self.journal.database.transaction() as connection:
            rows = [(memory.sequence, clip) for memory in memories]
            connection.executemany("INSERT INTO hearings (memory, opus) VALUES (?, ?)", rows)

    def next(self, only: Iterable[int] | None = None) -> Waiting | None:
        """The newest that waits: of any, or of these sequences."""
        view, (wanted, given) = self.journal.all, ("true", []) if only is None else (f"memory {AMONG}", [among(only)])
        query = f"SELECT id, opus, attempts {WAITING} AND {wanted} ORDER BY memory DESC LIMIT 1"
        for id, opus, attempts in view.database.read(query, given):
            together = "sequence IN (SELECT memory FROM hearings WHERE opus IS NOT NULL AND opus = ?)"
            memories = view.select(Memory, together, opus) if opus else view.get([id], Memory)
            if memories and (clip := opus or view.clip(memories[0])):
                return Waiting(memories, clip, attempts)
        return None

    def count_attempt(self, waiting: Waiting, step: int) -> None:
        self._update("UPDATE hearings SET attempts = attempts + ?", waiting.memories, step)

    def set_aside(self, waiting: Waiting) -> None:
        """A fact has another try after `mynah rebuild`. The others' sound is given up."""
        self._update(HEARD, [memory for memory in waiting.memories if isinstance(memory, Fact)])
        self._update("DELETE FROM hearings", [memory for memory in waiting.memories if not isinstance(memory, Fact)])

    def finish(
        self, memory: Memory, text: str, transcripts: Transcripts, annotation: Annotation | None, *, asks: bool = False
    ) -> None:
        """`asks` says that the new words are a question. It is kept, in doubt, so it settles and changes nothing."""
        with self.journal.database.transaction() as connection:
            statement = f"{HEARD}, attempts = 0 WHERE memory = ? RETURNING whole"
            rows = connection.execute(statement, (memory.sequence,)).fetchall()
            (held,) = self.journal.all.get([memory.id], Memory)
            is_as_it_was = rows and held.live and (held.text, held.transcripts) == (memory.text, memory.transcripts)
            if is_as_it_was and (text, transcripts) != (held.text, held.transcripts):
                self.reword(held, text, transcripts, annotation)
                if isinstance(held, Fact) and asks:
                    revise(self.journal.database, held, doubtful=True)
                # Its doubts are now known word by word, unless some of the sound itself is missing.
                elif isinstance(held, Fact) and held.doubtful and rows[0]["whole"] and transcripts.second:
                    revise(self.journal.database, held, doubtful=False)

    def reword(self, memory: Memory, text: str, transcripts: Transcripts, annotation: Annotation | None) -> None:
        """It keeps its id and its clip, and all that was worked out from the old words is done again."""
        journal = self.journal
        with journal.transaction():
            revise(journal.database, memory, text=text, transcripts=transcripts, annotation=annotation)
            journal.index(new := replace(memory, text=text, transcripts=transcripts))
            if text != memory.text and isinstance(new, Fact):
                self._derive_again(new)
            if text != memory.text and isinstance(new, Item):
                lists.drop_duplicates([new], Eraser(journal), journal.view(new.person), new.at)

    def again(self, memory: Memory) -> None:
        self._update("UPDATE hearings SET heard_at = NULL", [memory])

    def heard_at(self, memory: Memory) -> int:
        """The journal's revision when its words were last gone over."""
        rows = self.journal.database.read("SELECT heard_at FROM hearings WHERE memory = ?", (memory.sequence,))
        return max((row[0] or 0 for row in rows), default=0)

    def let_stand(self, memories: Sequence[Memory], revision: int) -> None:
        """Nothing up to that revision calls for hearing them again. One that waits to be heard goes on waiting."""
        self._update("UPDATE hearings SET heard_at = max(heard_at, ?)", memories, revision)

    def _derive_again(self, fact: Fact) -> None:
        with self.journal.database.transaction() as connection:
            connection.execute("DELETE FROM triples WHERE memory = ?", (fact.sequence,))
            connection.execute("INSERT OR REPLACE INTO extractions (memory) VALUES (?)", (fact.sequence,))
        updates.compare_again(self.journal, fact)

    def _update(self, statement: str, memories: Sequence[Memory], *values: int) -> None:
        with self.journal.database.transaction() as connection:
            connection.execute(f"{statement} WHERE memory {AMONG}", (*values, among(m.sequence for m in memories)))


def in_doubt(view: View, limit: int, heard_before: int = sys.maxsize) -> list[Fact]:
    """The newest first: any, or only those last heard before the journal had that revision."""
    heard = "sequence IN (SELECT memory FROM hearings WHERE heard_at < ? AND NOT attempts)"
    return view.select(Fact, f"{heard} AND {IN_DOUBT} ORDER BY sequence DESC LIMIT ?", heard_before, limit)


def backlog(journal: Journal) -> int:
    return int(journal.database.read(f"SELECT count(*) {WAITING}")[0][0])


def was_spoken(view: View, memory: Memory) -> bool:
    """As far as the journal knows: with `memory.clips` off, it keeps no sign of that."""
    return bool(memory.transcripts or view.database.read("SELECT 1 FROM hearings WHERE memory = ?", (memory.sequence,)))
