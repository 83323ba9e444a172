"""What the box gives back for one utterance."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from daemon.answering.answers import Trace
from daemon.dialogue.context import Changed, Focus, Pending, Recording, Secrecy
from daemon.journal.records import Memory, Message

Category = Literal["tell", "ask", "forget", "command", "unclear"]


@dataclass(frozen=True)
class Response:
    """The reply, what the box did, and what the next turn's context is to hold."""

    reply: str
    sources: tuple[Memory, ...] = ()  # the memories that the reply draws on
    _: KW_ONLY
    known: bool = False  # the reply is given as the answer, from memory
    heard: str = ""  # the text that the box acted on
    action: str = ""  # what the box did, or is asking a detail for. A handler sets it if it is not the intent's own
    category: Category | None = None  # a handler sets it if it is not the one that goes with the action
    fault: bool = False  # the box failed, not the speaker
    more: Iterable[str] = ()  # sentences that follow the reply, made as they are read, once
    plays: tuple[Recording, ...] = ()  # after the reply
    trace: Trace | None = None
    focus: Focus | None = None
    pending: Pending | None = None
    changed: Changed | None = None
    secrecy: Secrecy | None = None  # if the turn asks for it, or calls it off
    passing: bool = False  # the turn before is still the one that the next refers to

    @property
    def delivers(self) -> list[Message]:
        return [memory for memory in self.sources if isinstance(memory, Message)]

    def then(self, *sentences: str) -> "Response":
        return replace(self, reply=" ".join(filter(None, (self.reply, *sentences))))
