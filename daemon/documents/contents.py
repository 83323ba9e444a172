"""What a reader is given, and what it finds in a file."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from daemon.documents.outline import Block

Progress = Callable[[int, int], None]  # how many pictures have been read, and of how many
Omission = Literal[
    "pictures",
    "translations",
    "old events",
    "private events",
    "ticked items",
    "binned notes",
    "formulas",
    "attachments",
    "quoted lines",
    "entries",
    "details",
]


class CalendarEntry(BaseModel):
    """An event of a calendar, with all of its times."""

    uid: str
    title: str = ""
    place: str = ""
    notes: str = ""
    schedule: str = ""  # with none, the calendar says that it is cancelled
    timed: bool = True
    days: int = 1


class Checklist(BaseModel):
    id: str
    name: str
    items: list[str]  # those that are still wanted


class Contents(BaseModel):
    text: str = ""  # as `outline` describes
    name: str = ""  # if the file's own would not do
    tables: list[list[list[str]]] = []  # a workbook's sheets that may be notes to import
    events: list[CalendarEntry] = []
    # Its name, which may be empty, if the file is a whole calendar. An invitation or a file that is cut short is not.
    calendar: str | None = None
    lists: list[Checklist] = []
    left_out: dict[Omission, int] = {}


@dataclass
class Job:
    """A reader gives the file's paragraphs, and puts anything else into `found`."""

    content: bytes
    language: str
    now: datetime
    progress: Progress
    found: Contents = field(default_factory=Contents)
    left_out: Counter[Omission] = field(default_factory=Counter)

    @contextmanager
    def one_entry(self, omission: Omission = "entries") -> Iterator[None]:
        """A fault in what is read within it costs only that, and is counted."""
        try:
            yield
        except MemoryError:
            raise
        except Exception:  # a parser that is fed a broken entry may raise anything
            self.left_out[omission] += 1


Reader = Callable[[Job], list[Block]]
