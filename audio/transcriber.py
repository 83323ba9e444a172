"""Whisper in a child process. So it can be stopped in mid-call, leaves no memory behind, and can't crash the box."""

import base64
import json
import os
import selectors
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import soundfile

from audio import AudioError

ADAPTED = "adapter.json"  # in the folder of a model that was trained on short windows
RETRY_S = 600  # for a model that can't be loaded
SETTLING = 0.3  # the weight of the latest clip in the pace
LOOK_EVERY_S = 0.01
# No second copy of the weights while they load, and working buffers go back to the system when they are freed.
FRUGAL = {"CT2_PACKED_GEMM": "0", "MALLOC_MMAP_THRESHOLD_": str(1 << 21), "OPENBLAS_NUM_THREADS": "1"}


class Word(NamedTuple):
    text: str  # as Whisper writes it, with any digits and punctuation
    chance: float


class StoppedError(Exception):
    """The caller asked for it."""


class BadClipError(Exception):
    """The model works, and this clip ended its process."""


class Transcriber:
    """The process starts with the first clip, and stays until `rest`. It takes one call at a time."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._command = [sys.executable, "-P", "-m", "audio.whisper", str(folder), str(threads)]
        self._folder = folder
        self.is_for_turns = (folder / ADAPTED).exists()  # any other takes too long
        self.pace = 0.0  # seconds of work for a second of sound, lately
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.RLock()
        self._clip = b""
        self._heard: dict[tuple[str, ...], list[Word]] = {}  # of that clip, by the hints
        self._next_try = 0.0

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def wake(self, stop: Callable[[], bool] = lambda: False) -> None:
        with self._lock:
            if self._child is None and time.monotonic() >= self._next_try:
                # What it writes to standard error might quote a clip.
                pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
                self._child = subprocess.Popen(
                    self._command, stdin=pipe, stdout=pipe, stderr=nowhere, env=os.environ | FRUGAL, process_group=0
                )
                if not self._answer(b"", stop):
                    self._next_try = time.monotonic() + RETRY_S
            if self._child is None:
                raise AudioError(
                    f"The Whisper model in {self._folder} can't be loaded. Delete it, and run `mynah setup`."
                )

    def transcribe(self, clip: bytes, hints: Sequence[str], stop: Callable[[], bool]) -> list[Word]:
        with self._lock:
            if clip != self._clip:
                self._clip, self._heard = clip, {}
            if tuple(hints) not in self._heard:
                self.wake(stop)
                began = time.monotonic()
                answer = self._answer(json.dumps([base64.b64encode(clip).decode(), hints]).encode() + b"\n", stop)
                if not answer:
                    raise BadClipError
                if not self._heard:  # a second more, for the work that any clip takes
                    pace = (time.monotonic() - began) / (1 + soundfile.info(BytesIO(clip)).duration)
                    self.pace += SETTLING * (pace - self.pace)
                self._heard[tuple(hints)] = [Word(*word) for word in json.loads(answer)]
            return self._heard[tuple(hints)]

    def rest(self) -> None:
        with self._lock:
            child, self._child = self._child, None
            if child:
                child.kill()
                child.communicate()

    def _answer(self, request: bytes, stop: Callable[[], bool]) -> bytes:
        """Empty if the process has ended."""
        assert self._child and self._child.stdin and self._child.stdout
        with suppress(BrokenPipeError):
            self._child.stdin.write(request)
            self._child.stdin.flush()
        with selectors.DefaultSelector() as waiting:
            waiting.register(self._child.stdout, selectors.EVENT_READ)
            while not waiting.select(LOOK_EVERY_S):
                if stop():
                    self.rest()
                    raise StoppedError
        if not (answer := self._child.stdout.readline()).endswith(b"\n"):
            self.rest()
            return b""
        return answer
