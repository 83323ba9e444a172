"""One process owns a home. Any other reaches it through that process's socket."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, cast

from filelock import Timeout

from daemon.control.socket import Client, serving
from daemon.errors import MynahError
from daemon.settings import load_settings
from daemon.system.home import as_owner, find_home

if TYPE_CHECKING:
    from daemon.app import App
    from daemon.control.session import Session

WAIT_S = 60  # for an owner that is starting, stopping, or running one short command
RETRY_S = 0.1
OWNER_WAIT_S = 5


class HomeInUseError(MynahError):
    pass


@contextmanager
def owning(wait_s: float = OWNER_WAIT_S) -> Iterator["App"]:
    os.umask(0o077)
    home = find_home()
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
def connected(*, converse: bool = False, user: str | None = None) -> Iterator["Session"]:
    """To the home's owner, which is this process if there is no other."""
    give_up = time.monotonic() + WAIT_S
    with ExitStack() as stack:
        while True:
            try:
                connection = cast("Session", stack.enter_context(closing(Client(find_home().folder))))
                break
            except (FileNotFoundError, ConnectionError):
                pass
            try:
                connection = _own(stack, converse)
                break
            except HomeInUseError:
                if time.monotonic() > give_up:
                    raise
        if user is not None:
            connection.identify(user)
        yield connection


def _own(stack: ExitStack, converse: bool) -> "Session":
    app = stack.enter_context(owning(RETRY_S))
    from daemon.control.session import Session

    if converse:
        app.start()
        stack.enter_context(serving_others(app))
    return Session(app)
