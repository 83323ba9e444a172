"""Mandarin, in simplified characters."""

from daemon.language import Language
from daemon.language.zh import (
    amounts,
    days,
    entities,
    papers,
    people,
    questions,
    retelling,
    sounds,
    speech,
    statements,
    timespec,
    tokens,
)

LANGUAGE = Language(
    "zh", tokens, sounds, statements, questions, amounts, entities, people, days, timespec, retelling, speech, papers
)
