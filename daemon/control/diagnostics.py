"""The checks of `mynah doctor` that need the box's own devices and stores."""

import math
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from audio import chimes
from audio.cards import Cards
from audio.speaker import WAKE_UP_S
from daemon.appliance.events import Events
from daemon.appliance.health import LOW_DISK_BYTES
from daemon.appliance.panel import Hardware, Panel
from daemon.llm import ModelOutputError, Task
from daemon.llm.server import Server
from daemon.memory.backups.rotation import Rotation
from daemon.memory.graph.mirror import MirroredGraph
from daemon.settings import Settings
from daemon.system import board
from daemon.system.clock import Clock
from daemon.system.home import Home, free_bytes

Verdict = Literal["ok", "warn", "FAIL"]

CLIPPING = 0.5  # RMS
HEARD_OVER_ROOM = 2.0
CHIME_S = 1.0
PLUG_IN = "Plug it in, check its overlay in /boot/firmware/config.txt, and set `preset` or audio.{direction}."


class Finding(NamedTuple):
    verdict: Verdict
    part: str
    seen: str
    remedy: str = ""


def examine(
    home: Home,
    settings: Settings,
    hardware: Hardware | None,
    clock: Clock,
    mirror: MirroredGraph | None,
    rotation: Rotation | None,
    server: Server | None,
) -> list[Finding]:
    with ExitStack() as stack:
        panel, cards = hardware or Hardware(
            stack.enter_context(closing(Panel(settings.pins, Events()))),
            stack.enter_context(closing(Cards(settings.audio.input, settings.audio.output))),
        )
        with panel.shining() as has_light:
            devices = [*_panel(panel, has_light, settings), *_sound(cards, settings)]
    return [
        *devices,
        *_disks(home, settings, rotation),
        _swap(),
        _clock(clock),
        _power(),
        _graph(mirror),
        *_server(server),
    ]


def _lacking(*, asked_for: object = False) -> Verdict:
    """A desktop may be used without any of the box's app."""
    return "FAIL" if asked_for or board.is_single_board() else "warn"


def _panel(panel: Panel, has_light: bool, settings: Settings) -> Iterator[Finding]:
    pins, access = settings.pins, "On a Pi, run the installer again, and stop any other program that uses the pins."
    if panel.button_is_down is None:
        yield Finding(_lacking(), "button", f"no GPIO ({panel.failure})", access)
    elif panel.button_is_down:
        remedy = f"Let go of it. It should be normally open, from GPIO{pins.button} to ground."
        yield Finding("FAIL", "button", "held down", remedy)
    else:
        yield Finding("ok", "button", f"up, on GPIO{pins.button}")
    if panel.failure and (pins.led or pins.apa102):
        yield Finding(_lacking(), "LED", "can't be driven", access + " APA102 LEDs need dtparam=spi=on.")
    else:
        yield Finding("ok", "LED", "driven: it should have shone steady blue just now" if has_light else "none is set")


def _sound(cards: Cards, settings: Settings) -> Iterator[Finding]:
    microphone, speaker = cards.microphone, cards.speaker
    room = microphone.level(WAKE_UP_S) if microphone.device else 0
    speaker.play(chimes.TEST, chimes.RATE)
    if microphone.device:
        chime = microphone.level(CHIME_S)
    else:
        chime = 0
        time.sleep(WAKE_UP_S + CHIME_S if speaker.device else 0)
    for part, end in (("microphone", microphone), ("speaker", speaker)):
        if (device := end.device) is None:
            verdict = _lacking(asked_for=getattr(settings.audio, end.direction))
            seen = cards.failures.get(end.direction, "not open")
            yield Finding(verdict, part, seen, PLUG_IN.format(direction=end.direction))
        elif end is microphone:
            yield _level(device.name, room, chime)
        elif chime > HEARD_OVER_ROOM * room:
            yield Finding("ok", part, f"{device.name}: the microphone heard its chime")
        else:
            remedy = "If you did not either, check its wires, and raise its volume in alsamixer."
            yield Finding("warn", part, f"{device.name}: open, but the microphone did not hear its chime", remedy)


