"""A home's Unix socket, from both ends: one JSON object a line. It is private, and may change."""

import json
import os
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from daemon.errors import MynahError

if TYPE_CHECKING:  # slow to import, and a client needs none of it
    from daemon.control.session import Session

NAME = "control.sock"
POLL_S = 0.5


@contextmanager
def _address(folder: Path) -> Iterator[str]:
    """By way of a descriptor, since a socket's own path may hold only 107 bytes."""
    descriptor = os.open(folder, os.O_PATH)
    try:
        yield f"/proc/self/fd/{descriptor}/{NAME}"
    finally:
        os.close(descriptor)


@contextmanager
def serving(folder: Path, new_session: Callable[[], "Session"]) -> Iterator[None]:
    """Only for the holder of the home's lock."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            session = new_session()
            with suppress(ConnectionError):
                for line in self.rfile:
                    self.wfile.write(json.dumps(_answer(session, line)).encode() + b"\n")

    (folder / NAME).unlink(missing_ok=True)
    with _address(folder) as address:
        server = socketserver.ThreadingUnixStreamServer(address, Handler)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=(POLL_S,), name="control", daemon=True).start()
    try:
        yield
    finally:
        (folder / NAME).unlink(missing_ok=True)
        server.shutdown()
        server.server_close()


def _answer(session: "Session", line: bytes) -> dict[str, Any]:
    try:
        return {"result": session.dispatch(*json.loads(line))}
    except MynahError as error:
        return {"error": str(error)}
    except (ValueError, TypeError):
        return {"error": "That is not a request from the mynah command."}


class Client:
    """Stands for a `Session` in the daemon. Raises FileNotFoundError or ConnectionError if there is none."""

    def __init__(self, folder: Path) -> None:
        with socket.socket(socket.AF_UNIX) as channel, _address(folder) as address:
            channel.connect(address)
            self._stream = channel.makefile("rwb")

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda *arguments, **named: self._call(method, arguments, named)

    def _call(self, *request: Any) -> Any:
        try:
            self._stream.write(json.dumps(request, default=to_jsonable_python).encode() + b"\n")
            self._stream.flush()
            result = json.loads(self._stream.readline())
        except (OSError, ValueError):
            raise MynahError("The running Mynah stopped before it replied.") from None
        if "error" in result:
            raise MynahError(result["error"])
        return result["result"]

    def close(self) -> None:
        with suppress(OSError):
            self._stream.close()
