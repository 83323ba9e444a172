"""The measures that a language's weights judge. A measure that is left out counts as 0."""

from typing import TypedDict

LOG_ODDS_UNIT = 10  # brings the models' scores to about the range of the other measures
UNREAD_ODDS = -10


class Features(TypedDict, total=False):
    """How well a fact answers a question."""

    # The models' scores, and their usual level among the candidates
    ranker: float
    reader: float
    cosine: float
    cosine_alone: float
    meaning: float
    ranker_usual: float
    cosine_usual: float
    meaning_usual: float
    covers: float
    # The last turn
    in_focus: float
    follows_focus: float
    # Being reached through another fact
    chain: float
    chain_gain: float
    chain_strength: float
    chain_in_graph: float
    chain_answers: float
    same_breath: float
    only_a_step: float
    # Signs that it is about something else
    nothing_exact: float
    only_a_name: float
    lacks_known: float
    lacks_known_name: float
    lacks_head: float
    other_modifier: float
    other_name: float
    other_sound: float
    # Its form
    wrong_kind: float
    answer_is_asked: float
    both_negative: float
    changes: float


def scaled(log_odds: float) -> float:
    return max(-2, min(2, log_odds / LOG_ODDS_UNIT))
