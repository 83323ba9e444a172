"""The store of documents."""

import hashlib
import threading
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Literal

from daemon.documents.passages import Cut
from daemon.errors import CHANGED, MynahError
from daemon.journal.erasure import Eraser
from daemon.journal.journal import Journal
from daemon.journal.records import Document, Passage
from daemon.journal.rows import STANDING, revise

BATCH = 40

Outcome = Literal["added", "replaced", "unchanged", "forgotten"]


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Documents:
    def __init__(self, journal: Journal, eraser: Eraser) -> None:
        self._journal = journal
        self._eraser = eraser
        self._importing = threading.Lock()  # an import is many transactions, and a second must see its result

    def add(
        self,
        path: str,
        text: str,
        passages: Iterator[Cut],
        now: datetime,
        *,
        triples: bool = False,
        again: bool = False,
    ) -> Outcome:
        """The old version goes only once all of the new one is in."""
        view, digest = self._journal.all, digest_of(text)
        with self._importing:
            same = view.select(Document, "kind = 'document' AND digest = ? ORDER BY forgotten_at IS NOT NULL", digest)
            older = view.select(Document, f"kind = 'document' AND text = ? AND {STANDING}", path)
            outcome: Outcome = "replaced" if older else "added"
            if same and same[0].live:
                document, outcome = same[0], "unchanged"
            elif same and not again:
                return "forgotten"
            else:
                document = self._take_in(Document(text=path, at=now), passages, digest)
            if triples:
                self._queue_for_extraction(document)
            for replaced in (each for each in older if each.id != document.id):
                revise(view.database, replaced, digest=None)  # only the owner's forgetting keeps a text out
                self._eraser.erase_now([replaced], now)
        return outcome

    def correct(self, document: Document, passages: Iterator[Cut], now: datetime) -> Document:
        """It keeps its digest, so importing the same picture again does not undo the correction."""
        with self._importing:
            self._check_wanted(document, CHANGED)
            corrected = self._take_in(Document(text=document.text, at=document.at), passages, document.digest or "")
            revise(self._journal.database, document, digest=None)
            self._eraser.erase_now([document], now)
        return corrected

    def _take_in(self, document: Document, passages: Iterator[Cut], digest: str) -> Document:
        journal = self._journal
        document = journal.insert(document)
        try:
            while batch := list(islice(passages, BATCH)):
                with journal.transaction():
                    self._check_wanted(document)
                    for each in batch:
                        journal.insert(
                            Passage(text=each.text, at=document.at, part_of=document.id, doubtful=each.pictured)
                        )
            with journal.transaction():
                self._check_wanted(document)
                revise(journal.database, document, digest=digest)
        except Exception:
            self._eraser.erase_now([document], document.at)
            raise
        return document

    def _check_wanted(self, document: Document, cause: str = "was forgotten while it was being read") -> None:
        if not self._journal.all.get([document.id], Document)[0].live:
            raise MynahError(cause)

    def _queue_for_extraction(self, document: Document) -> None:
        with self._journal.database.transaction() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO extractions (memory) SELECT sequence FROM memories"
                f" WHERE part_of = ? AND {STANDING} AND sequence NOT IN (SELECT memory FROM triples)",
                (document.id,),
            )
