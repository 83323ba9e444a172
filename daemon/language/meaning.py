"""What a language makes of an utterance, in terms that hold for any language."""

import math
from dataclasses import dataclass
from datetime import date, datetime
from enum import Enum, IntEnum, auto
from typing import Literal, NamedTuple

ME = "me"  # the entity for whoever is speaking
EntityKind = Literal["person", "animal", "place", "thing"]
# `training/readings/README.md` says what each of these means.
StatementKind = Literal["state", "deed", "denied", "ended", "planned", "wished", "hearsay"]
Form = Literal[
    "one", "set", "count", "total", "most", "least", "trend", "last", "since", "times", "earlier", "told", "sum"
]
# `training/frames/README.md` says what each of these means.
FrameKind = Literal[
    "takes", "changes", "then", "extra", "stops", "given", "missed", "refused", "unsure", "retracts", "did", "undone",
    "habit", "turn", "off", "age", "holds", "task", "other",
]  # fmt: skip
DoseQuestion = Literal["had", "last", "times", "missed", "takes", "changed", "due", "advice"]
REGIMEN: tuple[FrameKind, ...] = ("takes", "changes", "then", "extra", "stops")
DOSES: tuple[FrameKind, ...] = ("given", "missed", "refused", "unsure")
DEEDS: tuple[FrameKind, ...] = (*DOSES, "retracts", "did", "undone")
OF_MEDICINES = (*REGIMEN, *DOSES)
GATHERED: tuple[Form, ...] = ("set", "count", "total", "most", "least")  # several statements answer these together
OF_DEEDS: tuple[Form, ...] = ("last", "since", "times")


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

    PLACE = "place"
    PERSON = "person"
    DAY = "day"
    CLOCK = "clock"
    NUMBER = "number"
    YES_OR_NO = "yesno"
    THING = "thing"


class Part(Enum):
    """Of a recipe or a manual."""

    INGREDIENTS = auto()
    STEPS = auto()


TYPED = (Wanted.PLACE, Wanted.DAY, Wanted.CLOCK, Wanted.NUMBER)  # can be recognised from the words alone


@dataclass(frozen=True)
class Mention:
    """A phrase that refers to a person, an animal, a place or a thing."""

    start: int
    end: int
    words: str
    kind: EntityKind
    label: str  # the words as the graph spells them, or a pronoun itself
    name: str = ""  # the proper name among them, or the one that the owner gave
    is_pronoun: bool = False
    entity: int | None = None  # None if none fits, or several do
    via: int | None = None  # the sequence of the statement that shows this, if the words alone do not

    @property
    def stretch(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def is_a_being(self) -> bool:
        return self.kind in ("person", "animal")

    def holds(self, other: "Mention") -> bool:
        return self.start <= other.start and other.end <= self.end and self.stretch != other.stretch


@dataclass(frozen=True)
class Referent:
    """Someone or something that a question is about."""

    mention: Mention
    name: str  # what the plain question calls it
    entities: tuple[int, ...]  # none if it is not known, and several if they fit alike
    odds: float  # the log odds of the link
    via: int | None
    is_renamed: bool  # a name has taken the place of its words
    is_outermost: bool  # "the cousin" is not, in "my cousin's husband"
    had_a_twin: bool = False  # another fitted as well

    @property
    def doubt(self) -> float:
        return 1 / (1 + math.exp(self.odds))


class AboutDoses(NamedTuple):
    """What a question on medicines asks, in its own words."""

    kind: DoseQuestion
    who: str = ""
    medicine: str = ""
    when: str = ""
    meant: str = ""  # whom the last turn was about, if `who` names nobody


@dataclass(frozen=True)
class Question:
    lead_in: str  # "I'm at the shop"
    core: str  # "what size is Sam"
    wanted: Wanted = Wanted.THING
    form: Form = "one"
    several: float = 0  # the chance that its form is one of GATHERED
    part: Part | None = None  # of a recipe or a manual, if it asks for an instruction or for ingredients
    day: date | None = None  # a day that it names
    days: tuple[date, date] | None = None  # the first and the last that it is about, if it is about the past
    when: str = ""  # the words that name those
    asked_at: datetime = datetime.max
    about_time: str = ""  # the words for the time that it is about
    as_of: datetime | None = None  # the time that it is about, if that is not now
    doses: AboutDoses | None = None
    past: bool = False
    how_many: int = 1  # "the last three readings"
    leans: bool = False  # it needs the last turn to make sense
    instead: str | None = None  # "what about X" gives X; "the other one" gives ""
    after: str = ""  # the question before, if this leans on it
    already_said: str = ""  # the last reply, if this follows it
    spoken: bool = False  # so its words, and those it is matched with, may be misheard
    about: tuple[Referent, ...] = ()  # once its references have been resolved

    @property
    def moment(self) -> datetime:
        return self.as_of or self.asked_at

    @property
    def is_gathered(self) -> bool:
        return self.form in GATHERED

    @property
    def may_be_several(self) -> bool:
        """As "what does Tom like" may, though its words do not say so."""
        is_open = (
            self.form == "one" and self.wanted in (Wanted.THING, Wanted.PERSON, Wanted.PLACE) and self.instead != ""
        )
        return self.is_gathered or (is_open and self.part is not Part.STEPS)

    @property
    def names(self) -> dict[int, str]:
        """What it calls each known entity. A thing with no name is left out, so that a wrong link shows."""
        called = (each for each in self.about if each.mention.is_a_being or each.mention.name or each.is_renamed)
        return {entity: each.name for each in called for entity in each.entities}

    @property
    def steps(self) -> list[Referent]:
        """The descriptions that have given way to a name."""
        return [each for each in self.about if each.is_outermost and each.is_renamed]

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


class Word(NamedTuple):
    key: str
    exact: bool  # it is a number, a code, a unit or a negation, and so is never left out or changed
    denies: bool = False


def as_person(name: str) -> str:
    """A name as the journal holds it."""
    return " ".join(name.casefold().split())
