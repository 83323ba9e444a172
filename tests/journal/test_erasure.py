"""Once erased, the words are in no file of the box's."""

import logging
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest

from daemon.cli.access import owning
from daemon.documents.passages import Cut
from daemon.errors import MynahError
from daemon.journal import database
from daemon.journal.records import Document, Fact, Kind, Passage, Reminder, Triple
from daemon.system import units
from daemon.times.recurrence import Schedule
from tests.rig import ROOT, eventually, files_with
from tests.rig.commands import as_json, export, refusal, run, texts
from tests.rig.talk import MONDAY, Talk

SECRET = "the gate word is marzipan"
CLIP = b"OggS the sound of it"


def traces(*folders):
    return [file for content in (b"arzipan", b"MRSPN", CLIP) for file in files_with(content, *folders)]


def keep_the_secret(app):
    memory = app.journal.record(Fact(text=SECRET, at=MONDAY))
    app.journal.set_clip(memory, CLIP)
    app.journal.record(Fact(text="the hose is in the shed", at=MONDAY))
    return memory


def test_a_day_after_a_spoken_forget_with_extraction_still_queued(home, ssd, caplog):
    caplog.set_level(logging.DEBUG)
    with owning() as app:
        talk, memory = Talk(app), keep_the_secret(app)
        talk("who sells marzipan")
        assert "marzipan" in talk.answer("what is the gate word")
        app.storage.topics.save()
        app.storage.rotation.catch_up()
        assert traces(home) and traces(ssd)
        talk("forget that the gate word is marzipan")
        talk.then("where is the marzipan")
    assert "marzipan" not in str(export())
    with owning() as app:
        talk = Talk(app)
        assert not talk("what is the gate word", days=2).sources
        app.writer.settle()
        assert "gate" not in talk("what were we talking about").reply
        assert memory.id not in app.search.vectors.search(SECRET, 5) and not talk.stores.graph.edges(["marzipan"])
        assert traces(home, ssd) == [] and "marzipan" not in caplog.text


def test_at_once_from_a_command_and_from_an_absent_ssd_when_it_returns(home, ssd, tmp_path):
    with owning() as app:
        memory = keep_the_secret(app)
        app.journal.set_triples(memory, [Triple("gate word", "is", "marzipan")])
        app.storage.rotation.catch_up()
    run("entity", "rename", "marzipan", "sweet")
    Path("before.jsonl").write_text(run("export").stdout)
    run("backup", "stick")
    shutil.copytree(ssd / "latest", home / "damaged-2026-03-02")
    shutil.copytree(ssd / "latest", ssd / "daily-2020-01-01")
    with (ssd / "daily-2020-01-01/journal.db").open("r+b") as torn:
        torn.write(b"junk" * 100)
    ssd.rename(tmp_path / "away")

    assert as_json("forget", memory.id)["not_yet_from"] == ["the backups"]
    assert traces(home) == [] and traces(tmp_path / "away")
    (tmp_path / "away").rename(ssd)
    run("import", "before.jsonl")
    run("restore", "stick")
    with owning() as app:
        app.storage.rotation.catch_up()
    assert traces(home, ssd) == [] and texts() == ["the hose is in the shed"] and files_with(b"the hose", ssd)


def give_neo4j_the_secret():
    with owning() as app:
        # Neo4j packs a short text into five bits a letter, where no scan would find it.
        memory = app.journal.record(
            Fact(text=f"{SECRET}, and it opens the side gate and the one by the paddock too", at=MONDAY)
        )
        app.journal.set_triples(memory, [Triple("gate word", "is", "marzipan")])
        app.journal.set_triples(
            app.journal.record(Fact(text="the kite is in the loft", at=MONDAY)), [Triple("kite", "in", "loft")]
        )
        eventually(lambda: app.storage.mirror.catch_up() or app.storage.mirror.in_step)  # a cold server is slow
    return memory


