"""The box in this process, with mock pins."""

from daemon.appliance.events import State
from tests.rig import eventually


class Box:
    """Also stands in for the terminal, which is told each state and reply."""

    def __init__(self, app, card, pins):
        self.app, self.card, self.pins = app, card, pins
        self.states, self.replies = [], []

    def show(self, state):
        self.states.append(state)

    def show_reply(self, heard, reply):
        self.replies.append(reply)

    def press(self):
        self.pins.pin(17).drive_low()

    def release(self):
        self.pins.pin(17).drive_high()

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
