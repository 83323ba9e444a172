"""One file on its way in, in the same way for `mynah import` and for the page."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from daemon.control.notes import Opener, take_notes, take_sheets
from daemon.documents.apart import read_apart
from daemon.documents.contents import Progress
from daemon.documents.outline import PICTURE
from daemon.errors import MynahError

if TYPE_CHECKING:
    from daemon.control.session import Session

LEFT_OUT = {
    "pictures": "Pages that are pictures, which are read only after “mynah setup --pictures”: {0}.",
    "old events": "Events that are long past: {0}.",
    "private events": "Events that are marked private: {0}.",
    "ticked items": "Items that are ticked off: {0}.",
    "binned notes": "Notes in the bin, and archived checklists: {0}.",
    "formulas": "Formulas with no saved result: {0}.",
    "translations": "Pages in another language, whose letters can't be copied: {0}.",
    "attachments": "Attachments that can't be read: {0}.",
    "quoted lines": "Quoted lines that the reply may have put right: {0}.",
    "entries": "Entries that can't be read: {0}.",
    "details": "Details of contacts that can't be read: {0}.",
}

Result = dict[str, Any]
Shelve = Callable[[str, str], Result]  # is given a name for the document, if it has a better one, and its text


def take_file(box: "Session", name: str, opened: Opener, size: int, shelve: Shelve, progress: Progress) -> Result:
    """`name` is the file's whole path, if that is known.

    A document gives an `outcome`. Notes, events and items give how many were `added`, and `of` how many, and how many
    of an older copy's were `removed`.
    """
    if taken := take_notes(box, name, opened, size):
        return taken
    here = box.here_and_now()
    with opened() as stream:
        found = read_apart(name, stream.read(), here["language"], datetime.fromisoformat(here["now"]), progress)
    if taken := take_sheets(box, found.tables):
        return taken
    result: Result = {}
    if found.events or found.lists or found.calendar is not None or not found.text:
        count = sum(bool(entry.schedule) for entry in found.events) + sum(len(each.items) for each in found.lists)
        counts = box.take_in_entries(found.events, found.lists, name, found.calendar)
        result = {"added": counts["added"], "of": count} | (counts if counts["removed"] else {})
    if found.text:
        result |= shelve(found.name, found.text) | ({"pictured": True} if f"{PICTURE}\n" in found.text else {})
    if found.left_out:
        result["left_out"] = [LEFT_OUT[cause].format(count) for cause, count in found.left_out.items()]
    return result


def refusal(name: str, error: MynahError | OSError) -> str:
    return f"{name} {error}".replace(" ,", ",", 1).rstrip(".")
