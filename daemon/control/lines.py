"""Reads lines from a pipe or file without ever holding more than one of a stated size."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO


@dataclass(frozen=True)
class OverlongLine:
    limit: int

    def __str__(self) -> str:
        return f"the line is longer than the limit of {self.limit:,} bytes"


def read_lines(stream: BinaryIO, limit: int) -> Iterator[bytes | OverlongLine]:
    while line := stream.readline(limit + 1):
        if len(line) <= limit or line.endswith(b"\n"):
            yield line.removeprefix(BOM_UTF8).strip()
            continue
        while line and not line.endswith(b"\n"):
            line = stream.readline(limit)
        yield OverlongLine(limit)
