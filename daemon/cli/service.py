"""The installed service: its sandbox's network, and Neo4j's files."""

import subprocess
from pathlib import Path

from daemon.errors import MynahError
from daemon.home import APPLIANCE_HOME, find_home
from daemon.outside import what_leaves
from daemon.settings import Settings

UNITS = Path("/etc/systemd/system")
NETWORK = UNITS / "mynah.service.d/network.conf"


def is_this_home() -> bool:
    return (UNITS / "mynah.service").exists() and find_home().folder == APPLIANCE_HOME


def follows(settings: Settings) -> bool:
    return not is_this_home() or (NETWORK.read_text() if NETWORK.exists() else "") == _network(settings)


def follow(settings: Settings) -> None:
    """Give the service as much network as the settings need, and restart it if it is running."""
    NETWORK.unlink(missing_ok=True)
    if wanted := _network(settings):
        NETWORK.parent.mkdir(exist_ok=True)
        NETWORK.write_text(wanted)
    if Path("/run/systemd/system").exists():
        systemctl("daemon-reload")
        systemctl("try-restart", "mynah")


def systemctl(*arguments: str) -> None:
    if subprocess.run(["systemctl", *arguments]).returncode:
        raise MynahError(f"`systemctl {' '.join(arguments)}` failed. See `journalctl -e`.")


def _network(settings: Settings) -> str:
    allowed = "any" if what_leaves(settings) else ""
    return allowed and f"# Written by `mynah set`.\n[Service]\nIPAddressAllow={allowed}\n"
