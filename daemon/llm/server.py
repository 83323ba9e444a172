"""A language model on an OpenAI-compatible server. Each reply is taken whole or not at all."""

import json
import logging
import re
import time
from collections.abc import Iterator
from concurrent.futures import wait
from typing import Any

import requests

from daemon.llm import InterruptedCallError, ModelOutputError, Stop, Task, never
from daemon.settings import ServerSettings
from daemon.system.background import in_background

log = logging.getLogger(__name__)

PATIENT_S = 60.0  # long enough for most servers to load their model
LOADING_S = 300.0  # as long as Ollama itself allows
REST_S = 30.0  # after a failure, so that one dead server does not cost every turn its budget
STOP_CHECK_S = 0.02
MAX_REPLY_BYTES = 1 << 20
NO_THINKING = {"reasoning_effort": "none"}  # Ollama's models think by default, and use up a short reply on it
BAD_REQUEST = ("HTTP 400", "HTTP 422")
ONLY_THINKS = "it thinks aloud, and gives no reply"
# A server reads "<|im_start|>" or "[INST]" in a message as a control token.
OPENS_A_TOKEN = re.compile(r"([<\[])(?=\S)")


class ServerError(ModelOutputError):
    """The server is down, slow or broken, which says nothing of the text."""


class Server:
    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._url = settings.url.rstrip("/").removesuffix("/v1") + "/v1/chat/completions"
        self._rests_until = 0.0
        self._options = NO_THINKING
        self.failure: str | None = None

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._rests_until

    def retry_now(self) -> None:
        self._rests_until = 0.0

    def write(self, task: Task, text: str, stop: Stop = never, within_s: float = PATIENT_S) -> str:
        try:
            reply, ending = self._complete(task, text, stop, within_s, **self._options)
        except ServerError:
            if not self._options or self.failure not in BAD_REQUEST:
                raise
            self._options = {}  # this server may not know them
            self.retry_now()
            reply, ending = self._complete(task, text, stop, within_s)
        if ending == "length":
            raise ModelOutputError("the model's reply was cut off")
        return reply

    def _complete(self, task: Task, text: str, stop: Stop, within_s: float, **more: Any) -> tuple[str, str]:
        if self.is_resting:
            raise ServerError(self.failure)
        request: dict[str, Any] = {
            "model": self._settings.model,
            "messages": task.messages(OPENS_A_TOKEN.sub(r"\1 ", text)),
        }
        request |= {"max_tokens": task.max_tokens, "temperature": 0, "stream": True, **more}
        deadline, given_up = time.monotonic() + within_s, False
        call = in_background(lambda: self._stream(request, lambda: given_up), "server")
        while not (call.done() or stop() or time.monotonic() > deadline):
            wait([call], STOP_CHECK_S)
        given_up = True
        if not call.done() and stop():
            raise InterruptedCallError
        try:
            reply = call.result(0)
        except Exception as error:
            raise self._failed(error) from None
        self.failure = None
        return reply

    def _stream(self, request: dict[str, Any], given_up: Stop) -> tuple[str, str]:
        """It stays on the line after the caller has given up: Ollama stops loading a model if the client hangs up."""
        key, reply, thought = self._settings.key.get_secret_value(), "", False
        with requests.Session() as session:
            session.trust_env = False  # no proxy, and below no redirect: only the named server may see this
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            with session.post(
                self._url, json=request, headers=headers, timeout=LOADING_S, stream=True, allow_redirects=False
            ) as response:
                if response.status_code != requests.codes.ok:
                    raise ServerError(f"HTTP {response.status_code}")
                for choice in _choices(response, given_up):
                    reply += str(choice["delta"].get("content") or "")
                    thought |= any(choice["delta"].get(field) for field in ("reasoning", "reasoning_content"))
                    if choice.get("finish_reason"):
                        if thought and not reply.strip():
                            raise ServerError(ONLY_THINKS)
                        return reply.strip(), choice["finish_reason"]
        raise ServerError("its stream was cut off")

    def _failed(self, error: Exception) -> ServerError:
        is_slow = isinstance(error, TimeoutError | requests.Timeout)
        failure = (
            "no reply in time" if is_slow else str(error) if isinstance(error, ServerError) else type(error).__name__
        )
        if self.failure is None:
            log.warning("The model server failed (%s). Going on without it until it returns", failure)
        self.failure, self._rests_until = failure, time.monotonic() + REST_S
        return ServerError(failure)


def _choices(response: requests.Response, given_up: Stop) -> Iterator[dict[str, Any]]:
    pending, size = b"", 0
    for chunk in response.iter_content(256):
        if given_up() or (size := size + len(chunk)) > MAX_REPLY_BYTES:
            return
        *lines, pending = (pending + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and b"[DONE]" not in line[:12]:
                yield from json.loads(line[5:])["choices"]
