"""A Pi 4 and a Pi 5, on Debian 12 and 13, and what `mynah doctor` makes of them."""

import json
import os
import pwd
import shutil
import sys
import time
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import MagicMock

import gpiozero
import pytest
from gpiozero.pins import local

from audio import mixer
from audio.phonemes import phonemes
from audio.voice import FOR_PIPER
from daemon.appliance.events import Events
from daemon.appliance.panel import Panel
from daemon.control import diagnostics
from daemon.settings import Settings
from daemon.system import board
from daemon.system import home as homes
from daemon.system.clock import Clock
from daemon.system.power import PowerWatch
from tests.rig.boards import EVERY_PI, PI_4, PI_5
from tests.rig.languages import zh

on_every_pi = pytest.mark.parametrize("pi", EVERY_PI, ids=str)
REVISIONS = {4: 0xC03114, 5: 0xC04170}


@pytest.fixture
def lgpio(monkeypatch):
    """In place of the library that reaches the pins. gpiozero's back end for it is the real one."""
    lgpio = MagicMock(error=type("error", (Exception,), {}))
    lgpio.gpio_get_mode.return_value = 1 << 5  # an input, pulled up
    lgpio.gpio_read.return_value = 1
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.setattr(gpiozero.Device, "pin_factory", None)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(local, "get_pi_revision", lambda: REVISIONS[5 if "Pi 5" in board.model() else 4])
    yield lgpio
    if gpiozero.Device.pin_factory:
        gpiozero.Device.pin_factory.close()
    sys.modules.pop("gpiozero.pins.lgpio", None)


def panel_findings(**pins):
    settings = Settings(pins={"led": ()} | pins)
    with closing(Panel(settings.pins, Events())) as panel:
        return {finding.part: finding for finding in diagnostics._panel(panel, False, settings)}


@on_every_pi
def test_the_button_is_opened_on_the_headers_chip(machine, lgpio, pi, tmp_path):
    pi.lay_out(machine)
    assert panel_findings()["button"].verdict == "ok"
    lgpio.gpiochip_open.assert_called_once_with(pi.chip)
    assert tmp_path.samefile(".")


@on_every_pi
@pytest.mark.parametrize("missing", ["sys/bus", "sys/class/gpio"])
def test_either_of_the_kernels_lists_gives_the_chip(machine, pi, missing):
    shutil.rmtree(pi.lay_out(machine) / missing)
    assert board.header_chip() == pi.chip


def test_doctor_says_why_there_is_no_button(machine, lgpio, monkeypatch):
    assert "no chip" in panel_findings()["button"].seen
    PI_5.lay_out(machine)
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_, **__: False)
        assert "may not open /dev/gpiochip15" in panel_findings()["button"].seen
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "lgpio", None)
        assert "lgpio can't be loaded" in panel_findings()["button"].seen
    machine("dev/gpiochip15", None)
    found = panel_findings(led=22)
    assert {(each.verdict, "/dev/gpiochip15 is missing" in each.seen) for each in found.values()} == {("FAIL", True)}


def test_a_pin_that_is_taken_fails_only_its_own_part(machine, lgpio):
    def claim(handle, pin, *_):
        if pin == 22:
            raise lgpio.error("'GPIO busy'")

    PI_4.lay_out(machine)
    lgpio.gpio_claim_input.side_effect = claim
    found = panel_findings(led=22)
    assert found["button"].verdict == "ok" and "another program" in found["LED"].seen


def test_under_sudo_a_command_takes_the_services_groups_and_gives_them_back(home, monkeypatch):
    calls = []
    monkeypatch.setattr(homes, "APPLIANCE_HOME", home)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    for name in ("initgroups", "setegid", "seteuid", "setgroups"):
        monkeypatch.setattr(os, name, lambda first, *_, name=name: calls.append((name, first)))
    with homes.as_owner(homes.Home(home)):
        assert calls[0] == ("initgroups", pwd.getpwuid(home.stat().st_uid).pw_name) and calls[-1][0] == "seteuid"
    assert calls[-1] == ("setgroups", os.getgroups())


@on_every_pi
def test_swap_that_reaches_the_card_is_found(machine, pi):
    pi.lay_out(machine)
    found = diagnostics._swap()
    assert found.verdict == "warn" and "/var/swap" in found.seen and "cgroup_enable=memory" in found.remedy
    machine("sys/fs/cgroup/cgroup.controllers", "cpuset cpu io memory pids\n")
    assert "cgroup_enable" not in diagnostics._swap().remedy
    machine("sys/block/zram0/backing_dev", "none\n")
    assert (diagnostics._swap().verdict == "ok") == (pi.debian == 13)


