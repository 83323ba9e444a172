"""Search by meaning, in a Qdrant Edge shard that holds ids and vectors and no text."""

import json
import logging
import shutil
import threading
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import qdrant_edge as qdrant

from daemon.encoders import Embedder
from daemon.errors import MynahError, describe
from daemon.journal.derived import advance
from daemon.journal.journal import Journal
from daemon.journal.records import Change, Cursor, Kind, Memory
from daemon.journal.rows import STANDING
from daemon.llm import InterruptedCallError, Stop, never
from daemon.system.files import free_bytes

log = logging.getLogger(__name__)

BATCH = {Kind.FACT: 16, Kind.PASSAGE: 4}  # a question may wait for one
LONG_BACKLOG = 100
# A flush writes up to 300 KB, so it is put off: after a power cut, the journal replays what it missed.
FLUSH_EVERY = 256
ROOM_BYTES = 8 << 20  # its files are sparse and mapped, so a write to a full disk would kill the process
SAME_COSINE = 0.98
COPIED_AT_ONCE = 256


class IndexDamagedError(MynahError):
    pass


class Vectors:
    """Open it only under the home's lock: a second load of a shard breaks its owner's flush."""

    def __init__(self, folder: Path, journal: Journal, embedder: Embedder, cores: Executor, kind: Kind) -> None:
        self._cores = cores
        self._kind = kind
        self._folder = folder
        self._cursor_file = folder / "cursor.json"
        self._journal = journal
        self._embedder = embedder
        self._lock = threading.RLock()
        self._unflushed = 0
        self._cursor: Cursor | None = None
        self._purged_to = 0  # a revision. The files hold no vector of anything erased up to it
        self._shard: qdrant.EdgeShard | None = None
        # Recorded first: a file that is cut short kills the process that maps it.
        opening = folder / "opening"
        if self._cursor_file.exists() and not opening.exists():
            with suppress(IndexDamagedError), self._watched():
                opening.touch()
                self._load()
                opening.unlink()

    def advance(self) -> bool:
        """Embed the next batch. False if there was none."""
        with self._lock:
            head = self._journal.head(self._kind)
            if self._cursor == head or not (head.revision or self._cursor):
                return False
            if free_bytes(self._folder.parent) < ROOM_BYTES:
                raise MynahError("The disk is too full for the vector index.")
            return advance(self._journal, self, BATCH[self._kind], self._kind)

    @property
    def backlog(self) -> int:
        cursor = self._cursor
        followed = cursor.revision if cursor and cursor.epoch == self._journal.head().epoch else 0
        return self._journal.count_changes(followed, self._kind)

    def catch_up(self) -> None:
        """Embed what was said a moment ago. A long backlog is left to the writer: one batch would not help."""
        if self.backlog <= LONG_BACKLOG:
            with suppress(MynahError, OSError):  # the writer reports it, and keywords still answer
                self.advance()

    def search(self, text: str, limit: int, hidden: Sequence[str] = (), only: Collection[str] = ()) -> dict[str, float]:
        """The cosine of the nearest memories, by id. Some may be stale: check them against the journal."""
        query = qdrant.Query.Nearest(self._embedder.embed(text).tolist())
        allowed = qdrant.Filter(
            must=[qdrant.HasIdCondition({*only})] if only else None,
            must_not=[qdrant.HasIdCondition({*hidden})] if hidden else None,
        )
        request = qdrant.QueryRequest(query=query, filter=allowed, limit=limit)
        with self._lock, suppress(IndexDamagedError), self._watched():
            points = self._shard.query(request) if self._shard else []
            return {str(point.id): point.score for point in points}
        return {}

    def purge(self, stop: Stop = never) -> bool:
        """Rid the files of erased memories' vectors, by copying the others to a new shard. True if it was cut short.

        Qdrant only marks a deleted point, and a vector gives much of its text away.
        """
        with self._lock:
            head = self._journal.head(self._kind).revision
            erased = "kind = ? AND revision > ? AND text = '' LIMIT 1"
            if head == self._purged_to or not self._journal.all.select(Memory, erased, self._kind, self._purged_to):
                self._purged_to = head
                return False
            if self._shard is None or free_bytes(self._folder.parent) < ROOM_BYTES + _size(self._folder):
                self._remove()
            elif not self._copy_live_points(stop):
                return True
            self._purged_to = head
            if self._shard:
                self._flush()
            return False

    def cursor(self) -> Cursor | None:
        return self._cursor

    def clear(self) -> None:
        self._remove()
        self._purged_to = self._journal.head(self._kind).revision
        with self._watched():
            self._shard = self._create(self._folder / "shard")

    def apply(self, changes: Sequence[Change], cursor: Cursor) -> None:
        assert self._shard
        live = {memory.id: memory.text for memory, *_ in changes if memory.live}
        with self._watched():
            # Only a second hearing changes a memory's text, and so its vector.
            unchanged = [memory.id for memory, *_ in changes if memory.live and not memory.transcripts]
            held = {str(point.id) for point in self._shard.retrieve([*unchanged], False, False)}
            if ids := list(live.keys() - held):
                vectors = self._cores.map(self._embedder.embed, (live[id] for id in ids))
                new = [qdrant.Point(id, vector.tolist()) for id, vector in zip(ids, vectors, strict=True)]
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
                with suppress(IndexDamagedError):
                    self._flush()
            self._discard()

    def _create(self, folder: Path) -> qdrant.EdgeShard:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        shape = qdrant.EdgeVectorParams(size=len(self._embedder.embed("")), distance=qdrant.Distance.Cosine)
        return qdrant.EdgeShard.create(str(folder), qdrant.EdgeConfig(vectors=shape))

    def _remove(self) -> None:
        self._discard()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _copy_live_points(self, stop: Stop) -> bool:
        assert self._shard
        old, new, after = self._folder / "shard", self._folder / "copy", 0
        live = f"+kind = ? AND {STANDING} AND sequence > ? ORDER BY sequence LIMIT {COPIED_AT_ONCE}"
        with self._watched():
            with closing(self._create(new)) as copy:
                while not stop() and (batch := self._journal.all.select(Memory, live, self._kind, after)):
                    held = self._shard.retrieve([memory.id for memory in batch], False, True)
                    points = [qdrant.Point(point.id, point.vector) for point in held if point.vector]
                    copy.update(qdrant.UpdateOperation.upsert_points(points))
                    after = batch[-1].sequence
                copy.flush()
            if stop():
                shutil.rmtree(new)
                return False
            self._cursor_file.unlink(missing_ok=True)  # so that a crash from here on has the index rebuilt
            self._shard.close()
            shutil.rmtree(old)
            self._shard = qdrant.EdgeShard.load(str(new.rename(old)))
        return True

    def _load(self) -> None:
        saved = json.loads(self._cursor_file.read_bytes())
        if saved["embedder"] != self._embedder.name:
            raise MynahError("the embedding model has changed")
        self._shard = qdrant.EdgeShard.load(str(self._folder / "shard"))
        cursor = Cursor(*saved["cursor"])
        # Qdrant loads overwritten vectors without complaint, so the first and the last are looked for.
        for end in ("ASC", "DESC"):
            followed = f"kind = ? AND revision <= ? AND {STANDING} ORDER BY revision {end} LIMIT 1"
            for memory in self._journal.all.select(Memory, followed, self._kind, cursor.revision):
                if not max(self.search(memory.text, 1).values(), default=0) > SAME_COSINE:
                    raise MynahError("it does not hold what it should")
        self._cursor, self._purged_to = cursor, saved.get("purged_to", 0)

    def _flush(self) -> None:
        assert self._shard
        with self._watched():
            self._shard.flush()
            saved = {"embedder": self._embedder.name, "cursor": self._cursor, "purged_to": self._purged_to}
            self._cursor_file.write_text(json.dumps(saved))
        self._unflushed = 0

    def _discard(self) -> None:
        shard, self._shard, self._cursor, self._unflushed = self._shard, None, None, 0
        if shard:
            with suppress(BaseException):
                shard.close()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        """Any failure gives the index up, and the next `advance` begins it again."""
        try:
            yield
        except (KeyboardInterrupt, SystemExit, InterruptedCallError):
            raise
        except BaseException as error:  # Qdrant raises a bare Exception, and its panics are not even that
            log.warning("Rebuilding the vector index: %s", describe(error))
            self._discard()
            raise IndexDamagedError("The vector index is being built again.") from error


def _size(folder: Path) -> int:
    """In real blocks, since the files are sparse."""
    return sum(512 * file.stat().st_blocks for file in folder.rglob("*"))
