"""Memories and documents on their way in and out."""

import json
import time
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Annotated

from pydantic import Field

from daemon.control.base import Base, method
from daemon.control.results import ExportHeader, ExportPage, GraphStatus, HereAndNow
from daemon.documents.contents import CalendarEntry, Checklist
from daemon.documents.passages import Cut, cuts
from daemon.documents.reading import MAX_CHARACTERS
from daemon.errors import MynahError
from daemon.journal import lists
from daemon.journal.backups.copies import merge
from daemon.journal.documents import Outcome
from daemon.journal.export import Record, Text, header, records_after, take_in
from daemon.journal.picture_text import as_corrected, transcript
from daemon.journal.records import Document, Item, Memory
from daemon.journal.topics import Topic, keep_topics
from daemon.journal.withdrawals import imported_id, withdraw
from daemon.scheduling.origins import Origin
from daemon.system.home import Home
from daemon.understanding.items import find_list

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
    def here_and_now(self) -> HereAndNow:
        return {"language": self._app.language.code, "now": self._clock.now().isoformat()}

    @method
    def take_in_entries(
        self, events: list[CalendarEntry], checklists: list[Checklist], file: str, calendar: str | None
    ) -> dict[str, int]:
        """All or none. Gives how many events and items were `added`, and how many the file's older copy lost."""
        from daemon.scheduling.importing import take_events  # slow to import

        app, now = self._app, self._clock.now()
        origin = None if calendar is None else Origin.of(PurePath(file), calendar, events)
        app.wait_for_quiet()
        try:
            with app.journal.transaction():
                counts = [*map(self._take_in_list, checklists), take_events(app.journal, events, origin, now)]
        except lists.ListLimitError as error:
            raise MynahError(f"has a list that does not fit. {error}") from None
        return {"added": sum(added for added, _ in counts), "removed": sum(removed for _, removed in counts)}

    def _take_in_list(self, checklist: Checklist) -> tuple[int, int]:
        """An item's id comes from the file, so one that was ticked off here does not return with the next import."""
        journal, now = self._app.journal, self._clock.now()
        to_do = self._app.language.vocabulary.same_lists[1][0]
        name = find_list(checklist.name[: lists.MAX_NAME_CHARACTERS] or to_do, self._view)

        def id_of(text: str) -> str:
            return imported_id(journal, f"{checklist.id} {text}")

        # A task with no id can't be told from another file's.
        listed = lists.items(self._view, name) if checklist.id else []
        gone = [item for item in listed if item.text not in checklist.items and item.id == id_of(item.text)]
        withdraw(journal, gone, now)
        items = (Item(id=id_of(text), text=text, at=now, list_name=name) for text in checklist.items)
        new = (item for item in items if not journal.all.get([item.id], Memory))
        return sum(bool(self._app.storage.lists.add(self._view, item)) for item in new), len(gone)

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
        documents, now = self._app.storage.documents, self._clock.now()
        outcome = documents.add(path, text, self._passages(text), now, triples=triples, again=again)
        self._app.purge_vectors()  # of any version that it replaced
        return outcome

    @method
    def document_with(self, digest: str) -> str | None:
        """The id of the one that has this text."""
        held = self._view.select(Document, "kind = 'document' AND digest = ?", digest)
        return next((each.id for each in held if each.live), None)

    @method
    def correct_document(self, id: str, text: Annotated[Text, Field(min_length=1, max_length=MAX_CHARACTERS)]) -> str:
        """Gives the id that it now has."""
        document = self._find(id)
        if not isinstance(document, Document) or not (before := transcript(document, self._view)):
            raise MynahError("Only a document that was read from a picture can be corrected. Change the file instead.")
        corrected = self._app.storage.documents.correct(
            document, self._passages(as_corrected(text, before)), self._clock.now()
        )
        self._app.purge_vectors()
        return corrected.id

    def _passages(self, text: str) -> Iterator[Cut]:
        for passage in cuts(text, self._app.engines.embedder.count_tokens, self._app.language):
            self._app.wait_for_quiet()
            yield passage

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
