"""What the methods of the schedule give. They are plain JSON."""

from typing import Literal, NotRequired, TypedDict

Change = Literal["done", "snooze", "pause", "resume", "extend", "skip", "move", "reword", "loud", "cancel"]
Scope = Literal["one", "all"]  # of the times of something that repeats


class Upcoming(TypedDict):
    id: str
    kind: Literal["reminder", "timer", "alarm", "event", "message"]
    text: str
    when: str  # in words
    next: str | None  # None for a message, and while a timer is paused
    repeats: bool
    repetition: str | None  # how it repeats, in words
    ringing: bool  # its time has come, and nobody has heard it
    changes: list[Change]  # those that it takes just now
    scopes: list[Scope]  # those that a move takes. Empty if there is no choice
    version: str  # it differs after any change
    seconds_left: NotRequired[int]  # a timer's
    to: NotRequired[str]  # a message's


class Agenda(TypedDict):
    scheduled: list[Upcoming]


class Done(TypedDict):
    reply: str  # what was done
    undo: str | None  # names the change to `undo_schedule`
