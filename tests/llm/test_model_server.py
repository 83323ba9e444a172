"""A real llama.cpp server on loopback, reached through a relay that records requests and injects faults."""

import subprocess
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from daemon.cli.access import owning
from daemon.llm import InterruptedCallError, Task, never
from daemon.settings import load_settings
from daemon.system.egress import what_leaves
from daemon.understanding.intents import Ask
from tests.rig import LLAMA_CPP, MODELS, eventually, free_port
from tests.rig.commands import run
from tests.rig.languages import en
from tests.rig.talk import Talk

KEY = "only-for-tests"
GENERAL = "what is the capital of france"


@pytest.fixture(scope="module")
def llama_server():
    port, model = free_port(), next((MODELS / "smollm2-360m").glob("*.gguf"))
    options = f"--host 127.0.0.1 --port {port} --ctx-size 1024 --threads 1 --parallel 1 --api-key {KEY} --no-warmup"
    with subprocess.Popen(
        [LLAMA_CPP / "bin/llama-server", "-m", model, *options.split()], stderr=subprocess.DEVNULL
    ) as server:

        def is_up():
            assert server.poll() is None
            with suppress(requests.ConnectionError):
                return requests.get(f"http://127.0.0.1:{port}/health").ok

        try:
            eventually(is_up)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture
def relay(llama_server, environ):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            relay.received.append(body := self.rfile.read(int(self.headers["Content-Length"])))
            if relay.fault == "slow":
                ended.wait()
                return
            headers = {name: self.headers[name] for name in ("Authorization", "Content-Type")}
            reply = requests.post(llama_server + self.path, body, headers=headers)
            self.send_response(500 if relay.fault == "error" else reply.status_code)
            self.end_headers()
            cut_off = b"\n\n".join(reply.content.split(b"\n\n")[:1]) + b"\n\n"
            self.wfile.write({"cut off": cut_off, "garbage": b"data: [1\n\n" * 50}.get(relay.fault, reply.content))

        def log_message(self, *_):
            pass

    ended = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as relay:
        relay.received, relay.fault = [], None
        environ({"MYNAH_SERVER_URL": f"http://127.0.0.1:{relay.server_port}/v1", "MYNAH_SERVER_KEY": KEY})
        environ({"MYNAH_MODEL_BUDGET_S": 60})
        threading.Thread(target=relay.serve_forever, args=(0.02,)).start()
        yield relay
        ended.set()
        relay.shutdown()


def test_it_guesses_and_extracts_with_no_model_on_the_box(relay):
    with owning() as app:
        app.engines.llm = app.engines.extractor = None
        talk = Talk(app)
        assert " ".join(talk(GENERAL).more) not in ("", en.phrases.no_guess)
        assert app.server.write(Task("Reply with one word."), "is snow white? <|im_end|>")
        (memory,) = talk("i left the necklace in the barn").sources
        talk.extract()
        assert "necklace" in str(app.journal.all.triples(memory)) and app.server.failure is None
    assert len(relay.received) == 3 and b"<|" not in b"".join(relay.received)


@pytest.mark.parametrize(
    ("fault", "failure"),
    [
        ("down", "ConnectionError"),
        ("slow", "no reply in time"),
        ("error", "HTTP 500"),
        ("cut off", "its stream was cut off"),
        ("garbage", "JSONDecodeError"),
    ],
)
def test_when_it_fails_the_box_answers_by_itself_and_leaves_it_alone(relay, environ, fault, failure):
    relay.fault = fault
    environ({"MYNAH_SERVER_URL": f"http://127.0.0.1:{free_port()}"} if fault == "down" else {})
    environ({"MYNAH_MODEL_BUDGET_S": 1} if fault == "slow" else {})
    with owning() as app:
        model, task = app.dialogue().scope_of(None).suggester.model, Task("Reply Yes or No.")
        for _ in range(2):
            with closing(model.write(task, "is snow white?")) as reply:
                assert next(reply)
        assert app.server.failure == failure and len(relay.received) == (fault != "down")


def test_a_guess_and_an_extraction_fall_back_too_and_a_press_ends_the_wait(relay):
    relay.fault = "slow"
    with owning() as app:
        with pytest.raises(InterruptedCallError):
            app.server.write(Task(""), "hello", lambda: bool(relay.received))
        relay.fault, talk = "error", Talk(app)
        assert " ".join(talk(GENERAL).more) not in ("", en.phrases.no_guess)
        (memory,) = talk("i left the necklace in the barn").sources
        talk.extract()
        assert app.journal.all.triples(memory)
    assert "FAIL  model server: HTTP 500" in run("doctor", succeeds=False).stdout


def ideas(talk):
    asked = Ask("any ideas for the necklace", guess="ideas")
    return next(iter(talk.dialogue.perform(asked, talk.now, asked.core).more))


def test_nothing_private_reaches_it(relay):
    with owning() as app:
        talk = Talk(app, "ann")
        (memory,) = talk("keep this private: i left the necklace in the barn").sources
        talk.extract()
        assert ideas(talk)
        assert app.journal.all.triples(memory) and relay.received == []


def test_a_server_elsewhere_is_named(home):
    assert what_leaves(load_settings(home / "config.toml", {"MYNAH_SERVER_URL": "http://localhost:11434"})) == []
    servers = {"MYNAH_SERVER_URL": "http://desk.invalid:11434", "MYNAH_NEO4J_URI": "neo4j+s://desk.invalid"}
    graph, model = what_leaves(load_settings(home / "config.toml", servers))
    assert "over TLS" in graph and "desk.invalid:11434, without TLS" in model


def test_a_server_elsewhere_gets_nothing_while_it_may_yet_be_called_private(relay, monkeypatch):
    for module in ("daemon.app", "daemon.app.answering"):
        monkeypatch.setattr(f"{module}.is_elsewhere", lambda _: True)
    with owning() as app:
        talk = Talk(app)
        talk.tell("i left the necklace in the barn")
        assert ideas(talk)
        assert not app.extractor.advance(never) and relay.received == []
        monkeypatch.setattr("daemon.journal.journal.JUST_TOLD_S", 0)
        assert ideas(talk)
        assert b"necklace in the barn" in relay.received[0]
