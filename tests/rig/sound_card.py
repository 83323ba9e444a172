"""A private PulseAudio server: what is played into `room` reaches the microphone, and `speaker` can be heard."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.rig import eventually

RATE = 48_000
RAW = ["--raw", "--format=float32le", f"--rate={RATE}"]
# The server holds a whole utterance. With less, a stalled player puts silence inside a word, which is then misheard.
PLAYER = ["paplay", *RAW, "--latency-msec=10000"]
RECORDER = ["parec", *RAW, "--latency-msec=30", "--channels=1"]


class SoundCard:
    def __init__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="pulse")  # short, as a socket's path must be
        folder = Path(self._folder.name)
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_SOURCE": "room.monitor",
            "PULSE_SINK": "speaker",
            "MYNAH_AUDIO_INPUT": "pulse",
            "MYNAH_AUDIO_OUTPUT": "pulse",
        }
        self._env = os.environ | self.environment
        self.plug_in()

    def plug_in(self):
        folder = Path(self._folder.name)
        (folder / "socket").unlink(missing_ok=True)
        sink = f"module-null-sink format=s32le rate={RATE} channels=2 norewinds=1 sink_name="
        modules = [
            f"module-native-protocol-unix auth-anonymous=1 socket={folder}/socket",
            sink + "room",
            sink + "speaker",
        ]
        self._server = subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *(f"--load={m}" for m in modules)],
            env=os.environ | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)},
            stderr=subprocess.DEVNULL,
        )
        sinks = ["pactl", "list", "short", "sinks"]
        eventually(lambda: b"speaker" in subprocess.run(sinks, env=self._env, capture_output=True).stdout)

    def play(self, samples):
        """Into the room, returning when it has ended. Mono, or frames by two channels, at RATE."""
        command = [*PLAYER, "-d", "room", f"--channels={samples.ndim}"]
        subprocess.run(command, input=samples.astype("<f4").tobytes(), env=self._env, check=True)

    @contextmanager
    def recording(self, source="speaker.monitor"):
        """Yields a function that gives all that has been played so far."""
        with tempfile.NamedTemporaryFile() as file:
            recorder = subprocess.Popen([*RECORDER, "-d", source], stdout=file, env=self._env)

            def so_far():
                time.sleep(0.2)  # for the last block to arrive
                return np.fromfile(file.name, "<f4")

            try:
                eventually(lambda: Path(file.name).stat().st_size)
                yield so_far
            finally:
                recorder.terminate()
                recorder.wait()

    def unplug(self):
        self._server.kill()
        self._server.wait()
