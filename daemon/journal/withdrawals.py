"""Events and items that a newer copy of their file no longer has.

An imported record's id comes from its content, so the tombstone of one that its owner removed keeps it out of later
imports. One that its file withdrew may return. A second tombstone says so, and the record then takes another id.
"""

import uuid
from collections.abc import Sequence
from datetime import datetime

from daemon.journal.erasure import Eraser
from daemon.journal.export import NOTE_NAMESPACE
from daemon.journal.journal import Journal
from daemon.journal.records import Memory


def imported_id(journal: Journal, content: str) -> str:
    """The id that the record with this content has, or would be given."""
    id = _derived(content)
    while _is_withdrawn(journal, id):
        id = _derived(f"{id} again")
    return id


def withdraw(journal: Journal, memories: Sequence[Memory], now: datetime) -> None:
    for memory in Eraser(journal).forget(memories, now):
        if not journal.all.get([_mark(memory.id)], Memory):
            journal.insert(type(memory)(id=_mark(memory.id), text="", at=now, forgotten_at=now))


def _is_withdrawn(journal: Journal, id: str) -> bool:
    """Not if its owner has brought it back since."""
    held = journal.all.get([id, _mark(id)], Memory)
    return len(held) == 2 and all(memory.forgotten_at for memory in held)


def _mark(id: str) -> str:
    return _derived(f"{id} withdrawn")


def _derived(content: str) -> str:
    return str(uuid.uuid5(NOTE_NAMESPACE, content))
