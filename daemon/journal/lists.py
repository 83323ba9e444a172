"""The store of lists. A list is the live items that bear its name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from daemon.errors import MynahError
from daemon.journal.erasure import Eraser
from daemon.journal.journal import Journal
from daemon.journal.records import Item, Memory
from daemon.journal.rows import HIDDEN
from daemon.journal.view import View
from daemon.language import Language

MOST_ITEMS = 500
MOST_LISTS = 100
MAX_ITEM_CHARACTERS = 200
MAX_NAME_CHARACTERS = 60
RECENTLY_REMOVED = 2 * MOST_ITEMS
SIGN = re.compile(r"[^\w\s.,;:!?'’\"“”()，。；：！？、-]|-(?!\w)")
MOST_ENDING = 2  # letters that a plural adds to a stem. "Ironing" is not "iron"


class ListLimitError(MynahError):
    pass


@dataclass(frozen=True)
class Lists:
    journal: Journal

    def add(self, view: View, item: Item) -> Item | None:
        """None if the list has it already."""
        language = self.journal.language
        if len(item.text) > MAX_ITEM_CHARACTERS or len(item.list_name) > MAX_NAME_CHARACTERS:
            raise ListLimitError(
                f"An item may have {MAX_ITEM_CHARACTERS} characters, and a name {MAX_NAME_CHARACTERS}."
            )
        with self.journal.transaction():
            listed = items(view, item.list_name)
            # A private item must not keep the household's off the list.
            held = (text for e in listed if e.private <= item.private for text in (e.as_said, e.first_heard))
            if identity(item.text, language) in (identity(text, language) for text in held):
                return None
            if len(listed) >= MOST_ITEMS or (not listed and len(names(self.journal.all)) >= MOST_LISTS):
                raise ListLimitError(f"There may be {MOST_LISTS} lists, of {MOST_ITEMS} items each.")
            return self.journal.record(item)


def key(text: str, language: Language) -> tuple[str, ...]:
    """For finding a list or an item by its words. It is another for "oat milk" than for "milk"."""
    return tuple(language.tokens.terms(text) or language.tokens.words(text) or [text])


def identity(text: str, language: Language) -> tuple[str, ...]:
    """The same for "egg" and "some eggs". Every other word and sign counts, as in "bins out" and "size 4+"."""
    words = language.tokens.words(text)
    parts = SIGN.findall(text)
    for word in words[bool(words[1:] and words[0] in language.vocabulary.item_leads) :]:
        stem = "".join(language.tokens.terms(word))
        parts.append(stem if stem and len(word) - len(stem) <= MOST_ENDING else word.removesuffix("s"))
    return tuple(parts or [text])


def names(view: View) -> list[str]:
    """Of the lists that have anything on them, the last added to first."""
    live = f"list_name IS NOT NULL AND forgotten_at IS NULL AND {view.visible}"
    query = f"SELECT list_name FROM memories WHERE {live} GROUP BY list_name ORDER BY max(sequence) DESC"
    return [row[0] for row in view.database.read(query)]


def items(view: View, name: str) -> list[Item]:
    return view.select(Item, "list_name = ? AND forgotten_at IS NULL ORDER BY sequence", name)


def removed(view: View) -> dict[str, list[Item]]:
    """By list, what has come off and can still be put back."""
    found: dict[str, list[Item]] = defaultdict(list)
    for item in view.select(Item, f"{HIDDEN} AND +kind = 'item' ORDER BY forgotten_at DESC LIMIT ?", RECENTLY_REMOVED):
        found[item.list_name].append(item)
    return found


def as_of(view: View, name: str, at: datetime) -> list[Item]:
    return [item for item in items(view, name) if item.at <= at]


def drop_duplicates(restored: Sequence[Memory], eraser: Eraser, view: View, now: datetime) -> None:
    """An item that is put back may have been added again meanwhile. The newer one then goes."""
    for item in (memory for memory in restored if isinstance(memory, Item)):
        wanted = identity(item.as_said, view.language)
        same = (each for each in items(view, item.list_name) if identity(each.as_said, view.language) == wanted)
        eraser.forget([each for each in same if each.private == item.private][1:], now)
