"""The measures that a language's weights judge. A measure that is left out counts as 0."""

from typing import TypedDict

LOG_ODDS_UNIT = 10  # brings the models' scores to about the range of the other measures
UNREAD_ODDS = -10


class Features(TypedDict, total=False):
    """How well a fact answers a question."""

    # The models' scores
    chooser: float
    meaning: float  # by the comparer
    cosine: float  # by the index's embedder
    covers: float
    # The last turn
    in_focus: float
    follows_focus: float
    # Being read with the remark before it
    same_breath: float
    chooser_with_start: float
    chain_gain: float
    # The entities that it mentions
    lacks_thing: float
    lacks_strange_thing: float
    other_link: float
    step_answers: float
    # Signs that it is about something else
    nothing_exact: float
    only_a_name: float
    lacks_known: float
    lacks_known_name: float
    lacks_head: float
    other_modifier: float
    other_sound: float
    # Its form
    wrong_kind: float
    both_negative: float


def scaled(log_odds: float) -> float:
    return max(-2, min(2, log_odds / LOG_ODDS_UNIT))
