"""What the settings send beyond this machine."""

import ipaddress
from urllib.parse import urlsplit

from daemon.settings import Settings


def is_elsewhere(address: str) -> bool:
    host = urlsplit(address).hostname
    try:
        return not ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host not in (None, "localhost")


def what_leaves(settings: Settings) -> list[str]:
    leaving = []
    if is_elsewhere(uri := settings.neo4j.uri):
        leaving.append(f"each memory with a triple goes to {uri}, {'over' if '+s' in uri else 'without'} TLS")
    return leaving
