"""Passes an order to Home Assistant's own conversation agent."""

import json
import logging
import time
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any

import requests

from daemon.settings import HomeAssistantSettings
from daemon.system.background import in_background

log = logging.getLogger(__name__)

WAIT_S = 8.0
STOP_CHECK_S = 0.02
MAX_REPLY_BYTES, MAX_SPOKEN = 1 << 20, 600
# By name, since its default agent may be Mynah itself, or one in the cloud.
AGENT = "conversation.home_assistant"


class HomeAssistant:
    def __init__(self, settings: HomeAssistantSettings, language: str) -> None:
        self._settings, self._language = settings, language

    def order(self, text: str, stop: Callable[[], bool]) -> str | None:
        """Its reply, or None if it gave none in time."""
        call, deadline = in_background(lambda: self._post(text), "home assistant"), time.monotonic() + WAIT_S
        while not (call.done() or stop() or time.monotonic() > deadline):
            wait([call], STOP_CHECK_S)
        try:
            return " ".join(call.result(0)["response"]["speech"].get("plain", {}).get("speech", "").split())[
                :MAX_SPOKEN
            ]
        except requests.HTTPError as error:
            log.error("Home Assistant refused an order: HTTP %s. Check home_assistant.url and its token", error)
        except Exception as error:  # whatever it sent, the turn goes on
            log.error("Home Assistant gave no reply: %s", type(error).__name__)
        return None

    def _post(self, text: str) -> Any:
        with requests.Session() as session:
            session.trust_env = False  # no proxy, and below no redirect: only the named server may see this
            with session.post(
                f"{self._settings.url.rstrip('/')}/api/conversation/process",
                json={"text": text, "language": self._language, "agent_id": AGENT},
                headers={"Authorization": f"Bearer {self._settings.token.get_secret_value()}"},
                timeout=WAIT_S,
                stream=True,
                allow_redirects=False,
            ) as response:
                if response.status_code != requests.codes.ok:
                    raise requests.HTTPError(response.status_code)
                return json.loads(response.raw.read(MAX_REPLY_BYTES, decode_content=True))
