"""What a Raspberry Pi needs besides the program: leave to use its devices, and its boot settings."""

from installer.system import PROJECT, System

DEVICE_GROUPS = ("audio", "gpio", "spi")
BOOT = "boot/firmware"
BOOT_LINES = {"i2s": "dtoverlay=googlevoicehat-soundcard", "respeaker": "dtparam=spi=on"}
MEMORY_CONTROLLER = "cgroup_enable=memory"
RULES = "etc/udev/rules.d/60-mynah.rules"
SWAP = "etc/rpi/swap.conf.d/80-mynah.conf"


def give_devices(system: System) -> None:
    """Raspberry Pi OS has groups for the pins. Plain Debian keeps them for root."""
    is_a_pi = "Raspberry Pi" in (system.read(system.root / "proc/device-tree/model") or "")
    for group in DEVICE_GROUPS:
        if is_a_pi:
            system.run("groupadd", "--system", "--force", group)
        if is_a_pi or system.ask("getent", "group", group):
            system.run("usermod", "--append", "--groups", group, "mynah")
    if is_a_pi and system.write(system.root / RULES, (PROJECT / "systemd/udev.rules").read_text()) and system.is_booted:
        system.run("udevadm", "control", "--reload")
        system.run("udevadm", "trigger", "--settle", "--subsystem-match=gpio", "--subsystem-match=spidev")


def set_up_sound(system: System, preset: str | None) -> None:
    if preset in BOOT_LINES:
        _add_boot_line(system, BOOT_LINES[preset])
    if preset == "respeaker":
        system.need_packages("alsa-utils")  # the service sets the mixer once the card appears
        _add_seeeds_overlay(system)


def keep_memories_out_of_swap(system: System) -> None:
    path = system.root / BOOT / "cmdline.txt"
    first, *rest = (system.read(path) or "").splitlines() or [""]  # the firmware reads only the first line
    if first and MEMORY_CONTROLLER not in first.split():
        system.write(path, "\n".join([f"{first.rstrip()} {MEMORY_CONTROLLER}", *rest, ""]))
        system.say(f"Added {MEMORY_CONTROLLER} to {path}, so that Mynah is never swapped. Reboot for it to take effect")
    has_rpi_swap = (system.root / "etc/rpi/swap.conf").exists()
    if has_rpi_swap and _would_write_back(system) and system.write(system.root / SWAP, "[Main]\nMechanism=zram\n"):
        system.say("Swap will stay in memory, and off the card, after a reboot")


def _would_write_back(system: System) -> bool:
    """rpi-swap does by default. An owner's own choice of mechanism stands."""
    files = [system.root / "etc/rpi/swap.conf", *(system.root / SWAP).parent.glob("*.conf")]
    return not any(line.startswith("Mechanism=") for file in files for line in file.read_text().splitlines())


def _add_seeeds_overlay(system: System) -> None:
    boot = system.root / BOOT
    lines = (system.read(boot / "config.txt") or "").splitlines()
    overlays = list(boot.glob("overlays/respeaker-2mic-v*.dtbo"))
    if "dtoverlay=wm8960-soundcard" in lines:
        system.say("Take dtoverlay=wm8960-soundcard out of config.txt. It is for Waveshare's HAT, whose clock differs")
    if any(line.startswith("dtoverlay=respeaker-2mic") for line in lines):
        return
    if len(overlays) == 1:
        _add_boot_line(system, f"dtoverlay={overlays[0].stem}")
    else:
        system.say(
            f"Put Seeed's overlay for your HAT alone in {boot / 'overlays'}, and run this again: see hardware.md"
        )


def _add_boot_line(system: System, line: str) -> None:
    path = system.root / BOOT / "config.txt"
    if (text := system.read(path)) is None:
        system.say(f"There is no {path}. On a Pi, it needs the line {line}")
    elif line not in text.splitlines():
        system.write(path, f"{text.rstrip()}\n\n[all]\n{line}\n")
        system.say(f"Added {line} to {path}. Reboot for it to take effect")
