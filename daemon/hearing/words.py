"""The household's own words. They are read off the journal, so forgetting a memory unlearns what only it had."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from daemon.hearing.alignment import changes
from daemon.journal.hearings import was_spoken
from daemon.journal.journal import Journal
from daemon.journal.records import Fact, Kind, Memory

BATCH = 50
MIN_LETTERS = 3
MOST_USUAL, USUAL_FROM = 10, 2  # words, and statements with each. In noise, Whisper may hear any word that it is given


class Lesson(NamedTuple):
    """What one memory teaches."""

    revision: int
    owner: str | None
    private: bool
    vouched: frozenset[str]  # typed, imported or spelt
    heard: frozenset[str]
    mended: tuple[tuple[str, str], ...]  # a mishearing, and the word that a person put in its place


@dataclass
class Known:
    vouched: set[str] = field(default_factory=set)
    usual: tuple[str, ...] = ()  # those that are said most, which Whisper always has in mind
    heard: set[str] = field(default_factory=set)
    familiar: set[str] = field(default_factory=set)  # heard alike twice
    mended: dict[str, str] = field(default_factory=dict)


@dataclass
class Tally:
    """How many lessons have each word, so that a turn need not go through them all."""

    vouched: Counter[str] = field(default_factory=Counter)
    heard: Counter[str] = field(default_factory=Counter)
    uses: Counter[str] = field(default_factory=Counter)
    mended: Counter[tuple[str, str]] = field(default_factory=Counter)

    def count(self, lesson: Lesson, step: int) -> None:
        self.vouched.update(dict.fromkeys(lesson.vouched, step))
        self.heard.update(dict.fromkeys(lesson.heard, step))
        self.uses.update(dict.fromkeys(sorted(lesson.heard | lesson.vouched), step))
        self.mended.update(dict.fromkeys(lesson.mended, step))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(mine + others for mine, others in zip(vars(self).values(), vars(other).values(), strict=True)))


class HouseholdWords:
    def __init__(self, journal: Journal, is_rare: Callable[[str], bool], names: Iterable[str]) -> None:
        self.is_rare: Callable[[str], bool] = lru_cache(maxsize=20_000)(is_rare)
        self._journal = journal
        self._names = {word for name in names for word in journal.language.tokens.words(name)}
        self._lessons: dict[str, Lesson] = {}
        self._shared, self._secret = Tally(), defaultdict[str | None, Tally](Tally)  # the second by owner
        self._read_to = dict.fromkeys((Kind.FACT, Kind.ITEM), 0)
        self._known_to_all: Known | None = None
        self._lock = threading.RLock()  # turns read it too

    def read_on(self) -> list[Lesson] | None:
        """Follow the journal a little further. None if there was no further to go."""
        with self._lock:
            for kind, revision in self._read_to.items():
                if unread := self._journal.changes(revision, BATCH, kind):
                    self._read_to[kind], self._known_to_all = unread[-1].revision, None
                    return [lesson for change in unread if (lesson := self._learn(change.memory, change.revision))]
        return None

    def known_to_all(self) -> Known:
        with self._lock:
            self._known_to_all = self._known_to_all or self.known_for(Fact(text="", at=datetime.min))
            return self._known_to_all

    def known_for(self, memory: Memory) -> Known:
        """No private word is offered for a memory that anyone else could hear."""
        people = {word for person in self._journal.all.people() for word in person.split()}
        with self._lock:
            tally = self._shared + (self._secret[memory.person] if memory.private else Tally())
            times = tally.heard - Counter(own.heard if (own := self._lessons.get(memory.id)) else ())
        vouched = {*self._names, *people, *tally.vouched}
        usual = [word for word, count in tally.uses.most_common() if count >= USUAL_FROM or word in vouched]
        familiar = {word for word, count in times.items() if count > 1}
        return Known(vouched, tuple(sorted(usual[:MOST_USUAL])), set(times), familiar, dict(list(tally.mended)))

    def _count(self, lesson: Lesson, step: int) -> None:
        (self._secret[lesson.owner] if lesson.private else self._shared).count(lesson, step)

    def _learn(self, memory: Memory, revision: int) -> Lesson | None:
        """None if it teaches nothing new."""
        if before := self._lessons.pop(memory.id, None):
            self._count(before, -1)
        if not memory.live:
            return None
        vouched, mended = self._given(memory)
        heard = self._rare_words(memory.text) if memory.transcripts else set()
        pairs = tuple((was, word) for was, word in mended if was and was != word and word in vouched)
        lesson = Lesson(revision, memory.person, memory.private, frozenset(vouched), frozenset(heard), pairs)
        if vouched or heard:
            self._lessons[memory.id] = lesson
            self._count(lesson, +1)
        return None if before and (before.vouched, before.private) == (lesson.vouched, memory.private) else lesson

    def _given(self, memory: Memory) -> tuple[set[str], list[tuple[str, str]]]:
        """The words that a person gave letter by letter, and what they took the place of."""
        view, spelt = self._journal.all, set(self._journal.all.names(memory))

        def plain(text: str) -> str:
            return " ".join(view.language.tokens.words(text))

        if was_spoken(view, memory):
            mended = (
                [(each.other, plain(each.words)) for each in memory.transcripts.mended] if memory.transcripts else []
            )
            return spelt | self._rare_words(" ".join(word for _, word in mended)), mended
        typed, mended = self._rare_words(memory.text), []
        for older in (each for each in view.with_earlier_wordings([memory]) if each.text and was_spoken(view, each)):
            typed -= self._rare_words(older.text)  # a correction vouches only for the words that it changed
            mended += [pair for text in (older.text, older.first_heard) for pair in changes(text, plain(memory.text))]
        return spelt | typed, mended

    def _rare_words(self, text: str) -> set[str]:
        words = self._journal.language.tokens.content_words(text)
        return {word for word in words if word.isalpha() and len(word) >= MIN_LETTERS and self.is_rare(word)}


def may_teach(lesson: Lesson, memory: Memory) -> bool:
    return not lesson.private or (memory.private and memory.person == lesson.owner)
