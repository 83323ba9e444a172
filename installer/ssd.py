"""Finds the SSD and has it mounted. It never formats one."""

from pathlib import Path

from installer.system import PROJECT, InstallError, System

LABEL = "mynah"
UNIT = "mnt-mynah.mount"


def mount(system: System, partition: Path | None) -> bool:
    """Whether there is an SSD."""
    if partition is None and system.ssd.is_mount():
        return True
    device = str(partition or system.ask("blkid", "--label", LABEL))
    if not device:
        return False
    if (kind := system.ask("blkid", "-o", "value", "-s", "TYPE", device)) != "ext4":
        raise InstallError(
            f"{device} holds {kind or 'no file system that can be read'}, and ext4 is needed. This never formats a"
            f" disk."
            f" If nothing on it matters: sudo mkfs.ext4 -L {LABEL} {device}"
        )
    if "/" in system.ask("findmnt", "-n", "-o", "TARGET", "--source", device).split():
        raise InstallError(f"{device} is the system's own disk. Backups need another.")
    by_id = f"/dev/disk/by-uuid/{system.ask('blkid', '-o', 'value', '-s', 'UUID', device)}"
    escaped = system.ask("systemd-escape", "--path", by_id)
    system.say(f"Mounting {device} at {system.ssd}")
    system.write(system.units / UNIT, (PROJECT / "systemd" / UNIT).read_text().format(device=by_id, escaped=escaped))
    system.systemctl("daemon-reload")
    system.systemctl("enable", UNIT)
    system.systemctl("start", UNIT)
    if not (system.dry_run or system.ssd.is_mount()):
        raise InstallError(f"{device} is not mounted at {system.ssd}. Run this again on the booted box.")
    return True
