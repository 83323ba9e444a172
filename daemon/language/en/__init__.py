"""English."""

from daemon.language import Language
from daemon.language.en import (
    dates,
    entities,
    gathering,
    hearing,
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
    "en", tokens, sounds, statements, questions, gathering, entities, people, dates, timespec, retelling, speech,
    papers, hearing,
)  # fmt: skip
