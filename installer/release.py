"""Builds a release beside the one in use, and switches to it or goes back."""

import hashlib
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from installer.system import PROJECT, InstallError, System

SOURCES = ("pyproject.toml", "scripts/environment", "audio/**/*", "daemon/**/*", "models/**/*", "systemd/*")
JOURNAL_FILES = ("journal.db-wal", "journal.db-shm", "journal.db")


def build(system: System) -> Path:
    """A release is named for its source and this processor, since llama.cpp is compiled for the board."""
    files = sorted(f for pattern in SOURCES for f in PROJECT.glob(pattern) if f.is_file() and f.suffix != ".pyc")
    release = system.opt / "releases" / f"{_digest(*map(Path.read_bytes, files))}-{_board(system)}"
    if not (release / "installed").exists():
        system.say(f"Building {release}")
        system.in_project("need_environment", ".", environment={"VENV": release, "PIP_CACHE_DIR": pip_cache(system)})
    return release


def pip_cache(system: System) -> Path:
    return system.root / "var/cache/mynah" / f"pip-{_board(system)}"


def switch(system: System, release: Path) -> None:
    """Leave the service running on this release, or else on the one before, with its journal as it was."""
    link, unit = system.opt / "venv", system.units / "mynah.service"
    old_unit, new_unit = system.read(unit), (PROJECT / "systemd/mynah.service").read_text()
    if link.resolve() == release and old_unit == new_unit:
        system.say("This release is already the one in use")
        system.systemctl("enable", "mynah")
        system.systemctl("start", "mynah")
        return
    # Stopped first: nothing is confirmed after the backup, and a 4 GB board has no room for two of it.
    if old_unit:
        system.systemctl("stop", "mynah")
    previous = _in_use(system, link)
    backup = system.home / "before-upgrade"
    started = False
    try:
        system.remove(backup)
        if (system.home / "journal.db").exists():
            system.say("Backing up")
            _as_service(system, (previous or release) / "bin/mynah", "backup", backup)
        system.say("Testing the new release, on a copy")
        _as_service(system, release / "bin/python", "-m", "daemon.app.self_test", backup)
        system.link(link, release)
        system.write(unit, new_unit)
        system.systemctl("daemon-reload")
        started = True
        system.systemctl("start", "mynah")
    except (InstallError, KeyboardInterrupt) as error:
        if started:
            system.systemctl("stop", "mynah")
            _put_journal_back(system, backup)
        system.remove(backup)
        if previous:
            system.link(link, previous)
            system.write(unit, old_unit)
            system.systemctl("daemon-reload")
            if old_unit:
                system.systemctl("start", "mynah")
        raise InstallError(f"{error}\n{'The release from before is back.' if previous else ''}".strip()) from None
    system.systemctl("enable", "mynah")
    system.remove(backup)  # nothing would ever be erased from it
    for other in release.parent.glob("*"):
        if other != release:
            system.remove(other)


def _in_use(system: System, link: Path) -> Path | None:
    if link.is_dir() and not link.is_symlink():  # made by hand
        system.move(link, moved := system.opt / "releases/by-hand")
        system.link(link, moved)
    return link.resolve() if link.exists() else None


def _put_journal_back(system: System, backup: Path) -> None:
    """Only if the new release has migrated it, since the old one would then refuse it."""
    if (backup / "journal.db").exists() and _format(backup) != _format(system.home):
        for name in JOURNAL_FILES:
            system.remove(system.home / name)
        system.move(backup / "journal.db", system.home / "journal.db")


def _format(folder: Path) -> int:
    with closing(sqlite3.connect(folder / "journal.db")) as journal:
        return int(journal.execute("PRAGMA user_version").fetchone()[0])


def _as_service(system: System, *command: str | Path) -> None:
    system.run("runuser", "-u", "mynah", "--", *command)


def _board(system: System) -> str:
    features = re.search(r"(?m)^(?:Features|flags).*", Path("/proc/cpuinfo").read_text())
    return _digest(features[0].encode() if features else b"", system.ask("/usr/bin/python3", "-V").encode())


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:10]
