"""One process owns a home. Any other reaches it through that process's socket."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, cast

from filelock import Timeout

from daemon.control.socket import Client, serving
from daemon.errors import MynahError
from daemon.settings import load_settings
from daemon.system.files import disk_trouble
from daemon.system.home import Home, as_owner, find_home

if TYPE_CHECKING:
    from daemon.app import App
    from daemon.control.session import Session

WAIT_S = 60  # for an owner that is starting, stopping, or running one short command
RETRY_S = 0.1
OWNER_WAIT_S = 5
IN_MEMORY = Path("/dev/shm")


class HomeInUseError(MynahError):
    pass


@contextmanager
def owning(wait_s: float = OWNER_WAIT_S, home: Home | None = None) -> Iterator["App"]:
    os.umask(0o077)
    home = home or find_home()
    settings = load_settings(home.config, os.environ)
    with ExitStack() as stack:
        stack.enter_context(as_owner(home))
        try:
            stack.enter_context(home.lock().acquire(wait_s))
        except Timeout:
            raise HomeInUseError(f"Another Mynah is using {home.folder}. Stop it, or use `mynah chat`.") from None
        from daemon.app import App  # slow to import, and a client of the daemon needs none of it

        yield stack.enter_context(closing(App(home, settings)))


@contextmanager
def serving_others(app: "App") -> Iterator[None]:
    from daemon.control.session import Session

    with serving(app.home.folder, lambda: Session(app)):
        yield


@contextmanager
def readable_home() -> Iterator[Home]:
    """SQLite must write in order to read. So a home on a full or read-only disk is read from a copy in memory."""
    home = find_home(only_reading=True)
    if os.access(home.folder, os.W_OK) and not disk_trouble(home.folder):
        yield home
        return
    from daemon.journal.backups.recovery import replace_if_damaged

    with tempfile.TemporaryDirectory(dir=IN_MEMORY) as scratch:
        for file in (*home.journal_files, *filter(Path.exists, (home.config, home.ledger))):
            shutil.copyfile(file, Path(scratch, file.name))
        replace_if_damaged(copy := Home(Path(scratch)))
        yield copy


@contextmanager
def connected(*, converse: bool = False, user: str | None = None, home: Home | None = None) -> Iterator["Session"]:
    """To the home's owner, which is this process if there is no other."""
    home = home or find_home()
    give_up = time.monotonic() + WAIT_S
    with ExitStack() as stack:
        while True:
            try:
                connection = cast("Session", stack.enter_context(closing(Client(home.folder))))
                break
            except (FileNotFoundError, ConnectionError):
                pass
            try:
                connection = _own(stack, home, converse)
                break
            except HomeInUseError:
                if time.monotonic() > give_up:
                    raise
        if user is not None:
            connection.identify(user)
        yield connection


def _own(stack: ExitStack, home: Home, converse: bool) -> "Session":
    app = stack.enter_context(owning(RETRY_S, home))
    from daemon.control.session import Session

    if converse:
        app.start()
        stack.enter_context(serving_others(app))
    return Session(app)
