"""Summaries of conversations: what was talked and asked about. They are never evidence."""

import json
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from pydantic import BaseModel, Field, NaiveDatetime

from daemon.memory.database import SaveError
from daemon.memory.journal import AMONG, Journal
from daemon.memory.records import Kind, Memory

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


class Conversations:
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
        memory, words = ("", about[:200]) if isinstance(about, str) else (about.part_of or about.id, "")
        with self._lock:
            self._began = at if abs(at - self._last_turn) > PAUSE else self._began
            self._last_turn, self._noted_at = at, time.monotonic()
            self._unsaved.append(Topic(began=self._began, asked=asked, memory=memory, words=words, person=person))

    def advance(self) -> bool:
        """A job for the writer."""
        if time.monotonic() - self._noted_at > PAUSE.total_seconds():
            self.save()
        return False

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

    def expire(self, now: datetime) -> bool:
        old = "FROM topics WHERE began < ?", ((now - self._kept_for).isoformat(),)
        if self._journal.database.read(f"SELECT 1 {old[0]} LIMIT 1", old[1]):
            with self._journal.database.transaction() as connection:
                connection.execute(f"DELETE {old[0]}", old[1])
            self._journal.database.empty_log()
        return False

    def summaries(self, view: Journal, first: date, last: date, now: datetime) -> list[Summary]:
        """Of the conversations on those days, the oldest first."""
        with suppress(SaveError):
            self.save()
        topics = [t for t in topics_in(view) if first <= t.began.date() <= last and now - t.began <= self._kept_for]
        memories = {m.id: m for m in view.get(topic.memory for topic in topics) if m.forgotten_at is None}

        def words(topic: Topic) -> str:
            if (memory := memories.get(topic.memory)) is None:
                return topic.words
            return memory.title if memory.kind is Kind.DOCUMENT else view.language.topic(memory.text)

        runs = groupby(topics, lambda topic: topic.began)
        found = (Summary(began, [(t.asked, said) for t in run if (said := words(t))]) for began, run in runs)
        return [summary for summary in found if summary.topics]


def topics_in(view: Journal) -> list[Topic]:
    hidden = f"SELECT id FROM memories WHERE private AND NOT {view.visible}"
    query = f"SELECT * FROM topics WHERE {view.visible} AND memory NOT IN ({hidden}) ORDER BY began, rowid"
    return [Topic(**row) for row in view.database.read(query)]


def keep_topics(journal: Journal, topics: Iterable[Topic]) -> None:
    """Less those that may have drawn on something forgotten."""
    if not (topics := list(topics)):
        return
    latest = journal.select("kind = 'fact' AND forgotten_at IS NOT NULL ORDER BY forgotten_at DESC LIMIT 1")
    wary_until = latest[0].forgotten_at + WARY if latest and latest[0].forgotten_at else datetime.min
    gone = {memory.id for memory in journal.get(topic.memory for topic in topics) if memory.forgotten_at}
    with journal.database.transaction() as connection:
        connection.executemany(
            "INSERT OR IGNORE INTO topics SELECT :began, :asked, :memory, :words, :person, :private"
            f" WHERE (SELECT count(*) FROM topics WHERE began = :began) < {MOST_TOPICS}",
            [t.model_dump(mode="json") for t in topics if t.memory not in gone and (t.memory or t.began > wary_until)],
        )


def drop_topics(journal: Journal, memories: Sequence[Memory]) -> None:
    """Those that point at these memories, or share a word with one."""
    terms = journal.language.terms
    held = {term for memory in memories for term in terms(memory.text)}
    sharing = [topic.words for topic in topics_in(journal.whole) if held.intersection(terms(topic.words))]
    with journal.database.transaction() as connection:
        ids = [memory.id for memory in memories]
        connection.execute(
            f"DELETE FROM topics WHERE memory {AMONG} OR words {AMONG}", (json.dumps(ids), json.dumps(sharing))
        )
