"""What Linux says about the machine."""

import time
from contextlib import suppress
from pathlib import Path

ROOT = Path("/")
HOT_CELSIUS = 80  # where a Pi begins to throttle
RTC_SLACK_S = 15 * 3600  # it may keep local time


def is_single_board() -> bool:
    """A PC or a virtual machine has no device tree, and always has a clock."""
    return bool(_read("proc/device-tree/model"))


def boot_id() -> str:
    return _read("proc/sys/kernel/random/boot_id")


def uptime_s() -> float:
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def time_is_synced() -> bool:
    return (ROOT / "run/systemd/timesync/synchronized").exists()


def has_running_clock() -> bool:
    """A Pi 5 with no battery has a clock too, which starts from 1970 while the system resumes from its last time."""
    readings = _read_all("sys/class/rtc/rtc*/since_epoch")
    return any(abs(int(seconds) - time.time()) < RTC_SLACK_S for seconds in readings)


def lacks_power() -> bool:
    return "1" in _read_all("sys/class/hwmon/hwmon*/in0_lcrit_alarm")


def was_throttled() -> bool:
    """At any time since the boot, for want of power or for heat."""
    return any(int(flags, 16) for flags in _read_all("sys/devices/platform/*/*:firmware/get_throttled"))


def is_hot() -> bool:
    return is_single_board() and int(_read("sys/class/thermal/thermal_zone0/temp") or 0) >= 1000 * HOT_CELSIUS


def swap_on_disk() -> list[str]:
    """zram is left out: it is memory."""
    return [line.split()[0] for line in _read("proc/swaps").splitlines()[1:] if not line.startswith("/dev/zram")]


def _read(path: str | Path) -> str:
    with suppress(OSError):
        return (ROOT / path).read_text().strip("\0\n ")
    return ""


def _read_all(pattern: str) -> list[str]:
    return [text for path in ROOT.glob(pattern) if (text := _read(path))]
