"""`mynah doctor`, `set` and `rebuild`."""

import random
from datetime import datetime

import pytest

from daemon.cli.access import owning
from daemon.control.session import Session
from daemon.journal.records import Fact, Triple
from daemon.settings import load_settings
from models.checksums import broken_files, seal
from tests.rig.processes import mynah

AT = datetime(2026, 3, 2, 8, 15)


def findings(app):
    return {finding.part: finding for finding in Session(app).examine()["findings"]}


def test_doctor_passes_a_sound_box_and_hears_its_own_chime(start, environ):
    environ({"PULSE_SINK": "room"})
    with start() as box:
        found = findings(box.app)
        assert {part for part, finding in found.items() if finding.verdict != "ok"} <= {"backup disk", "swap"}
        assert "heard its chime" in found["speaker"].seen and box.kept == []


def test_doctor_gives_a_remedy_for_each_failure(machine, pins, environ, sounddevice, tmp_path):
    machine("sys/class/hwmon/hwmon1/in0_lcrit_alarm", 1)
    machine("proc/swaps", "Filename Type\n/var/swap file\n/dev/zram0 partition")
    environ(
        {
            "MYNAH_AUDIO_OUTPUT": "absent",
            "MYNAH_BACKUP_FOLDER": tmp_path / "ssd",
            "MYNAH_NEO4J_URI": "bolt://127.0.0.1:9",
        }
    )
    with owning() as app:
        found = findings(app)
        assert "power supply" in app.health.report(AT)
    failed = {part for part, finding in found.items() if finding.verdict == "FAIL" and finding.remedy}
    assert failed == {"microphone", "speaker", "backup disk", "clock", "power", "Neo4j"}
    assert found["swap"].seen == "on /var/swap"


def test_a_well_box_says_so(talk):
    talk.tell("the hose is in the shed")
    assert talk("how are you").reply == "I'm well. Things I remember: 1."


def test_a_rotted_model_file_is_named(tmp_path):
    (folder := tmp_path / "model").mkdir()
    (folder / "model.onnx").write_bytes(b"weights")
    seal(folder)
    assert broken_files(folder) == []
    (folder / "model.onnx").write_bytes(b"weighty")
    assert broken_files(folder) == ["model.onnx"]


def test_set_keeps_comments_takes_a_secret_from_its_input_and_refuses_what_is_wrong(home):
    (home / "config.toml").write_text("\ufeff[audio]\r\ninput = 'mine' # the grey one\r\n")
    mynah("set", "preset=usb", "pins.led=5,6,13", "memory.aliases=the van=minivan", "neo4j.password=-", stdin=b'a "b\n')
    settings = load_settings(home / "config.toml", {})
    assert (settings.audio.input, settings.audio.output, settings.pins.led) == ("mine", "usb", (5, 6, 13))
    assert settings.neo4j.password.get_secret_value() == 'a "b'
    before = (home / "config.toml").read_text()
    assert "the grey one" in before and (home / "config.toml").stat().st_mode & 0o77 == 0
    assert b"less than or equal to 27" in mynah("set", "pins.button=99", check=False).stderr
    assert (home / "config.toml").read_text() == before


def test_rebuild_mends_neo4j_and_the_vectors(neo4j, app):
    memory = app.journal.record(Fact(text="the automobile needs petrol", at=AT))
    app.journal.set_triples(memory, [Triple("automobile", "needs", "petrol")])
    session = Session(app)
    session.settle()
    neo4j.cypher("MATCH (e:Entity {name: 'petrol'}) SET e.name = 'custard'")
    assert session.rebuild()["in_step"]
    assert neo4j.cypher("MATCH ()-->(o) RETURN o.name") == [["petrol"]]
    assert list(app.search.vectors.search("fuel for the car", 5)) == [memory.id]


@pytest.mark.parametrize("damage", [lambda size: b"", bytes, random.Random(0).randbytes])
def test_a_vector_index_with_spoilt_files_is_built_again(home, damage):
    with owning() as app:
        app.journal.record(Fact(text="the automobile needs petrol", at=AT))
        app.search.vectors.advance()
    for file in (home / "vectors").rglob("*"):
        if file.is_file() and "vector_storage" in str(file) and file.suffix != ".json":
            with file.open("r+b") as spoilt:
                spoilt.write(content := damage(min(file.stat().st_size, 65536)))
                spoilt.truncate(None if not content else file.stat().st_size)
    with owning() as app:
        assert app.search.vectors.advance()
        assert max(app.search.vectors.search("fuel for the car", 5).values()) > 0.5
