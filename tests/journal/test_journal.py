"""The journal's order and durability, and the stored formats."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.errors import MynahError
from daemon.journal.database import Database
from daemon.journal.records import Fact
from daemon.search.keywords import Keywords
from tests.rig.languages import en

AT = datetime(2026, 3, 2, 8, 15)


def test_every_commit_is_synced(journal):
    with journal.database.transaction() as connection:
        assert connection.execute("PRAGMA synchronous").fetchone()[0] == 2  # FULL


def test_a_transaction_sees_its_own_changes_and_no_other_thread_does(journal):
    with ThreadPoolExecutor(1) as other, journal.database.transaction():
        journal.record(Fact(text="a note", at=AT))
        assert (journal.all.count(), other.submit(journal.all.count).result()) == (1, 0)


@given(st.lists(st.integers(-1000, 1000), min_size=2, max_size=4))
def test_order_is_the_order_of_telling_whatever_the_clock_does(journal, hours):
    told = [journal.record(Fact(text="a note", at=AT + timedelta(hours=hour))) for hour in hours]
    assert sorted(journal.all.facts(memory.id for memory in told), key=lambda memory: memory.order) == told


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
def test_any_text_is_kept_exactly_and_is_a_harmless_query(journal, text):
    memory = journal.record(Fact(text=text, at=AT))
    assert journal.all.facts([memory.id])[0].text == text
    assert isinstance(Keywords(journal.all).search([*en.tokens.terms(text), text], 5), dict)


def test_a_journal_from_a_newer_mynah_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "new.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (tmp_path / "new.db").read_bytes()
    with pytest.raises(MynahError, match="newer Mynah"):
        Database(tmp_path / "new.db")
    assert [file.read_bytes() for file in tmp_path.glob("new.db*")] == [before]


def test_a_file_that_is_no_journal_is_refused_untouched(tmp_path):
    (tmp_path / "junk.db").write_bytes(b"junk" * 500)
    with pytest.raises(MynahError, match="can't be opened"):
        Database(tmp_path / "junk.db")
    assert (tmp_path / "junk.db").read_bytes() == b"junk" * 500
