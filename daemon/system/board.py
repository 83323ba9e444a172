"""What Linux says about the machine."""

import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path("/")
HOT_CELSIUS = 80  # where a Pi begins to throttle
RTC_SLACK_S = 15 * 3600  # it may keep local time
HEADER_CONTROLLERS = ("rp1", "bcm2711", "bcm2835")  # a Pi 5's, a Pi 4's, and those before
ALARMS = "sys/class/hwmon/hwmon*/in0_lcrit_alarm"


class HardwareClock(NamedTuple):
    device: str
    sets_the_time: bool  # the kernel took the time from it at the boot, which it does only from rtc0
    seconds: int  # 0 if it can't be read

    @property
    def agrees(self) -> bool:
        return abs(self.seconds - time.time()) < RTC_SLACK_S


def model() -> str:
    return read("proc/device-tree/model")


def is_single_board() -> bool:
    """A PC or a virtual machine has no device tree, and always has a clock."""
    return bool(model())


def is_raspberry_pi() -> bool:
    """Some laptops have a device tree too."""
    return model().startswith("Raspberry Pi")


def boot_id() -> str:
    return read("proc/sys/kernel/random/boot_id")


def uptime_s() -> float:
    return time.clock_gettime(time.CLOCK_BOOTTIME)


def header_chip() -> int | None:
    """The N of the /dev/gpiochipN that has the 40 pins. On a Pi 5 it changes from kernel to kernel."""
    for controller in HEADER_CONTROLLERS:
        for chip in ROOT.glob("sys/bus/gpio/devices/gpiochip*"):
            if f",{controller}-gpio" in read(chip / "of_node/compatible"):
                return _chip_number(chip)
        # These are numbered by their first pin, so the chip's own number is found through the device.
        for pins in ROOT.glob("sys/class/gpio/gpiochip*"):
            if read(pins / "label") == f"pinctrl-{controller}":
                for chip in ((pins / "device").resolve(), *pins.glob("device/gpiochip*")):
                    if chip.name.startswith("gpiochip"):
                        return _chip_number(chip)
    return None


def time_is_synced() -> bool:
    return (ROOT / "run/systemd/timesync/synchronized").exists()


def hardware_clocks() -> list[HardwareClock]:
    return [
        HardwareClock(rtc.name, read(rtc / "hctosys") == "1", int(read(rtc / "since_epoch") or 0))
        for rtc in sorted(ROOT.glob("sys/class/rtc/rtc*"))
    ]


def has_running_clock() -> bool:
    """A Pi 5 with no battery has a clock too, which starts from 1970 while the system resumes from its last time."""
    return any(clock.sets_the_time and clock.agrees for clock in hardware_clocks())


def measures_power() -> bool:
    return bool(_read_all(ALARMS))


def lacks_power() -> bool:
    """In the last two seconds: the kernel then clears the alarm."""
    return "1" in _read_all(ALARMS)


def was_throttled() -> bool:
    """Since the boot, for want of power or for heat. Only kernels from before March 2025 say."""
    return any(int(flags, 16) for flags in _read_all("sys/devices/platform/*/*:firmware/get_throttled"))


def is_hot() -> bool:
    return is_single_board() and int(read("sys/class/thermal/thermal_zone0/temp") or 0) >= 1000 * HOT_CELSIUS


def swap_on_disk() -> list[str]:
    """zram is memory, unless it has a device to write idle pages back to."""
    found = []
    for swap in (line.split()[0] for line in read("proc/swaps").splitlines()[1:]):
        if not swap.startswith("/dev/zram"):
            found.append(swap)
        elif (backing := read(f"sys/block/{Path(swap).name}/backing_dev")) not in ("", "none"):
            file = read(f"sys/block/{Path(backing).name}/loop/backing_file")
            found.append(f"{file or backing} (behind {swap})")
    return found


def can_forbid_swap() -> bool:
    """Without the memory controller, which a Pi boots without, the unit's MemorySwapMax does nothing."""
    return "memory" in read("sys/fs/cgroup/cgroup.controllers").split()


def sound_cards() -> str:
    return read("proc/asound/cards")


def boot_settings() -> list[str]:
    """The lines of config.txt that turn hardware on or off."""
    lines = map(str.strip, read("boot/firmware/config.txt").splitlines())
    return [line for line in lines if line.startswith(("dtoverlay=", "dtparam="))]


def read(path: str | Path) -> str:
    """Empty if there is no such file."""
    with suppress(OSError):
        return (ROOT / path).read_text(errors="replace").strip("\0\n ")
    return ""


def _read_all(pattern: str) -> list[str]:
    return [text for path in ROOT.glob(pattern) if (text := read(path))]


def _chip_number(chip: Path) -> int:
    return int(chip.name.removeprefix("gpiochip"))
