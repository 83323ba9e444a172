"""Puts new words into a memory that keeps its id."""

import re

from daemon.errors import MynahError
from daemon.hearing.alignment import carried_over
from daemon.journal.hearings import Hearings
from daemon.journal.records import Annotation, Doubt, Fact, Memory


def mend(hearings: Hearings, memory: Memory, words: str, right: str) -> None:
    """A person says what some words in doubt should be. No later hearing changes the memory."""
    old = memory.transcripts if isinstance(memory, Fact) and memory.live else None
    doubt = next((doubt for doubt in old.doubts if doubt.words == words), None) if old else None
    if old is None or doubt is None:
        raise MynahError("Those words are not in doubt in this memory. It may have been mended or heard again.")
    right, places = " ".join(right.split()), list(re.finditer(rf"(?<!\S){re.escape(words)}(?!\S)", memory.text))
    if right != words and len(places) != 1:
        raise MynahError("Those words do not stand in just one place in this memory. Correct the whole of it instead.")
    text = memory.text if right == words else memory.text[: places[0].start()] + right + memory.text[places[0].end() :]
    mended = (*old.mended, *(Doubt(words=right, other=heard) for heard in (doubt.words, doubt.other) if heard))
    new = old.model_copy(update={"doubts": tuple(each for each in old.doubts if each != doubt), "mended": mended})
    hearings.reword(memory, text, new, annotation_for(memory, text))


def annotation_for(memory: Memory, text: str) -> Annotation | None:
    """Its annotation, which quotes the old words, with the new ones."""
    if not (isinstance(memory, Fact) and (old := memory.annotation)):
        return None
    wording, subject, *when = (carried_over(each, memory.text, text) for each in (old.wording, old.subject, *old.when))
    return old.model_copy(update={"wording": wording, "subject": subject, "when": tuple(when)})
