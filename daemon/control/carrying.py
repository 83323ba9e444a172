"""Memories and documents on their way in and out."""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, validate_call

from daemon.clock import ConversationClock
from daemon.control import Json
from daemon.control.parts import Parts
from daemon.home import Home
from daemon.memory.backups.copies import merge
from daemon.memory.conversations import Topic, keep_topics
from daemon.memory.documents.reading import MAX_CHARACTERS
from daemon.memory.journal import Journal
from daemon.memory.transfer import Record, Text, header, records_after, take_in

METHODS = frozenset("take_in take_in_topics add_document index index_passages header export restore rebuild".split())
EXPORT_PAGE = 100
BATCHES_A_STEP = 16
RETRY_S = 2


@dataclass
class Carrying:
    parts: Parts
    clock: ConversationClock
    journal: Journal  # as the user may see it

    @validate_call
    def take_in(self, lines: list[str]) -> Json:
        self.parts.wait_for_quiet()
        return {"added": take_in(self.journal.whole, map(Record.model_validate_json, lines), self.clock.now())}

    @validate_call
    def take_in_topics(self, topics: list[Topic]) -> Json:
        keep_topics(self.journal.whole, topics)
        return {}

    @validate_call
    def add_document(
        self,
        path: Annotated[Text, Field(min_length=1, max_length=4096)],
        text: Annotated[str, Field(max_length=MAX_CHARACTERS)],
        triples: bool = False,
        again: bool = False,
    ) -> Json:
        library = self.parts.stores(self.journal).library
        return {
            "outcome": library.add(
                path, text, self.clock.now(), self.parts.wait_for_quiet, triples=triples, again=again
            )
        }

    def index(self) -> Json:
        while self.parts.vectors.advance():
            time.sleep(0)  # lets a turn that waits for the index go first
        return {}

    def index_passages(self) -> Json:
        """A little at a time, so that the caller can show how far it has got."""
        for _ in range(BATCHES_A_STEP):
            self.parts.wait_for_quiet()
            if not self.parts.passage_vectors.advance():
                break
        return {"left": self.parts.passage_vectors.backlog}

    def header(self) -> Json:
        self.parts.conversations.save()
        line = header(self.journal).model_dump(mode="json", exclude_defaults=True)
        return {"line": json.dumps(line), "left_out": bool(self.journal.hidden())}

    @validate_call
    def export(self, after: int) -> Json:
        records, last = records_after(self.journal, after, EXPORT_PAGE)
        lines = [json.dumps(record.model_dump(mode="json", exclude_defaults=True)) for record in records]
        return {"lines": lines, "after": last}

    @validate_call
    def restore(self, folder: Path) -> Json:
        return {"added": merge(Home(folder), self.journal.whole)}

    @validate_call
    def rebuild(self, patience_s: float = 0) -> Json:
        self.journal.whole.renew()
        self.index()
        give_up = time.monotonic() + patience_s
        while mirror := self.parts.mirror:
            mirror.catch_up()
            if mirror.failure is None or time.monotonic() > give_up:
                return {"neo4j": {"failure": mirror.failure}}
            time.sleep(RETRY_S)
        return {"neo4j": None}
