"""Which statement is the current one. It depends on the question: a lesson may change its day and keep its room."""

from daemon.dialogue.features import Candidate
from daemon.language import Language
from daemon.language.meaning import TYPED, Question

SHARED_WITH_CUE = 0.33  # of the question's terms that the older one has
READER_MARGIN = 6.0  # log odds


def history(chosen: Candidate, candidates: list[Candidate], question: Question, language: Language) -> list[Candidate]:
    """The chosen statement and those that replaced it in turn, the current one last."""
    line = [chosen]
    for other in sorted(candidates, key=lambda candidate: candidate.memory.order):
        if other.memory.order > line[-1].memory.order and _replaces(other, chosen, question, language):
            line.append(other)
    return line


def predecessor(
    current: Candidate, candidates: list[Candidate], question: Question, language: Language
) -> Candidate | None:
    older = [
        c for c in candidates if c.memory.order < current.memory.order and _replaces(current, c, question, language)
    ]
    fitting = [candidate for candidate in older if language.holds(candidate.text, question.wanted)]
    return max(fitting, key=lambda candidate: candidate.memory.order, default=None)


def _replaces(new: Candidate, old: Candidate, question: Question, language: Language) -> bool:
    shared = new.matched & old.matched
    if new.memory.doubtful or not shared or not language.holds(new.text, question.wanted):
        return False
    lacking = old.matched - shared
    if any(language.fills_place_of(term.stem, old.text, new.text) for term in lacking) or (
        new.features["other_modifier"] > old.features["other_modifier"]
    ):
        return False  # it is about another thing of the same kind
    if not language.cues(new.text).changes:
        return shared == old.matched and new.span.odds > max(0, old.span.odds - READER_MARGIN)
    is_readable = question.wanted in TYPED or new.span.odds > old.span.odds - 3 * READER_MARGIN
    is_same_topic = new.features["cosine_alone"] > 0.4 * old.features["cosine_alone"]
    return is_readable and is_same_topic and len(shared) >= SHARED_WITH_CUE * len(old.matched)
