"""The watchdog is fed only while the box gets on with its work."""

import socket
import threading
import uuid

import pytest

from daemon.appliance import watchdog
from daemon.appliance.notify import notify
from daemon.journal.writer import Writer
from tests.rig.processes import Daemon


def test_the_daemon_feeds_it(card, tmp_path):
    with Daemon(card, tmp_path / "log", environment={"WATCHDOG_USEC": "4000000"}) as box:
        box.wait_for("WATCHDOG=1")
        box.wait_for("WATCHDOG=1")
    assert "hung" not in (tmp_path / "log").read_text()


def test_a_hung_job_starves_it_and_an_idle_writer_does_not(environ, monkeypatch, caplog):
    fed, working, released = [], threading.Event(), threading.Event()
    environ({"WATCHDOG_USEC": 1})
    monkeypatch.setattr(watchdog, "notify", fed.append)
    monkeypatch.setattr(watchdog, "HUNG_AFTER_S", 0)
    writer = Writer([lambda stop: working.set() or not released.wait()])
    dog = watchdog.Watchdog({"writer": lambda: writer.busy_since})
    assert working.wait(10)
    dog.tick()
    assert fed == [] and "The writer has hung" in caplog.text
    released.set()
    writer.close()
    dog.tick()
    assert fed == ["WATCHDOG=1"]


def test_a_listener_that_has_stopped_reading_loses_messages_and_holds_nothing_up(environ):
    address, sent = f"mynah-test-{uuid.uuid4()}", 5000
    environ({"NOTIFY_SOCKET": f"@{address}"})
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"\0{address}")
        for _ in range(sent):
            notify("STATUS=ready")
        listener.setblocking(False)
        assert listener.recv(100) == b"STATUS=ready"
        with pytest.raises(BlockingIOError):
            [listener.recv(100) for _ in range(sent - 1)]
