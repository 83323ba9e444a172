"""Cuts a calendar or an address book into its entries, so that a fault in one does not reach the others."""

import re
from contextlib import suppress

from daemon.documents.decoding import decoded
from daemon.errors import MynahError

BEGINNING = rb"(?im)^(?=BEGIN:V(?:CARD|EVENT|TODO)\b)"
CUT_CHARACTER = re.compile(rb"\r?\n[ \t](?=[\x80-\xbf])")  # a line is folded by its bytes


def decoded_apart(content: bytes) -> tuple[str, int]:
    """The text, and how many entries are not text. One stray byte would change the encoding that is found for all."""
    entries = [entry for entry in re.split(BEGINNING, CUT_CHARACTER.sub(b"", content)) if entry]
    if len(entries) == 1:
        return decoded(entries[0]), 0
    texts = []
    for entry in entries:
        with suppress(MynahError):
            texts.append(decoded(entry))
    return "".join(texts), len(entries) - len(texts)


def components(text: str, kind: str) -> list[str]:
    """Each one of this kind, up to its end. One that lacks its end runs up to the next."""
    found = re.split(rf"(?im)^(?=BEGIN:{kind}\b)", text)[1:]
    return ["".join(re.split(rf"(?im)^(END:{kind})\b", each)[:2]) + "\n" for each in found]
