"""Search by meaning, in a Qdrant Edge shard that holds ids and vectors and no text."""

import json
import logging
import shutil
import threading
from collections.abc import Sequence
from pathlib import Path

import qdrant_edge as qdrant

from daemon.memory.derived import advance
from daemon.memory.encoders import Embedder
from daemon.memory.journal import Journal
from daemon.memory.records import Change, Cursor

log = logging.getLogger(__name__)

BATCH = 16
LONG_BACKLOG = 100
# A flush writes up to 300 KB, so it is put off: after a power cut, the journal replays what it missed.
FLUSH_EVERY = 256


class Vectors:
    """Open it only under the home's lock: a second load of a shard breaks its owner's flush."""

    def __init__(self, folder: Path, journal: Journal, embedder: Embedder) -> None:
        self._folder = folder
        self._cursor_file = folder / "cursor.json"
        self._journal = journal
        self._embedder = embedder
        self._lock = threading.RLock()
        self._unflushed = 0
        self._cursor: Cursor | None = None
        try:
            saved = json.loads(self._cursor_file.read_bytes())
            if saved["embedder"] != embedder.name:
                raise ValueError("the embedding model has changed")
            self._shard = qdrant.EdgeShard.load(str(folder / "shard"))
            self._cursor = Cursor(*saved["cursor"])
        except Exception as error:  # Qdrant raises nothing narrower
            if not isinstance(error, FileNotFoundError):
                log.warning("Rebuilding the vector index: %s", error)
            self._shard = self._new_shard()

    def advance(self) -> bool:
        """Embed the next batch. False if there was none."""
        with self._lock:
            return advance(self._journal, self, BATCH)

    def catch_up(self) -> None:
        """Embed what was said a moment ago. A long backlog is left to the writer: one batch would not help."""
        if self._journal.head().revision - (self._cursor.revision if self._cursor else 0) <= LONG_BACKLOG:
            self.advance()

    def search(self, text: str, limit: int) -> dict[str, float]:
        """The cosine of the nearest memories, by id. Some may be stale: check them against the journal."""
        query = qdrant.Query.Nearest(self._embedder.embed(text).tolist())
        with self._lock:
            points = self._shard.query(qdrant.QueryRequest(query=query, limit=limit))
        return {str(point.id): point.score for point in points}

    def cursor(self) -> Cursor | None:
        return self._cursor

    def clear(self) -> None:
        if self._cursor is not None:
            self._shard.close()
            self._shard = self._new_shard()

    def apply(self, changes: Sequence[Change], cursor: Cursor) -> None:
        live = {memory.id: memory.text for memory, *_ in changes if memory.live}
        # A memory's text never changes, so neither does its vector.
        held = {str(point.id) for point in self._shard.retrieve([*live], False, False)}
        if new := [qdrant.Point(id, self._embedder.embed(live[id]).tolist()) for id in live.keys() - held]:
            self._shard.update(qdrant.UpdateOperation.upsert_points(new))
        if gone := [memory.id for memory, *_ in changes if not memory.live]:
            self._shard.update(qdrant.UpdateOperation.delete_points([*gone]))
        self._cursor = cursor
        self._unflushed += len(changes)
        if self._unflushed >= FLUSH_EVERY:
            self._flush()

    def close(self) -> None:
        with self._lock:
            if self._unflushed:
                self._flush()
            self._shard.close()

    def _flush(self) -> None:
        self._shard.flush()
        self._cursor_file.write_text(json.dumps({"embedder": self._embedder.name, "cursor": self._cursor}))
        self._unflushed = 0

    def _new_shard(self) -> qdrant.EdgeShard:
        shutil.rmtree(self._folder, ignore_errors=True)
        (self._folder / "shard").mkdir(parents=True)
        shape = qdrant.EdgeVectorParams(size=len(self._embedder.embed("")), distance=qdrant.Distance.Cosine)
        return qdrant.EdgeShard.create(str(self._folder / "shard"), qdrant.EdgeConfig(vectors=shape))
