"""What the installer does for each Pi and system."""

import hashlib
import tomllib

import pytest
from packaging.requirements import Requirement

from installer import graph, pi, steps
from installer.system import InstallError
from tests.installer.test_installer import Rehearsed
from tests.rig import ROOT
from tests.rig.boards import CMDLINE, EVERY_PI, PI_5


@pytest.mark.parametrize("model", EVERY_PI, ids=str)
def test_it_opens_the_pins_and_keeps_memories_out_of_swap(machine, model):
    system = Rehearsed(model.lay_out(machine))
    for _ in range(2):
        steps.install(system, preset="usb", partition=None, neo4j=None, vosk=None)
    assert system.read(system.root / "boot/firmware/cmdline.txt") == f"{CMDLINE} cgroup_enable=memory\n"
    assert system.read(system.root / pi.SWAP) == ("[Main]\nMechanism=zram\n" if model.debian == 13 else None)
    assert "usermod --append --groups gpio mynah" in system.commands and (system.root / pi.RULES).exists()
    steps.uninstall(system)
    assert not (system.root / pi.SWAP).exists() and not (system.root / pi.RULES).exists()


def test_an_owners_choice_of_swap_stands(machine):
    system = Rehearsed(PI_5.lay_out(machine))
    machine("etc/rpi/swap.conf.d/10-mine.conf", "[Main]\nMechanism=none\n")
    pi.keep_memories_out_of_swap(system)
    assert not (system.root / pi.SWAP).exists()


def test_a_respeaker_gets_seeeds_overlay(machine, capsys):
    system = Rehearsed(PI_5.lay_out(machine))
    machine("boot/firmware/config.txt", "dtoverlay=wm8960-soundcard\n")
    pi.set_up_sound(system, "respeaker")
    said = capsys.readouterr().out
    assert "Waveshare" in said and "Put Seeed's overlay" in said and "alsa-utils" in system.commands[-1]
    machine("boot/firmware/overlays/respeaker-2mic-v1_0.dtbo", "")
    for _ in range(2):
        pi.set_up_sound(system, "respeaker")
    assert system.read(system.root / "boot/firmware/config.txt").count("dtoverlay=respeaker-2mic-v1_0\n") == 1


@pytest.mark.parametrize(("python", "wheel"), [("3.11", "lgpio"), ("3.13", "adafruit-lgpio")])
def test_each_debian_gets_an_lgpio_that_needs_no_building(python, wheel):
    declared = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    arm = {"python_version": python, "platform_machine": "aarch64", "sys_platform": "linux"}
    assert [each.name for each in declared if "lgpio" in each.name and each.marker.evaluate(arm)] == [wheel]
    assert "liblgpio" not in (ROOT / "scripts/environment").read_text()


def test_neo4j_is_checked_against_the_pinned_hash_and_not_its_hosts(tmp_path, monkeypatch):
    (archive := tmp_path / "published").write_bytes(b"changed")
    (tmp_path / "published.sha256").write_text(its_hash := hashlib.sha256(b"changed").hexdigest())
    monkeypatch.setattr(graph, "PUBLISHER", archive.as_uri())
    with pytest.raises(InstallError, match="pinned"):
        graph._download(tmp_path / "fetched")
    monkeypatch.setattr(graph, "SHA256", its_hash)
    assert graph._download(tmp_path / "fetched").read_bytes() == b"changed"
