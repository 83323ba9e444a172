"""`mynah backup` and `mynah restore`."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from filelock import FileLock

from daemon.cli.access import connected, readable_home
from daemon.errors import MynahError
from daemon.journal.backups.copies import is_unfinished, make_copy
from daemon.journal.backups.rotation import LATEST
from daemon.system.home import Home, find_home, give_to_owner


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def backup(folder: Path) -> None:
    """Copy the memories, their clips and the settings into FOLDER, which must be new or empty."""
    if folder.exists() and any(folder.iterdir()) and not is_unfinished(Home(folder)):
        raise MynahError(f"{folder} is not empty. Name a new folder, so that no other backup is overwritten.")
    os.umask(0o077)
    with readable_home() as home:
        if not home.journal.exists():
            raise MynahError(f"{home.folder} holds no memories yet.")
        make_copy(home, Home(folder))
    click.echo(f"Copied to {folder}, and verified.")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def restore(folder: Path) -> None:
    """Add a backup's memories to this home. Nothing here is lost, and nothing forgotten returns."""
    home, copy = find_home(), Home(folder / LATEST if (folder / LATEST).is_dir() else folder)
    if not copy.journal.is_file():
        raise MynahError(f"{folder} holds no {copy.journal.name}, so it is not a backup.")
    # By way of the home: the daemon's sandbox hides other folders, and opening a journal may migrate it.
    with connected() as box, _scratch_folder(home) as scratch:
        for file in (copy.journal, *copy.journal_logs):
            if file.exists():
                shutil.copyfile(file, Path(scratch, file.name))
        give_to_owner(Path(scratch), home)
        click.echo(f"{box.restore(Path(scratch))} memories added.")
    if copy.config.exists() and not home.config.exists():
        shutil.copy(copy.config, home.config)
        give_to_owner(home.config, home)
        click.echo(f"The settings are in {home.config}. Check them, and restart Mynah.")


@contextmanager
def _scratch_folder(home: Home) -> Iterator[str]:
    """One restore runs at a time, so any other such folder was left by one that was killed."""
    with FileLock(lock := home.folder / "restore-lock"):
        give_to_owner(lock, home)
        for stale in home.folder.glob("restoring-*"):
            shutil.rmtree(stale)
        with tempfile.TemporaryDirectory(prefix="restoring-", dir=home.folder) as scratch:
            yield scratch
