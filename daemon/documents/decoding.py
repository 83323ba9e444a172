"""Text as Notepad, Excel and PowerShell save it."""

import io

from daemon.errors import MynahError

# A short note gives too little to go on for a choice among all that there are.
ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 gb18030 big5".split()
NOT_TEXT = "is binary, or is text in an encoding that can't be read. If it is text, save it as UTF-8"


def encoding_of(content: bytes) -> str:
    import chardet  # slow to import

    found = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=ENCODINGS, no_match_encoding="utf-8")
    if found["encoding"] is None:
        raise MynahError(NOT_TEXT)
    return found["encoding"]


def decoded(content: bytes) -> str:
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding_of(content)).read()
    except UnicodeError:
        raise MynahError(NOT_TEXT) from None
    if "\0" in text:
        raise MynahError(NOT_TEXT)
    return text
