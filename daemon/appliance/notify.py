"""Tells systemd how the daemon is doing."""

import os
import socket
from contextlib import suppress


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        # The turn loop must not wait for a listener that has stopped reading. Only READY is worth a wait.
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, suppress(BlockingIOError):
            channel.setblocking(message == "READY=1")
            channel.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)
