"""Which file an imported event came from, and whether another file is a newer copy of that one."""

import hashlib
import re
from pathlib import PurePath
from typing import NamedTuple

from daemon.documents.contents import CalendarEntry
from daemon.journal.records import Annotation

COPY_NUMBER = re.compile(r" ?\(\d+\)$")  # a browser adds it to a second download
SHORTEST_UNIQUE_UID = 8  # simple programs number each file's events from 1


class Origin(NamedTuple):
    """Each part is a hash, or is empty if it is not known."""

    name: str  # without a copy's number
    folder: str
    calendar: str  # the name that the file gives itself
    copy: str  # of its path. An upload has none, and is told from others of its name by its events

    @classmethod
    def of(cls, file: PurePath, calendar: str, entries: list[CalendarEntry]) -> "Origin":
        name = COPY_NUMBER.sub("", file.stem)
        if file.is_absolute():
            return cls(*map(hashed, (name, str(file.parent), calendar, str(file))))
        return cls(*map(hashed, (name, "", calendar, " ".join(sorted(entry.uid for entry in entries)))))

    @classmethod
    def parse(cls, stored: str) -> "Origin":
        return cls(*[*stored.split("/"), "", "", ""][:4])  # an export may have been edited

    def __str__(self) -> str:
        return "/".join(self)

    def replaces(self, older: "Origin", gave: list[Annotation], entries: list[CalendarEntry]) -> bool:
        """A path is enough. A name is not, since many different files are called calendar.ics."""
        if self.folder and self.copy == older.copy:
            return True
        parts = zip((self.name, self.folder, self.calendar), (older.name, older.folder, older.calendar), strict=True)
        if any(own and other and own != other for own, other in parts):
            return False
        shared = _count_shared(gave, entries)
        # Two appointments that were downloaded one by one have the same title, and come from the same calendar.
        is_alike = len(gave) > 1 and _shares_most_titles(gave, entries)
        if not older.name:
            return shared >= len(gave) / 2 or (is_alike and shared > 0)
        return shared > 0 or is_alike or not entries or bool(len(gave) > 1 and self.calendar and older.calendar)


UNKNOWN = Origin("", "", "", "")


def hashed(text: str) -> str:
    return text and hashlib.sha256(text.encode()).hexdigest()[:16]


def is_a_version(note: Annotation, entry: CalendarEntry, *, trusts_id: bool) -> bool:
    """Of the same event. Without `trusts_id`, its title or its times must be the same too."""
    is_alike = note.subject == entry.title or note.schedule == entry.schedule
    return note.uid == hashed(entry.uid) and (is_alike or (trusts_id and len(entry.uid) >= SHORTEST_UNIQUE_UID))


def _count_shared(gave: list[Annotation], entries: list[CalendarEntry]) -> int:
    by_uid = {hashed(entry.uid): entry for entry in entries}
    return sum(is_a_version(note, by_uid[note.uid], trusts_id=True) for note in gave if note.uid in by_uid)


def _shares_most_titles(gave: list[Annotation], entries: list[CalendarEntry]) -> bool:
    titles = {entry.title for entry in entries}
    return sum(note.subject in titles for note in gave) > len(gave) / 2
