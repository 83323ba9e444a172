"""Wakes the codec of a ReSpeaker HAT. Version 1 starts deaf and mute, and version 2 very quiet."""

import logging
import re
import subprocess
from typing import NamedTuple

log = logging.getLogger(__name__)

# As PortAudio names it: "seeed2micvoicec: ... (hw:2,0)".
HAT = re.compile(r"(?:seeed|wm8960).*\(hw:(\d+),", re.IGNORECASE)
TIMEOUT_S = 5


class Codec(NamedTuple):
    sign: str  # a control that only this codec has
    untouched: str  # its value as the driver starts
    controls: dict[str, str]  # the sign comes last, so that a setting that was cut short is made again


WM8960 = Codec(
    "Left Output Mixer PCM Playback Switch",
    "off",
    {
        "Left Boost Mixer LINPUT1 Switch": "on",
        "Right Boost Mixer RINPUT1 Switch": "on",
        "Left Input Boost Mixer LINPUT1 Volume": "2",  # 20 dB
        "Right Input Boost Mixer RINPUT1 Volume": "2",
        "Left Input Mixer Boost Switch": "on",
        "Right Input Mixer Boost Switch": "on",
        "Capture Volume": "39,39",  # 12 dB
        "Capture Switch": "on,on",
        "Speaker Playback Volume": "121,121",  # 0 dB
        "Headphone Playback Volume": "109,109",
        "Right Output Mixer PCM Playback Switch": "on",
        "Left Output Mixer PCM Playback Switch": "on",
    },
)
TLV320AIC3104 = Codec(
    "HP DAC Playback Volume",
    "71,71",
    {"PCM Playback Volume": "115,115", "Line DAC Playback Volume": "118,118", "HP DAC Playback Volume": "118,118"},
)


def wake(device_name: str) -> str | None:
    """Levels that the owner has set are left alone. Gives what went wrong, if anything."""
    if not (hat := HAT.search(device_name)):
        return None
    try:
        for sign, untouched, controls in (WM8960, TLV320AIC3104):
            if f": values={untouched}\n" in _amixer(hat[1], "cget", sign):
                log.info("Setting the mixer of sound card %s", hat[1])
                if refused := [name for name, value in controls.items() if not _amixer(hat[1], "cset", name, value)]:
                    return f"its mixer refused {', '.join(refused)}"
    except FileNotFoundError:
        return "its mixer can't be set without the package alsa-utils"
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"its mixer can't be set ({type(error).__name__})"
    return None


def _amixer(card: str, verb: str, control: str, *value: str) -> str:
    """Empty if the card has no such control."""
    command = ["amixer", "-c", card, verb, f"name={control}", *value]
    done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_S)
    return "" if done.returncode else done.stdout
