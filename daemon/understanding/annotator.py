"""Reads the facts that came in without a turn: imported ones and corrected ones."""

import threading
import uuid
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta

from daemon.errors import SaveError
from daemon.journal import lists, messages
from daemon.journal.erasure import Eraser
from daemon.journal.facts import Facts
from daemon.journal.lists import ListLimitError, Lists
from daemon.journal.readings import Readings, reading_in
from daemon.journal.records import Annotation, Fact, Item, Reading
from daemon.llm import Stop, never
from daemon.search.keywords import Keywords
from daemon.understanding import intents
from daemon.understanding.choices import held
from daemon.understanding.items import find_items, find_list
from daemon.understanding.parser import Parser
from daemon.understanding.slots import Slots

BATCH = 8
MOST_IN_A_TURN = 500
ATTENTION = timedelta(minutes=2)


@dataclass
class Annotator:
    parser: Parser
    readings: Readings
    facts: Facts
    lists: Lists
    eraser: Eraser
    cores: Executor
    _working: threading.Lock = field(default_factory=threading.Lock)

    def advance(self, stop: Stop = never) -> bool:
        """A job for the writer."""
        with self._working:
            waiting = self.facts.unannotated(BATCH)
            list(self.cores.map(self._read_ahead, waiting))
            self._annotate(fact for fact in waiting if not stop())
        return bool(waiting)

    def catch_up(self, words: Iterable[str]) -> None:
        """For a turn that can't wait for the writer: read those that hold any of the words."""
        terms = self.parser.language.tokens.terms(" ".join(words))
        with self._working, suppress(SaveError):  # a full disk must not stop a question
            if self.facts.unannotated(1):
                ids = Keywords(self.facts.journal.all).newest(terms, MOST_IN_A_TURN)
                self._annotate(self.facts.unannotated(MOST_IN_A_TURN, ids))

    def read(self, ids: Iterable[str]) -> None:
        """For a turn that needs just these."""
        with self._working, suppress(SaveError):
            self._annotate(self.facts.unannotated(MOST_IN_A_TURN, ids))

    def _read_ahead(self, fact: Fact) -> None:
        """Facts must be read in order, but the models can run side by side, and remember their calls."""
        self.readings.frames(self.parser.slots(fact.text, fact.at).wording or fact.without_slips, fact.at)

    def _annotate(self, facts: Iterable[Fact]) -> None:
        journal, done = self.facts.journal, set[str]()
        for fact in (fact for fact in facts if fact.id not in done):
            following: Fact | None = fact
            list_name = ""
            # What is said right after an order about a list may go on with it: "oh, and bread".
            while following:
                list_name = self._read(following, list_name)
                done.add(following.id)
                after = journal.all.neighbours([following], 1).get(following.sequence + 1) if list_name else None
                following = after if after and not after.annotation and after.at - following.at <= ATTENTION else None

    def _read(self, fact: Fact, list_name: str) -> str:
        """Gives the list that it changed, if any."""
        parser = self.parser
        slots = parser.slots(fact.text, fact.at, "list" if list_name else "none")
        is_imported_event = fact.annotation and fact.annotation.schedule
        frames = () if is_imported_event else self.readings.frames(slots.wording or fact.without_slips, fact.at)
        if fact.annotation:  # it lacks only its reading or its frames
            self.facts.add_reading(fact, reading_in(slots.tagging), frames)
            return ""
        label = parser.choose_label(slots)
        names_a_list = held(parser.language.vocabulary.list_words, fact.text, parser.language)
        with self.facts.journal.transaction():
            if label == "message.leave":
                self._readdress(fact, slots)
            is_an_order = (names_a_list or list_name) and self.facts.journal.all.facts([fact.id])
            changed = self._replay(parser.intent(label, slots), fact, list_name) if is_an_order else ""
            note = Annotation(role="list", reading=Reading()) if changed else parser.annotation(label, slots)
            self.facts.annotate(fact, note.model_copy(update={"frames": () if changed else frames}))
        return changed

    def _readdress(self, fact: Fact, slots: Slots) -> None:
        """A message whose sentence has been corrected to name someone else goes to them."""
        journal = self.facts.journal
        addressed = {message.recipient for message in messages.left_in(fact, journal.all) if message.part_of != fact.id}
        if addressed and slots.recipients and slots.message and addressed != set(slots.recipients):
            for standing in journal.all.facts([fact.id]):
                messages.leave(journal, standing, slots.recipients, slots.message)

    def _replay(self, intent: intents.Intent, fact: Fact, last_list: str) -> str:
        """A note that is an order about a list is carried out, as of its own time."""
        if not isinstance(intent, intents.AddItems | intents.RemoveItems | intents.ClearList):
            return ""
        journal = self.facts.journal
        view = journal.view(fact.person)
        name = find_list(intent.list_name, view, last_list)
        listed = lists.as_of(view, name, fact.at)
        if isinstance(intent, intents.RemoveItems):
            gone = [fits[0] for fits in find_items(intent.items, listed, view.language).fits.values() if len(fits) == 1]
            self.eraser.forget(gone, fact.at)
            return name if gone else ""
        if isinstance(intent, intents.ClearList):
            self.eraser.forget(listed, fact.at)
        for text in intent.items:
            id = str(uuid.uuid5(uuid.UUID(fact.id), text))  # the same on any box that imports the sentence
            item = Item(id=id, text=text, at=fact.at, list_name=name, part_of=fact.id)
            if not journal.all.get([id], Item):
                try:
                    self.lists.add(view, replace(item, person=fact.person, private=fact.private))
                except ListLimitError:
                    return ""
        return name if intent.items or isinstance(intent, intents.ClearList) else ""
