"""Mandarin, in simplified characters."""

from daemon.language import Language
from daemon.language.zh import (
    dates,
    entities,
    gathering,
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
    "zh", tokens, sounds, statements, questions, gathering, entities, people, dates, timespec, retelling, speech, papers
)
