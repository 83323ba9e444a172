"""A key for the button, and a line of text for the light."""

import os
import sys
import termios
import threading
import time
import tty

import click

from daemon.appliance.events import Button, Events, Shutdown, State

# A terminal reports no key coming up, so the key toggles. One that is held repeats within this time.
REPEAT_S = 0.7
END_OF_INPUT = (b"", b"q", b"\x04")
CLEAR_LINE = "\r\x1b[K"
LOOKS = {
    State.STARTING: ("white", ""),
    State.READY: ("green", "space to talk, q to quit"),
    State.LISTENING: ("blue", "space when you have finished"),
    State.THINKING: ("yellow", ""),
    State.SPEAKING: ("cyan", "space to interrupt"),
    State.WAITING: ("magenta", "a reminder: space, twice, to hear it"),
    State.FAULT: ("red", "space to go on"),
}


class Terminal:
    def __init__(self, events: Events) -> None:
        self._events = events
        self._keys = sys.stdin.fileno()
        self._mode = termios.tcgetattr(self._keys)
        self._state = State.STARTING
        tty.setcbreak(self._keys)
        threading.Thread(target=self._read_keys, name="keys", daemon=True).start()

    def show(self, state: State) -> None:
        self._state = state
        colour, hint = LOOKS[state]
        click.echo(f"{CLEAR_LINE}{click.style(f'● {state.value}', fg=colour)}  {hint}", nl=False)

    def show_reply(self, heard: str, reply: str) -> None:
        click.echo(CLEAR_LINE + (f"you:   {heard}\n" if heard else "") + f"mynah: {reply}")

    def close(self) -> None:
        termios.tcsetattr(self._keys, termios.TCSADRAIN, self._mode)
        click.echo(CLEAR_LINE, nl=False)

    def _read_keys(self) -> None:
        last = 0.0
        while (key := os.read(self._keys, 1)) not in END_OF_INPUT:
            if key in b" \n":
                if time.monotonic() - last > REPEAT_S:
                    self._events.put(Button(down=self._state is not State.LISTENING))
                last = time.monotonic()
        self._events.put(Shutdown())
