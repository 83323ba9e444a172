"""Orders that are passed on. `benchmarks.home_assistant` does the same with the real one."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from daemon.system import home_assistant
from tests.rig.languages import en

ORDER = "turn off the hall light"
DONE = json.dumps({"response": {"speech": {"plain": {"speech": "Turned off the light"}}}}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append((self.path, self.headers["Authorization"], sent))
        status, body, delay_s = self.server.reply
        time.sleep(delay_s)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def house(home, environ):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.reply = [], (200, DONE, 0)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        environ({"MYNAH_HOME_ASSISTANT_URL": url, "MYNAH_HOME_ASSISTANT_TOKEN": "sesame"})
        yield server
        server.shutdown()


def test_an_order_that_it_does_not_serve_is_passed_on_and_the_reply_is_spoken(house, talk):
    assert talk(f"this is ann {ORDER}").reply == "Turned off the light"
    sent = {"text": ORDER, "language": "en", "agent_id": "conversation.home_assistant"}
    assert house.received == [("/api/conversation/process", "Bearer sesame", sent)]


def test_nothing_else_is_sent(house, talk, session):
    talk("the hall light needs a new bulb")
    talk("what does the hall light need")
    talk("where is my passport")
    talk("set a timer for five minutes")
    talk(f"{ORDER} and keep this private")
    session.ask(ORDER)
    assert house.received == []


@pytest.mark.parametrize("reply", [(401, b"", 0), (307, b"", 0), (200, b"<html>", 0), (200, b"[]", 0), (200, DONE, 1)])
def test_it_does_not_claim_what_it_was_not_told(house, talk, reply, monkeypatch, caplog):
    monkeypatch.setattr(home_assistant, "WAIT_S", 0.3)
    house.reply = reply
    assert talk(ORDER).reply == en.phrases.no_home_assistant
    assert len(house.received) == 1 and "hall" not in caplog.text and "sesame" not in caplog.text
