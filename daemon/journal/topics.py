"""Summaries of conversations: what was talked and asked about. They are never evidence."""

import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from pydantic import BaseModel, Field, NaiveDatetime

from daemon.errors import SaveError
from daemon.journal.journal import Journal
from daemon.journal.records import Document, Fact, Memory, Passage
from daemon.journal.rows import AMONG, among
from daemon.journal.view import View
from daemon.system.clock import LEAP

PAUSE = timedelta(minutes=10)  # a longer one ends a conversation
MOST_TOPICS = 12  # of one conversation
# Whoever has had something forgotten tends to check by asking for it.
WARY = timedelta(days=7)


class Topic(BaseModel, frozen=True):
    """It points at a memory, and so holds nothing to erase. Only an unanswered question has words of its own."""

    began: NaiveDatetime
    asked: bool = False
    memory: str = Field(default="", max_length=36)
    words: str = Field(default="", max_length=200)
    person: str | None = Field(default=None, max_length=100)
    private: bool = False


class Summary(NamedTuple):
    began: datetime
    topics: list[tuple[bool, str]]  # whether each was asked about, and its words


class Topics:
    def __init__(self, journal: Journal, days: int) -> None:
        self._journal = journal
        self._kept_for = timedelta(days)
        self._lock = threading.Lock()
        self._unsaved: list[Topic] = []
        self._began = self._last_turn = datetime.min
        self._noted_at = 0.0

    def note(self, at: datetime, person: str | None, about: Memory | str, *, asked: bool) -> None:
        """Only in memory, so that a turn does not wait for the disk."""
        if not (about and self._kept_for):
            return
        if isinstance(about, str):
            memory, words = "", about[:200]
        else:
            memory, words = (isinstance(about, Passage) and about.part_of) or about.id, ""
        with self._lock:
            self._began = at if abs(at - self._last_turn) > PAUSE else self._began
            self._last_turn, self._noted_at = at, time.monotonic()
            self._unsaved.append(Topic(began=self._began, asked=asked, memory=memory, words=words, person=person))

    def save_if_idle(self) -> None:
        if time.monotonic() - self._noted_at > PAUSE.total_seconds():
            self.save()

    def save(self) -> None:
        with self._lock:
            topics, self._unsaved = self._unsaved, []
        # A question's own words may give away what its asker keeps private.
        guarded = {t.person for t in topics if t.words and self._journal.view(t.person).holds_private()}
        keep_topics(
            self._journal, (t.model_copy(update={"private": t.person in guarded and not t.memory}) for t in topics)
        )

    def close(self) -> None:
        with suppress(SaveError):
            self.save()

    def expire(self, now: datetime) -> None:
        """Only by a clock that some topic bears out, so that one wrong time costs none."""
        database, oldest = self._journal.database, now - self._kept_for
        old = (
            "FROM topics WHERE began NOT BETWEEN ? AND ? AND EXISTS (SELECT 1 FROM topics WHERE began BETWEEN ? AND ?)"
        )
        bounds = [each.isoformat() for each in (oldest, now + LEAP, oldest - LEAP, max(oldest, now - timedelta(1)))]
        if database.read(f"SELECT 1 {old} LIMIT 1", bounds):
            with database.transaction() as connection:
                connection.execute(f"DELETE {old}", bounds)
            database.empty_log()

    def summaries(self, view: View, first: date, last: date, now: datetime) -> list[Summary]:
        """Of the conversations on those days, the oldest first."""
        with suppress(SaveError):
            self.save()
        topics = [t for t in topics_in(view) if first <= t.began.date() <= last and now - t.began <= self._kept_for]
        memories = {m.id: m for m in view.get((topic.memory for topic in topics), Memory) if m.forgotten_at is None}

        def words(topic: Topic) -> str:
            if (memory := memories.get(topic.memory)) is None:
                return topic.words
            return memory.title if isinstance(memory, Document) else view.language.statements.topic(memory.text)

        runs = groupby(topics, lambda topic: topic.began)
        found = (Summary(began, [(t.asked, said) for t in run if (said := words(t))]) for began, run in runs)
        return [summary for summary in found if summary.topics]


def topics_in(view: View) -> list[Topic]:
    hidden = f"SELECT id FROM memories WHERE private AND NOT {view.visible}"
    query = f"SELECT * FROM topics WHERE {view.visible} AND memory NOT IN ({hidden}) ORDER BY began, rowid"
    return [Topic(**row) for row in view.database.read(query)]


def keep_topics(journal: Journal, topics: Iterable[Topic]) -> None:
    """Less those that may have drawn on something forgotten."""
    if not (topics := list(topics)):
        return
    gone = {memory.id for memory in journal.all.get((topic.memory for topic in topics), Memory) if memory.forgotten_at}

    def is_safe(topic: Topic) -> bool:
        near = "kind = 'fact' AND forgotten_at BETWEEN ? AND ? LIMIT 1"
        bounds = (topic.began - WARY).isoformat(), (topic.began + LEAP).isoformat()
        return topic.memory not in gone if topic.memory else not journal.all.select(Fact, near, *bounds)

    with journal.database.transaction() as connection:
        connection.executemany(
            "INSERT OR IGNORE INTO topics SELECT :began, :asked, :memory, :words, :person, :private"
            f" WHERE (SELECT count(*) FROM topics WHERE began = :began) < {MOST_TOPICS}",
            [t.model_dump(mode="json") for t in topics if is_safe(t)],
        )


def drop_topics(journal: Journal, memories: Sequence[Memory]) -> None:
    """Those that point at these memories, or share a word with one."""
    terms = journal.language.tokens.terms
    held = {term for memory in memories for term in terms(memory.text)}
    sharing = [topic.words for topic in topics_in(journal.all) if held.intersection(terms(topic.words))]
    with journal.database.transaction() as connection:
        ids = [memory.id for memory in memories]
        connection.execute(f"DELETE FROM topics WHERE memory {AMONG} OR words {AMONG}", (among(ids), among(sharing)))
