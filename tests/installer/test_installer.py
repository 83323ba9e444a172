"""The installer's decisions, in a folder for a root. `benchmarks/appliance.sh` runs it for real."""

import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing

import pytest

from installer import graph, release, ssd, steps
from installer.system import InstallError, System
from tests.rig import NEO4J_JARS, ROOT


class Rehearsed(System):
    """It changes files, and only notes commands. `faults` says what a command does instead."""

    def __init__(self, root):
        super().__init__(root=root)
        self.commands, self.faults, self.answers = [], {}, {}
        (root / "run/systemd/system").mkdir(parents=True)
        self.home.mkdir(parents=True)

    def run(self, *command, **_):
        self.commands.append(line := " ".join(map(str, command)))
        if "backup" in command:
            command[-1].mkdir()
            shutil.copy(self.home / "journal.db", command[-1])
        for words in [words for words in self.faults if words in line]:
            self.faults.pop(words)()
            raise InstallError(line)

    def ask(self, *command):
        return next((answer for words, answer in self.answers.items() if words in command), "")


def set_format(system, version):
    with closing(sqlite3.connect(system.home / "journal.db")) as journal:
        journal.execute(f"PRAGMA user_version = {version}")


@pytest.fixture
def system(tmp_path):
    system = Rehearsed(tmp_path / "root")
    for name in ("old", "new"):
        (system.opt / "releases" / name).mkdir(parents=True)
    system.link(system.opt / "venv", system.opt / "releases/old")
    system.write(system.units / "mynah.service", "the old unit")
    set_format(system, 1)
    return system


def test_an_upgrade_stops_backs_up_tests_and_only_then_starts(system):
    release.switch(system, system.opt / "releases/new")
    order = [
        word
        for line in system.commands
        for word in ("stop", "backup", "self_test", "start")
        if word in line.replace(".", " ").split()
    ]
    assert order == ["stop", "backup", "self_test", "start"]
    assert (
        [path.name for path in (system.opt / "releases").iterdir()] == [(system.opt / "venv").resolve().name] == ["new"]
    )
    assert [path.name for path in system.home.iterdir()] == ["journal.db"]


@pytest.mark.parametrize("failing", ["self_test", "start mynah"])
def test_a_failed_upgrade_leaves_the_old_release_running_on_a_journal_that_it_can_open(system, failing):
    system.faults[failing] = lambda: failing == "self_test" or set_format(system, 99)
    with pytest.raises(InstallError, match="from before is back"):
        release.switch(system, system.opt / "releases/new")
    assert (system.opt / "venv").resolve().name == "old" and system.commands[-1].endswith("start mynah")
    assert system.read(system.units / "mynah.service") == "the old unit" and release._format(system.home) == 1


def test_a_disk_that_is_not_ext4_is_refused_and_not_formatted(system, tmp_path):
    system.answers["TYPE"] = "exfat"
    with pytest.raises(InstallError, match=r"exfat.*never formats"):
        ssd.mount(system, tmp_path)
    assert system.commands == []


def test_with_no_ssd_it_says_so_and_installs_no_neo4j(system, capsys):
    system.write(system.root / "boot/firmware/config.txt", "[pi4]\narm_boost=1\n")
    for _ in range(2):
        steps.install(system, preset="i2s", partition=None, neo4j=None, vosk=None)
    assert "embedded graph" in capsys.readouterr().out and not any("jre" in line for line in system.commands)
    boot = system.read(system.root / "boot/firmware/config.txt")
    assert boot == "[pi4]\narm_boost=1\n\n[all]\ndtoverlay=googlevoicehat-soundcard\n"
    steps.uninstall(system)
    assert not system.opt.exists() and list(system.units.iterdir()) == [] and (system.home / "journal.db").exists()


def test_neo4j_is_taken_from_an_archive_and_its_password_is_on_no_command_line(system, tmp_path):
    (kernel,) = NEO4J_JARS.glob(graph.KERNEL)
    with tarfile.open(tmp_path / "neo4j.tar.gz", "w:gz", compresslevel=1) as archive:
        archive.add(kernel, f"neo4j-community/lib/{kernel.name}")
    password = graph.install(system, tmp_path / "neo4j.tar.gz", has_password=False)
    assert len(password) > 32 and password not in " ".join(system.commands)
    (tmp_path / "cut.tar.gz").write_bytes((tmp_path / "neo4j.tar.gz").read_bytes()[:9999])
    with pytest.raises(InstallError, match="not a whole"):
        graph.install(system, tmp_path / "cut.tar.gz", has_password=True)
    assert (
        kernel.name in system.read(system.opt / "neo4j/conf/java.options")
        and (system.opt / "neo4j/lib" / kernel.name).exists()
    )
    assert ["max_size=768m" in graph.configured(gigabytes << 30) for gigabytes in (4, 8)] == [False, True]


def test_an_upgrade_keeps_the_reader_of_pictures(system):
    def set_up(**options):
        system.commands.clear()
        steps.install(system, preset=None, partition=None, neo4j=None, vosk=None, **options)
        return next(line for line in system.commands if "mynah setup" in line)

    assert "--pictures" not in set_up() and "--pictures" in set_up(pictures=True)
    (system.opt / "venv").resolve().joinpath("lib/python3.11/site-packages/rapidocr").mkdir(parents=True)
    assert "--pictures" in set_up()


def test_a_dry_run_changes_nothing(tmp_path, capsys):
    (root := tmp_path / "root").mkdir()
    steps.install(System(dry_run=True, root=root), preset="usb", partition=None, neo4j=None, vosk=None)
    assert list(root.iterdir()) == [] and "would write" in capsys.readouterr().out
    assert b"--dry-run" in subprocess.run([ROOT / "scripts/install", "--help"], capture_output=True).stdout


def test_the_self_test_passes_on_an_old_journal_and_fails_without_a_model(tmp_path, environ):
    shutil.copy(ROOT / "tests/fixtures/journal-1.db", tmp_path / "journal.db")
    self_test = [sys.executable, "-m", "daemon.app.self_test", tmp_path]
    subprocess.run(self_test, check=True)
    assert release._format(tmp_path) == 1
    environ({"MYNAH_MODELS": tmp_path})
    assert b"self-test failed" in subprocess.run(self_test, capture_output=True).stderr


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    for unit in [*(ROOT / "systemd").glob("mynah*"), ROOT / "systemd/mnt-mynah.mount"]:
        text = unit.read_text().replace("/opt/mynah/venv/bin/mynah", "/bin/true")
        (tmp_path / unit.name).write_text(text.format(device="/dev/sda1", escaped="dev-sda1", cache="/var/cache"))
    done = subprocess.run(["systemd-analyze", "verify", *tmp_path.glob("m*.*")], capture_output=True, text=True)
    # It exits 0 on a misplaced key, and only warns.
    assert done.returncode == 0 and "mynah" not in done.stderr
