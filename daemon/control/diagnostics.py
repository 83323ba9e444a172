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
from daemon.appliance.panel import Hardware, Panel
from daemon.graph.mirror import REFUSALS, MirroredGraph
from daemon.journal.backups.rotation import Rotation
from daemon.llm import ModelOutputError, Task
from daemon.llm.fallback import SHORTEST_WAIT_S
from daemon.llm.server import ONLY_THINKS, Server
from daemon.settings import Settings
from daemon.system import board
from daemon.system.clock import Clock
from daemon.system.files import LOW_DISK_BYTES, free_bytes
from daemon.system.home import Home
from daemon.system.power import since_sag_s

Verdict = Literal["ok", "warn", "FAIL"]

CLIPPING = 0.5  # RMS
HEARD_OVER_ROOM = 2.0
CHIME_S = 1.0
PLUG_IN = "Plug it in, check its overlay in /boot/firmware/config.txt, and set `preset` or audio.{direction}."
# By preset: how the kernel names the card, and how its overlay's name begins.
HEADER_CARDS = {"i2s": ("googlevoi", "googlevoicehat-soundcard"), "respeaker": ("seeed", "respeaker-2mic")}
SERVER_REMEDIES = {
    "ConnectionError": "Check server.url. Ollama hears other machines only if it is given OLLAMA_HOST=0.0.0.0.",
    "HTTP 401": "Check server.key.",
    "HTTP 404": "Check server.url, and that the server has server.model.",
    ONLY_THINKS: "Name a model that does not think in server.model, or update the server.",
}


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
    rotation: Rotation,
    server: Server | None,
) -> list[Finding]:
    with ExitStack() as stack:
        panel, cards = hardware or Hardware(
            stack.enter_context(closing(Panel(settings.pins, Events()))),
            stack.enter_context(closing(Cards(settings.audio.input, settings.audio.output))),
        )
        with panel.shining() as has_light:
            devices = [*_panel(panel, has_light, settings), *_sound_card(cards, settings), *_sound(cards, settings)]
    return [*devices, *examine_board(home, settings, clock, rotation), *examine_servers(settings, mirror, server)]


def examine_board(home: Home, settings: Settings, clock: Clock, rotation: Rotation) -> list[Finding]:
    """The checks that are quick, and make no sound or light."""
    return [*_disks(home, settings, rotation), _swap(), _clock(clock), _power(home)]


def examine_servers(settings: Settings, mirror: MirroredGraph | None, server: Server | None) -> list[Finding]:
    return [_graph(mirror), *_server(server, settings.model.budget_s)]


def _lacking(*, asked_for: object = False) -> Verdict:
    """A desktop may be used without any of the box's app."""
    return "FAIL" if asked_for or board.is_single_board() else "warn"


def _panel(panel: Panel, has_light: bool, settings: Settings) -> Iterator[Finding]:
    pins = settings.pins
    if error := panel.button_error:
        yield Finding(_lacking(), "button", f"no GPIO ({error})", error.remedy)
    elif panel.button_is_down:
        remedy = f"Let go of it. It should be normally open, from GPIO{pins.button} to ground."
        yield Finding("FAIL", "button", "held down", remedy)
    else:
        yield Finding("ok", "button", f"up, on GPIO{pins.button}")
    if error := panel.light_error:
        yield Finding(_lacking(), "LED", f"can't be driven ({error})", error.remedy)
    else:
        yield Finding("ok", "LED", "driven: it should have shone steady blue just now" if has_light else "none is set")


def _sound_card(cards: Cards, settings: Settings) -> Iterator[Finding]:
    """Why a card on the header is missing, or open and useless."""
    listed, overlays = board.sound_cards(), " ".join(board.boot_settings())
    if cards.mixer_failure:
        yield Finding("FAIL", "sound card", cards.mixer_failure, "Run the installer again, or set it in alsamixer.")
    if settings.preset == "respeaker" and "wm8960-soundcard" in listed:
        remedy = "That is right only for Waveshare's HAT. A ReSpeaker has another clock, and needs Seeed's overlay."
        yield Finding("warn", "sound card", "driven by the overlay wm8960-soundcard", remedy)
    elif settings.preset in HEADER_CARDS and board.is_single_board():
        card, overlay = HEADER_CARDS[settings.preset]
        if card in listed:
            return
        if f"dtoverlay={overlay}" in overlays:
            remedy = "Reboot. Then check that the overlay is for this version of the card, and look in `sudo dmesg`."
            yield Finding("FAIL", "sound card", "its overlay is in config.txt, but the kernel has no such card", remedy)
        else:
            remedy = 'See "Boot settings" in hardware.md.'
            yield Finding("FAIL", "sound card", f"config.txt has no {overlay} overlay", remedy)


def _sound(cards: Cards, settings: Settings) -> Iterator[Finding]:
    microphone, speaker, has_mixer = cards.microphone, cards.speaker, settings.preset != "i2s"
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
            yield _level(device.name, room, chime, has_mixer)
        elif chime > HEARD_OVER_ROOM * room:
            yield Finding("ok", part, f"{device.name}: the microphone heard its chime")
        else:
            louder = "raise its volume in alsamixer" if has_mixer else 'say "louder"'
            remedy = f"If you did not either, check its wires, and {louder}."
            yield Finding("warn", part, f"{device.name}: open, but the microphone did not hear its chime", remedy)


