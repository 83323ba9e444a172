"""The state of a conversation between turns. It is frozen: each turn makes the next."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Literal, NamedTuple

from daemon.answering.grounds import Grounds
from daemon.journal.records import Fact, Memory, Reminder
from daemon.language.meaning import Question
from daemon.understanding.intents import Request

READING = timedelta(hours=2)
ATTENTION = timedelta(minutes=2)  # how long "she", "that" and the speaker's name still hold


class Recording(NamedTuple):
    memory: Memory
    clip: bytes


# What the last turn was about


@dataclass(frozen=True)
class Told:
    fact: Fact


@dataclass(frozen=True)
class Asked:
    question: Question
    unanswered: Request | None = None  # it may have been a statement, which "remember that" then keeps


@dataclass(frozen=True)
class Listed:
    name: str


@dataclass(frozen=True)
class Scheduled:
    reminder: Reminder


@dataclass(frozen=True)
class Refused:
    request: Request


@dataclass(frozen=True)
class Alarmed:
    """It was a call for help."""


@dataclass(frozen=True)
class Suggested:
    request: str
    grounds: Grounds
    said: list[str]  # it grows as the model writes


Focus = Told | Asked | Suggested | Listed | Scheduled | Refused | Alarmed


# What the box is waiting for


@dataclass(frozen=True)
class Choice:
    """The request is carried out on what is chosen. With `together`, a yes takes all of the options."""

    request: Request
    options: tuple[Memory, ...]
    labels: tuple[str, ...] = ()  # as each was said
    together: bool = False
    entities: tuple[int, ...] = ()  # what each option stands for, if the choice is among entities


@dataclass(frozen=True)
class Missing:
    request: Request
    slot: Literal["when", "what", "item"]


@dataclass(frozen=True)
class Name:
    """Who is speaking: to ask the request again as them, or to give them the memories."""

    request: Request | None = None
    unclaimed: tuple[Memory, ...] = ()


@dataclass(frozen=True)
class SoundsLike:
    """Whether the speaker is this person, whose name is like the one that was heard."""

    name: str
    before: "Pending | None"


@dataclass(frozen=True)
class Claim:
    """Whether it was the speaker who told these secrets, and gave no name."""

    request: Request
    secrets: tuple[Memory, ...]


@dataclass(frozen=True)
class ReadBack:
    """Whether a statement was heard right."""

    fact: Fact
    corrects: Fact | None


@dataclass(frozen=True)
class WipeCode:
    digits: str


@dataclass(frozen=True)
class Rest:
    """The parts of a long reply that "go on" will give."""

    parts: tuple[tuple[str, Memory], ...]
    at_a_time: int
    as_one_sentence: bool = False
    lasting: bool = False  # a recipe's next step is asked for long after, and with other requests between


Pending = Choice | Missing | Name | SoundsLike | Claim | ReadBack | WipeCode | Rest


class Secrecy(Enum):
    """Whether what is told next is private."""

    OFF = auto()
    BRIEF = auto()  # while this speaker goes on talking
    LASTING = auto()  # however long it takes to come


@dataclass(frozen=True)
class Changed:
    """What a turn did, so that the next can undo it."""

    added: tuple[Memory, ...] = ()
    removed: tuple[Memory, ...] = ()
    revised: tuple[Reminder, ...] = ()  # as they stood before
    privacy: tuple[Memory, ...] = ()  # as they stood before they were made private, or shared


@dataclass(frozen=True)
class Context:
    speaker: str | None = None
    at: datetime = datetime.min
    reply: str = ""
    sources: tuple[Memory, ...] = ()
    focus: Focus | None = None
    pending: Pending | None = None
    changed: Changed | None = None
    undoable: Changed | None = None  # a change to a list or a schedule, from before turns that only read
    reading: tuple[Rest, datetime] | None = None  # a lasting one, and when it was last read from
    secrecy: Secrecy = Secrecy.OFF
    told: tuple[tuple[Memory, ...], ...] = ()  # what each of this speaker's turns has added
    rang: bool = False  # a reminder has been given since the last turn
    plays: tuple[Recording, ...] = ()  # what followed the reply

    @property
    def subjects(self) -> tuple[Memory, ...]:
        """What "that" may mean. After a suggestion it is the idea, and not the memories behind it."""
        return () if isinstance(self.focus, Suggested) else self.sources

    @property
    def cue(self) -> str:
        """As the intent model is told of it."""
        match self.pending:
            case Choice(options=options, together=together):
                return "confirm" if together or len(options) == 1 else "choice"
            case Missing(slot=slot):
                return slot
            case Name():
                return "name"
            case SoundsLike() | Claim():
                return "confirm"
        if self.rang:
            return "rang"
        match self.focus:
            case Scheduled(reminder=reminder):
                return "timer" if getattr(reminder, "length", None) else "reminder"
            case Told():
                return "told"
            case Asked() | Suggested():
                return "asked"
            case Listed():
                return "list"
            case Refused():
                return "refused"
        return "none"
