"""The time, and whether it can be believed. A Pi with no clock resumes from its last time: plausible, and wrong."""

import os
import time
from contextlib import suppress
from datetime import date, datetime, timedelta
from datetime import time as time_of_day
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ValidationError

from daemon.settings import ClockSettings
from daemon.system import board

# A clock that moves this far at once may be wrong, so nothing is destroyed by it until it has run on for a day.
LEAP = timedelta(days=300)


def local_zone() -> ZoneInfo | None:
    """The system's time zone, if it goes by a name."""
    name = os.environ.get("TZ", "/etc/localtime").removeprefix(":")
    with suppress(OSError, KeyError, ValueError):
        return ZoneInfo(str(Path(name).resolve()).partition("/zoneinfo/")[2] if name.startswith("/") else name)
    return None


class Correction(BaseModel):
    """The service may not set the system's clock, so it keeps the difference."""

    seconds: float = 0
    # The boots in which each was told.
    day_told: str | None = None
    time_told: str | None = None


class Clock:
    def __init__(self, file: Path, settings: ClockSettings) -> None:
        self._file = file
        self.trust = settings.trust
        self._correction = Correction()
        with suppress(OSError, ValidationError):
            self._correction = Correction.model_validate_json(file.read_bytes())

    def now(self) -> datetime:
        time.tzset()  # or the zone in which the process started would stay
        if self._correction.seconds and self.is_synced:
            self._correction = Correction()
            self._file.unlink(missing_ok=True)
        return datetime.fromtimestamp(time.time() + self._correction.seconds)

    @property
    def is_synced(self) -> bool:
        return self.trust != "never" and board.time_is_synced()

    @property
    def knows_day(self) -> bool:
        return self._keeps_time or self._correction.day_told == board.boot_id()

    @property
    def knows_time(self) -> bool:
        return self._keeps_time or self._correction.time_told == board.boot_id()

    @property
    def sure(self) -> bool:
        return self.knows_day and self.knows_time

    def mark(self) -> str | None:
        """If the time is in doubt: this moment, in a form that `when` can date once the clock is right."""
        return None if self.sure else f"{board.boot_id()} {board.uptime_s()}"

    def when(self, mark: str) -> datetime | None:
        boot, _, uptime_s = mark.partition(" ")
        if boot != board.boot_id() or not self.sure:
            return None
        return self.now() - timedelta(seconds=board.uptime_s() - float(uptime_s))

    def set(self, day: date | None, hour: time_of_day | None) -> None:
        now, boot = self.now(), board.boot_id()
        told = datetime.combine(day or now.date(), now.time() if hour is None else hour)
        self._correction = Correction(
            seconds=told.timestamp() - time.time(),
            day_told=boot if day else self._correction.day_told,
            time_told=self._correction.time_told if hour is None else boot,
        )
        with suppress(OSError):  # on a full disk it holds until the next start, and the box then asks again
            self._file.write_text(self._correction.model_dump_json())

    @property
    def _keeps_time(self) -> bool:
        if self.trust != "auto":
            return self.trust == "always"
        return not board.is_single_board() or board.time_is_synced() or board.has_running_clock()


class ConversationClock:
    """The box's clock, until a script gives the time. From then on it is the script's own, and runs on from there."""

    def __init__(self, box: Clock) -> None:
        self.box = box
        self._given: tuple[datetime, float] | None = None

    def now(self, at: datetime | None = None) -> datetime:
        if at is not None:
            self._given = at, time.monotonic()
            return at
        if self._given is None:
            return self.box.now()
        return self._given[0] + timedelta(seconds=time.monotonic() - self._given[1])

    @property
    def is_scripted(self) -> bool:
        return self._given is not None

    def mark(self) -> str | None:
        return None if self.is_scripted else self.box.mark()
