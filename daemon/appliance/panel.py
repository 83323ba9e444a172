"""The button and the light, on GPIO where there is any, and on signals everywhere."""

import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import NamedTuple

import gpiozero

from audio.cards import Cards
from daemon.appliance.events import Button, Events, Shutdown, State
from daemon.appliance.gpio import PinError, explained, open_header
from daemon.appliance.light import Light, StripLight
from daemon.settings import PinSettings

log = logging.getLogger(__name__)


def route_signals(events: Events) -> None:
    signal.signal(signal.SIGUSR1, lambda *_: events.put(Button(down=True)))
    signal.signal(signal.SIGUSR2, lambda *_: events.put(Button(down=False)))
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: events.put(Shutdown()))


class Panel:
    def __init__(self, pins: PinSettings, events: Events) -> None:
        self._open = ExitStack()
        self._button: gpiozero.Button | None = None
        self._lights: list[Light | StripLight] = []
        self._state = State.STARTING
        self.button_error: PinError | None = None
        self.light_error: PinError | None = None
        try:
            open_header()
            # No bounce_time: under lgpio it delays every press. The state machine debounces.
            button = self._open.enter_context(gpiozero.Button(pins.button))
            button.when_pressed = lambda: events.put(Button(down=True))
            button.when_released = lambda: events.put(Button(down=False))
        except Exception as error:  # each pin library raises its own kinds
            self.button_error = explained(error)
            log.warning("No GPIO (%s). SIGUSR1 presses the button and SIGUSR2 releases it", self.button_error)
        else:
            self._button = button
            log.info("GPIO through %s", type(button.pin_factory).__name__)
        try:
            if pins.led or pins.apa102:
                open_header()
            if pins.led:
                self._lights.append(self._open.enter_context(closing(Light(pins))))
            if pins.apa102:
                self._lights.append(self._open.enter_context(closing(StripLight(pins.apa102))))
        except Exception as error:
            self.light_error = explained(error)
            if self._button:
                log.warning("The light can't be driven (%s)", self.light_error)

    @property
    def failure(self) -> PinError | None:
        return self.button_error or self.light_error

    @property
    def button_is_down(self) -> bool | None:
        """None if there is no button."""
        return None if self._button is None else bool(self._button.is_pressed)

    def show(self, state: State) -> None:
        self._state = state
        for light in self._lights:
            light.show(state)

    @contextmanager
    def shining(self) -> Iterator[bool]:
        """A steady light meanwhile. Yields whether there is one."""
        for light in self._lights:
            light.show(State.LISTENING)
        try:
            yield bool(self._lights)
        finally:
            self.show(self._state)

    def close(self) -> None:
        self._open.close()


class Hardware(NamedTuple):
    panel: Panel
    cards: Cards
