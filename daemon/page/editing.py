"""Correcting, mending and erasing from a card, which may be older than what the box now holds."""

from collections.abc import Iterator
from typing import Any, TypedDict

from daemon.control.base import method
from daemon.control.memories import Mended
from daemon.control.results import Entry, Erased, InDoubt
from daemon.control.session import Session
from daemon.errors import CHANGED, MynahError
from daemon.hearing.mending import annotation_for, places_of
from daemon.journal import updates
from daemon.journal.export import Text
from daemon.journal.facts import sentences_of
from daemon.journal.hearings import Hearings
from daemon.journal.records import Document, Fact, Memory, Transcripts

CONTEXT = 3  # words on each side, by which to tell two places apart


class Place(TypedDict):
    place: int
    before: str
    after: str


class PlacedDoubt(InDoubt):
    places: list[Place]


class Card(Entry):
    sentences: list[str]


class Editing(Session):
    @method
    def correct(self, id: str, text: str) -> Entry:
        with self._app.journal.transaction():
            return super().correct(id=self._standing(id).id, text=text)

    @method
    def undo_correction(self, id: str) -> dict[str, Any]:
        """`id` is of the new words. The old ones stand again, with their doubts and their links."""
        with self._app.journal.transaction():
            if not self._view.replaced_by(corrected := self._standing(id)):
                raise MynahError(CHANGED)
            self._app.storage.eraser.retract(corrected, self._clock.now())
        return {}

    @method
    def still_holds(self, id: str) -> dict[str, Any]:
        """Nothing that has been told so far changes it."""
        with self._app.journal.transaction():
            if not isinstance(fact := self._standing(id), Fact):
                raise MynahError("Only a fact can have been changed by a later one.")
            updates.still_holds(self._view, fact)
        return {}

    @method
    def correct_document(self, id: str, text: str) -> str:
        if not any(memory.live for memory in self._view.get([id], Document)):
            raise MynahError(CHANGED)
        return super().correct_document(id=id, text=text)

    @method
    def mend_at(self, id: str, words: str, places: list[int], right: Mended) -> dict[str, Any]:
        """Gives the arguments with which `undo_mending` takes it back."""
        with self._app.journal.transaction():
            old = self._standing(id)
            self.mend(id=id, words=words, right=right, places=places)
            new = self._standing(id)
        assert old.transcripts and new.transcripts
        return {
            "id": id,
            "text": old.text,
            "before": old.transcripts.model_dump(),
            "after": new.transcripts.model_dump(),
        }

    @method
    def undo_mending(self, id: str, text: Text, before: Transcripts, after: Transcripts) -> dict[str, Any]:
        with self._app.journal.transaction():
            if (memory := self._standing(id)).transcripts != after or not text:
                raise MynahError(CHANGED)
            Hearings(self._app.journal).reword(memory, text, before, annotation_for(memory, text))
        return {}

    @method
    def forget(self, ids: list[str]) -> Erased:
        """Erasing only the words of a card that has since been corrected would leave the memory."""
        self._before_forgetting(ids)
        with self._app.journal.transaction():
            memories = [self._find(id, hidden_too=True) for id in ids]
            if any(memory.replaced_by for memory in memories):
                raise MynahError(CHANGED)
            # Hidden at once, so that no correction slips in. A document takes none, and is long to hide.
            self._app.storage.eraser.forget([m for m in memories if not isinstance(m, Document)], self._clock.now())
        return super().forget(ids)

    @method
    def forget_sentences(self, id: str, sentences: list[str]) -> Erased:
        """The fact's other sentences are kept."""
        storage = self._app.storage
        self._before_forgetting([id])
        with storage.journal.transaction():
            fact = self._standing(id)
            held = sentences_of(fact.text, self._app.language)
            if not (isinstance(fact, Fact) and sentences and set(sentences) <= set(held)):
                raise MynahError(CHANGED)
            storage.facts.forget_sentences(fact, sentences, self._clock.now())
        return self.forget([id])

    def _before_forgetting(self, ids: list[str]) -> None:
        """What a fact has replaced must be known by then, or the older one would seem to stand again."""
        self._app.storage.topics.save()
        self._app.answering.update_finder.catch_up(self._view.facts(ids))

    def _standing(self, id: str) -> Memory:
        if not (memory := self._find(id, hidden_too=True)).live:
            raise MynahError(CHANGED)
        return memory

    def _entry(self, memory: Memory) -> Card:
        entry = super()._entry(memory)
        if not isinstance(memory, Fact):
            return {**entry, "sentences": []}
        return {
            **entry,
            "doubts": list(_placed_doubts(memory)),
            "sentences": sentences_of(memory.text, self._app.language),
        }


def _placed_doubts(fact: Fact) -> Iterator[PlacedDoubt]:
    said = fact.text.split()
    for doubt in dict.fromkeys(fact.transcripts.doubts if fact.transcripts else ()):
        length = len(doubt.words.split())
        places: list[Place] = [
            {"place": n, "before": " ".join(said[:n][-CONTEXT:]), "after": " ".join(said[n + length :][:CONTEXT])}
            for n in places_of(doubt, fact)
        ]
        yield {"words": doubt.words, "other": doubt.other, "places": places}
