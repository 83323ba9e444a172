"""The ways of Ollama and Neo4j, injected as faults."""

import json
import select
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from daemon.control import diagnostics
from daemon.graph import GraphUnavailableError
from daemon.graph import mirror as mirroring
from daemon.llm import Task, never
from daemon.llm.server import ONLY_THINKS, Server, ServerError
from daemon.settings import ServerSettings
from tests.rig import eventually, free_port


@pytest.fixture
def ollama():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            ollama.asked += 1
            ollama.loaded.wait()
            if select.select([self.connection], [], [], 0)[0] and not self.connection.recv(1, socket.MSG_PEEK):
                ollama.was_hung_up_on = True
                return
            ollama.was_hung_up_on = False
            self.send_response(400 if ollama.is_old and "reasoning_effort" in request else 200)
            self.end_headers()
            thinks = ollama.can_think and request.get("reasoning_effort") != "none"
            choice = {"delta": {"reasoning" if thinks else "content": "Eight."}, "finish_reason": "stop"}
            self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as ollama:
        ollama.asked, ollama.is_old, ollama.can_think, ollama.was_hung_up_on = 0, False, True, None
        ollama.loaded = threading.Event()
        ollama.loaded.set()
        ollama.client = Server(ServerSettings(url=f"http://127.0.0.1:{ollama.server_port}"))
        threading.Thread(target=ollama.serve_forever, args=(0.02,)).start()
        yield ollama
        ollama.loaded.set()
        ollama.shutdown()


def test_the_model_is_told_not_to_think(ollama):
    assert ollama.client.write(Task(""), "how many ounces in a cup") == "Eight."


def test_a_server_that_refuses_that_option_is_asked_without_it(ollama):
    ollama.is_old, ollama.can_think = True, False
    assert [ollama.client.write(Task(""), "1") for _ in range(2)] == ["Eight."] * 2 and ollama.asked == 3
    ollama.can_think = True
    assert [finding[:3] for finding in diagnostics._server(ollama.client)] == [("FAIL", "model server", ONLY_THINKS)]


def test_a_guess_that_gives_up_lets_the_model_go_on_loading(ollama):
    ollama.loaded.clear()
    with pytest.raises(ServerError, match="no reply in time"):
        ollama.client.write(Task(""), "1", never, 0.05)
    time.sleep(0.2)  # a client that hangs up at its deadline has done so by now
    ollama.loaded.set()
    eventually(lambda: ollama.was_hung_up_on is not None)
    assert not ollama.was_hung_up_on


@pytest.mark.parametrize(
    ("times", "advice"), [([0, 1], ""), ([0, 9, 9, 10], "OLLAMA_KEEP_ALIVE"), ([0, 9, 9, 18], "smaller model")]
)
def test_doctor_tells_a_model_that_was_unloaded_from_one_that_is_slow(ollama, monkeypatch, times, advice):
    monkeypatch.setattr(diagnostics, "time", SimpleNamespace(monotonic=iter(times).__next__))
    (found,) = diagnostics._server(ollama.client, 2.5)
    assert found.verdict == ("warn" if advice else "ok") and advice in found.remedy


def test_doctor_knows_that_ollama_listens_on_loopback():
    (found,) = diagnostics._server(Server(ServerSettings(url=f"http://127.0.0.1:{free_port()}")))
    assert found.verdict == "FAIL" and "OLLAMA_HOST" in found.remedy


def test_a_refused_password_is_not_tried_again_for_an_hour(journal, monkeypatch):
    def refuse():
        logins.append(now)
        raise GraphUnavailableError("Neo.ClientError.Security.Unauthorized")

    logins, mirror = [], mirroring.MirroredGraph(journal, SimpleNamespace(make_schema=refuse))
    monkeypatch.setattr(mirroring, "time", SimpleNamespace(monotonic=lambda: now))
    for now in range(0, 4000, 100):  # noqa: B007
        assert diagnostics._graph(mirror).seen == "refuses the password"
    assert logins == [0, 3600]
