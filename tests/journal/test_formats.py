"""What a release stored opens, whole, in every later one. Never edit a fixture: add one for a new version."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from daemon.cli.access import owning
from daemon.control.session import Session
from daemon.journal.export import EXPORT_VERSION
from daemon.journal.migrations import MIGRATIONS
from tests.rig import ROOT
from tests.rig.commands import export, run
from tests.rig.processes import chat, exported, mynah

FIXTURES = ROOT / "tests/fixtures"
EXPORT_OF = {5: 4, 6: 5, 7: 6}  # for each journal whose number is not that of its export
AS_A_RULE = {"week 1 0": "FREQ=WEEKLY;BYDAY=MO"}


def records(version):
    return [json.loads(line) for line in (FIXTURES / f"export-{version}.jsonl").read_text().splitlines()[1:]]


def assert_holds_the_sample(version):
    """A journal and an export of one version hold the same memories. A later format may add keys to them."""
    for held, wanted in zip(export("--user", "ann")[1:], records(version), strict=True):
        if repeat := wanted.pop("repeat", None):
            assert held["schedule"].endswith(AS_A_RULE[repeat])
        assert held.pop("annotation", {}).items() >= wanted.pop("annotation", {}).items()
        assert held.items() >= wanted.items()
    assert "blue pot" in chat("where's the spare key")[0]["reply"]


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_journal_of_each_version_opens(version, home):
    with (
        closing(sqlite3.connect(f"file:{FIXTURES}/journal-{version}.db?immutable=1", uri=True)) as fixture,
        closing(sqlite3.connect(home / "journal.db")) as copy,
    ):
        fixture.backup(copy)
    assert_holds_the_sample(EXPORT_OF.get(version, version))


@pytest.mark.parametrize("version", range(1, EXPORT_VERSION + 1))
def test_an_export_of_each_version_imports_without_loss(version):
    mynah("import", FIXTURES / f"export-{version}.jsonl")
    assert_holds_the_sample(version)


def test_an_import_does_not_bring_back_what_was_forgotten():
    mynah("import", FIXTURES / "export-1.jsonl")
    chat("forget the spare key")
    mynah("import", FIXTURES / "export-1.jsonl")
    assert "blue pot" not in json.dumps(exported())


def test_a_plain_notes_own_keys_are_still_ignored(tmp_path):
    (tmp_path / "notes.jsonl").write_text('{"text": "the rake is out", "kind": "chore", "person": 7, "due": "soon"}')
    mynah("import", "notes.jsonl")
    assert [record.keys() for record in exported()] == [{"id", "text", "at"}]


@pytest.mark.parametrize("way", ["export", "backup"])
def test_lists_schedules_events_and_messages_move_to_another_home(way, tmp_path, environ):
    def as_ann(app):
        session = Session(app)
        session.identify("ann")
        session.say("what time is it", datetime(2026, 3, 2, 9))
        return session

    with owning() as app:
        app.engines.llm, app.engines.extractor, ann = None, None, as_ann(app)
        for item in ("oat milk", "eggs", "rice"):
            ann.add_item("shopping", item)
        ann.remove_items("shopping", ["eggs"])
        ann.schedule("reminder", "the last friday of every month at six pm", "put the glass out")
        ann.schedule("timer", "forty minutes", "bread")
        ann.schedule("alarm", "every weekday at seven am")
        # Words that say nothing of an event, so that only its annotation can carry it over.
        ann.schedule("event", "june ninth at six pm", "what ho")
        ids = {each["kind"]: each["id"] for each in ann.scheduled()["scheduled"]}
        ann.reschedule(ids["reminder"], "skip")
        ann.reschedule(ids["timer"], "pause")
        ann.reschedule(ids["event"], "move", "june tenth")
        assert "Bob" in ann.say("tell bob that the van is booked")["reply"]
        scheduled = ann.scheduled()["scheduled"]
    assert [each["next"] for each in scheduled] == [
        None,  # the message
        None,  # the paused timer
        "2026-03-03T07:00:00",
        "2026-04-24T18:00:00",
        "2026-06-10T18:00:00",
    ]
    before = export()
    Path("out.jsonl").write_text(run("export").stdout)
    run("backup", "stick")

    environ({"MYNAH_HOME": tmp_path / "another"})
    run(*(("import", "out.jsonl") if way == "export" else ("restore", "stick")))
    assert export()[1:] == before[1:]
    with owning() as app:
        app.engines.llm, app.engines.extractor, ann = None, None, as_ann(app)
        assert ann.scheduled()["scheduled"] == scheduled
        assert [item["text"] for item in ann.lists("shopping")["lists"][0]["items"]] == ["oat milk", "rice"]
        assert "the van is booked" in Session(app).say("this is bob", datetime(2026, 3, 2, 10))["reply"]
