"""How fast and how loud the box speaks. It is set by voice, and outlasts a restart."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

STEP = {"pace": 1.15, "volume": 1.5}
QUIETEST = -5


class Steps(BaseModel):
    pace: int = Field(default=0, ge=-4, le=2)
    volume: int = Field(default=0, ge=QUIETEST, le=3)


class VoiceSettings:
    LEVELS = 9  # of volume

    def __init__(self, file: Path) -> None:
        self._file = file
        self._steps = Steps()
        with suppress(OSError, ValidationError):
            self._steps = Steps.model_validate_json(file.read_bytes())

    @property
    def pace(self) -> float:
        return STEP["pace"] ** self._steps.pace

    @property
    def volume(self) -> float:
        return STEP["volume"] ** self._steps.volume

    def set_level(self, level: int) -> int:
        """Set the volume to the nearest level from 1 up, and give that level."""
        level = max(1, min(self.LEVELS, level))
        self.change("volume", QUIETEST + level - 1 - self._steps.volume)
        return level

    def change(self, what: Literal["pace", "volume"], step: int) -> bool:
        """False if it is at its limit."""
        try:
            self._steps = Steps(**self._steps.model_dump() | {what: getattr(self._steps, what) + step})
        except ValidationError:
            return False
        with suppress(OSError):  # on a full disk it holds until the next start
            self._file.write_text(self._steps.model_dump_json())
        return True
