"""What a file holds, by the reader that its name calls for.

`python -m daemon.memory.documents.reading NAME` does it for the bytes on standard input.
"""

import io
import resource
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import PurePath

from daemon.errors import MynahError
from daemon.memory.documents.decoding import decoded as decoded
from daemon.memory.documents.legibility import is_words
from daemon.memory.documents.outline import as_text, bare

MAX_FILE_BYTES = 50 << 20
MAX_CHARACTERS = 20_000_000
MAX_UNPACKED_BYTES = 200 << 20
APART_S, APART_BYTES = 300, 1 << 30
SMALL_BYTES = 64 << 10  # of plain text, which is then read in less time than a process takes to start
LOCKED_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
PLAIN = ("", ".txt", ".text", ".rst")
ZIPPED = (".docx",)
# Modules of `formats`, each of which is slow to import, and their functions.
READERS = {
    **dict.fromkeys(PLAIN, "text.read_text"),
    **dict.fromkeys((".csv", ".tsv"), "text.read_separated"),
    **dict.fromkeys((".md", ".markdown"), "markdown.read_markdown"),
    ".pdf": "pdf.read_pdf",
    ".docx": "word.read_word",
}
MARKDOWN_EXPORT = "<!-- mynah export -->"
UNKNOWN = "is not text, Markdown, PDF, DOCX or CSV, by its name"
TOO_MUCH_MEMORY = f"could not be read within the limit of {APART_BYTES >> 30} GB of memory"


def read_document(name: str, content: bytes) -> str:
    """Its text, as `outline` describes. Raises MynahError with the cause, worded to follow the file's name."""
    suffix = _checked(name, content)
    module, _, function = READERS[suffix].partition(".")
    read = getattr(import_module(f"daemon.memory.documents.formats.{module}"), function)
    try:
        if suffix in ZIPPED:
            _check_archive(content)
        text = as_text(read(content))
    except MynahError:
        raise
    except MemoryError:
        raise MynahError(TOO_MUCH_MEMORY) from None
    except RecursionError:
        raise MynahError("is nested too deeply") from None
    except Exception as error:  # a parser that is fed a broken file may raise anything
        raise MynahError(f"is damaged, or is not what its name says ({type(error).__name__})") from error
    if len(text) > MAX_CHARACTERS:
        raise MynahError(f"holds more than the limit of {MAX_CHARACTERS:,} characters")
    if not text:
        raise MynahError("holds no text")
    if not is_words(bare(text)):
        raise MynahError("holds text that is not words")
    return text


def read_apart(name: str, content: bytes) -> str:
    """In another process, where a slow or greedy file can't hold up a turn."""
    suffix = _checked(name, content)
    if suffix in PLAIN and len(content) <= SMALL_BYTES:
        return read_document(name, content)
    # With -P, a file in the working folder can't stand in for a module.
    command = [sys.executable, "-P", "-m", __name__, f"file{suffix}"]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=APART_S)
    except subprocess.TimeoutExpired:
        raise MynahError(f"could not be read in {APART_S} seconds") from None
    if done.returncode:
        raise MynahError(done.stdout.decode() or f"is damaged, or {TOO_MUCH_MEMORY}")
    return done.stdout.decode()


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise MynahError(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MB")


def _checked(name: str, content: bytes) -> str:
    """Gives its suffix."""
    if (suffix := PurePath(name).suffix.lower()) not in READERS:
        raise MynahError(UNKNOWN)
    if not content:
        raise MynahError("is empty")
    check_size(len(content))
    return suffix


def _check_archive(content: bytes) -> None:
    if content.startswith(LOCKED_OFFICE_FILE):
        raise MynahError("is encrypted, or is in an old format. Save a copy as DOCX or XLSX without a password")
    if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED_BYTES:
        raise MynahError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (APART_BYTES, APART_BYTES))
    try:
        sys.stdout.buffer.write(read_document(sys.argv[1], sys.stdin.buffer.read()).encode())
    except MynahError as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(1)
