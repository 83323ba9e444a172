"""What the rest of Mynah may ask of a language model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

Stop = Callable[[], bool]


def never() -> bool:
    return False


@dataclass(frozen=True)
class Task:
    """The fixed part of a prompt. It is ours, never the user's, and its reading is cached."""

    instruction: str
    examples: tuple[tuple[str, str], ...] = ()
    grammar: Callable[[str], str] | None = None  # for the reply to a given text
    max_tokens: int = 64

    def messages(self, text: str) -> list[dict[str, str]]:
        turns = [("system", self.instruction)]
        for given, wanted in self.examples:
            turns += [("user", given), ("assistant", wanted)]
        return [{"role": role, "content": content} for role, content in [*turns, ("user", text)]]


class InterruptedCallError(Exception):
    """The caller's `stop` became true."""


class ModelOutputError(Exception):
    """The call gave nothing usable. The message holds none of the user's words."""


class LanguageModel(Protocol):
    def prepare(self, task: Task, stop: Stop = never) -> None:
        """Read the task's fixed part ahead of need."""

    def write(self, task: Task, text: str, stop: Stop = never) -> Iterator[str]:
        """The reply, piece by piece. Ends with ModelOutputError if it is cut off."""
