"""`mynah doctor --report`."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from daemon.cli import bug_report, doctor
from daemon.settings import keys
from tests.rig import free_port
from tests.rig.boards import PI_5
from tests.rig.commands import run
from tests.rig.processes import chat

# Each begins "zq", which nothing else in a report does.
SAID = [
    "this is zqamara",
    "the zqnecklace is in the zqbarn",
    "keep this private: my pin is zq4821",
    "add zqmilk to the zqshopping list",
    "remind me to call zqdentist tomorrow at ten",
    "where is the zqtest",
]


@pytest.fixture(autouse=True)
def _a_pi(machine, pins, environ, monkeypatch):
    PI_5.lay_out(machine)
    environ({"MYNAH_AUDIO_INPUT": "absent", "MYNAH_AUDIO_OUTPUT": "absent"})
    monkeypatch.setattr(doctor, "broken_files", lambda _: [])  # hashing every model is slow


def test_it_describes_the_box_and_holds_no_memory_or_secret(tmp_path, environ):
    environ({"MYNAH_HOME": tmp_path / "zq ann's/zq home"})
    chat(*SAID)
    assert "zqnecklace" in run("export").stdout
    private = {
        "neo4j.uri": f"bolt://127.0.0.1:{free_port()}",
        "neo4j.user": "zquser",
        "neo4j.password": "zqpassword",
        "neo4j.database": "zqdatabase",
        "server.url": f"http://127.0.0.1:{free_port()}/zqtoken/v1",
        "server.model": "zqmodel",
        "server.key": "zqkey",
        "memory.names": "zqimani",
        "memory.aliases": "zqbeast=zqtractor",
        "page.names": "zqhouse",
        "page.address": "127.0.0.1",
        "backup.folder": tmp_path / "zq ann's zqdisk",
        "model.voice": tmp_path / "zq ann's zqvoice.onnx",
        "emergency.number": "5550199",
    }
    assert {tuple(name.split(".")) for name in private} <= set(keys())
    run("set", *(f"{name}={value}" for name, value in private.items()), "preset=respeaker", "page.enabled=true")
    assert "zq" in run("doctor", "--report", succeeds=False).stdout
    report = Path("mynah-report.txt").read_text()
    assert not re.search(rf"(?i)zq|5550199|127\.0\.0\.1|{tmp_path}|{Path.home()}/", report), report
    assert all(f"{name} = <hidden>" in report for name in private)
    for fact in ("Raspberry Pi 5", "GPIO chip: 15", "preset = respeaker", "no respeaker-2mic overlay", "FAIL  Neo4j"):
        assert fact in report
    assert Path("mynah-report.txt").stat().st_mode & 0o777 == 0o644


@pytest.mark.parametrize(
    ("file", "content", "says"),
    [("config.toml", "zqpassword = 'zqsecret'", "can't be read"), ("journal.db", "zqnecklace " * 99, "FAIL  doctor")],
    ids=["settings", "journal"],
)
def test_it_is_written_though_the_home_cannot_be_opened(home, file, content, says):
    (home / file).write_text(content)
    run("doctor", "--report", "mine.txt", succeeds=False)
    report = Path("mine.txt").read_text()
    assert says in report and "Raspberry Pi 5" in report and "zq" not in report


def test_a_damaged_row_is_not_quoted():
    with closing(sqlite3.connect(":memory:")) as journal, pytest.raises(sqlite3.Error, match="zq") as damage:
        journal.execute("SELECT CAST(? AS TEXT) AS text", [b"zqnecklace\n zqbarn\xff"]).fetchall()
    assert "zq" not in bug_report.compose(None, [f"FAIL  backup disk: {damage.value}"], {})


def test_a_file_that_cannot_be_written_is_named(home):
    (home / "config.toml").write_text("[")
    assert "can't be written" in run("doctor", "--report", "nowhere/mine.txt", succeeds=False).stderr
