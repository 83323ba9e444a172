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
        leaving.append(f"most statements, and the names in questions, go to {uri}, {_tls('+s' in uri)}")
    if is_elsewhere(url := settings.server.url):
        leaving.append(f"statements, some questions and their notes go to {url}, {_tls(url.startswith('https'))}")
    if is_elsewhere(url := settings.home_assistant.url):
        leaving.append(f"orders that Mynah doesn't serve go to {url}, {_tls(url.startswith('https'))}")
    return leaving


def _tls(used: bool) -> str:
    return f"{'over' if used else 'without'} TLS (nothing private does)"
