"""What a language makes of an utterance, in terms that hold for any language."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from typing import NamedTuple

ME = "me"  # the entity for whoever is speaking


class Act(Enum):
    NOTHING = auto()
    TELL = auto()
    ASK = auto()
    FRAGMENT = auto()  # no verb: a question if it adds nothing to what is known, else a statement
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
    YES = auto()
    NO = auto()


@dataclass(frozen=True)
class Meaning:
    act: Act
    about: str = ""  # what to forget, the correction, or the spelt name
    important: bool = False


class Dated(NamedTuple):
    day: date
    words: str
    relative: bool  # the words would name another day if they were said today
