"""What a language makes of an utterance, in terms that hold for any language."""

from dataclasses import dataclass
from datetime import date, time
from enum import Enum, IntEnum, auto
from typing import NamedTuple

ME = "me"  # the entity for whoever is speaking


class Act(Enum):
    NOTHING = auto()
    TELL = auto()
    ASK = auto()
    FORGET = auto()
    UNABLE = auto()  # a request for something that the box can't do
    CORRECT = auto()  # "no, Wednesday"
    SCRAP = auto()
    WAS_A_QUESTION = auto()
    BRING_BACK = auto()
    HOW_KNOWN = auto()
    PLAY = auto()
    SPELL = auto()
    IMPORTANT = auto()
    SHARE = auto()  # "that's not private"
    YES = auto()
    NO = auto()
    HEALTH = auto()
    SET_CLOCK = auto()
    STATE_TIME = auto()  # "today is the third of March": it sets a clock that is in doubt, and is otherwise kept
    CHECK = auto()  # "is the door locked": only what it was told can answer
    AGAIN = auto()
    SLOWER = auto()
    FASTER = auto()
    LOUDER = auto()
    QUIETER = auto()
    TIME = auto()
    DATE = auto()
    HELP = auto()
    PAIR = auto()
    KNOWN_ABOUT = auto()
    RECAP = auto()
    AGENDA = auto()
    FORGET_ALL = auto()
    REMIND = auto()
    TIMER = auto()
    ALARM = auto()
    LIST_REMINDERS = auto()
    LIST_TIMERS = auto()
    CANCEL_REMINDER = auto()
    CANCEL_TIMER = auto()
    CHANGE_REMINDER = auto()
    SNOOZE = auto()
    DISMISS = auto()


@dataclass(frozen=True)
class Meaning:
    act: Act
    about: str = ""  # the correction, the spelt name, or what is (or may be) to be forgotten
    important: bool = False
    every: bool = False  # "cancel all timers"


class Introduction(NamedTuple):
    name: str
    rest: str
    sure: bool  # "this is Rose speaking", where "this is rose" might be about a colour
    only_if_known: bool = False  # "I'm Rose" has the form of "I'm hungry"


class FirstPerson(IntEnum):
    """How a sentence refers to its one speaker. "We" is the household."""

    NOT = 0
    DOES = 1  # "I"
    OWNS = 2  # "my"


class Dated(NamedTuple):
    day: date
    words: str
    relative: bool  # the words would name another day if they were said today


class Moment(NamedTuple):
    day: date | None
    hour: time | None
    either_half: bool = False  # `hour` is before noon, and may as well mean twelve hours later


class Wanted(Enum):
    """The kind of thing that would answer a question."""

    PLACE = auto()
    PERSON = auto()
    DAY = auto()
    CLOCK = auto()
    NUMBER = auto()
    YES_OR_NO = auto()
    THING = auto()


TYPED = (Wanted.PLACE, Wanted.DAY, Wanted.CLOCK, Wanted.NUMBER)  # can be recognised from the words alone


@dataclass(frozen=True)
class Question:
    lead_in: str  # "I'm at the shop"
    core: str  # "what size is Sam"
    wanted: Wanted
    day: date | None = None  # a day that it names
    past: bool = False
    about_telling: bool = False  # "what did I tell you..."
    earlier: bool = False  # "what was it before"
    plural: bool = False  # its form asks for several things
    single: bool = False  # its form asks for one
    leans: bool = False  # it needs the last turn to make sense
    instead: str | None = None  # "what about X" gives X; "the other one" gives ""
    already_said: str = ""  # the last reply, if this follows it
    open_ended: bool = False  # it asks for ideas
    spoken: bool = False  # so its words, and those it is matched with, may be misheard
    general: bool = False  # it may be about the world, and is not about the household or medicine

    @property
    def text(self) -> str:
        return f"{self.lead_in}. {self.core}?" if self.lead_in else f"{self.core}?"


class Cues(NamedTuple):
    """What a statement's wording says about its place among the others."""

    changes: bool  # "now", "moved to"
    adds: bool  # "as well"
    removes: bool  # "take it off"
    leans: bool  # "and she..."
    negative: bool


def as_person(name: str) -> str:
    """A name as the journal holds it."""
    return " ".join(name.casefold().split())
