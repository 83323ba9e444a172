"""What the journal holds: one type for each kind of record."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import PurePath
from typing import ClassVar, Literal, NamedTuple

from pydantic import BaseModel, Field, NaiveDatetime

from daemon.language.meaning import EntityKind, FrameKind, StatementKind
from daemon.times.recurrence import Schedule

UNCLAIMED = "someone"  # owns what was made private by a speaker who gave no name
SAME_BREATH = timedelta(minutes=5)


class Kind(StrEnum):
    FACT = "fact"
    DOCUMENT = "document"
    PASSAGE = "passage"
    REMINDER = "reminder"
    TIMER = "timer"
    ITEM = "item"
    MESSAGE = "message"


class Doubt(BaseModel, frozen=True):
    words: str  # a run of the memory's text
    other: str = ""  # what the other hearing had there, if it differed


class Transcripts(BaseModel, frozen=True):
    """What two recognisers made of the same sound. The memory's text is the best of both."""

    first: str
    second: str  # empty if the clip is not of these words, as when they were corrected by voice
    doubts: tuple[Doubt, ...] = ()
    mended: tuple[Doubt, ...] = ()  # the words that a person gave for a doubt, each with a mishearing of them


@dataclass(frozen=True, kw_only=True)
class Memory:
    """What every record has. Once erased it is a tombstone, with an empty text."""

    kind: ClassVar[Kind]

    id: str = ""
    text: str
    at: datetime  # by the local clock, which can be wrong
    sequence: int = 0
    # `at`, but never before what the journal already held: a clock that ran backwards reorders nothing.
    moment: datetime | None = None
    replaced_by: str | None = None
    forgotten_at: datetime | None = None
    clock_mark: str | None = None  # set while `at` is in doubt. See `Clock.mark`
    person: str | None = None  # None is the household
    private: bool = False
    transcripts: Transcripts | None = None  # once it has been heard again
    verbatim: str | None = None  # if a view has reworded `text`. Never stored

    @property
    def as_said(self) -> str:
        return self.verbatim or self.text

    @property
    def without_slips(self) -> str:
        return self.text

    @property
    def first_heard(self) -> str:
        """The live recogniser tends to hear the same words in the same wrong way."""
        return self.transcripts.first if self.transcripts else self.as_said

    @property
    def order(self) -> tuple[datetime, int]:
        return self.moment or self.at, self.sequence

    @property
    def live(self) -> bool:
        return self.replaced_by is None and self.forgotten_at is None


class Reading(BaseModel, frozen=True):
    """What kind of statement it is, by its own words."""

    kind: StatementKind = "state"
    changes: bool = False  # "now", "moved to"
    adds: bool = False  # "as well"
    important: bool = False

    @property
    def is_vouched_for(self) -> bool:
        return self.kind not in ("wished", "hearsay")

    @property
    def may_change(self) -> bool:
        """Whether it says that something else no longer holds."""
        return self.changes or self.kind in ("ended", "denied")


class Frame(BaseModel, frozen=True):
    """A clause that tells of a state with a span, a medicine, a habit or a deed. It quotes only its own statement."""

    kind: FrameKind
    words: str
    in_doubt: bool = False  # the model was not sure of its kind, or its start could not be worked out
    who: str = ""
    medicine: str = ""
    amount: str = ""
    note: str = ""
    what: str = ""
    when: str = ""
    since: str = ""
    until: str = ""
    starts: NaiveDatetime | None = None  # a state's. It is the time of telling, unless the words give another
    ends: NaiveDatetime | None = None  # the first moment at which it no longer holds
    happened: NaiveDatetime | None = None  # a deed's
    about: str = ""  # the id of the statement that it takes back, where that is known

    def has_a_span(self, told: datetime) -> bool:
        return self.ends is not None or self.starts not in (None, told)

    def has_begun(self, moment: datetime, told: datetime) -> bool:
        """One that gave no start has, even if the clock has since run backwards."""
        return self.starts is None or self.starts == told or self.starts <= moment

    def holds_at(self, moment: datetime, told: datetime) -> bool:
        return self.has_begun(moment, told) and (self.ends is None or moment < self.ends)


class Annotation(BaseModel, frozen=True):
    """What the intent model made of a fact. It is made afterwards for one that comes without it."""

    # "dated" is any other statement that names a coming day. "list" is an order about a list, imported as a note.
    role: Literal["plain", "event", "dated", "moved", "cancelled", "list"] = "plain"
    reading: Reading | None = None
    frames: tuple[Frame, ...] | None = None
    despite: tuple[str, ...] = ()  # the ids of later statements that, as its owner has said, do not change it
    wording: str = ""  # the text without a slip, if it had one
    subject: str = ""  # an event's
    about: str = ""  # the id of the statement whose event it changes, where that is known and need not be matched
    when: tuple[str, ...] = ()  # the words of an event's time
    # For an event from another calendar: its place, its exact times, its length, and a hash of its id there.
    place: str = ""
    schedule: str = ""
    all_day: bool = False
    days: int = Field(default=1, ge=1, le=100_000)
    uid: str = ""
    files: tuple[str, ...] = ()  # those that list it, each as hashes of its name and place


