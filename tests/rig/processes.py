"""The `mynah` command, run as a user runs it."""

import json
import os
import signal
import socket
import subprocess
import sys
import uuid
from contextlib import closing, suppress
from pathlib import Path

from click.testing import CliRunner

from daemon import cli
from daemon.control.socket import Client
from tests.rig import ROOT

MYNAH = Path(sys.executable).with_name("mynah")


def mynah(*arguments, stdin=b"", check=True, command=None):
    """In this process, where the engines are already loaded, unless a `command` is given."""
    arguments = list(map(str, arguments))
    if command:
        done = subprocess.run([command, *arguments], input=stdin, capture_output=True, timeout=200)
    else:
        result = CliRunner().invoke(cli.mynah, arguments, input=stdin, catch_exceptions=False)
        done = subprocess.CompletedProcess(arguments, result.exit_code, result.stdout_bytes, result.stderr_bytes)
    assert not check or done.returncode == 0, done.stderr.decode()
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return done


def json_lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def chat(*requests, command=None):
    """A request is a dict, something to say, or raw bytes."""
    as_dicts = ({"say": r} if isinstance(r, str) else r for r in requests)
    lines = [r if isinstance(r, bytes) else json.dumps(r).encode() for r in as_dicts]
    return json_lines(mynah("chat", "--jsonl", stdin=b"\n".join(lines) + b"\n", command=command))


def exported():
    return json_lines(mynah("export"))[1:]


def status():
    return json_lines(mynah("status", "--json"))[0]


def call(method, home=None, **arguments):
    """Straight to the daemon's socket, which saves starting a command."""
    with closing(Client(Path(home or os.environ["MYNAH_HOME"]))) as client:
        return getattr(client, method)(**arguments)


def say(text, home=None):
    return call("say", home, say=text)["reply"]


class Daemon:
    """`mynah run`, followed through the messages that it sends to systemd."""

    def __init__(self, card, log, command=MYNAH, argv=None, environment=None):
        self._card = card
        self._log = log
        address = f"mynah-test-{uuid.uuid4()}"
        self._messages = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._messages.bind(f"\0{address}")
        self._messages.settimeout(1)
        environment = os.environ | card.environment | (environment or {}) | {"NOTIFY_SOCKET": f"@{address}"}
        with log.open("ab") as file:
            self.process = subprocess.Popen(
                argv or [command, "run"],
                env=environment,
                stderr=file,
                cwd=ROOT if argv else log.parent,
                process_group=0,
            )

    def __enter__(self):
        try:
            self.wait_for("READY=1")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self._messages.close()

    def wait_for(self, message):
        for _ in range(120):
            assert self.process.poll() is None, self._log.read_text()
            try:
                if self._messages.recv(100).decode() == message:
                    return
            except TimeoutError:
                pass
        raise AssertionError(f"no {message}: {self._log.read_text()}")

    def turn(self, speech, then="ready"):
        """Press, speak and let go. Returns what the speaker played."""
        with self._card.recording() as played:
            self.process.send_signal(signal.SIGUSR1)
            self.wait_for("STATUS=listening")
            self._card.play(speech)
            self.process.send_signal(signal.SIGUSR2)
            self.wait_for(f"STATUS={then}")
            return played()
