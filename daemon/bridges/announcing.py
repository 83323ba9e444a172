"""Tells Home Assistant where the Wyoming agent is, by Zeroconf."""

import asyncio
import logging
import socket
from contextlib import suppress

import zeroconf
from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

from daemon.errors import describe
from daemon.settings import WyomingSettings

log = logging.getLogger(__name__)

KIND = "_wyoming._tcp.local."
LOOK_EVERY_S = 20  # the network may come up after the box, or give it another address


async def announce(settings: WyomingSettings, stop: asyncio.Event) -> None:
    """Until `stop`, and only on the network that leads to the first address that is allowed."""

    async def stays_at(address: str | None) -> None:
        while not stop.is_set() and _own_address(settings) == address:
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), LOOK_EVERY_S)

    while not stop.is_set():
        if address := _own_address(settings):
            name = f"mynah-{socket.gethostname().partition('.')[0][:40]}-{settings.port}"
            service = AsyncServiceInfo(KIND, f"{name}.{KIND}", settings.port, parsed_addresses=[address])
            try:
                async with AsyncZeroconf(interfaces=[address]) as responder:
                    await responder.async_register_service(service, allow_name_change=True)
                    await stays_at(address)
            except (OSError, zeroconf.Error) as error:
                log.error("Wyoming can't be announced: %s", describe(error))
        await stays_at(address)


def _own_address(settings: WyomingSettings) -> str | None:
    """To connect a datagram socket finds its route, and sends nothing."""
    target = next((str(each[-1] - (each.num_addresses > 1)) for each in settings.networks if each.version == 4), None)
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect((target or "127.0.0.1", settings.port))
        return str(probe.getsockname()[0])
    return None
