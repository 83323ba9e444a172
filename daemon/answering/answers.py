"""An answer, and the trace of how it was chosen."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from daemon.answering.scoring import Candidate
from daemon.journal.records import Memory
from daemon.language.meaning import Question


@dataclass(frozen=True)
class Answer:
    """What there is to say to a question."""

    text: str
    sources: tuple[Memory, ...] = ()
    parts: tuple[tuple[str, Memory], ...] = ()  # if it may be too long to say at once
    _: KW_ONLY
    known: bool = False  # it has been chosen, and is given as sure
    chance: float = 0  # that it is right
    which: tuple[int, ...] = ()  # the entities that the question fits alike, if the box has to ask
    trace: "Trace | None" = None


@dataclass(frozen=True)
class Option:
    """An answer that could be given, and the candidates that lead to it."""

    answer: Answer
    candidates: tuple[Candidate, ...]
    chance: float
    is_partial: bool = False  # the question shows that there is more to it than was found


class ScoredLine(NamedTuple):
    """A document's line that could be the answer."""

    answer: Answer
    measures: Mapping[str, float]


@dataclass(frozen=True)
class Trace:
    """What each stage made of a question. Fitting learns from it, and `mynah chat --explain` shows it."""

    question: Question
    candidates: tuple[Candidate, ...] = ()
    options: tuple[Option, ...] = ()  # the likeliest first
    lines: tuple[ScoredLine, ...] = ()
