"""The button and the light, on GPIO where there is any, and on signals everywhere."""

import logging
import signal
import warnings
from contextlib import ExitStack

import gpiozero

from daemon.appliance.events import Button, Events, Shutdown, State
from daemon.appliance.light import Light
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
        self._light: Light | None = None
        try:
            with warnings.catch_warnings(action="ignore", category=gpiozero.PinFactoryFallback):
                # No bounce_time: under lgpio it delays every press. The state machine debounces.
                button = self._open.enter_context(gpiozero.Button(pins.button))
            button.when_pressed = lambda: events.put(Button(down=True))
            button.when_released = lambda: events.put(Button(down=False))
            if pins.led:
                self._light = Light(pins)
                self._open.callback(self._light.close)
        except Exception as error:  # each pin library raises its own kinds
            log.warning("No GPIO (%s). SIGUSR1 presses the button and SIGUSR2 releases it", error)
        else:
            log.info("GPIO through %s", type(button.pin_factory).__name__)

    def show(self, state: State) -> None:
        if self._light:
            self._light.show(state)

    def close(self) -> None:
        self._open.close()
