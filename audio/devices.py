"""Finds a sound device by name, and opens it in a format that it accepts."""

import time
from collections.abc import Callable
from typing import Any, Literal

from audio import AudioError

Direction = Literal["input", "output"]

FALLBACK_RATES = (48_000, 44_100, 16_000)
# Each block wakes the process, which is most of what an idle box does. Longer ones would slow the turn.
BLOCK_S = {"input": 0.04, "output": 0.03}
LATENCY_S = 0.06
STALLED_AFTER_S = 3.0


class Device:
    """An open stream. PortAudio converts the card's sample format to and from float32."""

    def __init__(self, direction: Direction, name: str, callback: Callable[..., None]) -> None:
        try:
            import sounddevice  # here, because importing it probes the cards and needs PortAudio
        except OSError as error:
            raise AudioError("PortAudio is missing. Install the libportaudio2 package.") from error

        def on_block(*arguments: Any) -> None:
            self._last_block = time.monotonic()
            callback(*arguments)

        info = _find(sounddevice, direction, name)
        self.name: str = info["name"]
        self._last_block = time.monotonic()
        kind = sounddevice.InputStream if direction == "input" else sounddevice.OutputStream
        for rate in dict.fromkeys((int(info["default_samplerate"]), *FALLBACK_RATES)):
            try:
                self._stream = kind(
                    device=info["index"],
                    samplerate=rate,
                    channels=min(2, info[f"max_{direction}_channels"]),
                    dtype="float32",
                    blocksize=int(rate * BLOCK_S[direction]),
                    latency=LATENCY_S,
                    callback=on_block,
                )
            except sounddevice.PortAudioError as error:
                refusal = error
            else:
                self.rate = rate
                self.latency_s: float = self._stream.latency
                return
        raise AudioError(f"The {direction} {self.name!r} can't be opened: {refusal}")

    def start(self) -> None:
        self._last_block = time.monotonic()
        self._stream.start()

    @property
    def stalled(self) -> bool:
        """An unplugged card raises nothing: its blocks just stop."""
        return time.monotonic() - self._last_block > STALLED_AFTER_S

    def close(self) -> None:
        if not self.stalled:  # PortAudio can hang on a card that has gone
            self._stream.close()


def _find(sounddevice: Any, direction: Direction, name: str) -> Any:
    usable = [info for info in sounddevice.query_devices() if info[f"max_{direction}_channels"]]
    if name:
        exact = [info for info in usable if name.casefold() == info["name"].casefold()]
        fitting = exact or [info for info in usable if name.casefold() in info["name"].casefold()]
    else:
        fitting = [info for info in usable if info["index"] == sounddevice.default.device[direction]] or usable
    if fitting:
        return fitting[0]
    if not usable:
        raise AudioError(f"There is no sound {direction} on this machine.")
    names = ", ".join(repr(info["name"]) for info in usable)
    raise AudioError(f"No sound {direction} has {name!r} in its name. Set audio.{direction} to one of: {names}.")
