"""The export format, and taking it or plain notes in again. See docs/formats.md."""

import uuid
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_core import from_json, to_json

from daemon.language.meaning import as_person
from daemon.language.schedule import Repeat
from daemon.memory.conversations import Topic, drop_topics, topics_in
from daemon.memory.journal import Journal
from daemon.memory.local_time import LocalTime
from daemon.memory.records import Kind, Memory, Triple

EXPORT_VERSION = 2
HEADER_KEY = "mynah_export"
MAX_NOTE_CHARACTERS = 10_000
NOTE_NAMESPACE = uuid.UUID("5d0b0f0e-6c1b-4b7e-9a57-3f6d2c8e41a9")
ANOTHER_BOOT = "imported"  # a clock mark that can never be dated

# SQLite's text functions stop at a NUL.
Text = Annotated[str, AfterValidator(lambda text: text.replace("\0", " ").strip())]
Person = Annotated[Text, AfterValidator(as_person), Field(min_length=1, max_length=100)]
AS_THEY_ARE = ("doubtful", "emphasis", "kind", "person", "private", "digest", "due", "repeat", "rung")
SINCE = {"undated": 1, "aliases": 1} | dict.fromkeys(
    ("kind", "person", "private", "outdated_by", "part_of", "digest", "due", "repeat", "rung"), 2
)
IDS = ("replaced_by", "outdated_by", "part_of")


class Record(BaseModel):
    """One line of an export. A plain note gives only `text`, and perhaps `at`."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    id: uuid.UUID | None = None
    text: Text = Field(max_length=MAX_NOTE_CHARACTERS)
    at: LocalTime | None = None
    moment: LocalTime | None = None
    replaced_by: uuid.UUID | None = None
    forgotten_at: LocalTime | None = None
    doubtful: bool = False
    undated: bool = False
    emphasis: int = Field(default=0, ge=0, le=1_000_000)
    triples: list[Triple] = []
    name: Text | None = Field(default=None, max_length=100)
    clip: bytes | None = None
    aliases: dict[str, str] = {}
    kind: Kind = Kind.FACT
    person: Person | None = None
    private: bool = False
    outdated_by: uuid.UUID | None = None
    part_of: uuid.UUID | None = None
    digest: str | None = Field(default=None, max_length=64)
    due: datetime | None = None
    repeat: str | None = Field(default=None, pattern=Repeat.PATTERN)
    rung: datetime | None = None


def read_record(line: bytes, version: int) -> Record:
    """`version` is 0 for plain notes, where another program's "kind" or "person" has always been ignored."""
    content = from_json(line)
    if isinstance(content, dict):
        line = to_json({key: value for key, value in content.items() if SINCE.get(key, 0) <= version})
    return Record.model_validate_json(line)


class Header(BaseModel):
    mynah_export: int
    conversations: list[Topic] = []


def header(journal: Journal) -> Header:
    """Format 1 wherever it holds everything, since an older Mynah would take a passage or a secret for a plain fact."""
    newer = "kind != 'fact' OR private OR coalesce(person, outdated_by) IS NOT NULL"
    needed = journal.select(f"(forgotten_at IS NULL AND ({newer})) OR digest IS NOT NULL LIMIT 1")
    return Header(mynah_export=EXPORT_VERSION if needed else 1, conversations=topics_in(journal))


def records_after(journal: Journal, after: int, limit: int) -> tuple[list[Record], int]:
    """The records that follow a sequence number, and the number to go on from."""
    memories = journal.select("sequence > ? ORDER BY sequence LIMIT ?", after, limit)
    return [_record(journal, memory) for memory in memories], memories[-1].sequence if memories else after


def take_in(journal: Journal, records: Iterable[Record], now: datetime) -> int:
    """Add the records that are new, all or none, and say how many. A tombstone on either side wins."""
    # A note's id comes from its content, so that importing a file twice adds nothing.
    by_id = {str(r.id or uuid.uuid5(NOTE_NAMESPACE, f"{r.at} {r.text}")): r for r in records}
    held = {memory.id: memory for memory in journal.get(by_id)}
    buried = [memory for id, memory in held.items() if by_id[id].forgotten_at and memory.text]
    new = {id: r for id, r in by_id.items() if id not in held and (r.text or r.forgotten_at)}
    with journal.database.transaction():
        for id, record in new.items():
            _add(journal, id, record, now)
        for memory in buried:
            journal.forget(memory, now)
        if buried:
            drop_topics(journal, buried)
    return sum(record.forgotten_at is None for record in new.values())


def _add(journal: Journal, id: str, record: Record, now: datetime) -> None:
    memory = journal.insert(
        Memory(
            id,
            "" if record.forgotten_at else record.text,
            record.at or now,
            moment=record.moment,
            forgotten_at=record.forgotten_at,
            clock_mark=ANOTHER_BOOT if record.undated else None,
            **_fields(record, str),
        ),
        extract=bool(record.triples),
    )
    if record.triples:
        journal.set_triples(memory, record.triples)
    if record.name and memory.text:
        journal.set_name(memory, record.name)
    if record.clip and memory.text:
        journal.set_clip(memory, record.clip)
    with journal.database.transaction() as connection:
        rows = [(memory.sequence, *pair) for pair in record.aliases.items() if memory.text]
        connection.executemany("INSERT INTO aliases VALUES (?, ?, ?)", rows)


def _fields(source: Record | Memory, as_id: Callable[[str], object]) -> dict[str, Any]:
    """What a record and a memory have in common."""
    ids = {name: as_id(str(id)) for name in IDS if (id := getattr(source, name))}
    return {name: getattr(source, name) for name in AS_THEY_ARE} | ids


def _record(journal: Journal, memory: Memory) -> Record:
    if memory.forgotten_at:
        tombstone = Record(id=uuid.UUID(memory.id), text="", at=memory.at, forgotten_at=memory.forgotten_at)
        return tombstone.model_copy(update={"kind": memory.kind, "digest": memory.digest} if memory.digest else {})
    aliases = journal.database.read("SELECT alias, name FROM aliases WHERE memory = ?", (memory.sequence,))
    return Record(
        id=uuid.UUID(memory.id),
        text=memory.text,
        at=memory.at,
        moment=None if memory.moment == memory.at else memory.moment,
        undated=memory.clock_mark is not None,
        triples=journal.triples(memory),
        name=next(iter(journal.names(memory)), None),
        clip=journal.clip(memory),
        aliases={row[0]: row[1] for row in aliases},
        **_fields(memory, uuid.UUID),
    )
