"""Forgetting hides a memory, and erasing takes its words off the disk."""

import shutil
from collections.abc import Sequence
from datetime import datetime, timedelta

from daemon.memory.conversations import drop_topics
from daemon.memory.journal import ERASED_AT_ONCE, Journal
from daemon.memory.keywords import Keywords
from daemon.memory.outdating import outdates
from daemon.memory.records import Kind, Memory

GRACE = timedelta(days=1)  # a spoken request may have been misheard
COMPARED = 20
MOST_AT_ONCE = 1000
# Whole or broken journals that Mynah has left in the home folder.
LEFTOVERS = ("damaged-*", "restoring-*", "self-test-*")


def forget(journal: Journal, memories: Sequence[Memory], now: datetime) -> list[Memory]:
    """Hide these, their earlier wordings and their passages. Gives all that is now hidden."""
    whole = journal.whole
    memories = whole.get(memory.id for memory in memories)
    documents = [memory for memory in memories if memory.kind is Kind.DOCUMENT]
    passages = [passage for document in documents for passage in whole.select("part_of = ?", document.id)]
    passages = [passage for passage in passages if passage.text]
    for start in range(0, len(passages), ERASED_AT_ONCE):
        with whole.database.transaction():
            for passage in passages[start : start + ERASED_AT_ONCE]:
                whole.forget(passage, now)
    hidden = [memory for memory in whole.with_earlier_wordings(memories) if memory.text]
    outdated = _outdated_by(whole, memories) if len(memories) <= COMPARED else {}
    with whole.database.transaction():
        for memory in hidden:
            if memory.forgotten_at is None:
                whole.forget(memory, now)
        for older, newer in outdated.items():
            whole.revise(older, outdated_by=newer.id)
        drop_topics(whole, hidden)
    return [*hidden, *passages]


def erase(journal: Journal, memories: Sequence[Memory]) -> None:
    """For memories that are already hidden. The backups follow by themselves."""
    _remove_leftovers(journal, [memory for memory in memories if memory.kind in (Kind.FACT, Kind.DOCUMENT)])
    journal.erase(memories)


def erase_overdue(journal: Journal, now: datetime) -> bool:
    """Whether there was anything to erase."""
    overdue = "forgotten_at IS NOT NULL AND text != '' AND forgotten_at <= ? LIMIT ?"
    memories = journal.whole.select(overdue, (now - GRACE).isoformat(), MOST_AT_ONCE)
    erase(journal.whole, memories)
    return bool(memories)


def finish_erasing(journal: Journal) -> bool:
    """A job for the writer."""
    if journal.database.log_may_hold_erased:
        journal.database.empty_log()
    return False


def _outdated_by(journal: Journal, memories: Sequence[Memory]) -> dict[Memory, Memory]:
    """What would seem current again once these are gone."""
    language, keywords = journal.language, Keywords(journal)
    return {
        older: memory
        for memory in memories
        if memory.kind is Kind.FACT and memory.live
        for older in journal.get(keywords.search(language.terms(memory.text), COMPARED))
        if older.private >= memory.private and outdates(memory, older, language)
    }


def _remove_leftovers(journal: Journal, memories: Sequence[Memory]) -> None:
    """Nothing can be erased from a damaged file, so one that holds such a memory goes whole."""
    marks = [mark.encode() for memory in memories for mark in (memory.id, memory.text)]
    for pattern in LEFTOVERS if marks else ():
        for folder in journal.database.path.parent.glob(pattern):
            contents = (file.read_bytes() for file in folder.rglob("journal.db*"))
            if any(mark in content for content in contents for mark in marks):
                shutil.rmtree(folder)
