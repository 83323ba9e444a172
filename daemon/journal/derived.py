"""How a derived store follows the journal."""

from collections.abc import Sequence
from typing import Protocol

from daemon.journal.journal import Journal
from daemon.journal.records import Change, Cursor, Kind


class DerivedStore(Protocol):
    def cursor(self) -> Cursor | None: ...

    def clear(self) -> None: ...

    def apply(self, changes: Sequence[Change], cursor: Cursor) -> None:
        """Match the changes, then move the cursor. Doing it twice is the same as doing it once."""


def advance(journal: Journal, store: DerivedStore, batch: int, kind: Kind | None = None) -> bool:
    """Give the store its next batch. False if it was up to date."""
    cursor = store.cursor()
    head = journal.head(kind)
    # A cursor past the head means that the journal was put back from an older copy.
    if cursor is None or cursor.epoch != head.epoch or cursor.revision > head.revision:
        store.clear()
        cursor = Cursor(head.epoch, 0)
        store.apply([], cursor)
    if changes := journal.changes(cursor.revision, batch, kind):
        store.apply(changes, Cursor(head.epoch, changes[-1].revision))
    return bool(changes)
