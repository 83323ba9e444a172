"""`mynah mcp`."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click

from daemon.cli.access import connected
from daemon.cli.options import as_user
from daemon.control.socket import Client

if TYPE_CHECKING:
    from daemon.control.session import Session


@click.command()
@as_user
def mcp(user: str | None) -> None:
    """Serve the memory to another assistant, by the Model Context Protocol on standard input and output."""
    from daemon.bridges.mcp import make_server  # slow to import

    owned = ExitStack()

    def call(function: Callable[["Session"], Any]) -> Any:
        """It connects each time, so that the daemon may restart. With none running, the home stays open here."""
        with ExitStack() as stack:
            box = stack.enter_context(connected(converse=True, user=user))
            if not isinstance(box, Client):
                owned.push(stack.pop_all())
            if user is None:
                box.be_a_guest()
            return function(box)

    with ThreadPoolExecutor(1, "mcp") as thread:  # the home's lock belongs to the thread that took it
        try:
            make_server(lambda function: thread.submit(call, function).result()).run()
        finally:
            thread.submit(owned.close)
