"""A file's text, with a blank line after each paragraph.

`python -m daemon.memory.documents.reading NAME` does it for the bytes on standard input.
"""

import io
import logging
import re
import resource
import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import PurePath

from daemon.errors import MynahError
from daemon.memory.documents.tables import Table

MAX_FILE_BYTES = 50 << 20
MAX_CHARACTERS = 20_000_000
MAX_UNPACKED_BYTES = 200 << 20
MAX_PAGES = 3000
APART_S, APART_BYTES = 300, 1 << 30
WRAPPED_AT = 55  # a shorter line was ended by its writer, and not by the margin
LISTED = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
LOCKED_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
MARKDOWN_EXPORT = "<!-- mynah export -->"


def read_document(name: str, content: bytes) -> str:
    """Raises MynahError with the cause, worded to follow the file's name."""
    read = READERS.get(PurePath(name).suffix.lower())
    if read is None:
        raise MynahError("is not text, Markdown, PDF, DOCX or CSV, by its name")
    check_size(len(content))
    try:
        text = read(content)
    except MynahError:
        raise
    except Exception as error:  # a parser that is fed a broken file may raise anything
        raise MynahError(f"is damaged, or is not what its name says ({type(error).__name__})") from error
    if len(text) > MAX_CHARACTERS:
        raise MynahError(f"holds more than the limit of {MAX_CHARACTERS:,} characters")
    paragraphs = (" ".join(part.replace("\0", " ").split()) for part in text.split("\n\n"))
    if not (text := "\n\n".join(filter(None, paragraphs))):
        raise MynahError("holds no text")
    return text.encode(errors="replace").decode()  # a PDF's font may give half a character


def read_apart(name: str, content: bytes) -> str:
    """In another process, where a slow or greedy file can't hold up a turn."""
    command = [sys.executable, "-m", __name__, f"file{PurePath(name).suffix}"]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=APART_S)
    except subprocess.TimeoutExpired:
        raise MynahError(f"could not be read in {APART_S} seconds") from None
    if done.returncode:
        raise MynahError(done.stdout.decode() or "could not be read")
    return done.stdout.decode()


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise MynahError(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MB")


def decoded(content: bytes) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise MynahError("is binary, or is text in another encoding than UTF-8. If it is text, save it as UTF-8")
    return text


def _unwrapped(text: str) -> str:
    lines = text.splitlines()
    return "".join(
        LISTED.sub("", line) + (" " if _runs_on(line, following) else "\n\n")
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
    )


def _runs_on(line: str, following: str) -> bool:
    if not following.strip() or LISTED.match(following):
        return False
    return len(line) >= WRAPPED_AT or (following.lstrip()[0].islower() and not LISTED.match(line))


def _markdown(content: bytes) -> str:
    from markdown_it import MarkdownIt  # each of these is slow to import

    if (source := decoded(content)).startswith(MARKDOWN_EXPORT):
        raise MynahError("is Mynah's own export for reading, and may hold what was forgotten since. Use the JSON lines")
    paragraphs: list[str] = []
    rows: list[list[str]] = []
    for token in MarkdownIt().enable("table").parse(source):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            paragraphs += Table(rows).sentences()
            rows = []
        elif token.type == "inline":
            pieces = (
                "\n" if "break" in part.type else part.content
                for part in token.children or ()
                if "html" not in part.type
            )
            (rows[-1] if rows else paragraphs).append(_unwrapped("".join(pieces)).strip())
        elif token.type in ("fence", "code_block"):
            paragraphs += token.content.splitlines()
    return "\n\n".join(paragraphs)


def _pdf(content: bytes) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings quote the file
    reader = PdfReader(io.BytesIO(content))
    if reader.is_encrypted and not reader.decrypt(""):
        raise MynahError("is encrypted. Save a copy without the password")
    if len(reader.pages) > MAX_PAGES:
        raise MynahError(f"has more than the limit of {MAX_PAGES:,} pages")
    text = "\n".join(page.extract_text() for page in reader.pages)
    if not text.strip():
        raise MynahError("has no text in it, so it is probably scanned. Put it through OCR first")
    return _unwrapped(text)


def _docx(content: bytes) -> str:
    import docx
    from docx.text.paragraph import Paragraph

    if content.startswith(LOCKED_OFFICE_FILE):
        raise MynahError("is encrypted, or is in Word's old format. Save a copy as DOCX without a password")
    if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED_BYTES:
        raise MynahError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")
    paragraphs = []
    for block in docx.Document(io.BytesIO(content)).iter_inner_content():
        if isinstance(block, Paragraph):
            paragraphs += block.text.splitlines()
        else:
            paragraphs += Table([[cell.text for cell in row.cells] for row in block.rows]).sentences()
    return "\n\n".join(paragraphs)


READERS: dict[str, Callable[[bytes], str]] = {
    **dict.fromkeys(("", ".txt", ".text", ".rst"), lambda content: _unwrapped(decoded(content))),
    **dict.fromkeys((".md", ".markdown"), _markdown),
    **dict.fromkeys((".csv", ".tsv"), lambda content: "\n\n".join(Table.parse(decoded(content)).sentences())),
    ".pdf": _pdf,
    ".docx": _docx,
}

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (APART_BYTES, APART_BYTES))
    try:
        sys.stdout.buffer.write(read_document(sys.argv[1], sys.stdin.buffer.read()).encode())
    except MynahError as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(1)
