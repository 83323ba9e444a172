"""Errors for the owner, and a way to log the others without quoting anything that was said."""

import traceback
from pathlib import Path

CHANGED = "That has changed since it was shown, so nothing was done. Look at it again."


class MynahError(Exception):
    """A failure whose message is fit to show to the owner."""


class SaveError(MynahError):
    """The journal could not be written, and nothing of the transaction was kept."""


def describe(error: BaseException) -> str:
    """A foreign error's message may hold the user's words, so only its kind and place are given."""
    if isinstance(error, MynahError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    return f"{type(error).__name__} at {places}"
