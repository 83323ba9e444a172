"""The threads on which the encoders run, and how work on them gives way to newer work."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from typing import ParamSpec, TypeVar

from daemon.llm import InterruptedCallError, Stop, never

P = ParamSpec("P")
T = TypeVar("T")

NICENESS = 5

_stop: ContextVar[Stop] = ContextVar("stop", default=never)


class Cores(ThreadPoolExecutor):
    """They yield the processor to the recognisers, whose words they need. A job ends when its caller's work does."""

    def __init__(self, count: int, name: str) -> None:
        super().__init__(count, name, os.nice, (NICENESS,))  # on Linux, each thread has its own

    def submit(self, job: Callable[P, T], /, *arguments: P.args, **named: P.kwargs) -> Future[T]:
        return super().submit(copy_context().run, lambda: job(*arguments, **named))


@contextmanager
def until(stop: Stop) -> Iterator[None]:
    """Once `stop` is true, the block ends at its next call to an encoder. The calls that it has made are remembered."""
    token = _stop.set(stop)
    try:
        with suppress(InterruptedCallError):
            yield
    finally:
        _stop.reset(token)


def give_way() -> None:
    if _stop.get()():
        raise InterruptedCallError
