"""A bench for the running daemon: the virtual sound card, a real Neo4j, and a stopwatch on the speaker."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import soxr

from audio.voice import Voice
from daemon.system.home import models_folder
from tests.rig import eventually
from tests.rig.neo4j_server import Neo4jServer
from tests.rig.processes import Daemon
from tests.rig.sound_card import RATE, SoundCard

CACHE = models_folder().parent / "benchmarks"
AUDIBLE = 0.01
PADDING_S = 0.2  # before and after a clip, as households/speak.py leaves


@cache
def _voice():
    return Voice(next((models_folder() / "kristin").glob("*.onnx")), threads=2)


@cache
def spoken(text):
    samples = soxr.resample(np.concatenate(list(_voice().say([text + "."]))), _voice().rate, RATE)
    loud = np.flatnonzero(np.abs(samples) > AUDIBLE)
    return np.pad(samples[loud[0] : loud[-1]], int(PADDING_S * RATE))


class Ear:
    """The moments at which the speaker made a sound."""

    def __init__(self, card):
        command = ["parec", "-d", "speaker.monitor", "--raw", "--format=float32le", "--channels=1", "--latency-msec=10"]
        self._recorder = subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | card.environment)
        self._sounds = []
        threading.Thread(target=self._listen, daemon=True).start()

    def sounds_after(self, moment):
        return [at for at in self._sounds[-5000:] if at > moment]

    def close(self):
        self._recorder.terminate()
        self._recorder.wait()

    def _listen(self):
        while block := self._recorder.stdout.read(4 * RATE // 200):
            if np.abs(np.frombuffer(block, "<f4")).max() > AUDIBLE:
                self._sounds.append(time.monotonic())


class Bench:
    def __init__(self, stack):
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.card = SoundCard()
        stack.callback(self.card.unplug)
        self.ear = stack.enter_context(closing(Ear(self.card)))
        (self.folder / "neo4j").mkdir()
        self.neo4j = Neo4jServer(self.folder / "neo4j")
        stack.callback(self.neo4j.kill)

    @contextmanager
    def running(self, home, command=None, *, neo4j=False):
        """Yields the daemon. Chimes are off, so that any sound is speech."""
        if neo4j:
            self.neo4j.start()
        extra = {"MYNAH_HOME": str(home), "MYNAH_AUDIO_CHIMES": "false", "MYNAH_BACKUP_WARN": "false"}
        extra |= self.neo4j.environment if neo4j else {}
        with Daemon(self.card, self.folder / "log", argv=command, environment=extra) as daemon:
            time.sleep(1)  # the speaker wakes
            yield daemon

    def turn(self, daemon, text):
        """Say it in real time. Gives the seconds from the release to the first word, and from a press to silence."""
        clip = spoken(text)
        daemon.process.send_signal(signal.SIGUSR1)
        daemon.wait_for("STATUS=listening")
        self.card.play(clip)
        released = time.monotonic()
        daemon.process.send_signal(signal.SIGUSR2)
        first_word = eventually(lambda: self.ear.sounds_after(released))[0]
        time.sleep(0.15)
        pressed = time.monotonic()
        daemon.process.send_signal(signal.SIGUSR1)
        time.sleep(0.15)
        daemon.process.send_signal(signal.SIGUSR2)
        daemon.wait_for("STATUS=ready")
        return first_word - released, max(self.ear.sounds_after(pressed), default=pressed) - pressed


@contextmanager
def bench():
    with ExitStack() as stack:
        yield Bench(stack)
