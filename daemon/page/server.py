"""Puts the page on the network."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from waitress import wasyncore
from waitress.server import BaseWSGIServer, create_server

from daemon.app import App
from daemon.documents.reading import MAX_FILE_BYTES
from daemon.page.routes import make_page
from daemon.settings import PageSettings

log = logging.getLogger(__name__)

THREADS = 6  # enough that a few slow requests do not make the box seem down
STOPS_WITHIN_S = 1
MOST_CONNECTIONS = 30


@contextmanager
def serving_page(app: App, settings: PageSettings) -> Iterator[None]:
    """The box goes on without a page that can't be served."""
    logging.getLogger("waitress").setLevel(logging.CRITICAL)
    sockets: dict[int, Any] = {}
    try:
        server = create_server(
            make_page(app, settings),
            map=sockets,
            host=settings.address,
            port=settings.port,
            threads=THREADS,
            connection_limit=MOST_CONNECTIONS,
            max_request_body_size=MAX_FILE_BYTES + 1,
            ident="",
        )
    except (OSError, ValueError) as error:
        log.error("The page can't be served on %s, port %d: %s", settings.address, settings.port, error)
        yield
        return
    assert isinstance(server, BaseWSGIServer)  # it has one address
    (thread := threading.Thread(target=server.run, name="page", daemon=True)).start()
    app.pairing.is_served = True
    try:
        yield
    finally:
        app.pairing.is_served = False
        # Open connections too, or a browser would go on talking to a home that is closed.
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))  # type: ignore[attr-defined]
        thread.join(STOPS_WITHIN_S)
        server.task_dispatcher.shutdown(timeout=STOPS_WITHIN_S)
