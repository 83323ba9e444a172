"""The journal's format, as the steps that lead to it."""

import sqlite3
import uuid
from datetime import datetime, timedelta

from daemon.times.recurrence import REAL_TIME, Pattern, Schedule

OLD_REPEAT = (
    r"^((minute|hour|day|year) [1-9]\d{0,2}|week [1-9]\d{0,2}( [0-6]){0,7}"
    r"|month [1-9]\d{0,2}( ([12]\d?|3[01]?|[4-9]))?)$"
)

# Step N takes the format from version N to N + 1. A released step never changes: add another.
MIGRATIONS = (
    """
    CREATE TABLE home (id TEXT NOT NULL, epoch TEXT NOT NULL) STRICT;
    INSERT INTO home VALUES (new_id(), new_id());

    CREATE TABLE memories (
        sequence INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        text TEXT NOT NULL,
        at TEXT NOT NULL,
        moment TEXT NOT NULL,
        replaced_by TEXT,
        forgotten_at TEXT,
        doubtful INTEGER NOT NULL,
        emphasis INTEGER NOT NULL,
        revision INTEGER NOT NULL UNIQUE
    ) STRICT;
    CREATE INDEX memories_by_at ON memories (at);
    CREATE INDEX memories_in_order ON memories (moment, sequence);
    CREATE INDEX memories_replaced ON memories (replaced_by) WHERE replaced_by IS NOT NULL;
    CREATE INDEX memories_to_erase ON memories (forgotten_at) WHERE forgotten_at IS NOT NULL AND text != '';

    CREATE TABLE clips (memory INTEGER PRIMARY KEY REFERENCES memories, opus BLOB NOT NULL) STRICT;

    CREATE TABLE names (
        memory INTEGER PRIMARY KEY REFERENCES memories,  -- in which it was spelt out
        name TEXT NOT NULL
    ) STRICT;

    CREATE VIRTUAL TABLE keywords USING fts5 (terms, tokenize = 'unicode61');
    CREATE VIRTUAL TABLE sounds USING fts5 (terms, tokenize = 'unicode61');

    CREATE TABLE extractions (
        memory INTEGER PRIMARY KEY REFERENCES memories,
        attempts INTEGER NOT NULL DEFAULT 0,
        failure TEXT
    ) STRICT;
    CREATE INDEX extractions_waiting ON extractions (memory) WHERE failure IS NULL;

    CREATE TABLE triples (
        memory INTEGER NOT NULL REFERENCES memories,
        subject TEXT NOT NULL,
        relation TEXT NOT NULL,
        object TEXT NOT NULL,
        PRIMARY KEY (memory, subject, relation, object)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX triples_by_subject ON triples (subject, memory);
    CREATE INDEX triples_by_object ON triples (object, memory);
    """,
    """
    ALTER TABLE memories ADD COLUMN clock_mark TEXT;
    CREATE INDEX memories_undated ON memories (clock_mark) WHERE clock_mark IS NOT NULL;

    ALTER TABLE home ADD COLUMN language TEXT NOT NULL DEFAULT 'en';  -- of the keyword indexes
    ALTER TABLE memories ADD COLUMN kind TEXT NOT NULL DEFAULT 'fact';
    ALTER TABLE memories ADD COLUMN person TEXT;
    ALTER TABLE memories ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE memories ADD COLUMN outdated_by TEXT;
    ALTER TABLE memories ADD COLUMN part_of TEXT;
    ALTER TABLE memories ADD COLUMN digest TEXT;
    ALTER TABLE memories ADD COLUMN due TEXT;
    ALTER TABLE memories ADD COLUMN repeat TEXT;
    ALTER TABLE memories ADD COLUMN rung TEXT;
    CREATE INDEX memories_by_kind ON memories (kind, revision);
    CREATE INDEX memories_of_people ON memories (person) WHERE person IS NOT NULL;
    CREATE INDEX memories_private ON memories (person) WHERE private;
    CREATE INDEX memories_outdated ON memories (outdated_by) WHERE outdated_by IS NOT NULL;
    CREATE INDEX memories_in_parts ON memories (part_of) WHERE part_of IS NOT NULL;
    CREATE INDEX memories_pending ON memories (sequence) WHERE coalesce(due, rung) IS NOT NULL;
    CREATE INDEX memories_forgotten ON memories (kind, forgotten_at) WHERE forgotten_at IS NOT NULL;

    CREATE VIRTUAL TABLE passage_words USING fts5 (terms, tokenize = 'unicode61');

    CREATE TABLE aliases (
        memory INTEGER NOT NULL REFERENCES memories,  -- whose triples were renamed
        alias TEXT NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (memory, alias)
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE topics (
        began TEXT NOT NULL,  -- the conversation
        asked INTEGER NOT NULL,
        memory TEXT NOT NULL,
        words TEXT NOT NULL,  -- only where there is no memory to take them from
        person TEXT,
        private INTEGER NOT NULL,
        UNIQUE (began, asked, memory, words)
    ) STRICT;
    """,
    """
    ALTER TABLE memories ADD COLUMN annotation TEXT;
    ALTER TABLE memories ADD COLUMN yields_to TEXT;  -- a correction of this one that was taken back
    ALTER TABLE memories ADD COLUMN schedule TEXT;
    ALTER TABLE memories ADD COLUMN rang_at TEXT;
    ALTER TABLE memories ADD COLUMN loud INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE memories ADD COLUMN length REAL;
    ALTER TABLE memories ADD COLUMN remaining REAL;
    ALTER TABLE memories ADD COLUMN list_name TEXT;
    ALTER TABLE memories ADD COLUMN recipient TEXT;

    UPDATE memories SET schedule = old_schedule(repeat, coalesce(due, rung)) WHERE coalesce(due, rung) IS NOT NULL;
    UPDATE memories SET length = old_length(at, coalesce(due, rung))
        WHERE kind = 'timer' AND repeat IS NULL AND schedule IS NOT NULL;
    ALTER TABLE memories DROP COLUMN repeat;
    UPDATE memories SET person = 'someone', revision = revision + (SELECT max(revision) FROM memories)
        WHERE private AND person IS NULL AND EXISTS (SELECT 1 FROM memories WHERE person IS NOT NULL);

    DROP INDEX memories_pending;
    CREATE INDEX memories_scheduled ON memories (sequence) WHERE schedule IS NOT NULL;
    CREATE INDEX memories_listed ON memories (list_name) WHERE list_name IS NOT NULL AND forgotten_at IS NULL;
    CREATE INDEX memories_addressed ON memories (recipient) WHERE recipient IS NOT NULL;
    CREATE INDEX memories_yielding ON memories (yields_to) WHERE yields_to IS NOT NULL;
    CREATE INDEX memories_out_of_order ON memories (moment) WHERE moment > at;
    CREATE INDEX memories_unannotated ON memories (sequence)
        WHERE annotation IS NULL AND kind = 'fact' AND forgotten_at IS NULL;
    CREATE INDEX memories_of_events ON memories (sequence) WHERE annotation GLOB '*"subject":*';

    CREATE TABLE updates (
        memory INTEGER NOT NULL REFERENCES memories,
        later INTEGER NOT NULL REFERENCES memories,
        relation TEXT NOT NULL,  -- of the later one to the first: replaces, ends or adds
        chance REAL NOT NULL,
        PRIMARY KEY (memory, later)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX updates_by_later ON updates (later);
    CREATE TABLE uncompared (memory INTEGER PRIMARY KEY REFERENCES memories) STRICT;
    INSERT INTO uncompared SELECT sequence FROM memories WHERE kind = 'fact' AND text != '';

    ALTER TABLE memories ADD COLUMN transcripts TEXT;
    CREATE TABLE hearings (
        memory INTEGER PRIMARY KEY REFERENCES memories,
        opus BLOB,  -- an item's or a reminder's, only until it has been heard again. A fact's is in `clips`
        whole INTEGER NOT NULL DEFAULT 0,  -- it is known that the card dropped none of the sound
        attempts INTEGER NOT NULL DEFAULT 0,
        heard_at INTEGER  -- the journal's last revision at the time. NULL while it waits
    ) STRICT;
    CREATE INDEX hearings_waiting ON hearings (memory) WHERE heard_at IS NULL;
    CREATE INDEX hearings_with_sound ON hearings (memory) WHERE opus IS NOT NULL;
    INSERT INTO hearings (memory) SELECT memory FROM clips;
    """,
    """
    ALTER TABLE memories ADD COLUMN delivered_at TEXT;
    ALTER TABLE memories ADD COLUMN delivered_as TEXT;
    ALTER TABLE home ADD COLUMN needs_vacuum INTEGER NOT NULL DEFAULT 0;
    UPDATE home SET needs_vacuum = EXISTS (SELECT 1 FROM memories WHERE text = '');

    -- A message is as private as the sentence in which it was left.
    UPDATE memories SET private = 1, person = recipient, revision = revision + (SELECT max(revision) FROM memories)
        WHERE recipient IS NOT NULL AND NOT private AND part_of IN (SELECT id FROM memories WHERE private);

    -- One event was taken to end another, so those are compared again.
    CREATE TEMP TABLE of_events AS SELECT memory, later FROM updates WHERE relation != 'adds' AND NOT EXISTS (
        SELECT 1 FROM memories WHERE sequence IN (memory, later)
            AND (coalesce(replaced_by, forgotten_at) IS NOT NULL OR coalesce(annotation, '') NOT GLOB '*"subject":*'));
    INSERT OR IGNORE INTO uncompared SELECT later FROM of_events;
    UPDATE memories SET revision = revision + (SELECT max(revision) FROM memories)
        WHERE sequence IN (SELECT memory FROM of_events);
    DELETE FROM updates WHERE (memory, later) IN of_events;
    DROP TABLE of_events;
    """,
    """
    CREATE TABLE entities (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,  -- in the graph
        kind TEXT NOT NULL,
        private INTEGER NOT NULL  -- only private statements mention it
    ) STRICT;
    CREATE INDEX entities_by_name ON entities (name);

    CREATE TABLE mentions (
        memory INTEGER NOT NULL REFERENCES memories,
        start INTEGER NOT NULL,
        end INTEGER NOT NULL,
        words TEXT NOT NULL,
        kind TEXT NOT NULL,
        label TEXT NOT NULL,
        name TEXT NOT NULL,
        is_pronoun INTEGER NOT NULL,
        entity INTEGER,
        via INTEGER,
        PRIMARY KEY (memory, start, end)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX mentions_by_entity ON mentions (entity, memory);
    CREATE INDEX mentions_by_label ON mentions (label);
    CREATE INDEX mentions_by_name ON mentions (name) WHERE name != '';
    CREATE INDEX mentions_by_via ON mentions (via) WHERE via IS NOT NULL;

    CREATE TABLE unlinked (memory INTEGER PRIMARY KEY REFERENCES memories) STRICT;
    INSERT INTO unlinked SELECT sequence FROM memories
        WHERE kind = 'fact' AND coalesce(replaced_by, forgotten_at) IS NULL;

    -- A triple's ends as they were extracted. `subject` and `object` follow their entities' names.
    ALTER TABLE triples ADD COLUMN said_subject TEXT NOT NULL DEFAULT '';
    ALTER TABLE triples ADD COLUMN said_object TEXT NOT NULL DEFAULT '';
    UPDATE triples SET said_subject = subject, said_object = object;
    """,
    """
    DROP INDEX memories_unannotated;
    CREATE INDEX memories_unannotated ON memories (sequence)
        WHERE coalesce(annotation, '') NOT GLOB '*"reading":*' AND kind = 'fact' AND forgotten_at IS NULL;

    -- A change to one attribute was taken to end a whole statement, so what stands is compared again.
    INSERT OR IGNORE INTO uncompared SELECT sequence FROM memories
        WHERE kind = 'fact' AND coalesce(replaced_by, forgotten_at) IS NULL;
    DELETE FROM updates WHERE relation = 'adds';
    """,
    """
    DROP INDEX memories_unannotated;
    CREATE INDEX memories_unannotated ON memories (sequence)
        WHERE coalesce(annotation, '') NOT GLOB '*"frames":*' AND kind = 'fact' AND forgotten_at IS NULL;
    CREATE INDEX memories_of_states ON memories (sequence) WHERE annotation GLOB '*"starts":*';
    CREATE INDEX memories_of_deeds ON memories (sequence) WHERE annotation GLOB '*"happened":*';
    ALTER TABLE updates ADD COLUMN bounded INTEGER NOT NULL DEFAULT 0;  -- the later one holds only for its span
    """,
)


