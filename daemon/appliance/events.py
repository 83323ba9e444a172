"""What the state machine reacts to. Other threads and signal handlers only ever enqueue these."""

import queue
import time
from dataclasses import dataclass, field
from enum import Enum

from audio import Samples


class State(Enum):
    STARTING = "starting"
    READY = "ready"
    LISTENING = "listening"
    THINKING = "thinking"
    SPEAKING = "speaking"
    WAITING = "waiting"  # a reminder has not been heard
    FAULT = "fault"


@dataclass(frozen=True)
class Button:
    down: bool
    at: float = field(default_factory=time.monotonic)


@dataclass(frozen=True)
class Sound:
    """The next piece of a turn's reply."""

    turn: int
    samples: Samples
    rate: int


@dataclass(frozen=True)
class Replied:
    """All of a turn's reply has been handed over, though it may still be playing."""

    turn: int
    fault: bool


class Shutdown:
    pass


Event = Button | Sound | Replied | Shutdown
Events = queue.SimpleQueue[Event]  # the one queue that is safe in a signal handler
