"""Puts new words into a memory that keeps its id."""

from collections.abc import Collection

from jellyfish import levenshtein_distance

from daemon.errors import MynahError
from daemon.hearing.alignment import carried_over
from daemon.journal.hearings import Hearings
from daemon.journal.records import Annotation, Doubt, Fact, Memory

NOT_IN_DOUBT = "Those words are not in doubt in this memory. It may have been mended or heard again."


def mend(hearings: Hearings, memory: Memory, words: str, right: str, places: Collection[int] = ()) -> None:
    """A person says what some words in doubt should be. No later hearing changes the memory.

    `places` are some of `places_of` the doubt. They are needed only where it has several.
    """
    old = memory.transcripts if isinstance(memory, Fact) and memory.live else None
    fitting = (doubt for doubt in (old.doubts if old else ()) if doubt.words == words)
    doubt = next((doubt for doubt in fitting if set(places) <= set(places_of(doubt, memory))), None)
    if old is None or doubt is None:
        raise MynahError(NOT_IN_DOUBT)
    right, text = " ".join(right.split()), memory.text
    if right != words:
        if not places and len(places := places_of(doubt, memory)) != 1:
            raise MynahError("Those words do not stand in just one place in this memory. Say which is meant.")
        text = _substituted(text, words, right, places)
    mended = (*old.mended, *(Doubt(words=right, other=heard) for heard in (doubt.words, doubt.other) if heard))
    new = old.model_copy(update={"doubts": tuple(each for each in old.doubts if each != doubt), "mended": mended})
    hearings.reword(memory, text, new, annotation_for(memory, text))


def places_of(doubt: Doubt, memory: Memory) -> list[int]:
    """Where a doubt may stand, counted in words. Of words that occur twice, it is where a hearing had the others."""
    said, doubted = memory.text.split(), doubt.words.split()
    places = [place for place in range(len(said)) if said[place : place + len(doubted)] == doubted]
    if not (doubt.other and memory.transcripts):
        return places
    hearings = [heard for heard in (memory.transcripts.first, memory.transcripts.second) if heard]

    def is_disputed(place: int) -> bool:
        rival = _substituted(memory.text, doubt.words, doubt.other, [place])
        return any(levenshtein_distance(rival, each) < levenshtein_distance(memory.text, each) for each in hearings)

    return list(filter(is_disputed, places)) or places


def _substituted(text: str, words: str, right: str, places: Collection[int]) -> str:
    said = text.split()
    for place in sorted(set(places), reverse=True):
        said[place : place + len(words.split())] = [right]
    return " ".join(said)


def annotation_for(memory: Memory, text: str) -> Annotation | None:
    """Its annotation, which quotes the old words, with the new ones."""
    if not (isinstance(memory, Fact) and (old := memory.annotation)):
        return None
    wording, subject, *when = (carried_over(each, memory.text, text) for each in (old.wording, old.subject, *old.when))
    unread = {"reading": None, "frames": None}
    return old.model_copy(update={"wording": wording, "subject": subject, "when": tuple(when), **unread})
