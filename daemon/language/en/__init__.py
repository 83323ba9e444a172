"""English."""

from daemon.language import Language
from daemon.language.en import (
    amounts,
    days,
    entities,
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
    "en", tokens, sounds, statements, questions, amounts, entities, people, days, timespec, retelling, speech,
    papers, hearing,
)  # fmt: skip
