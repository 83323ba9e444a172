"""Backups, restores, and a journal that is damaged or lost."""

import shutil
from datetime import datetime, timedelta

import pytest

from daemon.appliance.events import State
from daemon.cli.access import owning
from daemon.llm import never
from tests.rig import files_with
from tests.rig.processes import exported, mynah

AT = datetime(2026, 3, 2, 8, 15)
TOLD = ["the gate word is marzipan", "the hose is in the shed"]


def back_up(parts, *told):
    memories = [parts.journal.record(text, AT) for text in told]
    parts.rotation.retry_now()
    parts.rotation.advance(never)
    return memories


def held(parts):
    return sorted(memory.text for memory in parts.journal.select("true"))


def test_a_backup_moves_memories_clips_and_settings_to_a_new_box(home, tmp_path, environ):
    (home / "config.toml").write_text("[audio]\nchimes = false\n")
    with owning() as parts:
        parts.journal.set_clip(parts.journal.record(TOLD[0], AT), b"opus")
        mynah("backup", "stick")  # while the home is in use
    before = exported()
    assert b"not empty" in mynah("backup", "stick", check=False).stderr
    environ({"MYNAH_HOME": tmp_path / "new"})
    assert b"1 memories added" in mynah("restore", "stick").stdout
    assert exported() == before
    assert "chimes" in (tmp_path / "new/config.toml").read_text()
    assert b"not a backup" in mynah("restore", ".", check=False).stderr


def test_a_restore_keeps_what_is_newer_and_brings_back_nothing_forgotten():
    with owning() as parts:
        secret = parts.journal.record(TOLD[0], AT)
        mynah("backup", "stick")
        parts.journal.forget(secret, AT)
        parts.journal.record(TOLD[1], AT)
    mynah("restore", "stick")
    assert [record["text"] for record in exported()] == ["", TOLD[1]]


def test_old_copies_are_pruned_and_the_rest_lose_what_was_erased(ssd):
    with owning() as parts:
        secret, _ = back_up(parts, *TOLD)
        for day in range(1, 10):
            shutil.copytree(ssd / "latest", ssd / f"daily-2020-01-0{day}")
        parts.journal.forget(secret, AT)
        parts.journal.erase([secret])
        back_up(parts)
        assert parts.rotation.up_to_date
    assert len(list(ssd.glob("daily-*"))) == 7 and not (ssd / "daily-2020-01-03").exists()
    assert files_with(b"marzipan", ssd) == []
    assert len(files_with(b"the hose", ssd)) == 9


def test_nothing_is_written_while_the_disk_is_away_and_it_catches_up_after(ssd):
    with owning() as parts:
        ssd.rmdir()
        back_up(parts, *TOLD)
        assert "plugged in" in parts.rotation.failure and not ssd.exists()
        ssd.mkdir()
        back_up(parts)
        assert parts.rotation.failure is None and files_with(b"the hose", ssd / "latest")


def test_a_press_interrupts_a_copy_and_leaves_the_last_one_whole(ssd):
    with owning() as parts:
        back_up(parts, TOLD[0])
        before = (ssd / "latest/journal.db").read_bytes()
        with parts.journal.database.transaction():
            for number in range(3000):
                parts.journal.record(f"note {number}", AT)
        parts.rotation.retry_now()
        assert parts.rotation.advance(lambda: True)
    assert [file.read_bytes() for file in (ssd / "latest").iterdir()] == [before]


@pytest.mark.parametrize("damage", ["missing", "empty", "overwritten", "torn"])
def test_a_lost_journal_is_restored_and_the_box_says_since_when_it_may_lack(ssd, home, damage):
    with owning() as parts:
        back_up(parts, *TOLD)
        home_id = parts.journal.home_id
    whole = (home / "journal.db").read_bytes()
    (home / "journal.db").unlink()
    if damage != "missing":
        left = {"empty": b"", "overwritten": b"junk" * 4096, "torn": whole[:8192] + b"\xff" * (len(whole) - 8192)}
        (home / "journal.db").write_bytes(left[damage])
    with owning() as parts:
        parts.recover()
        back_up(parts, "said since")
        assert held(parts) == ["said since", *TOLD]
        assert parts.journal.home_id == home_id
        (notice,) = parts.notices.due(datetime.now())
        assert "after" in notice and f"{datetime.now():%B}" in notice
        assert parts.notices.due(datetime.now()) == []
    assert len(list(home.glob("damaged-*/journal.db"))) == (damage in ("overwritten", "torn"))


def test_with_no_backup_what_can_be_read_of_a_damaged_journal_is_kept(home):
    with owning() as parts:
        for text in TOLD:
            parts.journal.record(text, AT)
        ((page,),) = parts.journal.database.read("SELECT rootpage FROM sqlite_schema WHERE name = 'memories_by_at'")
    with (home / "journal.db").open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(b"\xff" * 4096)
    with owning() as parts:
        parts.recover()
        assert held(parts) == TOLD
        assert "damaged" in parts.notices.due(AT)[0]


def test_another_homes_backups_are_neither_overwritten_nor_taken_in(ssd, tmp_path, environ):
    with owning() as parts:
        back_up(parts, TOLD[0])
    environ({"MYNAH_HOME": tmp_path / "other"})
    with owning() as parts:
        back_up(parts, TOLD[1])
        assert "another home" in parts.rotation.failure
        assert held(parts) == [TOLD[1]] and files_with(b"the hose", ssd) == []
    mynah("restore", ssd)
    with owning() as parts:
        back_up(parts)
        assert parts.rotation.up_to_date and held(parts) == TOLD


@pytest.mark.parametrize("warn", [True, False])
def test_two_days_with_no_backup_are_mentioned_once_a_day(environ, warn):
    environ({"MYNAH_BACKUP_WARN": warn})
    with owning() as parts:
        parts.journal.record(TOLD[0], AT)
        said = [len(parts.notices.due(AT + timedelta(hours=hours))) for hours in (47, 49, 50, 73)]
    assert said == [0, warn, 0, warn]


def test_the_box_says_a_notice_after_its_reply_and_shows_a_fault(start, person):
    with start() as box:
        box.parts.journal.record(TOLD[0], datetime.now() - timedelta(days=3))
        box.speak(person.says("the ladder is in the garden"))
        box.reaches(State.FAULT)
        assert box.replies[0].startswith("Got it") and "backup" in box.replies[1]
