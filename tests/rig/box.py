"""The box in this process, with mock pins."""

import time
from types import SimpleNamespace
from unittest.mock import patch

from daemon.appliance import machine
from daemon.appliance.events import Button, State
from tests.rig import eventually


class Box:
    """Also stands in for the terminal, which is told each state and reply."""

    def __init__(self, app, card, pins, events):
        self.app, self.card, self.pins, self._events = app, card, pins, events
        self.states, self.replies = [], []

    def show(self, state):
        self.states.append(state)

    def show_reply(self, heard, reply):
        self.replies.append(reply)

    def press(self):
        self.pins.pin(17).drive_low()

    def release(self):
        self.pins.pin(17).drive_high()

    def hold(self, seconds):
        """A press that has just ended, and that lasted exactly so long however busy this machine is."""
        now = time.monotonic()
        self._events.put(Button(down=True, at=now - seconds))
        self._events.put(Button(down=False, at=now))

    def bounce(self, there, back):
        """The contact chatters before it settles, and no time passes meanwhile."""
        now = time.monotonic()
        with patch.object(machine, "time", SimpleNamespace(monotonic=lambda: now)):
            for move in [there, back] * 4 + [there]:
                move()

    def reaches(self, state):
        eventually(lambda: self.states[-1:] == [state])

    def speak(self, speech):
        self.press()
        self.reaches(State.LISTENING)
        self.card.play(speech)
        self.release()

    def turn(self, speech):
        self.speak(speech)
        self.reaches(State.READY)

    @property
    def kept(self):
        return [memory.text for memory in self.app.journal.all.after()]
