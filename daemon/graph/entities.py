"""The owner's dealings with the graph's entities."""

from daemon.errors import MynahError
from daemon.journal.journal import Journal
from daemon.journal.records import Memory
from daemon.journal.rows import STANDING, revise
from daemon.journal.view import View

ENDS = "SELECT subject AS name, memory FROM triples UNION ALL SELECT object, memory FROM triples"


def degrees(view: View, limit: int) -> dict[str, int]:
    """How many relations each entity has, the most first."""
    rows = view.database.read(
        f"SELECT name, count(*) FROM ({ENDS}) JOIN memories ON sequence = memory WHERE {STANDING} AND {view.visible}"
        " GROUP BY name ORDER BY count(*) DESC, name LIMIT ?",
        (limit,),
    )
    return {row[0]: row[1] for row in rows}


def rename(journal: Journal, view: View, old: str, new: str, *, merging: bool) -> int:
    """Gives how many memories' triples changed. The old name becomes an alias, and no memory's words change."""
    naming = "forgotten_at IS NULL AND sequence IN (SELECT memory FROM triples WHERE ?1 IN (subject, object))"
    memories, is_taken = view.select(Memory, naming, old), bool(view.select(Memory, f"{naming} LIMIT 1", new))
    if not memories or (merging and not is_taken):
        raise MynahError(f"There is no entity {new if memories else old!r}. `mynah entity list` shows them.")
    if not new or old == new:
        raise MynahError("Give another name, and one that is more than a pronoun or a date.")
    if is_taken and not merging:
        raise MynahError(f"There is already an entity {new!r}. To make them one, use `mynah entity merge`.")
    with journal.database.transaction() as connection:
        for memory in memories:
            given = {"old": old, "new": new, "memory": memory.sequence}
            for end in ("subject", "object"):
                connection.execute(
                    f"UPDATE OR REPLACE triples SET {end} = :new WHERE memory = :memory AND {end} = :old", given
                )
            connection.execute("DELETE FROM triples WHERE memory = :memory AND subject = object", given)
            connection.execute("UPDATE aliases SET name = :new WHERE memory = :memory AND name = :old", given)
            connection.execute("REPLACE INTO aliases VALUES (:memory, :old, :new)", given)
            revise(journal.database, memory)
        connection.execute("DELETE FROM aliases WHERE alias = ?", (new,))
    return len(memories)
