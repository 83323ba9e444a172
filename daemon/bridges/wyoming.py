"""Mynah as a conversation agent for Home Assistant, by the Wyoming protocol."""

import asyncio
import ipaddress
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.metadata import version
from typing import cast

from wyoming.asr import Transcript
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.handle import Handled, NotHandled
from wyoming.info import Attribution, Describe, HandleModel, HandleProgram, Info

from daemon.bridges.announcing import announce
from daemon.control.session import Session
from daemon.errors import MynahError
from daemon.settings import WyomingSettings

log = logging.getLogger(__name__)

MAX_PART_BYTES = 1 << 14  # of an event's header, its data or its payload
MOST_CONNECTIONS, MOST_DEVICES = 16, 64
STALLED_S = 5
STOPS_WITHIN_S = 2


class _Bounded:
    """The library reads as much as a header announces."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self.readline, self._reader = reader.readline, reader

    async def readexactly(self, count: int) -> bytes:
        if count > MAX_PART_BYTES:
            raise ValueError
        return await self._reader.readexactly(count)


class Agent:
    def __init__(self, settings: WyomingSettings, language: str, new_session: Callable[[], Session]) -> None:
        self._settings, self._language = settings, language
        self._session_of = lru_cache(MOST_DEVICES)(lambda device: new_session())
        self._turns = ThreadPoolExecutor(1, "wyoming")  # one at a time, so that the button always has a core
        self._connections = 0

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections += 1
        try:
            with suppress(OSError, EOFError):
                await self._converse(reader, writer, writer.get_extra_info("peername")[0])
        finally:
            self._connections -= 1
            writer.close()

    def close(self) -> None:
        self._turns.shutdown(cancel_futures=True)

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, peer: str) -> None:
        address = ipaddress.ip_address(peer)
        if not (address.is_loopback or any(address in each for each in self._settings.networks)):
            log.warning("Wyoming refused %s, which is not in wyoming.allow", peer)
            return
        while self._connections <= MOST_CONNECTIONS and (event := await _next_event(reader)):
            if reply := await self._reply(event, peer):
                await asyncio.wait_for(async_write_event(reply, writer), STALLED_S)

    async def _reply(self, event: Event, peer: str) -> Event | None:
        if Describe.is_type(event.type):
            return self._info().event()
        if not Transcript.is_type(event.type):
            return None
        context = event.data.get("context")
        ids = map(context.get, ("device_id", "satellite_id", "conversation_id")) if isinstance(context, dict) else ()
        device = f"{peer} {next(filter(None, ids), '')}"

        def turn() -> str:
            return self._session_of(device).say(say=cast(str, event.data.get("text")))["reply"]

        try:
            reply = await asyncio.wrap_future(self._turns.submit(turn))
        except MynahError as error:
            return NotHandled(str(error)).event()
        return Handled(reply, continue_conversation=reply.endswith(("?", "？"))).event()

    def _info(self) -> Info:
        about = "Mynah", Attribution("Mynah", ""), True, "Remembers what you tell it", version("mynah-voice")
        return Info(handle=[HandleProgram(*about, [HandleModel(*about, [self._language])])])


async def _next_event(reader: asyncio.StreamReader) -> Event | None:
    """None for one that is too large, too slow or no event at all."""
    with suppress(TimeoutError, AttributeError, KeyError, RecursionError, TypeError):
        event = await asyncio.wait_for(async_read_event(cast(asyncio.StreamReader, _Bounded(reader))), STALLED_S)
        return event if event and isinstance(event.data, dict) else None
    return None


@contextmanager
def serving_wyoming(settings: WyomingSettings, language: str, new_session: Callable[[], Session]) -> Iterator[None]:
    """The box goes on without it, if it can't be served."""
    agent, loop, stop = Agent(settings, language, new_session), asyncio.new_event_loop(), asyncio.Event()
    host = None if settings.allow else "127.0.0.1"
    try:
        server = loop.run_until_complete(asyncio.start_server(agent.serve, host, settings.port, limit=MAX_PART_BYTES))
    except OSError as error:
        log.error("Wyoming can't be served on port %d: %s", settings.port, error.strerror)
        loop.close()
        yield
        return

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(announce(settings, stop))
            server.close()

    (thread := threading.Thread(target=run, name="wyoming", daemon=True)).start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join(STOPS_WITHIN_S)
        agent.close()
