"""The export format, and taking it or plain notes in again. See docs/formats.md."""

import uuid
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from daemon.memory.journal import Journal
from daemon.memory.records import Memory, Triple

EXPORT_VERSION = 1
HEADER_KEY = "mynah_export"
MAX_NOTE_CHARACTERS = 10_000
NOTE_NAMESPACE = uuid.UUID("5d0b0f0e-6c1b-4b7e-9a57-3f6d2c8e41a9")
ANOTHER_BOOT = "imported"  # a clock mark that can never be dated
YEARS = range(1900, 9000)


def _local_time(value: object) -> datetime:
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(str(value).strip())
    except ValueError:
        raise ValueError("should be a date and time such as 2026-03-20T18:02:00") from None
    if moment.year not in YEARS:
        raise ValueError(f"the year should be from {YEARS[0]} to {YEARS[-1]}")
    return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment


LocalTime = Annotated[datetime, BeforeValidator(_local_time)]
# SQLite's text functions stop at a NUL.
Text = Annotated[str, AfterValidator(lambda text: text.replace("\0", " ").strip())]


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
    return sum(record.forgotten_at is None for record in new.values())


def _add(journal: Journal, id: str, record: Record, now: datetime) -> None:
    memory = journal.insert(
        Memory(
            id,
            "" if record.forgotten_at else record.text,
            record.at or now,
            moment=record.moment,
            replaced_by=str(record.replaced_by) if record.replaced_by else None,
            forgotten_at=record.forgotten_at,
            doubtful=record.doubtful,
            emphasis=record.emphasis,
            clock_mark=ANOTHER_BOOT if record.undated else None,
        )
    )
    if record.triples:
        journal.set_triples(memory, record.triples)
    if record.name and memory.text:
        journal.set_name(memory, record.name)
    if record.clip and memory.text:
        journal.set_clip(memory, record.clip)


def _record(journal: Journal, memory: Memory) -> Record:
    if memory.forgotten_at:
        return Record(id=uuid.UUID(memory.id), text="", at=memory.at, forgotten_at=memory.forgotten_at)
    return Record(
        id=uuid.UUID(memory.id),
        text=memory.text,
        at=memory.at,
        moment=None if memory.moment == memory.at else memory.moment,
        replaced_by=uuid.UUID(memory.replaced_by) if memory.replaced_by else None,
        doubtful=memory.doubtful,
        undated=memory.clock_mark is not None,
        emphasis=memory.emphasis,
        triples=journal.triples(memory),
        name=next(iter(journal.names(memory)), None),
        clip=journal.clip(memory),
    )
