"""Seeing and editing lists. Each change can be sent twice without harm, since a phone may lose the reply."""

import uuid
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from daemon.control.base import Base, method
from daemon.control.results import Added, ListItem, NamedLists
from daemon.errors import MynahError
from daemon.journal import lists
from daemon.journal.export import Text
from daemon.journal.records import Item, Memory
from daemon.understanding.items import find_items, find_list

Name = Annotated[Text, Field(max_length=lists.MAX_NAME_CHARACTERS)]
Words = Annotated[Text, Field(min_length=1, max_length=lists.MAX_ITEM_CHARACTERS)]


class ListMethods(Base):
    @method
    def lists(self, name: Name | None = None) -> NamedLists:
        """All of them, or the one that is named."""
        view, wanted = self._view, self._list_name(name or "")
        ticked = lists.removed(view)
        names = sorted({*lists.names(view), *ticked}) if name is None else [wanted]
        return {
            "lists": [{"name": n, "items": _listed(lists.items(view, n)), "ticked": _listed(ticked[n])} for n in names]
        }

    @method
    def add_item(self, name: Name, text: Words, id: uuid.UUID | None = None) -> Added:
        """`id` is for a client that must name the item before the box has it."""
        item = Item(
            id=str(id or ""), text=text, at=self._clock.now(), list_name=self._list_name(name), person=self._user
        )
        view, language = self._view, self._app.language
        with self._app.journal.transaction():
            if not self._app.journal.all.get([item.id], Memory):
                key, listed = lists.identity(text, language), lists.items(view, item.list_name)
                item = self._app.storage.lists.add(view, item) or next(
                    each for each in listed if lists.identity(each.as_said, language) == key
                )
        return {**self.lists(item.list_name), "id": item.id}

    @method
    def add_items(self, name: Name, texts: list[Words]) -> NamedLists:
        """All of them or none."""
        name, view, now = self._list_name(name), self._view, self._clock.now()
        try:
            with self._app.journal.transaction():
                for text in texts:
                    self._app.storage.lists.add(view, Item(text=text, at=now, list_name=name, person=self._user))
        except lists.ListLimitError as error:
            raise MynahError(f"{error} Nothing was added.") from None
        return self.lists(name)

    @method
    def tick(self, id: str, ticked: bool = True) -> NamedLists:
        """Take an item off, or put it back."""
        eraser, now = self._app.storage.eraser, self._clock.now()
        with self._app.journal.transaction():
            if not isinstance(item := self._find(id, hidden_too=True), Item):
                raise MynahError("That is not a list's item.")
            if ticked:
                eraser.forget([item], now)
            else:
                eraser.restore([item])
                lists.drop_duplicates([item], eraser, self._view, now)
        return self.lists(item.list_name)

    @method
    def remove_items(self, name: Name, texts: list[Words] | None) -> NamedLists:
        """By their words, or with None all of them. It does all or nothing."""
        name = self._list_name(name)
        with self._app.journal.transaction():
            items = lists.items(self._view, name)
            if texts is not None:
                found = find_items(texts, items, self._app.language)
                if unclear := [*found.alike, *(words for words, fits in found.fits.items() if fits[1:])]:
                    raise MynahError(f"The {name} list has no one item that is {unclear[0]!r}. Nothing was taken off.")
                items = [fits[0] for fits in found.fits.values()]
            self._app.storage.eraser.forget(items, self._clock.now())
        return self.lists(name)

    @method
    def put_back(self, name: Name) -> NamedLists:
        """Undo the list's last removal."""
        name, eraser = self._list_name(name), self._app.storage.eraser
        with self._app.journal.transaction():
            if not (removed := lists.removed(self._view)[name]):
                raise MynahError(f"Nothing has come off the {name} list in the last day.")
            eraser.restore(last := [item for item in removed if item.forgotten_at == removed[0].forgotten_at])
            lists.drop_duplicates(last, eraser, self._view, self._clock.now())
        return self.lists(name)

    def _list_name(self, said: str) -> str:
        self._app.annotator.catch_up(self._app.language.vocabulary.list_words)
        return find_list(said, self._view)


def _listed(items: Iterable[Item]) -> list[ListItem]:
    return [{"id": item.id, "text": item.text} for item in items]
