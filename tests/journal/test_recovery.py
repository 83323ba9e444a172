"""Damage costs only what was damaged, and no recovery brings back what was withheld."""

import json
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest

from daemon.cli.access import owning
from daemon.journal.backups import rotation
from daemon.journal.backups.salvage import PAGE_BYTES
from daemon.journal.records import Fact, Kind, Triple
from daemon.llm import never
from tests.rig import ROOT, files_with
from tests.rig.commands import as_json, refusal, run, texts
from tests.rig.processes import MYNAH
from tests.rig.talk import MONDAY, Talk

TOLD = [f"crate {number} holds the jars marked q{number}z" for number in range(224)]
SECRET = "the gate word is marzipan"


@contextmanager
def the_box():
    with owning() as app:
        app.become_the_box()
        yield app


def fill(told=TOLD):
    with owning() as app, app.journal.transaction():
        facts = [app.journal.record(Fact(text=text, at=MONDAY)) for text in told]
        for fact in facts:
            app.journal.set_triples(fact, [Triple(fact.text, "is", "told")])
    return facts


def standing(app):
    return {fact.text for fact in app.journal.all.newest(Kind.FACT, 999)}


def pages_of(file, table, kind="leaf"):
    with closing(sqlite3.connect(file)) as journal:
        query = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path"
        return [row[0] for row in journal.execute(query, (table, kind))]


def damage(file, page, content=bytes(PAGE_BYTES)):
    """Gives what was told on that page."""
    with file.open("r+b") as opened:
        opened.seek(PAGE_BYTES * (page - 1))
        held = opened.read(PAGE_BYTES)
        opened.seek(PAGE_BYTES * (page - 1))
        opened.write(content)
    return {text for text in TOLD if text.encode() in held}


@pytest.mark.parametrize("place", [0, 3, -1])
def test_a_bad_page_costs_only_its_own_memories(home, place):
    fill()
    lost = damage(home / "journal.db", pages_of(home / "journal.db", "memories")[place])
    assert "`mynah run` salvages" in refusal("export")
    with the_box() as app:
        assert lost and standing(app) == {*TOLD} - lost
        assert all(map(app.journal.all.triples, app.journal.all.after()))
        assert "q120z" in Talk(app).answer("what does crate 120 hold")
        assert "may be missing" in app.notices.due(MONDAY)[0]
        app.journal.check()


@pytest.mark.parametrize("where", ["the header", "the schema", "the root"])
def test_no_memory_is_lost_with_a_page_that_only_leads_to_them(home, where):
    fill()
    file = home / "journal.db"
    pages = {"the schema": pages_of(file, "sqlite_schema"), "the root": pages_of(file, "memories", "internal")}
    damage(file, pages.get(where, [1])[0])
    with the_box() as app:
        assert standing(app) == {*TOLD}


