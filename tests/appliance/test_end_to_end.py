"""`mynah run` as a process, on the virtual sound card."""

import os
import pty
import select
import signal
import subprocess
import time

from tests.rig import eventually
from tests.rig.processes import MYNAH, Daemon, chat, exported, mynah, status

STATEMENT = "I put the spare key under the blue pot"


def test_what_it_confirmed_survives_a_kill_and_reaches_neo4j(card, person, neo4j, tmp_path):
    log = tmp_path / "log"
    with Daemon(card, log) as box:
        assert "spare key" in person.hears(box.turn(person.says(STATEMENT)))
        box.process.send_signal(signal.SIGKILL)

    with Daemon(card, log) as box:
        assert "under the blue" in person.hears(box.turn(person.says("Where's the spare key")))
        assert "haven't told me" in person.hears(box.turn(person.says("Who is my dentist")))
        chat({"settle": True})
        box.process.terminate()
        assert box.process.wait(30) == 0

    triples = neo4j.cypher("MATCH (s:Entity)-[r:REL]->(o:Entity) RETURN s.name, r.type, o.name, r.utterance")
    assert any({"key", "blue"} <= set(f"{subject} {place}".split()) for subject, _, place, _ in triples), triples
    assert "No GPIO" in log.read_text()
    assert "spare" not in log.read_text()


def test_commands_go_through_the_running_daemon(card, tmp_path, environ):
    environ({"MYNAH_HOME": tmp_path / ("longer-than-a-socket-path-" * 5)})
    (tmp_path / "notes.jsonl").write_text('{"text": "the ladder is in the barn"}\n')
    with Daemon(card, tmp_path / "log"):
        environ({"MYNAH_MODELS": tmp_path / "none"})  # so only the daemon could do any of this
        mynah("import", "notes.jsonl")
        assert b"barn" in mynah("search", "ladder").stdout
        assert "barn" in chat("where is the ladder")[0]["reply"]
        assert [record["text"] for record in exported()] == ["the ladder is in the barn"]
        assert status()["memories"] == 1
        assert b"Another Mynah" in mynah("run", check=False, command=MYNAH).stderr


def test_talk_takes_a_key_for_the_button(card, person):
    keyboard, terminal = pty.openpty()
    shown = bytearray()

    def shows(text):
        while select.select([keyboard], [], [], 0)[0]:
            shown.extend(os.read(keyboard, 1000))
        return text in shown

    talk = subprocess.Popen([MYNAH, "talk"], stdin=terminal, stdout=terminal, env=os.environ | card.environment)
    try:
        eventually(lambda: shows(b"ready"))
        os.write(keyboard, b" ")
        eventually(lambda: shows(b"listening"))
        time.sleep(0.3)
        card.play(person.says(STATEMENT))
        os.write(keyboard, b" ")
        eventually(lambda: shows(b"Got it: you put the spare key"))
        os.write(keyboard, b"q")
        assert talk.wait(30) == 0
    finally:
        talk.kill()


def test_talk_is_typed_where_there_is_no_terminal_or_microphone():
    done = mynah("talk", stdin=f"{STATEMENT}\nwhere's the spare key\n".encode(), command=MYNAH)
    assert b"typed chat" in done.stderr
    assert b"under the blue pot" in done.stdout.splitlines()[1]
