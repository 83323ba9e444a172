"""What a file holds, by the reader that its name calls for."""

import io
import zipfile
from datetime import datetime
from importlib import import_module
from importlib.util import find_spec
from pathlib import PurePath

from daemon.documents.contents import Contents, Job, Progress, Reader
from daemon.documents.legibility import is_words
from daemon.documents.outline import as_text, bare
from daemon.documents.prose import with_steps
from daemon.errors import MynahError

MAX_FILE_BYTES = 50 << 20
MAX_CHARACTERS = 20_000_000
MAX_UNPACKED_BYTES = 200 << 20
MAX_MEMORY_BYTES = 1 << 30
LOCKED_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
PLAIN = ("", ".txt", ".text", ".rst")
OFFICE = (".docx", ".xlsx", ".xlsm")
CONTACTS = (".vcf", ".vcard")
PICTURES = (".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff", ".bmp")
# Modules of `formats`, each of which is slow to import, and their functions.
READERS = {
    **dict.fromkeys(PLAIN, "text.read_text"),
    **dict.fromkeys((".csv", ".tsv"), "text.read_separated"),
    **dict.fromkeys((".md", ".markdown"), "markdown.read_markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "recipes.read_page"),
    **dict.fromkeys((".mht", ".mhtml"), "mail.read_saved_page"),
    **dict.fromkeys((".xlsx", ".xlsm"), "excel.read_workbook"),
    **dict.fromkeys((".ics", ".ical"), "events.read_calendar"),
    **dict.fromkeys(CONTACTS, "contacts.read_contacts"),
    **dict.fromkeys(PICTURES, "picture.read_picture"),
    ".eml": "mail.read_mail",
    ".pdf": "pdf.read_pdf",
    ".docx": "word.read_word",
    ".json": "keep.read_note",
    ".zip": "keep.read_export",
}
MARKDOWN_EXPORT = "<!-- mynah export -->"
UNKNOWN = "is not a kind of file that Mynah reads, by its name. Save a copy as PDF, DOCX, XLSX or text"
NO_OCR = "Pictures are read only after “mynah setup --pictures”"
TOO_MUCH_MEMORY = f"could not be read within the limit of {MAX_MEMORY_BYTES >> 30} GB of memory"


def read_file(name: str, content: bytes, language: str, now: datetime, progress: Progress) -> Contents:
    """Raises MynahError with the cause, worded to follow the file's name."""
    suffix, job = checked(name, content), Job(content, language, now, progress)
    module, _, function = READERS[suffix].partition(".")
    try:
        read: Reader = getattr(import_module(f"daemon.documents.formats.{module}"), function)
        if suffix in OFFICE:
            _check_archive(content)
        text = as_text(with_steps(read(job)))
    except MynahError:
        raise
    except MemoryError:
        raise MynahError(TOO_MUCH_MEMORY) from None
    except RecursionError:
        raise MynahError("is nested too deeply") from None
    except Exception as error:  # a parser that is fed a broken file may raise anything
        raise MynahError(f"is damaged, or is not what its name says ({type(error).__name__})") from error
    found = job.found.model_copy(update={"text": text, "left_out": dict(+job.left_out)})
    if len(text) > MAX_CHARACTERS:
        raise MynahError(f"holds more than the limit of {MAX_CHARACTERS:,} characters")
    if not (text or found.events or found.lists or found.left_out or found.calendar is not None):
        raise MynahError("holds no text")
    if text and suffix not in CONTACTS and not is_words(bare(text)):  # names and numbers need not look like words
        raise MynahError("holds text that is not words")
    return found


def read_document(name: str, content: bytes, language: str = "en") -> str:
    """Only its text."""
    return read_file(name, content, language, datetime.now(), lambda done, total: None).text


def is_a_keep_note(content: bytes) -> bool:
    return b'"isTrashed"' in content and b'"userEditedTimestampUsec"' in content


def reads_pictures() -> bool:
    return bool(find_spec("rapidocr") and find_spec("pillow_heif"))


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise MynahError(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MB")


def checked(name: str, content: bytes) -> str:
    """Gives its suffix."""
    if (suffix := PurePath(name).suffix.lower()) not in READERS:
        raise MynahError(UNKNOWN)
    if not content:
        raise MynahError("is empty")
    check_size(len(content))
    if suffix in PICTURES and not reads_pictures():
        raise MynahError(f"is a picture. {NO_OCR}")
    return suffix


def check_unpacked(members: list[zipfile.ZipInfo]) -> None:
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise MynahError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")


def _check_archive(content: bytes) -> None:
    if content.startswith(LOCKED_OFFICE_FILE):
        raise MynahError("is encrypted, or is in an old format. Save a copy as DOCX or XLSX without a password")
    check_unpacked(zipfile.ZipFile(io.BytesIO(content)).infolist())
