"""Memories and documents on their way in and out."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field

from daemon.control.base import Base, method
from daemon.control.results import ExportHeader, ExportPage, GraphStatus
from daemon.memory.backups.copies import merge
from daemon.memory.documents.passages import Cut, cuts
from daemon.memory.documents.reading import MAX_CHARACTERS
from daemon.memory.documents.store import Outcome
from daemon.memory.topics import Topic, keep_topics
from daemon.memory.transfer import Record, Text, header, records_after, take_in
from daemon.system.home import Home

EXPORT_PAGE = 100
BATCHES_A_STEP = 16
RETRY_S = 2


class Transfer(Base):
    @method
    def take_in(self, lines: list[str]) -> int:
        """Gives how many were new."""
        self._app.wait_for_quiet()
        return take_in(self._app.journal, list(map(Record.model_validate_json, lines)), self._clock.now())

    @method
    def take_in_topics(self, topics: list[Topic]) -> None:
        keep_topics(self._app.journal, topics)

    @method
    def add_document(
        self,
        path: Annotated[Text, Field(min_length=1, max_length=4096)],
        text: Annotated[str, Field(max_length=MAX_CHARACTERS)],
        triples: bool = False,
        again: bool = False,
    ) -> Outcome:
        app = self._app

        def between_turns() -> Iterator[Cut]:
            for passage in cuts(text, app.engines.embedder.count_tokens, app.language):
                app.wait_for_quiet()
                yield passage

        outcome = app.storage.documents.add(
            path, text, between_turns(), self._clock.now(), triples=triples, again=again
        )
        app.purge_vectors()  # of any version that it replaced
        return outcome

    @method
    def index(self) -> None:
        while self._app.search.vectors.advance():
            time.sleep(0)  # lets a turn that waits for the index go first

    @method
    def index_passages(self) -> int:
        """A little at a time, so that the caller can show how far it has got. Gives how many are left."""
        vectors = self._app.search.passage_vectors
        for _ in range(BATCHES_A_STEP):
            self._app.wait_for_quiet()
            if not vectors.advance():
                break
        return vectors.backlog

    @method
    def header(self) -> ExportHeader:
        self._app.storage.topics.save()
        line = header(self._view).model_dump(mode="json", exclude_defaults=True)
        return {"line": json.dumps(line), "left_out": bool(self._view.hidden())}

    @method
    def export(self, after: int) -> ExportPage:
        records, last = records_after(self._view, after, EXPORT_PAGE)
        lines = [json.dumps(record.model_dump(mode="json", exclude_defaults=True)) for record in records]
        return {"lines": lines, "after": last}

    @method
    def restore(self, folder: Path) -> int:
        return merge(Home(folder), self._app.journal)

    @method
    def rebuild(self, patience_s: float = 0) -> GraphStatus | None:
        """Gives how Neo4j stands, if there is one."""
        self._app.journal.renew()
        self.index()
        give_up = time.monotonic() + patience_s
        while mirror := self._app.storage.mirror:
            mirror.catch_up()
            if mirror.failure is None or time.monotonic() > give_up:
                return {"in_step": mirror.in_step, "failure": mirror.failure, "reads": mirror.reads}
            time.sleep(RETRY_S)
        return None
