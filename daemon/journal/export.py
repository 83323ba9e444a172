"""The export format, and taking it or plain notes in again. See docs/formats.md."""

import uuid
from collections.abc import Iterable
from dataclasses import fields, replace
from datetime import datetime, timedelta
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator
from pydantic_core import from_json, to_json

from daemon.journal.erasure import Eraser
from daemon.journal.journal import Journal
from daemon.journal.local_time import LocalTime
from daemon.journal.migrations import OLD_REPEAT, old_length, old_schedule
from daemon.journal.records import TYPES, Annotation, Document, Kind, Memory, Reminder, Timer, Transcripts, Triple
from daemon.journal.topics import Topic, topics_in
from daemon.journal.view import View
from daemon.language.meaning import as_person
from daemon.times.recurrence import Schedule

EXPORT_VERSION = 6
HEADER_KEY = "mynah_export"
MAX_NOTE_CHARACTERS = 10_000
NOTE_NAMESPACE = uuid.UUID("5d0b0f0e-6c1b-4b7e-9a57-3f6d2c8e41a9")
ANOTHER_BOOT = "imported"  # a clock mark that can never be dated

# SQLite's text functions stop at a NUL.
Text = Annotated[str, AfterValidator(lambda text: text.replace("\0", " ").strip())]
Person = Annotated[Text, AfterValidator(as_person), Field(min_length=1, max_length=100)]
Seconds = Annotated[float, Field(gt=0, le=10**9)]
RecurrenceText = Annotated[str, AfterValidator(lambda text: str(Schedule.parse(text)))]
PLAIN_KEYS = "id text at moment replaced_by forgotten_at doubtful emphasis triples name clip".split()
TIME_KEYS = ("at", "date", "when", "time")
IDS = ("id", "replaced_by", "outdated_by", "part_of", "delivered_as")
LENGTHS = ("length", "remaining")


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
    repeat: str | None = Field(default=None, pattern=OLD_REPEAT)  # only read, from format 2
    rung: datetime | None = None
    schedule: RecurrenceText | None = None
    loud: bool = False
    length: Seconds | None = None
    remaining: Seconds | None = None
    list_name: Text = Field(default="", max_length=100)
    recipient: Text = Field(default="", max_length=100)
    delivered_at: LocalTime | None = None
    delivered_as: uuid.UUID | None = None
    annotation: Annotation | None = None
    transcripts: Transcripts | None = None

    @model_validator(mode="after")
    def _has_what_its_kind_needs(self) -> Self:
        needed = {Kind.ITEM: "list_name", Kind.MESSAGE: "recipient"}.get(self.kind)
        if needed and not (getattr(self, needed) or self.forgotten_at):
            raise ValueError(f"each {self.kind} needs a {needed}")
        if self.schedule and not (self.due or self.rung or self.remaining):
            raise ValueError("a schedule needs one of due, rung and remaining")
        if self.annotation and self.annotation.schedule and Schedule.parse(self.annotation.schedule).start.tzinfo:
            raise ValueError("an event's schedule is on the wall clock")
        return self


def read_record(line: bytes, version: int) -> Record:
    """`version` is 0 for plain notes, where another program's "kind" or "person" has always been ignored."""
    content = from_json(line)
    if isinstance(content, dict) and not version:
        known = {key: value for key, value in content.items() if key in PLAIN_KEYS}
        if content.get("private") not in (None, False):
            known |= {key: content[key] for key in ("private", "person") if key in content}
        # A word such as "soon" is some other program's own.
        times = [str(content[key]) for key in TIME_KEYS if any(map(str.isdigit, str(content.get(key) or "")))]
        line = to_json(known | ({"at": " ".join(times)} if times and not content.get("at") else {}))
    return Record.model_validate_json(line)


class Header(BaseModel):
    mynah_export: int
    conversations: list[Topic] = []


def header(view: View) -> Header:
    return Header(mynah_export=EXPORT_VERSION, conversations=topics_in(view))


def records_after(view: View, after: int, limit: int) -> tuple[list[Record], int]:
    """The records that follow a sequence number, and the number to go on from."""
    memories = view.after(after, limit)
    return [_record(view, memory) for memory in memories], memories[-1].sequence if memories else after


