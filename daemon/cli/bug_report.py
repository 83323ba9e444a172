"""The file of `mynah doctor --report`. It is made from a list of what may be shown, and never reads the journal."""

import platform
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from daemon.settings import Key, Settings, keys
from daemon.system import board

HEADING = "Mynah's report. It holds no memories, passwords or addresses, and no log."
PACKAGES = (
    "mynah-voice gpiozero lgpio adafruit-lgpio sounddevice vosk piper-tts onnxruntime llama-cpp-python qdrant-edge-py"
).split()
# Any other text may be the household's own, so the report says only that it is set.
SHOWN_TEXT = {"language", "preset", "audio", "pins", "clock", "model"}
HIDDEN = "<hidden>"
ADDRESS = re.compile(r"\b[a-z][a-z0-9+]*://[^\s,;]+")
DAMAGED_ROW = re.compile(r" with text '.*", re.DOTALL)  # sqlite3 quotes a value that it can't decode
OWN_PATH = re.compile(r"(?<![\w>])/(?!(?:dev|sys|proc|boot)/|var/swap\b)[^\s,;:)'\"]+")


def compose(settings: Settings | None, findings: Iterable[str], folders: dict[str, Path]) -> str:
    """`folders` are given by their names, since a path may hold the owner's."""
    sections = {
        "Machine": _machine(),
        "Packages": _packages(),
        "Settings that are not the default": _settings(settings) if settings else ["They can't be read"],
        "Findings": [_scrubbed(line, settings, folders) for line in findings],
    }
    return "\n\n".join([HEADING, *("\n".join([f"# {title}", *lines]) for title, lines in sections.items())]) + "\n"


def _machine() -> Iterator[str]:
    system = re.search(r'(?m)^PRETTY_NAME="?([^"\n]*)', board.read("etc/os-release"))
    yield f"Board: {board.model() or 'none'} ({platform.machine()})"
    yield f"System: {system[1] if system else 'unknown'}, kernel {platform.release()}"
    yield f"Python: {platform.python_version()}"
    yield from (" ".join(line.split()) for line in board.read("proc/meminfo").splitlines()[:3])
    yield f"The header's GPIO chip: {board.header_chip()}"
    yield f"Memory controller: {'on' if board.can_forbid_swap() else 'off'}"
    for rtc in board.hardware_clocks():
        yield f"Hardware clock {rtc.device}: sets the time {rtc.sets_the_time}, agrees with it {rtc.agrees}"
    # A card's second line may hold a serial number.
    yield from (f"Sound card {line.strip()}" for line in board.sound_cards().splitlines() if "]:" in line)
    yield from (f"config.txt: {line.split('#')[0].strip()}" for line in board.boot_settings())


def _packages() -> Iterator[str]:
    for name in PACKAGES:
        with suppress(PackageNotFoundError):
            yield f"{name} {version(name)}"


def _settings(settings: Settings) -> Iterator[str]:
    defaults = Settings()
    for key in keys():
        if (value := _value(settings, key)) != _value(defaults, key):
            is_shown = isinstance(value, int | float) or (key[0] in SHOWN_TEXT and "/" not in str(value))
            yield f"{'.'.join(key)} = {value if is_shown else HIDDEN}"


def _scrubbed(line: str, settings: Settings | None, folders: dict[str, Path]) -> str:
    names = {str(folder): f"<{name}>" for name, folder in folders.items()}
    if settings:
        names[settings.page.address] = HIDDEN
        for key in keys():  # by their whole text first, since a path may hold spaces
            if isinstance(value := _value(settings, key), str) and "/" in value:
                names[value] = names[str(Path(value).expanduser())] = f"<{'.'.join(key)}>"
    for text in sorted(names, key=len, reverse=True):
        line = line.replace(text, names[text])
    return OWN_PATH.sub(HIDDEN, ADDRESS.sub(HIDDEN, DAMAGED_ROW.sub("", line)))


def _value(settings: Settings, key: Key) -> object:
    return reduce(getattr, key, settings)