def migrate(connection: sqlite3.Connection, version: int, until: int = len(MIGRATIONS)) -> None:
    def schedule(repeat: str | None, due: str) -> str:
        return str(old_schedule(repeat, datetime.fromisoformat(due)))

    def length(at: str, due: str) -> float | None:
        found = old_length(datetime.fromisoformat(at), datetime.fromisoformat(due))
        return found.total_seconds() if found else None

    connection.create_function("new_id", 0, lambda: str(uuid.uuid4()))
    connection.create_function("old_schedule", 2, schedule)
    connection.create_function("old_length", 2, length)
    for number, step in enumerate(MIGRATIONS[version:until], version + 1):
        connection.executescript(f"BEGIN; {step}; PRAGMA user_version = {number}; COMMIT")


def old_schedule(repeat: str | None, due: datetime) -> Schedule:
    """Format 2 had only a reminder's next time, and a repeat: "week 1 0 4" is a unit, an interval, and the days."""
    if not repeat:
        return Schedule(due)
    unit, interval, *on = repeat.split()
    days = tuple(map(int, on))
    pattern = Pattern(unit, int(interval), days * (unit == "week"), monthdays=days * (unit == "month"))
    return Schedule(due.astimezone() if unit in REAL_TIME else due.replace(tzinfo=None), pattern.rules())


def old_length(at: datetime, due: datetime) -> timedelta | None:
    """In format 2, a countdown differed from an alarm by having an offset."""
    return timedelta(seconds=max(1, round(due.timestamp() - at.timestamp()))) if due.tzinfo else None
