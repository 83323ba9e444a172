"""What each stage made of a question. Fitting learns from it, and `mynah chat --explain` shows it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from daemon.answering.rendering import Answer
from daemon.answering.scoring import Candidate
from daemon.language.meaning import Question
from daemon.memory.records import Memory


@dataclass(frozen=True)
class Option:
    """An answer that could be given, and the candidates that lead to it."""

    answer: Answer
    candidates: tuple[Candidate, ...]
    chance: float


class Line(NamedTuple):
    """A document's line that could be the answer."""

    answer: Answer
    measures: Mapping[str, float]


@dataclass(frozen=True)
class Trace:
    question: Question
    candidates: tuple[Candidate, ...] = ()
    options: tuple[Option, ...] = ()  # the likeliest first
    lines: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Finding:
    """What there is to say to a question."""

    reply: str
    known: bool = False  # it is given as the answer
    sources: tuple[Memory, ...] = ()
    trace: Trace | None = None
    parts: tuple[tuple[str, Memory], ...] = ()  # of the reply, if it may be too long to say at once
