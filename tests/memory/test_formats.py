"""What a release stored opens, whole, in every later one. Never edit a fixture: add one for a new version."""

import json
import sqlite3
from contextlib import closing

import pytest

from daemon.memory.migrations import MIGRATIONS
from daemon.memory.transfer import EXPORT_VERSION
from tests.rig import ROOT
from tests.rig.commands import export
from tests.rig.processes import chat, exported, mynah

FIXTURES = ROOT / "tests/fixtures"


def records(version):
    return [json.loads(line) for line in (FIXTURES / f"export-{version}.jsonl").read_text().splitlines()[1:]]


def assert_holds_the_sample(version):
    """A journal and an export of one version hold the same memories. A later format may add keys to them."""
    for held, wanted in zip(export("--user", "ann")[1:], records(version), strict=True):
        assert held.items() >= wanted.items()
    assert "blue pot" in chat("where's the spare key")[0]["reply"]


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_journal_of_each_version_opens(version, home):
    with (
        closing(sqlite3.connect(f"file:{FIXTURES}/journal-{version}.db?immutable=1", uri=True)) as fixture,
        closing(sqlite3.connect(home / "journal.db")) as copy,
    ):
        fixture.backup(copy)
    assert_holds_the_sample(version)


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
