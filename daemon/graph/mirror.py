"""Keeps Neo4j in step with the journal, and reads from it whenever that costs no wait."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import TypeVar

from daemon.graph import MAX_DEGREE, Edge, Graph, GraphUnavailableError
from daemon.graph.neo4j import Neo4jGraph
from daemon.graph.tables import TableGraph
from daemon.journal.derived import advance
from daemon.journal.journal import JUST_TOLD_S, Journal
from daemon.journal.records import Cursor, Fact, Memory
from daemon.journal.view import View
from daemon.llm import Stop, never
from daemon.system.background import in_background

log = logging.getLogger(__name__)

BATCH = 200
PLANNED_APART = (1, 10, 100)  # Neo4j plans a query anew for a list of each size
READ_DEADLINE_S = 0.25
WRITE_DEADLINE_S = 30.0  # a cold server on a Pi compiles its first queries slowly
STOP_CHECK_S = 0.05
RETRY_AFTER_S = 3.0
NEXT_TURN_S = 15.0  # it may be "keep that private"
# Neo4j locks a user out at the third refusal in a row, and others may share that user.
REFUSED_FOR_S = 3600.0
REFUSALS = ("Neo.ClientError.Security.Unauthorized", "Neo.ClientError.Security.AuthenticationRateLimit")
RECHECK_AFTER_S = 30.0  # notices a server that was emptied or stopped while nothing was said

T = TypeVar("T")


class MirroredGraph:
    def __init__(self, journal: Journal, server: Neo4jGraph, *, elsewhere: bool = False, renewed: bool = False) -> None:
        self._elsewhere = elsewhere
        self.renewed = renewed  # its files are made anew when words have left the graph
        self._asked_at = 0.0
        self._journal = journal
        self._server = server
        self._in_step_at: Cursor | None = None
        self._next_try = 0.0
        self._next_login = 0.0  # which `retry_now` does not hasten
        self._writing: Future[Cursor | None] | None = None
        self._write_deadline = 0.0
        self._written_at = 0.0
        self._stepping = threading.Lock()
        self.failure: str | None = None
        self.reads = 0

    @property
    def in_step(self) -> bool:
        return self._in_step_at == self._journal.head()

    def read(self, query: Callable[[Graph], T], view: View) -> T:
        """The server is given nothing private, so whoever has something private reads the tables."""
        if self.in_step and not view.holds_private():
            try:
                return _result(in_background(lambda: self._read(query), "neo4j"), READ_DEADLINE_S)
            except GraphUnavailableError as error:
                self._fail(error)
        return query(TableGraph(view))

    def advance(self, stop: Stop) -> bool:
        """The writer's step. True if there may be more to do at once."""
        if not self._stepping.acquire(timeout=STOP_CHECK_S):
            return True
        try:
            return self._step(stop)
        finally:
            self._stepping.release()

    def catch_up(self) -> None:
        """Now, until it is up to date or has failed."""
        self.retry_now()
        while self.advance(never):
            pass

    def _step(self, stop: Stop) -> bool:
        if self._writing is None:
            if self._may_yet_be_called_private():
                return False
            if (self.failure or self.in_step) and time.monotonic() < max(self._next_try, self._next_login):
                return False
            self._writing = in_background(self._write, "neo4j")
            self._write_deadline = time.monotonic() + WRITE_DEADLINE_S
        while not self._writing.done() and time.monotonic() < self._write_deadline:
            if stop():
                return True
            wait([self._writing], STOP_CHECK_S)
        writing = self._writing
        if writing.done():  # a call that a frozen server still holds is not joined by another
            self._written_at, self._writing = time.monotonic(), None
        try:
            self._in_step_at = _result(writing, 0)
        except GraphUnavailableError as error:
            self._fail(error)
            return False
        if self.failure:
            log.info("Neo4j is back")
        self.failure = None
        self._next_try = time.monotonic() + RECHECK_AFTER_S
        return not self.in_step

    def retry_now(self) -> None:
        self._next_try, self._asked_at = 0.0, time.monotonic()

    def keeps_words_of(self, memories: Iterable[Memory]) -> bool:
        """Whether the server's files may hold any of these after the graph has dropped it."""
        unsent = [] if self._writing else self._journal.just_told(time.monotonic() - self._written_at)
        sent = (each for each in memories if each.sequence not in unsent)
        return any(isinstance(each, Fact) or self._journal.all.triples(each) for each in sent)

    def _may_yet_be_called_private(self) -> bool:
        """What has left the box can't be taken back, so a server elsewhere is waited for longer, and always."""
        within_s = JUST_TOLD_S if self._elsewhere else min(NEXT_TURN_S, time.monotonic() - self._asked_at)
        return bool(self._journal.just_told(within_s))

    def _read(self, query: Callable[[Graph], T]) -> T:
        found = query(self._server)
        self.reads += 1
        return found

    def _write(self) -> Cursor | None:
        if self._in_step_at is None:
            self._server.make_schema()
        advance(self._journal, self._server, BATCH)
        if self._in_step_at is None:
            # This has the queries planned, which would outlast a read's deadline.
            for count in PLANNED_APART:
                self._server.edges([""] * count, 1)
                self._server.mentioning([""] * count)
        return self._server.cursor()

    def _fail(self, error: GraphUnavailableError) -> None:
        if self.failure is None:
            log.warning("Neo4j is unavailable (%s). Answering from the journal until it returns", error)
        self.failure = str(error)
        self._in_step_at = None
        self._next_try = time.monotonic() + RETRY_AFTER_S
        if self.failure in REFUSALS:
            self._next_login = time.monotonic() + REFUSED_FOR_S


@dataclass
class MirrorView:
    """The graph as one person may see it."""

    mirror: MirroredGraph
    view: View

    def edges(self, names: Collection[str], most: int = MAX_DEGREE) -> set[Edge]:
        return self.mirror.read(lambda graph: graph.edges(names, most), self.view) if names else set()

    def mentioning(self, names: Collection[str]) -> set[str]:
        return self.mirror.read(lambda graph: graph.mentioning(names), self.view) if names else set()


def _result(future: Future[T], deadline_s: float) -> T:
    try:
        return future.result(deadline_s)
    except TimeoutError:
        raise GraphUnavailableError("no reply in time") from None
