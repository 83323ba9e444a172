"""What a session's methods give. They are plain JSON, so they are the same at both ends of the socket."""

from typing import Literal, NotRequired, TypedDict

from models.postponed import Progress


class Source(TypedDict):
    id: str
    text: str
    at: str
    document: NotRequired[str]
    why: NotRequired[dict[str, float]]


class InDoubt(TypedDict):
    words: str
    other: str


class Entry(Source):
    kind: str
    person: str | None
    private: bool
    doubtful: bool
    replaced_by: str | None
    until: str | None  # when a later statement replaced or ended it
    changed_by: str | None  # that statement's words, unless it has been forgotten
    due: str | None
    clip: bool
    list_name: str | None
    pictured: bool  # it is a document that was read from a picture
    doubts: list[InDoubt]


class Shown(Entry):
    triples: list[tuple[str, str, str]]
    history: list[Entry]
    read_as: str | None  # the text of such a document
    transcripts: list[str]  # the first and the second, if it has been heard twice


class Entries(TypedDict):
    memories: list[Entry]


class Sources(TypedDict):
    sources: list[Source]


class Considered(TypedDict):
    text: str
    chance: float
    measures: dict[str, float]


class Reply(Sources):
    heard: str
    intent: str
    action: str
    known: bool
    reply: str
    plays: list[str]
    why: NotRequired[list[Considered]]


class Erased(TypedDict):
    erased: int
    not_yet_from: list[str]
    beyond_reach: NotRequired[list[str]]


class Hub(TypedDict):
    name: str
    relations: int


class Entity(Hub):
    statements: int  # that mention it


class EntityList(TypedDict):
    entities: list[Entity]


class Link(TypedDict):
    subject: str
    relation: str
    object: str
    memory: str
    text: str


class Renamed(TypedDict):
    name: str
    memories: int


class Backlog(TypedDict):
    waiting: int
    failed: dict[str, int]


class Stats(TypedDict):
    counts: dict[str, int]
    journal_bytes: int
    growth: dict[str, int]
    extraction: Backlog
    hubs: list[Hub]


class GraphStatus(TypedDict):
    in_step: bool
    failure: str | None
    reads: int


class BackupStatus(TypedDict):
    up_to_date: bool
    failure: str | None
    on_own_disk: bool


class Status(TypedDict):
    memories: int
    extraction: Backlog
    makes_triples: bool
    to_hear_again: int | None  # None if nothing is heard twice
    setting_up: list[Progress]
    neo4j: GraphStatus | None
    backup: BackupStatus
    troubles: list[str]
    blocked: list[str]
    turns_ms: list[dict[str, int]]
    gave_way_ms: int


class Examined(TypedDict):
    findings: list[tuple[Literal["ok", "warn", "FAIL"], str, str, str]]
    failed_models: dict[str, str]


class HereAndNow(TypedDict):
    language: str
    now: str


class ExportHeader(TypedDict):
    line: str
    left_out: bool  # whether there are private memories that this user may not see


class ExportPage(TypedDict):
    lines: list[str]
    after: int


class ListItem(TypedDict):
    id: str
    text: str


class NamedList(TypedDict):
    name: str
    items: list[ListItem]
    ticked: list[ListItem]  # within the last day, so they can be put back


class NamedLists(TypedDict):
    lists: list[NamedList]


class Added(NamedLists):
    id: str  # of the item that stands, which is another's if the list had it already