def run_the_renewal(neo4j, home):
    """The shipped unit's own lines, with the rig's server in place of the service."""
    unit = (ROOT / f"systemd/{units.RENEWAL}.service").read_text()
    unit = unit.replace("/mnt/mynah/neo4j", str(neo4j.data.parent)).replace("/var/lib/mynah", str(home))
    lines = [line.split("=", 1) for line in unit.splitlines() if line.startswith(("Exec", "ConditionPathExists"))]
    assert Path(lines[0][1]).exists()
    for program, *arguments in (value.removeprefix("+").split() for _, value in lines[1:]):
        if program.endswith("systemctl"):
            {"stop": neo4j.kill, "start": neo4j.start}[arguments[0]]()
        else:
            subprocess.run([program, *arguments], check=True)


def test_the_boxs_own_neo4j_drops_it_at_once_and_its_files_follow_by_themselves(neo4j, home, tmp_path, monkeypatch):
    (tmp_path / f"{units.RENEWAL}.timer").touch()
    monkeypatch.setattr(units, "UNITS", tmp_path)
    monkeypatch.setattr(units, "OWN_NEO4J", neo4j.uri)
    memory = give_neo4j_the_secret()
    assert not (home / "erased-from-neo4j").exists()
    assert as_json("forget", memory.id) == {"erased": 1, "not_yet_from": ["Neo4j's files"]}
    assert neo4j.cypher("MATCH (e:Entity) RETURN e.name ORDER BY e.name") == [["kite"], ["loft"]]
    assert traces(neo4j.data)
    run_the_renewal(neo4j, home)
    with owning() as app:
        eventually(lambda: app.storage.mirror.catch_up() or app.storage.mirror.in_step)
    assert neo4j.cypher("MATCH ()-[r:REL]->() RETURN r.type") == [["in"]] and not traces(neo4j.data)
    assert not (home / "erased-from-neo4j").exists()
    assert "installed box" in refusal("rebuild", "--store")


def test_the_reply_says_that_someone_elses_server_may_keep_the_words(neo4j):
    memory = give_neo4j_the_secret()
    with owning() as app:
        talk = Talk(app)
        talk("where is the kite")
        assert "server" in talk.then("forget that").reply
        talk.tell("the rake is in the barn")
        assert "server" not in talk.then("forget that").reply  # it had not been given this one
    assert "Mynah can't erase" in run("forget", memory.id).stdout


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [
        ("swimming is on tuesday", "swimming has moved to friday", "when is swimming"),
        ("the passport is in the drawer", "the passport is in the safe", "where is the passport"),
        ("dad takes two tablets", "dad takes three tablets now", "how many tablets does dad take"),
    ],
)
def test_what_it_had_changed_is_not_passed_off_as_current(talk, old, new, question):
    talk.tell(old, "dad's locker is number nine", new)
    talk.then("forget that")
    response = talk(question)
    assert not response.known and "changed" in response.reply
    assert "nine" in talk.answer("what number is dad's locker")
    talk("bring that back")
    assert talk(question).sources[0].text == new


def test_forgetting_everything_by_voice_needs_the_number_it_has_just_said(talk):
    talk.tell(SECRET, "the hose is in the shed", "the kite is in the loft", "the rake is in the barn")
    for reply in ("yes", "forget everything", "forget everything one one one"):
        talk("forget everything")
        talk.then(reply)
    order = talk("forget everything").reply.partition("say: ")[2]
    talk(order)  # too late
    assert talk.app.journal.all.count() == 4
    talk.then(talk("forget everything").reply.partition("say: ")[2])
    assert talk.app.journal.all.count() == 0
    assert talk("bring that back").reply == "4 memories are back."


def test_forgetting_everything_by_command_needs_the_count(home):
    with owning() as app:
        keep_the_secret(app)
    for confirmation in ((), ("--confirm", 1)):
        assert "--confirm 2" in refusal("forget", "--everything", *confirmation) and len(texts()) == 2
    run("forget", "--everything", "--confirm", 2)
    assert texts() == [] and traces(home) == []


def test_forgetting_everything_by_voice_counts_every_kind(talk, session):
    talk.tell(SECRET)
    session.add_document("/stove.txt", "The flue is swept in May.")
    due = MONDAY + timedelta(days=9)
    talk.app.journal.record(Reminder(text="buy logs", at=MONDAY, schedule=Schedule(due), due=due))
    assert "forget: 3." in talk("forget everything").reply