def take_in(journal: Journal, records: Iterable[Record], now: datetime, *, only_adding: bool = False) -> int:
    """Add the records that are new, all or none, and say how many. A tombstone on either side wins.

    With `only_adding`, the journal is known to be the newer of the two, and what it holds stays as it is.
    """
    with journal.transaction():
        by_id = {_id_of(record, journal.all): record for record in records}
        held = {memory.id: memory for memory in journal.all.get(by_id, Memory)}
        new = {id: r for id, r in by_id.items() if id not in held and (r.text or r.forgotten_at)}
        for id, record in new.items():
            _add(journal, id, record, now)
        buried = [memory for id, memory in held.items() if by_id[id].forgotten_at and memory.text]
        if buried and not only_adding:
            Eraser(journal).forget(buried, now)
    return sum(record.forgotten_at is None for record in new.values())


def _id_of(record: Record, view: View) -> str:
    """A note's id comes from its content, so that importing a file twice adds nothing."""
    if record.id:
        return str(record.id)
    content = f"{record.at} {record.text}"
    unowned = str(uuid.uuid5(NOTE_NAMESPACE, content))
    # Format 2 left the person out of it.
    is_here = any(held.person == record.person or not held.text for held in view.get([unowned], Memory))
    return (
        unowned if record.person is None or is_here else str(uuid.uuid5(NOTE_NAMESPACE, f"{record.person} {content}"))
    )


def _add(journal: Journal, id: str, record: Record, now: datetime) -> None:
    memory = _memory(record, id, now)
    if record.id is None and record.moment is None:
        # A note can't have been told later than now, whatever day it names, and one with no time is the newest.
        memory = replace(memory, moment=journal.moment_for(min(memory.at, now), is_newest=record.at is None))
    memory = journal.insert(memory, extract=bool(record.triples))
    if not memory.text:
        return
    if record.name:
        journal.set_name(memory, record.name)
    if record.clip:
        journal.set_clip(memory, record.clip)
    with journal.database.transaction() as connection:
        connection.executemany(
            "INSERT INTO aliases VALUES (?, ?, ?)", [(memory.sequence, *a) for a in record.aliases.items()]
        )
    if record.triples:
        journal.set_triples(memory, record.triples)


def _memory(record: Record, id: str, now: datetime) -> Memory:
    at, next_time = record.at or now, record.due or record.rung
    values: dict[str, Any] = dict(record) | {name: str(getattr(record, name) or "") or None for name in IDS}
    values |= {name: timedelta(seconds=values[name]) for name in LENGTHS if values[name]}
    values |= {"id": id, "at": at, "clock_mark": ANOTHER_BOOT if record.undated else None}
    if record.forgotten_at:
        values |= {"text": "", "transcripts": None}
    if record.schedule:
        values["schedule"] = Schedule.parse(record.schedule)
    elif next_time:
        values["schedule"] = old_schedule(record.repeat, next_time)
        values["length"] = None if record.repeat else old_length(at, next_time)
    of_type = TYPES[record.kind]
    return of_type(**{field.name: values[field.name] for field in fields(of_type) if field.name in values})


def _record(view: View, memory: Memory) -> Record:
    if memory.forgotten_at:
        tombstone = Record(id=uuid.UUID(memory.id), text="", at=memory.at, forgotten_at=memory.forgotten_at)
        digest = memory.digest if isinstance(memory, Document) else None
        return tombstone.model_copy(update={"kind": memory.kind, "digest": digest} if digest else {})
    values = {name: value for name, value in vars(memory).items() if name in Record.model_fields}
    if isinstance(memory, Reminder) and memory.schedule:
        values["schedule"] = str(memory.schedule)
    if isinstance(memory, Timer):
        values |= {name: values[name].total_seconds() for name in LENGTHS if values[name]}
    aliases = view.database.read("SELECT alias, name FROM aliases WHERE memory = ?", (memory.sequence,))
    values["moment"] = None if memory.moment == memory.at else memory.moment
    return Record(
        **values,
        kind=memory.kind,
        undated=memory.clock_mark is not None,
        triples=view.triples(memory, as_extracted=True),
        name=next(iter(view.names(memory)), None),
        clip=view.clip(memory),
        aliases={row[0]: row[1] for row in aliases},
    )