def _level(name: str, room: float, chime: float) -> Finding:
    if not max(room, chime):
        remedy = "Unmute it in alsamixer. On I2S, check the SD wire, and take L/R to ground."
        return Finding(_lacking(), "microphone", f"{name}: gives only zeros", remedy)
    seen = f"{name}: the room is at {20 * math.log10(max(room, 1e-6)):.0f} dBFS"
    if room > CLIPPING:
        return Finding("FAIL", "microphone", seen, "Turn its gain down in alsamixer, and check its wires.")
    return Finding("ok", "microphone", seen)


def _disks(home: Home, settings: Settings, rotation: Rotation | None) -> Iterator[Finding]:
    yield _room("home disk", home.folder)
    folder = Path(settings.backup.folder)
    if rotation is None:
        yield Finding(
            "warn", "backup disk", "none is set", "Plug in an SSD and run the installer, or set backup.folder."
        )
    elif not os.access(folder, os.W_OK, effective_ids=True):
        remedy = "Plug its disk in, and check that the folder is there and is the service's."
        yield Finding("FAIL", "backup disk", f"{folder} can't be written", remedy)
    elif rotation.failure:
        yield Finding("FAIL", "backup disk", rotation.failure, "Look for disk errors in `sudo dmesg`.")
    elif folder.stat().st_dev == home.folder.stat().st_dev:
        yield Finding("warn", "backup disk", f"{folder} is on the journal's own disk", "Name a folder on another.")
    else:
        yield _room("backup disk", folder)


def _room(part: str, folder: Path) -> Finding:
    free = free_bytes(folder)
    seen = f"{free >> 20:,} MB free at {folder}"
    return (
        Finding("FAIL", part, seen, "Delete other files from it.")
        if free < LOW_DISK_BYTES
        else Finding("ok", part, seen)
    )


def _swap() -> Finding:
    if swap := board.swap_on_disk():
        remedy = "It slows answers, wears the card and may hold memories. Turn it off: see hardware.md."
        return Finding("warn", "swap", f"on {', '.join(swap)}", remedy)
    return Finding("ok", "swap", "none on a disk")


def _clock(clock: Clock) -> Finding:
    seen = f"{clock.now():%Y-%m-%d %H:%M} {time.strftime('%Z')}"
    if clock.sure:
        return Finding("ok", "clock", seen)
    remedy = 'Fit a clock battery or a DS3231. Meanwhile say "set the date to..." and "set the time to...".'
    return Finding("FAIL", "clock", f"{seen}, with no hardware clock and no time sync", remedy)


def _power() -> Finding:
    remedy = "Use the official power supply, and give the board a heat sink or a fan."
    if board.lacks_power() or board.is_hot():
        return Finding("FAIL", "power", "under-voltage" if board.lacks_power() else "throttled for heat", remedy)
    if board.was_throttled():
        return Finding("warn", "power", "throttled at some time since the boot", remedy)
    return Finding("ok", "power", "no throttling is reported")


def _graph(mirror: MirroredGraph | None) -> Finding:
    if mirror is None:
        return Finding("ok", "Neo4j", "none is set, so the graph is embedded")
    mirror.catch_up()
    if mirror.failure is None:
        return Finding("ok", "Neo4j", "up to date")
    if ".Security." in mirror.failure:
        return Finding("FAIL", "Neo4j", "refuses the password", "Check neo4j.user and neo4j.password.")
    remedy = "Check the SSD, neo4j.uri and `systemctl status mynah-neo4j`. Nothing is lost meanwhile."
    return Finding("FAIL", "Neo4j", f"unavailable ({mirror.failure})", remedy)


def _server(server: Server | None) -> Iterator[Finding]:
    if server:
        server.retry_now()
        with suppress(ModelOutputError):
            server.write(Task("", max_tokens=1), "1")
        remedy = "Check server.url, server.model and server.key. The box's own model answers meanwhile."
        yield (
            Finding("FAIL", "model server", server.failure, remedy)
            if server.failure
            else Finding("ok", "model server", "replies")
        )
