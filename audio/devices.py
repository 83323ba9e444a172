"""Finds a sound device by name, and opens it in a format that it accepts."""

import time
from collections.abc import Callable
from typing import Any, Literal

from audio import AudioError, Samples

Direction = Literal["input", "output"]

FALLBACK_RATES = (48_000, 44_100, 16_000)
# Each block wakes the process, which is most of what an idle box does. Longer ones would slow the turn.
BLOCK_S = {"input": 0.04, "output": 0.03}
LATENCY_S = 0.06
STALLED_AFTER_S = 3.0


def _portaudio() -> Any:
    try:
        import sounddevice  # here, because importing it probes the cards and needs PortAudio
    except OSError as error:
        raise AudioError("PortAudio is missing. Install the libportaudio2 package.") from error
    return sounddevice


def look_again() -> None:
    """PortAudio lists the cards only as it starts, and leaves out any that is busy. Close every stream first."""
    sounddevice = _portaudio()
    try:
        if sounddevice._initialized:
            sounddevice._terminate()
        sounddevice._initialize()
    except sounddevice.PortAudioError as error:
        raise AudioError(f"The sound cards can't be listed: {error}") from None


class Device:
    """An open stream. PortAudio converts the card's sample format to and from float32."""

    def __init__(self, direction: Direction, name: str, callback: Callable[..., None]) -> None:
        sounddevice = _portaudio()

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
                self.rate = rate
                self.latency_s: float = self._stream.latency
                self._last_block = time.monotonic()
                self._stream.start()
            except sounddevice.PortAudioError as error:
                refusal = error
            else:
                return
        raise AudioError(f"The {direction} {self.name!r} can't be opened: {refusal}")

    @property
    def silent_for_s(self) -> float:
        return time.monotonic() - self._last_block

    @property
    def stalled(self) -> bool:
        """An unplugged card raises nothing: its blocks just stop."""
        return self.silent_for_s > STALLED_AFTER_S

    def close(self) -> None:
        self._stream.close()


class End:
    """The microphone's or the speaker's end of a card, which may come and go."""

    direction: Direction

    def __init__(self, name: str) -> None:
        self._name = name
        self.device: Device | None = None

    @property
    def rate(self) -> int:
        return self.device.rate if self.device else FALLBACK_RATES[0]

    @property
    def latency_s(self) -> float:
        return self.device.latency_s if self.device else 0

    def open(self) -> None:
        self.device = Device(self.direction, self._name, self._on_block)

    def close(self) -> None:
        device, self.device = self.device, None
        if device:
            device.close()

    def _on_block(self, block: Samples, frames: int, clock: Any, status: Any) -> None:
        raise NotImplementedError


def _find(sounddevice: Any, direction: Direction, name: str) -> Any:
    listed = sounddevice.query_devices() if sounddevice._initialized else []
    usable = [info for info in listed if info[f"max_{direction}_channels"]]
    if name:
        exact = [info for info in usable if name.casefold() == info["name"].casefold()]
        parts = name.casefold().split("|")
        fitting = exact or [info for part in parts for info in usable if part in info["name"].casefold()]
    else:
        fitting = [info for info in usable if info["index"] == sounddevice.default.device[direction]] or usable
    if fitting:
        return fitting[0]
    if not usable:
        raise AudioError(f"There is no sound {direction} on this machine.")
    names = ", ".join(repr(info["name"]) for info in usable)
    raise AudioError(f"No sound {direction} has {name!r} in its name. Set audio.{direction} to one of: {names}.")
