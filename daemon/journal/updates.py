"""What later statements do to earlier ones. The writer works it out once, and all that reads facts follows it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from daemon.encoders.relations import Relation
from daemon.journal.journal import Journal
from daemon.journal.records import Annotation, Fact, Memory
from daemon.journal.rows import AMONG, CHANGES, LIVE_FACT, among, revise
from daemon.journal.rows import LIKELY as LIKELY
from daemon.journal.view import View

# It passes through what is forgotten or hidden, so that a gap does not bring an old value back.
LATER = f"""
    WITH RECURSIVE onward (later, relation) AS (
        SELECT later, relation FROM updates WHERE memory = ? AND {CHANGES}
        UNION SELECT next.later, next.relation FROM onward JOIN (SELECT * FROM updates WHERE {CHANGES}) AS next
            ON next.memory = onward.later)
    SELECT id, relation FROM onward JOIN memories ON sequence = later WHERE {LIVE_FACT} AND {{visible}}
    ORDER BY moment {{way}}, sequence {{way}} LIMIT 1
"""
MOST_FOLLOWED = 4


class Update(NamedTuple):
    earlier: Fact
    later: Fact
    relation: Relation
    chance: float = 1.0


@dataclass(frozen=True)
class Updates:
    """As one view may read them. A private statement changes nothing for those who can't see it."""

    view: View

    def latest(self, fact: Fact) -> Update | None:
        """The last of the statements that replaced or ended this one, in however many steps."""
        return self._onward(fact, "DESC")

    def first(self, fact: Fact) -> Update | None:
        """The one until which it held."""
        return self._onward(fact, "ASC")

    def at(self, fact: Fact, moment: datetime) -> Update | None:
        """What has replaced or ended it at that time, for good or for a while."""
        bounded = (each for each in self.likely(fact) if each.later.is_bounded and each.relation != "amends")
        return self.latest(fact) or next((each for each in bounded if each.later.holds_at(moment)), None)

    def until(self, fact: Fact) -> datetime | None:
        """When it stopped holding, even if the statement that changed it has since been forgotten."""
        changes = [change.later] if (change := self.first(fact)) else []
        forgotten = self.view.get([fact.outdated_by], Memory) if fact.outdated_by else []
        return min((each.at for each in (*changes, *forgotten)), default=None)

    def before(self, fact: Memory) -> list[Fact]:
        """What it replaced or ended, the newest first."""
        wanted = f"sequence IN (SELECT memory FROM updates WHERE later = ? AND {CHANGES}) AND {LIVE_FACT}"
        return self.view.select(Fact, f"{wanted} ORDER BY moment DESC, sequence DESC", fact.sequence)

    def between(self, earlier: Fact, later: Fact) -> Update | None:
        query = "SELECT relation, chance FROM updates WHERE memory = ? AND later = ?"
        rows = self.view.database.read(query, (earlier.sequence, later.sequence))
        return Update(earlier, later, *rows[0]) if rows else None

    def towards(self, earlier: Fact, later: Fact) -> Update | None:
        """Its own link, or else the steps that lead to the last word on it."""
        if own := self.between(earlier, later):
            return own
        latest = self.latest(earlier)
        return latest if latest and latest.later.id == later.id else None

    def likely(self, fact: Fact, bar: float = LIKELY) -> list[Update]:
        """The statements that themselves change it, wholly or in part, the likeliest first."""
        query = "SELECT id, relation, chance FROM updates JOIN memories ON sequence = later"
        wanted = "memory = ? AND chance >= ? ORDER BY chance DESC LIMIT ?"
        rows = self.view.database.read(f"{query} WHERE {wanted}", (fact.sequence, bar, MOST_FOLLOWED))
        return [Update(fact, later, row[1], row[2]) for row in rows for later in self.view.facts([row[0]])]

    def _onward(self, fact: Fact, way: str) -> Update | None:
        rows = self.view.database.read(LATER.format(visible=self.view.visible, way=way), (fact.sequence,))
        return next((Update(fact, later, row[1]) for row in rows for later in self.view.facts([row[0]])), None)


def uncompared(journal: Journal, limit: int, only: Iterable[int] | None = None) -> list[Fact]:
    """The facts that wait to be compared with the others, the oldest first: any, or only those of these sequences."""
    wanted, given = ("true", []) if only is None else (f"memory {AMONG}", [among(only)])
    waiting = f"SELECT memory FROM uncompared CROSS JOIN memories ON sequence = memory WHERE {wanted} AND {LIVE_FACT}"
    condition = f"sequence IN ({waiting} AND NOT doubtful ORDER BY memory LIMIT ?) ORDER BY sequence"
    return journal.all.select(Fact, condition, *given, limit)


def store(journal: Journal, fact: Fact, rivals: Iterable[Fact], updates: Iterable[Update]) -> None:
    """Finish a fact's comparison. One that was erased meanwhile is no longer queued, and gets none."""
    with journal.database.transaction() as connection:
        if connection.execute("DELETE FROM uncompared WHERE memory = ?", (fact.sequence,)).rowcount:
            for rival in rivals:
                pair = rival.sequence, fact.sequence
                if connection.execute("DELETE FROM updates WHERE memory = ? AND later = ?", pair).rowcount:
                    revise(journal.database, rival)
            for earlier, later, relation, chance in updates:
                row = earlier.sequence, later.sequence, relation, chance, later.is_bounded
                connection.execute("INSERT OR REPLACE INTO updates VALUES (?, ?, ?, ?, ?)", row)
                if relation != "amends":
                    revise(journal.database, earlier)  # so that Neo4j learns of it


def still_holds(view: View, fact: Fact) -> None:
    """Its owner overrules whatever was taken to change it. That is kept with the fact, so it is exported too."""
    with view.database.transaction() as connection:
        later = view.select(Fact, "sequence IN (SELECT later FROM updates WHERE memory = ?)", fact.sequence)
        note = fact.annotation or Annotation()
        despite = (*note.despite, *(each.id for each in later))
        revise(view.database, fact, annotation=note.model_copy(update={"despite": despite}), outdated_by=None)
        sequences = among(each.sequence for each in later)
        connection.execute(f"DELETE FROM updates WHERE memory = ? AND later {AMONG}", (fact.sequence, sequences))


def unlink(journal: Journal, memory: Memory) -> None:
    """For an erasure. What it had changed stays changed by whatever came after it."""
    bridge = f"""
        INSERT OR IGNORE INTO updates SELECT earlier.memory, next.later, next.relation, next.chance, 0
        FROM (SELECT * FROM updates WHERE later = ?1 AND {CHANGES}) AS earlier,
            (SELECT * FROM updates WHERE memory = ?1 AND {CHANGES}) AS next
    """
    with journal.database.transaction() as connection:
        connection.execute(bridge, (memory.sequence,))
        connection.execute("DELETE FROM updates WHERE memory = ?1 OR later = ?1", (memory.sequence,))


def compare_again(journal: Journal, fact: Fact) -> None:
    """For a fact whose words have changed. Links to what no longer stands could not be made again, so they stay."""
    standing = f"EXISTS (SELECT 1 FROM memories WHERE sequence = memory + later - ?1 AND {LIVE_FACT})"
    with journal.database.transaction() as connection:
        for earlier in Updates(journal.all).before(fact):
            revise(journal.database, earlier)
        connection.execute(f"DELETE FROM updates WHERE (memory = ?1 OR later = ?1) AND {standing}", (fact.sequence,))
        connection.execute("INSERT OR IGNORE INTO uncompared VALUES (?)", (fact.sequence,))
