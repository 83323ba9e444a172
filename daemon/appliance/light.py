"""The status LED. Each state has its own rhythm, for a single LED and for eyes that confuse colours."""

from typing import NamedTuple

from gpiozero import PWMLED, RGBLED

from daemon.appliance.events import State
from daemon.settings import PinSettings


class Rhythm(NamedTuple):
    on_time: float
    off_time: float
    fade_in_time: float = 0
    fade_out_time: float = 0


class Look(NamedTuple):
    colour: tuple[float, float, float]
    rhythm: Rhythm | None  # None is steady


LOOKS = {
    State.STARTING: Look((1, 1, 1), Rhythm(0, 0, 1.5, 1.5)),
    State.READY: Look((0, 1, 0), Rhythm(0.1, 3.9)),
    State.LISTENING: Look((0, 0, 1), None),
    State.THINKING: Look((1, 0.5, 0), Rhythm(0.08, 0.08)),
    State.SPEAKING: Look((0, 1, 1), Rhythm(0.1, 0, 0.25, 0.25)),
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
