"""The owner's renames, merges and splits. Each is kept with the memories that it touches, so it outlasts a rebuild."""

from collections.abc import Collection, Sequence

from daemon.errors import MynahError
from daemon.graph.entities import Entities
from daemon.journal import links
from daemon.journal.records import Memory

IN_A_TRIPLE = "forgotten_at IS NULL AND sequence IN (SELECT memory FROM triples WHERE ?1 IN (subject, object))"


def rename(entities: Entities, old: str, new: str, *, merging: bool) -> int:
    """Gives how many memories it touched. The old name becomes an alias, and no memory's words change."""
    database = entities.view.database
    with database.transaction() as connection:
        memories, others = _under(old, entities), _under(new, entities)
        if not memories or (merging and not others):
            raise MynahError(f"There is no entity {new if memories else old!r}. `mynah entity list` shows them.")
        _check_name(old, new, is_taken=bool(others) and not merging)
        moved, kept = entities.with_graph_name(old), entities.with_graph_name(new)
        target = next(iter([*kept, *moved]), None)
        for memory in memories:
            given = {"old": old, "new": new, "memory": memory.sequence}
            connection.execute("UPDATE aliases SET name = :new WHERE memory = :memory AND name = :old", given)
            if not moved:  # it is only an end of some triples
                connection.execute("REPLACE INTO aliases VALUES (:memory, :old, :new)", given)
        _pin(entities, [*memories, *others], [*moved, *kept], new, target)
        connection.execute("DELETE FROM aliases WHERE alias = ?1 AND name != ?1", (new,))
        links.follow(database, [*moved, *kept], [memory.sequence for memory in memories])
    return len(memories)


def split(entities: Entities, old: str, ids: Collection[str], new: str) -> int:
    """In the memories with these ids, the entity is another one. Gives how many they are."""
    database = entities.view.database
    with database.transaction() as connection:
        whole = entities.with_graph_name(old)
        every = entities.statements(whole)
        moved, left = ([fact for fact in every if (fact.id in ids) == is_moved] for is_moved in (True, False))
        if not (moved and left):
            raise MynahError(f"Choose some of the statements that mention {old!r}, and not all of them.")
        _check_name(old, new, is_taken=bool(_under(new, entities)))
        _pin(entities, moved, whole, new, fresh := links.new_entity(connection), pronouns=True)
        _pin(entities, left, whole, old, whole[0])
        links.follow(database, [fresh, *whole], [fact.sequence for fact in every])
        for fact in moved:  # a "she" that followed it goes with it
            links.unlink(database, fact.sequence, itself=False)
    return len(moved)


def _under(name: str, entities: Entities) -> list[Memory]:
    found = [*entities.statements(entities.with_graph_name(name)), *entities.view.select(Memory, IN_A_TRIPLE, name)]
    return list({memory.id: memory for memory in found}.values())


def _check_name(old: str, new: str, *, is_taken: bool) -> None:
    if not new or old == new:
        raise MynahError("Give another name, and one that is more than a pronoun or a date.")
    if is_taken:
        raise MynahError(f"There is already an entity {new!r}. To make them one, use `mynah entity merge`.")


def _pin(
    entities: Entities,
    memories: Sequence[Memory],
    old: Collection[int],
    name: str,
    new: int | None,
    *,
    pronouns: bool = False,
) -> None:
    """A pronoun is left to follow what it points to, unless it is all that the memory has, and `pronouns` is set."""
    with entities.view.database.transaction() as connection:
        for memory in memories:
            mentions = [m for m in links.mentions_in(entities.view.database, memory.sequence) if m.entity in old]
            pinned = [each for each in mentions if not each.is_pronoun] or mentions * pronouns
            for each in mentions:
                values = (
                    new,
                    *((name, None) if each in pinned else (each.name, each.via)),
                    memory.sequence,
                    *each.stretch,
                )
                connection.execute(
                    "UPDATE mentions SET entity = ?, name = ?, via = ? WHERE memory = ? AND start = ? AND end = ?",
                    values,
                )
            connection.executemany(
                "REPLACE INTO aliases VALUES (?, ?, ?)", [(memory.sequence, m.label, name) for m in pinned]
            )
