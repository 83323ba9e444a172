"""Whisper in a child process. So it can be stopped in mid-call, leaves no memory behind, and can't crash the box."""

import base64
import json
import os
import selectors
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from audio import AudioError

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
    """For one thread. The process starts with the first clip, and stays until `rest`."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._command = [sys.executable, "-P", "-m", "audio.whisper", str(folder), str(threads)]
        self._folder = folder
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def wake(self, stop: Callable[[], bool] = lambda: False) -> None:
        if self._child is None:
            # What it writes to standard error might quote a clip.
            pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
            self._child = subprocess.Popen(
                self._command, stdin=pipe, stdout=pipe, stderr=nowhere, env=os.environ | FRUGAL, process_group=0
            )
            if not self._answer(b"", stop):
                raise AudioError(
                    f"The Whisper model in {self._folder} can't be loaded. Delete it, and run `mynah setup`."
                )

    def transcribe(self, clip: bytes, prompt: str, stop: Callable[[], bool]) -> list[Word]:
        self.wake(stop)
        answer = self._answer(json.dumps([base64.b64encode(clip).decode(), prompt]).encode() + b"\n", stop)
        if not answer:
            raise BadClipError
        return [Word(*word) for word in json.loads(answer)]

    def rest(self) -> None:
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
