"""Files that must outlast a power cut, and disks that take no more."""

import os
import shutil
from pathlib import Path

LOW_DISK_BYTES = 100 << 20
FULL_BYTES = 1 << 20  # SQLite's files grow by less than this at a time


def sync(path: Path) -> None:
    """A file's content, or a folder's names."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_whole(path: Path, content: str | bytes) -> None:
    """Or else leave it as it was."""
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(content.encode() if isinstance(content, str) else content)
    sync(partial)
    partial.replace(path)
    sync(path.parent)


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def disk_trouble(folder: Path) -> str | None:
    """Why nothing can be written there, if the disk is the cause."""
    if os.statvfs(folder).f_flag & os.ST_RDONLY:
        return "its disk is read-only"
    return "its disk is full" if free_bytes(folder) < FULL_BYTES else None
