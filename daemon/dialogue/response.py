"""What the box gives back for one utterance."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from daemon.answering.trace import Trace
from daemon.memory.records import Memory

Category = Literal["tell", "ask", "forget", "command", "unclear"]


class Recording(NamedTuple):
    memory: Memory
    clip: bytes


@dataclass(frozen=True)
class Response:
    intent: Category
    reply: str
    action: str = "other"  # what the box did, or is asking a detail for
    heard: str = ""
    known: bool = False  # the reply is given as the answer, from memory
    sources: tuple[Memory, ...] = ()
    fault: bool = False  # the box failed, not the speaker
    more: Iterable[str] = ()  # sentences that follow the reply, made as they are read, once
    plays: tuple[Recording, ...] = ()  # after the reply
    trace: Trace | None = None
