"""Whether two documents give different answers to one question."""

import re
from typing import NamedTuple

from daemon.answering.matching import telling_terms
from daemon.documents.outline import STEP
from daemon.language import Language
from daemon.language.meaning import Question, Wanted

FIGURE = re.compile(r"\d+(?:[.:]\d+)*")
WRITTEN_ONLY = re.compile(r"(?<=\d)[, ](?=\d{3})|\.00\b|:00\b")  # 1,200.00 is 1200
ALIKE = 0.5  # the share of their words that two versions of one line have in common


class Claim(NamedTuple):
    """What a document says to a question."""

    words: str  # with any heading that changes their meaning
    answer: str  # the few that the reader marks, if it marks any
    is_reversed: bool  # by a negation or a warning


def are_versions(one: Claim, other: Claim, language: Language) -> bool:
    """Whether they are the same line, but for a figure or a few words."""
    own, others = (set(language.tokens.terms(FIGURE.sub("", claim.words))) for claim in (one, other))
    return len(own & others) >= ALIKE * len(own | others)


def differ(one: Claim, other: Claim, question: Question, language: Language) -> bool:
    """One that only says more than the other agrees with it."""

    def figures(text: str) -> set[str]:
        return set(FIGURE.findall(WRITTEN_ONLY.sub("", STEP.sub("", text)))) - set(FIGURE.findall(question.text))

    def news(text: str) -> set[str]:
        return telling_terms(WRITTEN_ONLY.sub("", text), language) - telling_terms(question.text, language)

    if are_versions(one, other, language):
        own, others = (news(claim.words) for claim in (one, other))
        if one.is_reversed != other.is_reversed or not (own <= others or others <= own):
            return True
    own, others = figures(one.words), figures(other.words)
    if own and others:
        return not (own <= others or others <= own) and not figures(one.answer) & figures(other.answer)
    if question.wanted is Wanted.YES_OR_NO:
        return one.is_reversed != other.is_reversed
    own, others = news(one.answer), news(other.answer)
    return bool(own and others) and own.isdisjoint(news(other.words)) and others.isdisjoint(news(one.words))