def _level(name: str, room: float, chime: float, has_mixer: bool) -> Finding:
    if not max(room, chime):
        remedy = "Unmute it in alsamixer." if has_mixer else "Check the SD wire, and take L/R to ground."
        return Finding(_lacking(), "microphone", f"{name}: gives only zeros", remedy)
    seen = f"{name}: the room is at {20 * math.log10(max(room, 1e-6)):.0f} dBFS"
    if room > CLIPPING:
        return Finding("FAIL", "microphone", seen, "Check its wires." + " Turn its gain down in alsamixer." * has_mixer)
    return Finding("ok", "microphone", seen)


def _disks(home: Home, settings: Settings, rotation: Rotation) -> Iterator[Finding]:
    yield _room("home disk", home.folder)
    folder = Path(settings.backup.folder)
    if rotation.on_own_disk:
        seen = rotation.failure or "none is set, so the only copy is on the journal's own disk"
        yield Finding("warn", "backup disk", seen, "Plug in an SSD and run the installer, or set backup.folder.")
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
    if not (swap := board.swap_on_disk()):
        return Finding("ok", "swap", "none on a disk")
    remedy = "It slows answers, wears the card and may hold memories. Turn it off: see hardware.md."
    if board.is_single_board() and not board.can_forbid_swap():
        remedy = (
            "Erased words can reach it, since the kernel's memory controller is off."
            " Add cgroup_enable=memory to cmdline.txt, as the installer does, and reboot."
        )
    return Finding("warn", "swap", f"on {', '.join(swap)}", remedy)


def _clock(clock: Clock) -> Finding:
    seen = f"{clock.now():%Y-%m-%d %H:%M} {time.strftime('%Z')}"
    if clock.sure:
        return Finding("ok", "clock", seen)
    cause, remedy = "no hardware clock", "Fit a clock battery or a DS3231."
    if clock.trust == "never":
        cause, remedy = "clock.trust set to never", ""
    elif unused := [rtc.device for rtc in board.hardware_clocks() if rtc.device != "rtc0"]:
        cause = f"a hardware clock that does not set the time ({unused[0]})"
        remedy = "Only rtc0 does. On a Pi 5, add dtparam=rtc=off to config.txt, and reboot."
    elif board.hardware_clocks():
        cause = "a hardware clock that has lost the time"
        remedy = "Fit or change its battery, and let the box set it once from a network."
    remedy += ' Meanwhile say "set the date to..." and "set the time to...".'
    return Finding("FAIL", "clock", f"{seen}, with {cause} and no time sync", remedy.strip())


def _power(home: Home) -> Finding:
    supply, cooling = "Use the official power supply, with a short cable.", "Give the board a heat sink or a fan."
    if board.lacks_power():
        return Finding("FAIL", "power", "under-voltage", supply)
    if board.is_hot():
        return Finding("FAIL", "power", "throttled for heat", cooling)
    if (since_s := since_sag_s(home.sagged)) < math.inf:
        return Finding("warn", "power", f"under-voltage about {since_s / 60:,.0f} minutes ago", supply)
    if board.was_throttled():
        return Finding("warn", "power", "throttled at some time since the boot", f"{supply} {cooling}")
    return Finding("ok", "power", "no under-voltage was seen" if board.measures_power() else "it is not measured here")


def _graph(mirror: MirroredGraph | None) -> Finding:
    if mirror is None:
        return Finding("ok", "Neo4j", "none is set, so the graph is embedded")
    mirror.catch_up()
    if mirror.failure is None:
        return Finding("ok", "Neo4j", "up to date")
    if mirror.failure in REFUSALS:
        remedy = "Check neo4j.user and neo4j.password. It is tried again after a restart, or else in an hour."
        return Finding("FAIL", "Neo4j", "refuses the password", remedy)
    if ".Security." in mirror.failure:
        return Finding("FAIL", "Neo4j", f"refuses this user ({mirror.failure})", "Check neo4j.user on the server.")
    remedy = "Check the SSD, neo4j.uri and `systemctl status mynah-neo4j`. Nothing is lost meanwhile."
    return Finding("FAIL", "Neo4j", f"unavailable ({mirror.failure})", remedy)


def _server(server: Server | None, budget_s: float = math.inf) -> Iterator[Finding]:
    if server is None:
        return
    took_s, wait_s = _reply_time_s(server), max(budget_s, SHORTEST_WAIT_S)
    if server.failure:
        remedy = SERVER_REMEDIES.get(server.failure, "Check server.url, server.model and server.key.")
        yield Finding("FAIL", "model server", server.failure, f"{remedy} The box goes on without it meanwhile.")
    elif took_s <= wait_s:
        yield Finding("ok", "model server", "replies")
    elif _reply_time_s(server) <= wait_s and not server.failure:
        seen = f"took {took_s:.0f} s to load its model, and a suggestion waits {wait_s:g} s"
        yield Finding("warn", "model server", seen, "Have it keep the model loaded. For Ollama: OLLAMA_KEEP_ALIVE=-1.")
    else:
        seen = f"takes {took_s:.0f} s to reply, and a suggestion waits {wait_s:g} s"
        yield Finding("warn", "model server", seen, "Name a smaller model, or raise model.budget_s.")


def _reply_time_s(server: Server) -> float:
    began = time.monotonic()
    server.retry_now()
    with suppress(ModelOutputError):
        server.write(Task("", max_tokens=8), "1")  # enough to show whether it thinks first
    return time.monotonic() - began