def test_whatever_page_is_garbled_the_box_starts_with_all_that_was_on_the_others(home):
    fill()
    whole, chance = (home / "journal.db").read_bytes(), random.Random(1)
    for page in chance.sample(range(1, len(whole) // PAGE_BYTES + 1), 12):
        shutil.rmtree(home)
        home.mkdir()
        (home / "journal.db").write_bytes(whole)
        lost = damage(home / "journal.db", page, chance.randbytes(chance.choice([64, 512, PAGE_BYTES])))
        with the_box() as app:
            assert {*TOLD} - lost <= standing(app) <= {*TOLD}
            app.journal.check()


def test_erasing_a_salvaged_memory_leaves_what_remains_of_the_lost_ones(home):
    facts = fill([SECRET, *TOLD])
    with owning() as app:
        app.journal.set_clip(facts[100], b"OggS its only sound")
    page = next(page for page in pages_of(home / "journal.db", "memories") if facts[100].text in _told_on(home, page))
    lost = damage(home / "journal.db", page, b"\xff" * 16)
    with the_box() as app:
        assert standing(app) == {SECRET, *TOLD} - lost
    assert as_json("forget", facts[0].id)["not_yet_from"] == []
    assert not files_with(b"arzipan", home) and files_with(b"its only sound", home)
    assert all(files_with(text.encode(), *home.glob("damaged-*")) for text in lost)
    run("forget", "--everything", "--confirm", len(TOLD) - len(lost))
    assert not files_with(b"the jars", home) and not files_with(b"its only sound", home)


def _told_on(home, page):
    return (home / "journal.db").read_bytes()[PAGE_BYTES * (page - 1) : PAGE_BYTES * page].decode("latin-1")


def test_a_journal_that_an_older_release_set_aside_is_salvaged_before_anything_removes_it(home):
    (aside := home / "damaged-2026-03-02-090000").mkdir()
    shutil.copy(ROOT / "tests/fixtures/journal-3.db", aside / "journal.db")
    damage(aside / "journal.db", pages_of(aside / "journal.db", "memories_by_at")[0])
    salvaged = texts()
    shutil.rmtree(home)
    home.mkdir()
    shutil.copy(ROOT / "tests/fixtures/journal-3.db", home / "journal.db")
    assert salvaged and salvaged == texts()


def test_a_home_with_no_second_disk_outlives_a_bad_page_and_is_not_reproached(home):
    fill()
    with the_box() as app:
        app.storage.rotation.catch_up()
        assert app.notices.due(MONDAY + timedelta(days=999)) == []
    assert as_json("status")["backup"]["on_own_disk"]
    assert damage(home / "journal.db", pages_of(home / "journal.db", "memories")[2])
    with the_box() as app:
        app.storage.rotation.catch_up()
        assert standing(app) == {*TOLD}


def test_a_large_journal_is_copied_to_its_own_card_seldom_and_erased_from_at_once(home, monkeypatch):
    secret, _ = fill([SECRET, TOLD[0]])
    monkeypatch.setattr(rotation, "FREELY_COPIED_BYTES", -rotation.BYTES_A_DAY)
    with owning() as app:
        app.storage.rotation.catch_up()
    fill(TOLD[1:2])
    assert as_json("forget", secret.id)["not_yet_from"] == []
    assert not files_with(b"arzipan", home) and not files_with(TOLD[1].encode(), home / "backups")


def test_the_copy_on_the_card_is_erased_from_until_a_second_disk_takes_over(home, tmp_path, environ):
    secret, _ = fill([SECRET, TOLD[0]])
    with owning() as app:
        app.storage.rotation.catch_up()
    environ({"MYNAH_BACKUP_FOLDER": tmp_path / "ssd"})
    run("forget", secret.id)
    assert not files_with(b"arzipan", home) and files_with(b"crate", home / "backups")
    (tmp_path / "ssd").mkdir()
    with owning() as app:
        app.storage.rotation.catch_up()
    assert files_with(b"crate", tmp_path / "ssd") and not files_with(b"crate", home / "backups")


def test_an_emptied_backup_folder_is_filled_again(app_with_ssd, ssd):
    for copy in list(ssd.iterdir()):
        shutil.rmtree(copy)
    app_with_ssd.storage.rotation.advance(never)
    assert files_with(b"crate", ssd / "latest")


@pytest.fixture
def app_with_ssd(ssd):
    fill(TOLD[:1])
    with owning() as app:
        app.storage.rotation.catch_up()
        yield app


def test_a_damaged_backup_gives_what_can_be_read_of_it(home, tmp_path, environ):
    fill()
    run("backup", "stick")
    lost = damage(tmp_path / "stick/journal.db", pages_of(tmp_path / "stick/journal.db", "memories")[0])
    environ({"MYNAH_HOME": tmp_path / "new"})
    run("restore", "stick")
    assert {*texts()} == {*TOLD} - lost


@pytest.mark.parametrize("loss", ["a page", "the file", "put back from the backup"])
def test_what_was_withheld_after_the_last_backup_stays_so(home, ssd, loss):
    erased, hidden, private, corrected, _ = fill([SECRET, "the safe opens with nougat", *TOLD[:3]])
    with owning() as app:
        app.storage.rotation.catch_up()
        app.storage.eraser.erase_now([erased], MONDAY)
        app.storage.eraser.forget([hidden], MONDAY)
        app.journal.give(private, "ann", private=True)
        app.journal.supersede(corrected, app.journal.record(replace(corrected, id="", text="crate 1 is empty")))
    if loss == "a page":
        damage(home / "journal.db", pages_of(home / "journal.db", "memories")[0])
    elif loss == "the file":
        (home / "journal.db").unlink()
    else:
        shutil.copy(ssd / "latest/journal.db", home / "journal.db")
    with the_box() as app:
        app.storage.housekeeping.advance()
        app.storage.rotation.catch_up()
        assert {fact.text for fact in app.journal.view("bob").newest(Kind.FACT, 9)} == {corrected.text, TOLD[2]}
        assert app.journal.view("ann").facts([private.id])
        assert not Talk(app)("what does crate 1 hold").known
    assert not files_with(b"arzipan", home, ssd)
    assert loss == "put back from the backup" or not files_with(b"nougat", home, ssd)


def test_what_was_brought_back_is_not_forgotten_again_by_a_recovery(home):
    (fact,) = fill([SECRET])
    with owning() as app:
        app.storage.eraser.forget([fact], MONDAY)
        app.storage.rotation.catch_up()
        app.storage.eraser.restore([fact])
    damage(home / "journal.db", pages_of(home / "journal.db", "memories_by_at")[0])
    with the_box() as app:
        app.storage.rotation.catch_up()
        assert standing(app) == {SECRET}


def test_a_damaged_ledger_is_made_again(home):
    (fact,) = fill([SECRET])
    run("forget", fact.id)
    (home / "ledger.db").write_bytes(b"junk" * 4096)
    with owning() as app:
        assert app.journal.ledger.mark(fact.id).erased


@pytest.mark.parametrize(
    ("trouble", "cause"), [("mount -o remount,ro disk", "read-only"), ("cat /dev/zero > disk/filler", "full")]
)
def test_a_disk_that_takes_nothing_is_named_and_still_gives_a_copy(home, tmp_path, trouble, cause):
    fill([SECRET])
    script = f"""
        mkdir disk; mount -t tmpfs -o size=2m none disk; cp -r '{home}'/. disk; {trouble}; export MYNAH_HOME=$PWD/disk
        '{MYNAH}' lists add shopping milk 2> refusal; '{MYNAH}' backup stick > said & '{MYNAH}' export; wait
    """
    done = subprocess.run(["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script], capture_output=True)
    assert json.loads(done.stdout.splitlines()[1])["text"] == SECRET and files_with(b"marzipan", tmp_path / "stick")
    assert f"its disk is {cause}" in (tmp_path / "refusal").read_text()
