"""The status LED. Each state has its own rhythm, for a single LED and for eyes that confuse colours."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from gpiozero import PWMLED, RGBLED

from daemon.appliance.apa102 import Apa102, Colour
from daemon.appliance.events import State
from daemon.settings import PinSettings


class Rhythm(NamedTuple):
    on_time: float
    off_time: float
    fade_in_time: float = 0
    fade_out_time: float = 0

    def brightness(self, seconds: float) -> float:
        """This long after it began, in gpiozero's order: fade in, on, fade out, off."""
        into = seconds % sum(self)
        if into < self.fade_in_time:
            return into / self.fade_in_time
        left = self.fade_in_time + self.on_time + self.fade_out_time - into
        return 1 if left > self.fade_out_time else max(0, left) / (self.fade_out_time or 1)


class Look(NamedTuple):
    colour: Colour
    rhythm: Rhythm | None  # None is steady


LOOKS = {
    State.STARTING: Look((1, 1, 1), Rhythm(0, 0, 1.5, 1.5)),
    State.READY: Look((0, 1, 0), Rhythm(0.1, 3.9)),
    State.LISTENING: Look((0, 0, 1), None),
    State.THINKING: Look((1, 0.5, 0), Rhythm(0.08, 0.08)),
    State.SPEAKING: Look((0, 1, 1), Rhythm(0.1, 0, 0.25, 0.25)),
    State.WAITING: Look((1, 0, 1), Rhythm(1.7, 0.3)),
    State.FAULT: Look((1, 0, 0), Rhythm(0.7, 0.7)),
}


class Light:
    def __init__(self, pins: PinSettings) -> None:
        kind = RGBLED if len(pins.led) == 3 else PWMLED
        self._led = kind(*pins.led, active_high=pins.led_active_high)

    def show(self, state: State) -> None:
        colour, rhythm = LOOKS[state]
        in_colour = isinstance(self._led, RGBLED)
        if rhythm is None:
            self._led.value = colour if in_colour else 1
        else:
            self._led.blink(**rhythm._asdict(), **({"on_color": colour} if in_colour else {}))

    def close(self) -> None:
        self._led.close()


class StripLight:
    """The same looks on APA102 LEDs, which can't blink by themselves."""

    def __init__(self, count: int) -> None:
        self._strip = Apa102(count)
        self._strip.source_delay = 0.04

    def show(self, state: State) -> None:
        self._strip.source = _colours(LOOKS[state])

    def close(self) -> None:
        self._strip.close()


def _colours(look: Look) -> Iterator[Colour]:
    (red, green, blue), began = look.colour, time.monotonic()
    while True:
        level = look.rhythm.brightness(time.monotonic() - began) if look.rhythm else 1
        yield red * level, green * level, blue * level
