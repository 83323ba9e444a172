"""Everything that the box says in its own words. The user's words go in only as `format` arguments."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Phrases:
    kept: str
    not_told: str
    not_sure: str
    unable: str
    heard_nothing: str
    nothing_to_keep: str
    tap: str
    stuck: str
    could_not_save: str
    went_wrong: str