@on_every_pi
def test_a_ds3231_is_believed_only_if_it_set_the_time(machine, pi, home):
    pi.lay_out(machine)
    clock = Clock(home / "clock.json", Settings().clock)
    assert ("lost the time" if pi.version == 5 else "no hardware clock") in diagnostics._clock(clock).seen
    if pi.version == 5:  # after nine hours without power
        machine("sys/class/rtc/rtc1/hctosys", 0)
        machine("sys/class/rtc/rtc1/since_epoch", int(time.time()) + 9 * 3600)
        assert not clock.sure and "dtparam=rtc=off" in diagnostics._clock(clock).remedy
    machine("sys/class/rtc/rtc0/hctosys", 1)
    machine("sys/class/rtc/rtc0/since_epoch", int(time.time()))
    assert diagnostics._clock(clock).verdict == "ok"


@pytest.mark.parametrize("pi", [PI_4, PI_5], ids=str)
def test_a_sag_in_the_supply_is_remembered_until_the_next_boot(machine, pi, app):
    def is_mentioned():
        return app.language.phrases.low_power in app.health.troubles(app.clock.now())

    pi.lay_out(machine)
    PowerWatch(app.home.sagged).look()
    assert diagnostics._power(app.home).verdict == "ok" and not is_mentioned()
    machine("sys/class/hwmon/hwmon1/in0_lcrit_alarm", 1)
    PowerWatch(app.home.sagged).look()
    machine("sys/class/hwmon/hwmon1/in0_lcrit_alarm", 0)
    assert "under-voltage" in diagnostics._power(app.home).seen and is_mentioned()
    machine("proc/sys/kernel/random/boot_id", "second")
    assert diagnostics._power(app.home).verdict == "ok" and not is_mentioned()


@pytest.fixture
def codec(tmp_path, monkeypatch):
    """An `amixer` whose controls are the files in a folder."""
    (controls := tmp_path / "controls").mkdir()
    (amixer := tmp_path / "amixer").write_text(
        f'#!/bin/sh\ncontrol="{controls}/${{4#name=}}"\n[ "$2" = 2 ] && [ -e "$control" ] || exit 1\n'
        '[ "$3" = cset ] && echo "$5" >"$control"\nread -r value <"$control"\necho "  : values=$value"\n'
    )
    amixer.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    return controls


@pytest.mark.parametrize("hat", [mixer.WM8960, mixer.TLV320AIC3104], ids=["v1", "v2"])
def test_a_respeakers_mixer_is_set_once_and_the_owners_levels_then_stand(codec, hat):
    name, level = "seeed2micvoicec: 1f000a4000.i2s-hifi hifi-0 (hw:2,0)", codec / next(iter(hat.controls))
    for control in hat.controls:
        (codec / control).write_text(f"{hat.untouched}\n")
    assert mixer.wake("USB Audio Device: - (hw:2,0)") is None and level.read_text() == f"{hat.untouched}\n"
    assert mixer.wake(name) is None
    assert {file.name: file.read_text().strip() for file in codec.iterdir()} == hat.controls
    level.write_text("mine\n")
    assert mixer.wake(name) is None and level.read_text() == "mine\n"
    (codec.parent / "amixer").unlink()
    assert "alsa-utils" in mixer.wake(name)


def test_doctor_says_why_a_respeaker_does_not_work(machine):
    def seen(mixer_failure=None):
        cards = SimpleNamespace(mixer_failure=mixer_failure)
        return json.dumps(list(diagnostics._sound_card(cards, Settings(preset="respeaker"))))

    PI_5.lay_out(machine)
    assert "config.txt has no respeaker-2mic overlay" in seen()
    machine("boot/firmware/config.txt", "dtoverlay=respeaker-2mic-v1_0\n")
    assert "Reboot" in seen()
    machine("proc/asound/cards", " 2 [wm8960soundcard]: simple-card - wm8960-soundcard\n")
    assert "Waveshare" in seen()
    machine("proc/asound/cards", " 2 [seeed2micvoicec]: simple-card - seeed2micvoicec\n")
    assert seen() == "[]" and "mixer refused" in seen("its mixer refused Capture Switch")


def test_the_voice_pauses_at_each_chinese_comma():
    said = zh.speech.in_phrases("好的，清单上有：牛奶、鸡蛋，还有面包。")
    assert "," not in phonemes("".join(said), "cmn")
    assert sum(phonemes(phrase.translate(FOR_PIPER), "cmn").count(",") for phrase in said) == 4
