"""What homes do to the box, done to the real daemon."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from tests.rig import MODELS, ROOT, eventually
from tests.rig.kills import kill_under_load, lost_and_doubled
from tests.rig.processes import MYNAH, Daemon, call, mynah, say
from tests.rig.sound_card import SoundCard

STATEMENT = "the green ladder is in the garden"
OWN_NAMESPACE = ["unshare", "--user", "--map-root-user"]


def faulty(card, tmp_path, fault, **environment):
    argv = [sys.executable, "-m", "tests.rig.faulty", fault, "run"]
    return Daemon(card, tmp_path / "log", argv=argv, environment=environment)


def dies(daemon, of):
    """Perhaps before it is ready."""
    try:
        assert daemon.process.wait(60) == -of
    finally:
        daemon.__exit__()


def test_kills_at_random_moments_lose_and_double_nothing(card, neo4j, home, tmp_path):
    confirmed = kill_under_load(card, home, tmp_path / "log", times=3, longest_s=2)
    with Daemon(card, tmp_path / "log"):
        assert confirmed and lost_and_doubled(confirmed, home, neo4j) == ([], [])


def test_the_sync_comes_before_the_confirmation(tmp_path):
    trace = ["strace", "--seccomp-bpf", "-f", "-y", "-s", "4200", "-e", "write,pwrite64,fsync,fdatasync", "-o", "trace"]
    subprocess.run([*trace, MYNAH, "chat"], input=STATEMENT.encode(), check=True, capture_output=True)
    calls = (tmp_path / "trace").read_text().splitlines()
    written = next(n for n, line in enumerate(calls) if "journal.db-wal" in line and STATEMENT in line)
    confirmed = next(n for n, line in enumerate(calls) if "Got it" in line)
    on_the_log = [line for line in calls[written:confirmed] if "journal.db-wal" in line]
    assert any(re.search(r"f(data)?sync\(", line) for line in on_the_log)


def test_v7_a_card_and_an_ssd_that_come_late_or_go_are_taken_up_again(person, tmp_path, environ):
    card, ssd = SoundCard(), tmp_path / "ssd"
    environ({"MYNAH_BACKUP_FOLDER": ssd})
    card.unplug()
    try:
        with Daemon(card, tmp_path / "log") as box:
            box.wait_for("STATUS=fault")
            say("the hose is in the shed")
            for _ in ("late", "pulled and returned"):
                assert "can't make a backup" in eventually(lambda: call("settle") and say("how are you"))
                (tmp_path / "away").rename(ssd) if (tmp_path / "away").exists() else ssd.mkdir()
                card.plug_in()
                box.wait_for("STATUS=ready")
                assert "ladder" in person.hears(box.turn(person.says(STATEMENT)))
                call("settle")
                assert call("status")["backup"] == {"up_to_date": True, "failure": None, "on_own_disk": False}
                card.unplug()
                ssd.rename(tmp_path / "away")
                say("the kite is in the loft")
                box.wait_for("STATUS=fault")
            box.process.terminate()
            assert box.process.wait(30) == 0
    finally:
        card.unplug()
    assert not ssd.exists() and b"ladder" in (tmp_path / "away/latest/journal.db").read_bytes()
    assert len((tmp_path / "log").read_text().splitlines()) < 40  # PortAudio's own lines among them


def test_on_a_full_disk_it_says_that_it_could_not_save_and_still_starts_and_answers(card, home, tmp_path):
    small_disk = f"mount -t tmpfs -o size=40m none '{home}'; '{MYNAH}' run; '{MYNAH}' run"
    with Daemon(card, tmp_path / "log", argv=[*OWN_NAMESPACE, "--mount", "sh", "-c", small_disk]) as box:
        inside = Path(f"/proc/{box.process.pid}/root{home}")

        say("the hose is in the shed", inside)
        call("settle", inside)
        with (inside / "filler").open("wb") as filler:
            assert b"No space" in subprocess.run(["cat", "/dev/zero"], stdout=filler, stderr=subprocess.PIPE).stderr
        replies = {f"box {n} is in the attic": say(f"box {n} is in the attic", inside) for n in range(100, 400)}
        refused = [reply for reply in replies.values() if not reply.startswith("Got it")]
        assert len(refused) > 250 and set(refused) == {"I couldn't save that. The disk may be full."}
        assert "shed" in say("where is the hose", inside) and "nearly full" in say("how are you", inside)
        assert len((tmp_path / "log").read_text().splitlines()) < 30

        os.kill(int(Path(f"/proc/{box.process.pid}/task/{box.process.pid}/children").read_text()), signal.SIGTERM)
        box.wait_for("READY=1")
        assert "shed" in say("where is the hose", inside)
        (inside / "filler").unlink()
        assert say(STATEMENT, inside).startswith("Got it")
        assert call("status", inside)["memories"] == 2 + len(replies) - len(refused)


def test_an_utterance_that_crashes_or_hangs_extraction_is_set_aside(card, tmp_path):
    with faulty(card, tmp_path, "hang", WATCHDOG_USEC="2000000"):
        say("the rat poison is in the barn")
        eventually(lambda: "The writer has hung" in (tmp_path / "log").read_text())
        assert "barn" in say("where is the rat poison")
    dies(faulty(card, tmp_path, "crash"), signal.SIGSEGV)
    with faulty(card, tmp_path, "crash"):
        say(STATEMENT)
        call("settle")
        assert call("status")["extraction"] == {"waiting": 0, "failed": {"the model did not return, twice": 1}}
        assert "barn" in say("where is the rat poison")


def test_a_language_model_that_crashes_at_its_first_use_is_left_out_and_the_box_says_so(card, person, tmp_path):
    (tmp_path / "notes.jsonl").write_text('{"text": "the hose is in the shed"}')
    mynah("import", tmp_path / "notes.jsonl")
    dies(faulty(card, tmp_path, "illegal-instruction"), signal.SIGILL)
    with faulty(card, tmp_path, "illegal-instruction") as box:
        call("settle")
        assert "language model" in person.hears(box.turn(person.says(STATEMENT), then="fault"))
        assert "garden" in say("where is the ladder")
    assert "crashes on this board" in (tmp_path / "log").read_text()


def test_with_every_model_but_the_voice_damaged_or_missing_it_comes_up_and_says_so(card, person, tmp_path, environ):
    models = tmp_path / "models"
    for name in ("minilm", "smollm2-360m"):
        (models / name).mkdir(parents=True)
        for file in (MODELS / name).iterdir():
            with file.open("rb") as whole:
                (models / name / file.name).write_bytes(whole.read(100_000))
    shutil.copytree(MODELS / "vosk-small-en", models / "vosk-small-en", ignore=shutil.ignore_patterns("*.fst"))
    (models / "kristin").symlink_to(MODELS / "kristin")
    environ({"MYNAH_MODELS": models})
    with Daemon(card, tmp_path / "log") as box:
        assert "speech model" in person.hears(box.turn(person.says("hello there"), then="fault"))
        assert say(STATEMENT).startswith("Got it")
        assert "garden" in say("where is the ladder")
        assert "missing or damaged" in say("how are you")
        report = mynah("doctor", check=False, command=MYNAH).stdout.decode()
        assert len(re.findall(r"FAIL  (recognizer|embedder|comparer|ranker|reader|llm)", report)) == 6


def test_a_whole_run_attempts_no_outside_connection_and_no_name_look_up(tmp_path):
    trace = ["strace", "--seccomp-bpf", "-f", "-e", "connect,sendto,sendmsg,sendmmsg", "-s0", "-o", tmp_path / "trace"]
    (tmp_path / "neo4j").mkdir()
    run = [*OWN_NAMESPACE, "--net", *trace, sys.executable, "-m", "tests.rig.offline", tmp_path / "neo4j"]
    done = subprocess.run(run, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    calls = (tmp_path / "trace").read_text()
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', calls))
    assert addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert "htons(53)" not in calls and "resolve" not in calls
