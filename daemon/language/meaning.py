"""What a language makes of an utterance, in terms that hold for any language."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, IntEnum, auto
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

ME = "me"  # the entity for whoever is speaking


class FirstPerson(IntEnum):
    """How a sentence refers to its one speaker. "We" is the household."""

    NOT = 0
    DOES = 1  # "I"
    OWNS = 2  # "my"


class Dated(NamedTuple):
    day: date
    words: str
    relative: bool  # the words would name another day if they were said today


class Wanted(Enum):
    """The kind of thing that would answer a question."""

    PLACE = auto()
    PERSON = auto()
    DAY = auto()
    CLOCK = auto()
    NUMBER = auto()
    YES_OR_NO = auto()
    THING = auto()


class Part(Enum):
    """Of a recipe or a manual."""

    INGREDIENTS = auto()
    STEPS = auto()


TYPED = (Wanted.PLACE, Wanted.DAY, Wanted.CLOCK, Wanted.NUMBER)  # can be recognised from the words alone


@dataclass(frozen=True)
class Question:
    lead_in: str  # "I'm at the shop"
    core: str  # "what size is Sam"
    wanted: Wanted
    day: date | None = None  # a day that it names
    days: tuple[date, date] | None = None  # the first and the last that it is about, if it is about the past
    when: str = ""  # the words that name those
    past: bool = False
    history: Literal["", "last", "since", "count"] = ""  # "when did she last", "how long since", "how many times"
    how_many: int = 1  # "the last three readings"
    how_to: bool = False  # it asks for an instruction
    about_telling: bool = False  # "what did I tell you..."
    earlier: bool = False  # "what was it before"
    plural: bool = False  # its form asks for several things
    single: bool = False  # its form asks for one
    leans: bool = False  # it needs the last turn to make sense
    instead: str | None = None  # "what about X" gives X; "the other one" gives ""
    after: str = ""  # the question before, if this leans on it
    already_said: str = ""  # the last reply, if this follows it
    spoken: bool = False  # so its words, and those it is matched with, may be misheard

    @property
    def text(self) -> str:
        return f"{self.lead_in}. {self.core}?" if self.lead_in else f"{self.core}?"

    @property
    def wordings(self) -> list[str]:
        """As the chooser reads it: a follow-up also in its own words, after the last turn's."""
        return [self.text, f"{self.after}? {self.core}?"] if self.after else [self.text]

    @property
    def undated(self) -> str:
        return " ".join(self.text.replace(self.when, "", 1).split()).replace(" ?", "?")


class Cues(NamedTuple):
    """What a statement's wording says about its place among the others."""

    changes: bool  # "now", "moved to"
    adds: bool  # "as well"
    removes: bool  # "take it off"
    leans: bool  # "and she..."
    negative: bool
    important: bool
    past: bool  # it tells of something that has happened


class Word(NamedTuple):
    key: str
    exact: bool  # it is a number, a code, a unit or a negation, and so is never left out or changed
    denies: bool = False


def as_person(name: str) -> str:
    """A name as the journal holds it."""
    return " ".join(name.casefold().split())


def calendar_span(today: date, unit: str, shift: int) -> tuple[date, date]:
    """The first and the last day of this "week", "month" or "year", or of one so many later."""
    first = {"week": today - timedelta(today.weekday()), "month": today.replace(day=1)}.get(
        unit, date(today.year, 1, 1)
    )
    step = {"week": relativedelta(weeks=1), "month": relativedelta(months=1)}.get(unit, relativedelta(years=1))
    return first + step * shift, first + step * (shift + 1) - timedelta(1)
