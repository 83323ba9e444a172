"""Google Keep's notes, as Takeout exports them. A checklist is a list, and any other note is text."""

import io
import zipfile
from pathlib import PurePath

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from daemon.documents.contents import Checklist, Job
from daemon.documents.outline import Block, tidied
from daemon.documents.prose import paragraphs, typed_lines
from daemon.documents.reading import check_unpacked, is_a_keep_note
from daemon.errors import MynahError

MAX_NOTES = 10_000
MAX_ITEM_CHARACTERS = 200  # what a list takes
NAME = "Google Keep"


class _Keys(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Item(_Keys):
    text: str = ""
    is_checked: bool = False


class _Note(_Keys):
    title: str = ""
    text_content: str = ""
    list_content: list[_Item] | None = None
    is_trashed: bool = False
    is_archived: bool = False
    created_timestamp_usec: int = 0


def read_note(job: Job) -> list[Block]:
    return _taken(_Note.model_validate_json(job.content), job)


def read_export(job: Job) -> list[Block]:
    """All of its text is one document, with each note under its title."""
    archive = zipfile.ZipFile(io.BytesIO(job.content))
    members = [member for member in archive.infolist() if PurePath(member.filename).suffix == ".json"]
    check_unpacked(members)
    if len(members) > MAX_NOTES:
        raise MynahError(f"has more than the limit of {MAX_NOTES:,} notes")
    notes = []
    for member in members:
        with job.one_entry():
            if is_a_keep_note(content := archive.read(member)):
                notes.append(_Note.model_validate_json(content))
    if not notes:
        raise MynahError("is an archive with no notes from Google Keep. Unpack it, and import the files")
    job.found.name = NAME
    # One with no title goes first, where no other's title stands over it.
    notes.sort(key=lambda note: (bool(note.title.strip()), note.created_timestamp_usec))
    return [block for note in notes for block in _taken(note, job)]


def _taken(note: _Note, job: Job) -> list[Block]:
    title, items = tidied(note.title), [item for item in note.list_content or [] if tidied(item.text)]
    if note.is_trashed:
        job.left_out["binned notes"] += 1
        return []
    # An archived checklist is done with, and must not fill this week's shopping list.
    if items and note.is_archived:
        job.left_out["binned notes"] += 1
    elif items:
        wanted = [tidied(item.text) for item in items if not item.is_checked]
        job.left_out["ticked items"] += len(items) - len(wanted)
        fitting = [text for text in wanted if len(text) <= MAX_ITEM_CHARACTERS]
        job.left_out["entries"] += len(wanted) - len(fitting)
        id = f"{note.created_timestamp_usec} {title}"
        job.found.lists.append(Checklist(id=id, name=title or NAME, items=fitting))
    # A phone wraps a line by itself, so each line's end is the writer's.
    body = paragraphs(typed_lines(note.text_content.replace("\n", "\n\n")), find_headings=bool(title))
    return [Block(title, 1), *body] if title and not items else body