def test_forgetting_everything_takes_the_words_of_unanswered_questions(session, home):
    session.say("where is the marzipan", MONDAY)
    assert "marzipan" in session.say("what were we talking about")["reply"] and traces(home)
    session.say("where is the nougat")  # not yet saved
    assert session.forget_everything(confirm=0) == {"erased": 0, "not_yet_from": []}
    assert not session.say("what were we talking about")["known"]
    assert traces(home) == files_with(b"nougat", home) == []


def test_a_document_that_is_forgotten_while_it_is_imported_leaves_nothing(app, session, home):
    def passages():
        for number in range(200):
            if number == 100:
                session.forget([app.journal.all.after()[0].id])
            yield Cut(f"Tray {number} holds marzipan.")

    with pytest.raises(MynahError, match="forgotten while"):
        app.storage.documents.add("/trays.txt", "the whole text", passages(), MONDAY)
    assert traces(home) == [] and not any(memory.text for memory in app.journal.all.after())


def test_forgetting_everything_takes_passages_that_have_outlived_their_document(home):
    with owning() as app:
        document = app.journal.insert(Document(text="", at=MONDAY, forgotten_at=MONDAY))
        app.journal.insert(Passage(text="The tray holds marzipan.", at=MONDAY, part_of=document.id))
    run("forget", "--everything", "--confirm", 0)
    assert traces(home) == []


def test_a_reminder_that_has_rung_takes_the_sentence_that_asked_for_it(session, home):
    session.say("remind me to collect the marzipan", MONDAY)
    session.say("tomorrow at ten")
    assert "marzipan" in session.say("what time is it", MONDAY + timedelta(hours=25, minutes=1))["reply"]
    session.settle(MONDAY + timedelta(days=10))
    assert traces(home) == []


@pytest.mark.parametrize("kind", [Kind.FACT, Kind.PASSAGE])
def test_its_vector_is_in_no_file_and_the_others_are_still_found(home, kind):
    Path("notes.jsonl").write_text(f'{{"text": "{SECRET}"}}\n{{"text": "the automobile needs petrol"}}')
    Path("gate.txt").write_text(SECRET)
    Path("car.txt").write_text("the automobile needs petrol")
    run("import", *(["notes.jsonl"] if kind is Kind.FACT else ["gate.txt", "car.txt"]))

    def index(app):
        return app.search.vectors if kind is Kind.FACT else app.search.passage_vectors

    with owning() as app:
        secret, other = index(app).search(SECRET, 2)
        (point,) = index(app)._shard.retrieve([secret], False, True)
    assert files_with(vector := np.array(point.vector, "<f4").tobytes(), home)
    run("forget", secret)
    assert files_with(vector, home) == []
    with owning() as app:
        assert list(index(app).search("fuel for the car", 2)) == [other]


def test_it_does_not_wait_for_a_backup_that_is_reading_and_finishes_afterwards(app, session, home, monkeypatch):
    monkeypatch.setattr(database, "BUSY_MS", 10**9)  # so that any wait is for ever
    memory = keep_the_secret(app)
    with closing(sqlite3.connect(home / "journal.db")) as backup:
        backup.executescript("BEGIN; SELECT count(*) FROM memories")
        assert session.forget([memory.id]) == {"erased": 1, "not_yet_from": ["the journal's log"]}
        assert "shed" in session.say("where is the hose")["reply"]
    session.settle()
    assert traces(home) == []


def test_a_correction_that_is_scrapped_and_brought_back_stands_alone(talk):
    def standing():
        return [fact.text for fact in talk.app.journal.all.newest(Kind.FACT, 9)]

    talk.tell("the plumber comes on tuesday")
    talk.then("no, i meant thursday")
    assert standing() == ["the plumber comes on thursday"]
    talk.then("scrap that")
    assert standing() == ["the plumber comes on tuesday"]
    talk.then("bring that back")
    assert standing() == ["the plumber comes on thursday"]
