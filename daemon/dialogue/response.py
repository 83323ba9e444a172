from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from daemon.memory.records import Memory

Intent = Literal["tell", "ask", "forget", "command", "unclear"]


@dataclass(frozen=True)
class Response:
    intent: Intent
    reply: str
    known: bool = False  # the reply is given as the answer, from memory
    sources: tuple[Memory, ...] = ()
    fault: bool = False  # the box failed, not the speaker
    more: Iterable[str] = ()  # sentences that follow the reply, made as they are read, once
    clip: bytes | None = None  # to be played after it
    repeats: bool = False  # the turn before is still the one that counts
