"""The upkeep that goes by the clock, as a job for the writer."""

from collections import deque
from dataclasses import dataclass, field
from datetime import datetime

from daemon.journal.erasure import Eraser
from daemon.journal.redating import redate
from daemon.journal.topics import Topics
from daemon.llm import Stop, never
from daemon.system.clock import Clock

MOST_TIMES = 1000


@dataclass
class Housekeeping:
    eraser: Eraser
    topics: Topics
    clock: Clock | None  # the box's. A chat with no box running goes only by its own turns' times
    _times: deque[datetime] = field(default_factory=lambda: deque(maxlen=MOST_TIMES))

    def note_turn(self, at: datetime) -> None:
        self._times.append(at)

    def advance(self, stop: Stop = never) -> bool:
        if self.clock and redate(self.eraser.journal, self.clock):
            return True
        if self.clock and not self._times:
            self._times.append(self.clock.now())
        while self._times and not stop():
            if not self.eraser.erase_overdue(self._times[0]):
                self.topics.expire(self._times.popleft())
        self.topics.save_if_idle()
        self.eraser.finish_erasing(stop)
        return bool(self._times)
