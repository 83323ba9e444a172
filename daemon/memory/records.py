"""What the journal holds."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


class Triple(NamedTuple):
    """A pointer to its utterance, never something to say."""

    subject: str
    relation: str
    object: str


@dataclass(frozen=True)
class Memory:
    id: str
    text: str  # empty once erased
    at: datetime  # by the local clock, which can be wrong
    sequence: int = 0
    # `at`, but never before what the journal already held: a clock that ran backwards reorders nothing.
    moment: datetime | None = None
    replaced_by: str | None = None
    forgotten_at: datetime | None = None
    doubtful: bool = False  # heard badly, and not yet confirmed
    emphasis: int = 0  # the times it was repeated or called important
    clock_mark: str | None = None  # set while `at` is in doubt. See `Clock.mark`

    @property
    def order(self) -> tuple[datetime, int]:
        return self.moment or self.at, self.sequence

    @property
    def live(self) -> bool:
        return self.replaced_by is None and self.forgotten_at is None


class Cursor(NamedTuple):
    """How far a derived store has followed the journal."""

    epoch: str
    revision: int


class Change(NamedTuple):
    """A memory as it now stands. A derived store makes its own copy match."""

    memory: Memory
    triples: list[Triple]
    revision: int
