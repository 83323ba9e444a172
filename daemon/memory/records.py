"""What the journal holds."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import PurePath
from typing import NamedTuple


class Triple(NamedTuple):
    """A pointer to its utterance, never something to say."""

    subject: str
    relation: str
    object: str


class Kind(StrEnum):
    FACT = "fact"
    DOCUMENT = "document"  # its text is the file's path, and its passages hold the words
    PASSAGE = "passage"
    REMINDER = "reminder"
    TIMER = "timer"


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
    kind: Kind = Kind.FACT
    person: str | None = None  # None is the household
    private: bool = False
    outdated_by: str | None = None  # a forgotten memory that had changed this one
    part_of: str | None = None  # a passage's document
    digest: str | None = None  # of a document's text, once all of it is in
    # With no offset it is a time on the wall clock, and follows summer time. With one it is an instant.
    due: datetime | None = None
    repeat: str | None = None  # see `Repeat`
    rung: datetime | None = None  # when it was due, from its ringing until someone has heard it
    verbatim: str | None = None  # if `text` was turned to the third person. Never stored

    @property
    def as_said(self) -> str:
        return self.verbatim or self.text

    @property
    def title(self) -> str:
        """What a document is called aloud."""
        return " ".join(PurePath(self.text).stem.replace("_", " ").replace("-", " ").split())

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
