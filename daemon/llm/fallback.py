"""For a turn: the owner's server if it may be used and replies in time, or else the box's own model."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from daemon.llm import LanguageModel, ModelOutputError, Stop, Task, never
from daemon.llm.server import Server

SHORTEST_WAIT_S = 1.0


@dataclass
class Fallback:
    server: Server
    local: LanguageModel | None
    budget_s: float
    may_be_private: Callable[[], bool]

    def prepare(self, task: Task, stop: Stop = never) -> None:
        if self.local:
            self.local.prepare(task, stop)

    def write(self, task: Task, text: str, stop: Stop = never) -> Iterator[str]:
        reply = ""
        if self._uses_server():
            with suppress(ModelOutputError):
                reply = self.server.write(task, text, stop, max(self.budget_s, SHORTEST_WAIT_S))
        yield from [reply] if reply else self._local().write(task, text, stop)

    def _uses_server(self) -> bool:
        return not (self.server.is_resting or self.may_be_private())

    def _local(self) -> LanguageModel:
        if self.local is None:
            raise ModelOutputError("there is no model on the box")
        return self.local
