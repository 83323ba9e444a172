"""The measures that a language's weights judge. A measure that is left out counts as 0."""

from typing import TypedDict

LOG_ODDS_UNIT = 10  # brings the models' scores to about the range of the other measures
UNREAD_ODDS = -10


class Features(TypedDict, total=False):
    """How well a fact answers a question."""

    comparer: float
    chooser: float
    cosine: float
    covers: float  # the share of the question's words that it has
    in_focus: float  # the last turn was about it
    follows_focus: float
    with_start: float  # what it gains by being read with the remark before it
    lacks_thing: float
    lacks_strange_thing: float
    other_link: float
    other_sound: float
    wrong_kind: float


def scaled(log_odds: float) -> float:
    return max(-2, min(2, log_odds / LOG_ODDS_UNIT))
