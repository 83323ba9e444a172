"""The conversation agent, with the real Wyoming client."""

import asyncio
import contextlib
import json
import socket
import subprocess
import sys
import time

import pytest
from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient
from wyoming.handle import Handled, NotHandled
from wyoming.info import Describe, Info
from zeroconf import Zeroconf

from daemon.bridges import wyoming
from daemon.bridges.announcing import KIND
from daemon.cli import service
from daemon.cli.voice import _guest
from daemon.settings import Settings, WyomingSettings, load_settings
from tests.rig import ROOT, eventually, free_port
from tests.rig.processes import mynah


def exchange(port, event):
    async def both_ways():
        async with AsyncTcpClient("127.0.0.1", port) as client:
            await client.write_event(event.event())
            return await client.read_event()

    return asyncio.run(both_ways())


def in_the(room, text, port):
    return Handled.from_event(exchange(port, Transcript(text, context={"device_id": room})))


@pytest.fixture
def port(app, session):
    with wyoming.serving_wyoming(WyomingSettings(port=(port := free_port())), "en", lambda: _guest(app)):
        yield port


def test_it_describes_itself_and_is_announced(port):
    (program,) = Info.from_event(exchange(port, Describe())).handle
    assert (program.name, program.installed, program.models[0].languages) == ("Mynah", True, ["en"])
    name = f"mynah-{socket.gethostname().partition('.')[0][:40]}-{port}.{KIND}"
    with Zeroconf(interfaces=["127.0.0.1"]) as browser:
        found = eventually(lambda: browser.get_service_info(KIND, name, 1000), 20)
    assert (found.parsed_addresses(), found.port) == (["127.0.0.1"], port)


def test_what_is_told_in_one_room_is_known_in_all_and_each_has_its_own_context(port):
    in_the("kitchen", "the spare key is under the blue pot", port)
    assert "blue pot" in in_the("study", "where is the spare key", port).text
    assert in_the("kitchen", "set a timer", port).continue_conversation
    assert "blue pot" in in_the("study", "say that again", port).text
    assert "ring on the Mynah box" in in_the("kitchen", "ten minutes", port).text


def test_no_name_unlocks_a_secret(port, talk):
    talk("the safe code is four one two nine keep this private")
    talk.as_person("ann", "the ring is in the loft keep this private")
    replies = [
        in_the("hall", words, port).text
        for words in ("what is the safe code", "this is ann", "where is the ring", "yes", "brief me", "undo")
    ]
    assert not any(secret in " ".join(replies) for secret in ("four one", "loft", "was that you"))


@pytest.mark.parametrize("words", ["forget everything", "forget everything about idris", "pair my phone"])
def test_nothing_is_erased_wholesale_and_nobody_is_let_in(port, talk, words):
    talk.tell("idris has the ladder")
    assert in_the("hall", words, port).text == talk.app.language.phrases.only_at_the_box
    in_the("hall", "yes", port)
    assert talk.app.journal.all.count() == 1


@pytest.mark.parametrize(
    "sent",
    [
        b"not json\n",
        b"[1]\n",
        b"{}\n",
        b'{"type": "transcript", "data": 5}\n',
        b'{"type": "transcript", "data_length": "x"}\n',
        b'{"type": "transcript", "data_length": 4000000000}\n',
        b'{"type": "audio-chunk", "payload_length": 4000000000}\n',
        b"[" * 10_000 + b"\n",
        b"x" * 100_000,
        b'{"type": "transcript", "data_length": 50}\n{"te',
    ],
    ids=range(10),
)
def test_a_malformed_oversized_or_stalled_request_is_dropped(port, sent, monkeypatch, caplog):
    monkeypatch.setattr(wyoming, "STALLED_S", 0.3 if sent.endswith(b'"te') else 60)
    with socket.create_connection(("127.0.0.1", port), timeout=20) as client, contextlib.suppress(ConnectionError):
        client.sendall(sent)
        assert client.recv(100) == b""
    assert Info.is_type(exchange(port, Describe()).type) and not caplog.records


@pytest.mark.parametrize(("text", "cause"), [("word " * 500, "limit of 2000"), (5, "should be text")], ids=range(2))
def test_bad_words_are_refused_with_the_cause(port, text, cause):
    reply = exchange(port, Transcript(text))
    assert NotHandled.is_type(reply.type) and cause in reply.data["text"]


def test_it_waits_for_whoever_is_at_the_button(port, app):
    with socket.create_connection(("127.0.0.1", port)) as client:
        with app.writer.giving_way():
            client.sendall(json.dumps({"type": "transcript", "data": {"text": "the hoe is out"}}).encode() + b"\n")
            time.sleep(0.5)
            assert app.journal.all.count() == 0
        assert b"handled" in client.recv(1000)


def test_only_the_allowed_addresses_are_served():
    """In a network of its own, which has three addresses."""
    script = """
import socket
from daemon.bridges.wyoming import serving_wyoming
from daemon.settings import WyomingSettings
with serving_wyoming(WyomingSettings(allow="192.0.2.2"), "en", None):
    for source in ("192.0.2.2", "192.0.2.3"):
        with socket.create_connection(("192.0.2.1", 10500), 20, (source, 0)) as client:
            client.sendall(b'{"type": "describe"}\\n')
            try:
                print(b"info" in client.recv(1000))
            except ConnectionError:
                print(False)
"""
    network = 'ip link set lo up && for n in 1 2 3; do ip address add 192.0.2.$n dev lo; done && "$0" -c "$1"'
    command = ["unshare", "--user", "--map-root-user", "--net", "sh", "-c", network, sys.executable, script]
    assert subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout.split() == [b"True", b"False"]


def test_the_sandbox_follows_the_setting():
    assert service._network(Settings(wyoming={"allow": "192.168.1.20"})) == ""
    opened = service._network(Settings(wyoming={"enabled": True, "allow": "192.168.1.20"}))
    assert "IPAddressAllow=192.168.1.20/32 multicast\n" in opened


def test_the_addresses_are_checked_as_they_are_set(home):
    assert b"should be IP addresses" in mynah("set", "wyoming.allow=homeassistant.local", check=False).stderr
    mynah("set", "wyoming.allow=192.168.1.20, 10.0.0.0/24")
    assert load_settings(home / "config.toml", {}).wyoming.allow == ("192.168.1.20", "10.0.0.0/24")
