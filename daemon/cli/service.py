"""The installed service: its sandbox's network, and Neo4j's files."""

import os
import subprocess
from pathlib import Path

from daemon.errors import MynahError
from daemon.settings import Settings
from daemon.system.egress import what_leaves
from daemon.system.home import APPLIANCE_HOME, find_home, give_to_owner
from daemon.system.units import RENEWAL, UNITS

NETWORK = UNITS / "mynah.service.d/network.conf"
HOME_NETWORKS = "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 fc00::/7 link-local"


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


def renew_neo4j_store() -> None:
    """Its files keep deleted text. The graph is then built again from the journal."""
    if not (is_this_home() and (UNITS / f"{RENEWAL}.service").exists() and os.geteuid() == 0):
        raise MynahError(
            "--store is for an installed box with its SSD, under sudo. For another server, see the manual."
        )
    (request := (home := find_home()).erased_from_neo4j).touch()
    give_to_owner(request, home)
    systemctl("start", RENEWAL)
    if request.exists():
        raise MynahError("Neo4j's files could not be made anew. Is the SSD plugged in?")


def systemctl(*arguments: str) -> None:
    if subprocess.run(["systemctl", *arguments]).returncode:
        raise MynahError(f"`systemctl {' '.join(arguments)}` failed. See `journalctl -e`.")


def _network(settings: Settings) -> str:
    wyoming = settings.wyoming
    agents = [*map(str, wyoming.networks), "multicast"] if wyoming.enabled else []  # the last is for Zeroconf
    allowed = ["any"] if what_leaves(settings) else [HOME_NETWORKS] * settings.page.enabled + agents
    lines = [f"IPAddressAllow={' '.join(allowed)}", *["RestrictAddressFamilies=AF_NETLINK"] * wyoming.enabled]
    return "\n".join(["# Written by `mynah set`.", "[Service]", *lines, ""]) if allowed else ""
