"""Backups, restores, and a journal that is damaged or lost."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from daemon.appliance.events import State
from daemon.cli.access import owning
from daemon.journal import database, migrations
from daemon.journal.records import Fact
from daemon.llm import never
from tests.rig import files_with
from tests.rig.killed import kill_at
from tests.rig.processes import exported, mynah

AT = datetime(2026, 3, 2, 8, 15)
TOLD = ["the gate word is marzipan", "the hose is in the shed"]


def back_up(app, *told):
    memories = [app.journal.record(Fact(text=text, at=AT)) for text in told]
    app.storage.rotation.retry_now()
    app.storage.rotation.advance(never)
    return memories


def held(app):
    return sorted(memory.text for memory in app.journal.all.after())


def test_a_backup_moves_memories_clips_and_settings_to_a_new_box(home, tmp_path, environ):
    (home / "config.toml").write_text("[audio]\nchimes = false\n")
    with owning() as app:
        app.journal.set_clip(app.journal.record(Fact(text=TOLD[0], at=AT)), b"opus")
        mynah("backup", "stick")  # while the home is in use
    before = exported()
    assert b"not empty" in mynah("backup", "stick", check=False).stderr
    environ({"MYNAH_HOME": tmp_path / "new"})
    assert b"1 memories added" in mynah("restore", "stick").stdout
    assert exported() == before
    assert "chimes" in (tmp_path / "new/config.toml").read_text()
    assert b"not a backup" in mynah("restore", ".", check=False).stderr


def test_a_restore_keeps_what_is_newer_and_brings_back_nothing_forgotten():
    with owning() as app:
        secret = app.journal.record(Fact(text=TOLD[0], at=AT))
        mynah("backup", "stick")
        app.storage.eraser.forget([secret], AT)
        app.journal.record(Fact(text=TOLD[1], at=AT))
    mynah("restore", "stick")
    assert [record["text"] for record in exported()] == ["", TOLD[1]]


def test_old_copies_are_pruned_and_the_rest_lose_what_was_erased(ssd):
    with owning() as app:
        secret, _ = back_up(app, *TOLD)
        for day in range(1, 10):
            shutil.copytree(ssd / "latest", ssd / f"daily-2020-01-0{day}")
        app.storage.eraser.erase_now([secret], AT)
        back_up(app)
        assert app.storage.rotation.up_to_date
    assert len(list(ssd.glob("daily-*"))) == 7 and not (ssd / "daily-2020-01-03").exists()
    assert files_with(b"marzipan", ssd) == []
    assert len(files_with(b"the hose", ssd)) == 9


@pytest.mark.parametrize(
    ("obstacle", "removal"),
    [
        ("BEGIN; SELECT count(*) FROM memories", "COMMIT"),
        ("PRAGMA journal_mode = WAL; BEGIN; SELECT count(*) FROM memories", "COMMIT"),
        ("PRAGMA user_version = 99", f"PRAGMA user_version = {len(migrations.MIGRATIONS)}"),
    ],
    ids=["being read", "being read, with a log", "of a newer format"],
)
def test_a_healthy_copy_that_cannot_be_erased_from_is_kept_and_scrubbed_later(ssd, monkeypatch, obstacle, removal):
    monkeypatch.setattr(database, "BUSY_MS", 10)
    with owning() as app:
        secret, _ = back_up(app, *TOLD)
        copy = shutil.copytree(ssd / "latest", ssd / "daily-2020-01-01")
        with closing(sqlite3.connect(copy / "journal.db", isolation_level=None)) as other_program:
            other_program.executescript(obstacle)
            app.storage.eraser.erase_now([secret], AT)
            back_up(app)
            assert "tried again" in app.storage.rotation.failure and not app.storage.rotation.up_to_date
            other_program.execute(removal)
        assert files_with(b"the hose", copy) and not files_with(b"marzipan", ssd / "latest")
        back_up(app)
        assert app.storage.rotation.up_to_date
    assert files_with(b"marzipan", ssd) == [] and files_with(b"the hose", copy)


def test_a_backup_or_a_restore_that_was_killed_works_the_next_time_and_tidies_up(tmp_path, environ):
    stick, new = tmp_path / "stick", tmp_path / "new"
    with owning() as app:
        app.journal.record(Fact(text=TOLD[0], at=AT))
    kill_at("daemon.journal.backups.copies.sync", "backup", stick)
    assert any(stick.iterdir())
    mynah("backup", stick)
    assert [file.name for file in stick.iterdir()] == ["journal.db"]
    environ({"MYNAH_HOME": new})
    kill_at("daemon.control.transfer.merge", "restore", stick)
    assert any(new.glob("restoring-*"))
    assert b"1 memories added" in mynah("restore", stick).stdout and not any(new.glob("restoring-*"))


def test_nothing_is_written_while_the_disk_is_away_and_it_catches_up_after(ssd):
    with owning() as app:
        ssd.rmdir()
        back_up(app, *TOLD)
        assert "plugged in" in app.storage.rotation.failure and not ssd.exists()
        ssd.mkdir()
        back_up(app)
        assert app.storage.rotation.failure is None and files_with(b"the hose", ssd / "latest")


def test_a_press_interrupts_a_copy_and_leaves_the_last_one_whole(ssd):
    with owning() as app:
        back_up(app, TOLD[0])
        before = (ssd / "latest/journal.db").read_bytes()
        with app.journal.transaction():
            for number in range(3000):
                app.journal.record(Fact(text=f"note {number}", at=AT))
        app.storage.rotation.retry_now()
        assert app.storage.rotation.advance(lambda: True)
    assert [file.read_bytes() for file in (ssd / "latest").iterdir()] == [before]


@pytest.mark.parametrize("damage", ["missing", "empty", "overwritten", "torn"])
def test_a_lost_journal_is_restored_and_the_box_says_since_when_it_may_lack(ssd, home, damage):
    with owning() as app:
        back_up(app, *TOLD)
        home_id = app.journal.home_id
    whole = (home / "journal.db").read_bytes()
    (home / "journal.db").unlink()
    if damage != "missing":
        left = {"empty": b"", "overwritten": b"junk" * 4096, "torn": whole[:8192] + b"\xff" * (len(whole) - 8192)}
        (home / "journal.db").write_bytes(left[damage])
    with owning() as app:
        app.become_the_box()
        back_up(app, "said since")
        assert held(app) == ["said since", *TOLD]
        assert app.journal.home_id == home_id
        (notice,) = app.notices.due(datetime.now())
        assert "after" in notice and f"{datetime.now():%B}" in notice
        assert app.notices.due(datetime.now()) == []
    assert len(list(home.glob("damaged-*/journal.db"))) == (damage in ("overwritten", "torn"))


def test_with_no_backup_what_can_be_read_of_a_damaged_journal_is_kept(home):
    with owning() as app:
        for text in TOLD:
            app.journal.record(Fact(text=text, at=AT))
        ((page,),) = app.journal.database.read("SELECT rootpage FROM sqlite_schema WHERE name = 'memories_by_at'")
    with (home / "journal.db").open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(b"\xff" * 4096)
    with owning() as app:
        app.become_the_box()
        assert held(app) == TOLD
        assert "damaged" in app.notices.due(AT)[0]


def test_another_homes_backups_are_neither_overwritten_nor_taken_in(ssd, tmp_path, environ):
    with owning() as app:
        back_up(app, TOLD[0])
    environ({"MYNAH_HOME": tmp_path / "other"})
    with owning() as app:
        back_up(app, TOLD[1])
        assert "another home" in app.storage.rotation.failure
        assert held(app) == [TOLD[1]] and files_with(b"the hose", ssd) == []
    mynah("restore", ssd)
    with owning() as app:
        back_up(app)
        assert app.storage.rotation.up_to_date and held(app) == TOLD


@pytest.mark.parametrize("warn", [True, False])
def test_two_days_with_no_backup_are_mentioned_once_a_day(environ, warn):
    environ({"MYNAH_BACKUP_WARN": warn})
    with owning() as app:
        app.journal.record(Fact(text=TOLD[0], at=AT))
        said = [len(app.notices.due(AT + timedelta(hours=hours))) for hours in (47, 49, 50, 73)]
    assert said == [0, warn, 0, warn]


def test_the_box_says_a_notice_after_its_reply_and_shows_a_fault(start, person, ssd):
    ssd.rmdir()
    with start() as box:
        box.app.journal.record(Fact(text=TOLD[0], at=datetime.now() - timedelta(days=3)))
        box.speak(person.says("the ladder is in the garden"))
        box.reaches(State.FAULT)
        assert box.replies[0].startswith("Got it") and "backup" in box.replies[1]