@dataclass(frozen=True, kw_only=True)
class Fact(Memory):
    kind = Kind.FACT

    doubtful: bool = False  # heard badly, and not yet confirmed
    emphasis: int = 0  # the times it was repeated or called important
    outdated_by: str | None = None  # a forgotten fact that had changed this one
    annotation: Annotation | None = None

    @property
    def without_slips(self) -> str:
        return (
            self.annotation.wording if self.annotation and self.annotation.wording and not self.verbatim else self.text
        )

    @property
    def frames(self) -> tuple[Frame, ...]:
        return (self.annotation and self.annotation.frames) or ()

    @property
    def looks_ahead(self) -> bool:
        """Whatever its tense: "the doctor said to stop on Monday"."""
        return any(each.starts and each.starts > self.at for each in self.frames)

    def tells_of(self, kinds: Collection[FrameKind]) -> bool:
        return any(each.kind in kinds for each in self.frames)

    @property
    def is_bounded(self) -> bool:
        """Whether all that it tells of has yet to begin when it is told, or has an end."""
        states = [each for each in self.frames if each.starts]
        return bool(states) and all(each.ends or not each.has_begun(self.at, self.at) for each in states)

    def has_lapsed(self, moment: datetime) -> bool:
        return self.is_bounded and all(each.ends and each.ends <= moment for each in self.frames if each.starts)

    def holds_at(self, moment: datetime) -> bool:
        """By its own words."""
        return not self.is_bounded or any(each.holds_at(moment, self.at) for each in self.frames if each.starts)

    def holds_despite(self, later: Memory) -> bool:
        return self.annotation is not None and later.id in self.annotation.despite


def in_one_breath(one: Fact, other: Fact) -> bool:
    return abs(one.at - other.at) <= SAME_BREATH and one.person == other.person


@dataclass(frozen=True, kw_only=True)
class Document(Memory):
    """Its text is the file's path, and its passages hold the words."""

    kind = Kind.DOCUMENT

    digest: str | None = None  # of its text, once all of that is in

    @property
    def title(self) -> str:
        """What it is called aloud."""
        return " ".join(PurePath(self.text).stem.replace("_", " ").replace("-", " ").split())


@dataclass(frozen=True, kw_only=True)
class Passage(Memory):
    kind = Kind.PASSAGE

    part_of: str | None = None  # its document
    doubtful: bool = False  # it was read from a picture


@dataclass(frozen=True, kw_only=True)
class Reminder(Memory):
    """It is due, then rung, then heard."""

    kind = Kind.REMINDER

    schedule: Schedule | None = None
    # The next time. With no offset it is on the wall clock, and follows summer time. With one it is an instant.
    due: datetime | None = None
    rung: datetime | None = None  # when it was due, from its ringing until someone has heard it
    rang_at: datetime | None = None  # what the clock said then, which may have been wrong
    loud: bool = False  # it rings in quiet hours too


@dataclass(frozen=True, kw_only=True)
class Timer(Reminder):
    """A countdown, or an alarm if it has no length."""

    kind = Kind.TIMER

    length: timedelta | None = None
    remaining: timedelta | None = None  # while it is paused


@dataclass(frozen=True, kw_only=True)
class Item(Memory):
    """An entry of a list. Taking it off forgets it."""

    kind = Kind.ITEM

    list_name: str = ""
    part_of: str | None = None  # the note that it came from, if it was imported as one


@dataclass(frozen=True, kw_only=True)
class Message(Memory):
    """A private one belongs to its recipient, and the sentence in which it was left to its sender."""

    kind = Kind.MESSAGE

    recipient: str = ""
    part_of: str | None = None  # the sentence in which it was left
    delivered_at: datetime | None = None
    delivered_as: str | None = None  # the id of the wording of that sentence that was heard


TYPES: dict[Kind, type[Memory]] = {
    each.kind: each for each in (Fact, Document, Passage, Reminder, Timer, Item, Message)
}


class Triple(NamedTuple):
    """A pointer to its utterance, never something to say."""

    subject: str
    relation: str
    object: str


class Cursor(NamedTuple):
    """How far a derived store has followed the journal."""

    epoch: str
    revision: int


class Link(NamedTuple):
    """A mention, with its entity's name in the graph."""

    entity: str
    kind: EntityKind
    words: str
    alias: str  # empty for a pronoun


class Change(NamedTuple):
    """A memory as it now stands. A derived store makes its own copy match."""

    memory: Memory
    triples: list[Triple]
    revision: int
    until: datetime | None = None  # when a later statement that anyone may hear replaced or ended it
    links: Sequence[Link] = ()
