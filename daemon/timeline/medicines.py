"""Which medicine some words mean, and at which times of the day and the week it is taken."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import IntEnum
from functools import lru_cache

from jellyfish import damerau_levenshtein_distance

from daemon.language import Language
from daemon.times.timespec import DAY, HALF_DAY, HOUR, TimeSpec

Name = frozenset[str]  # the terms that tell a medicine from others. "His tablets" has none
SLIP_FROM = 6  # letters
ONE_DOSE = 2 * HOUR  # times that are nearer than this are taken for the same
BY_RATE = {2: (8 * HOUR, 20 * HOUR)}
ALL_DAY = (8 * HOUR, 13 * HOUR, 20 * HOUR)
ANY_DAY, EVERY_DAY = datetime(2000, 1, 1, 12), frozenset(range(7))


class Part(IntEnum):
    MORNING = 0
    MIDDAY = 1
    EVENING = 2

    @classmethod
    def at(cls, minutes: int) -> "Part":
        hour = minutes % DAY / HOUR
        return cls.EVENING if hour < 3 or hour >= 16.5 else cls.MORNING if hour < 11.5 else cls.MIDDAY

    @classmethod
    def of(cls, moment: datetime) -> "Part":
        return cls.at(moment.hour * HOUR + moment.minute)

    def say(self, language: Language) -> str:
        return (language.phrases.morning, language.phrases.midday, language.phrases.evening)[self]


@dataclass(frozen=True)
class Timing:
    """Either is empty if it was not said."""

    minutes: tuple[int, ...] = ()
    weekdays: frozenset[int] = frozenset()
    is_as_needed: bool = False  # or every so many hours, so that no part of the day lacks it
    is_all: bool = False  # "only at night"

    def __bool__(self) -> bool:
        return bool(self.minutes or self.weekdays)

    @property
    def parts(self) -> set[Part]:
        return set(map(Part.at, self.minutes))

    @property
    def first_time(self) -> timedelta:
        return timedelta(minutes=min(self.minutes, default=0))

    def falls_on(self, day: date) -> bool:
        return not self.weekdays or day.weekday() in self.weekdays

    def overlaps(self, other: "Timing") -> bool:
        if self.is_all or other.is_all:
            return True
        shares_a_day = not (self.weekdays and other.weekdays) or bool(self.weekdays & other.weekdays)
        return shares_a_day and (not (self.minutes and other.minutes) or any(map(self._has, other.minutes)))

    def covers(self, other: "Timing") -> bool:
        has_its_days = not self.weekdays or frozenset() < other.weekdays <= self.weekdays
        has_its_times = not self.minutes or (bool(other.minutes) and all(map(self._has, other.minutes)))
        return self.is_all or (has_its_days and has_its_times)

    def _has(self, minutes: int) -> bool:
        return any(abs(minutes - own) <= ONE_DOSE for own in self.minutes)


def together(timings: Collection[Timing]) -> Timing:
    weekdays = frozenset[int]().union(*(each.weekdays or EVERY_DAY for each in timings))
    minutes = [minute for each in timings for minute in each.minutes] * all(each.minutes for each in timings)
    return Timing(tuple(minutes), frozenset() if weekdays == EVERY_DAY else weekdays)


@lru_cache(maxsize=2048)
def timing_of(when: str, medicine: str, language: Language) -> Timing:
    """ "His evening tablets" says when, too."""
    spec, named = (language.times.parse_time(words, ANY_DAY) if words else TimeSpec() for words in (when, medicine))
    clocks = [clock for each in (spec, *spec.others) for clock in each.times] or [t for t in named.times if t.vague]
    minutes = tuple(each.minutes + half for each in clocks for half in (0, HALF_DAY)[: 1 + each.either_half])
    if spec.unit in ("hour", "minute") or (spec.unit == "day" and spec.rate > len(clocks) and spec.rate > 1):
        minutes = BY_RATE.get(spec.rate, ALL_DAY)
    weekdays = {day for each in (spec, *spec.others) for day in each.weekdays}
    if but := {day for each in spec.exceptions for day in each.weekdays}:
        weekdays = set(weekdays or EVERY_DAY) - but
    return Timing(minutes, frozenset(weekdays), is_as_needed=spec.unit in ("hour", "minute"))


@lru_cache(maxsize=2048)
def name_of(words: str, language: Language) -> Name:
    """A brand goes by its generic name, and a slip of one letter in a common name is put right."""
    generic = set(language.tokens.terms(" ".join(language.vocabulary.any_medicine)))
    spelt = (_respelt(word, language) for word in language.tokens.content_words(words))
    named = (language.formulary.brands.get(word, word) for word in spelt)
    return frozenset(language.tokens.terms(" ".join(named))) - generic


def are_same(one: Name, other: Name) -> bool:
    """ "Insulin" is any insulin."""
    return bool(one and other) and (one <= other or other <= one)


def longest(names: Iterable[Name]) -> list[Name]:
    """In "the timolol drops", the "drops" are no other drops."""
    every = list(names)
    return [name for name in every if not any(name < each for each in every)]


def may_be_same(one: Name, other: Name, told_apart: Collection[Name], language: Language) -> bool:
    """A brand, a description or a misheard name may be any medicine, unless the person is known to take both."""
    if not (one and other) or are_same(one, other):
        return True
    pairs = (one, other), (other, one)  # the water tablet may have been changed for another
    if any(is_of_the_sort(name, sort, language) for name, each in pairs for sort in sorts_in(each, language)):
        return True
    is_placed = [bool(is_common(each, language) or sort_of(each, language)) for each in (one, other)]
    are_both_taken = all(any(are_same(name, own) for own in told_apart) for name in (one, other))
    return not (are_both_taken or all(is_placed))


def sort_of(name: Name, language: Language) -> list[Name]:
    """The medicines that a name such as "thyroid tablet" may stand for."""
    return _sorts(language).get(name, [])


def sorts_in(terms: Name, language: Language) -> list[Name]:
    return [each for each in _sorts(language) if each <= terms]


def is_of_the_sort(name: Name, sort: Name, language: Language) -> bool:
    """Or is another sort that has a medicine in common with it."""
    return any(each <= name or each in sort_of(name, language) for each in sort_of(sort, language))


@lru_cache(maxsize=4)
def _sorts(language: Language) -> dict[Name, list[Name]]:
    sorts = language.formulary.sorts.items()
    return {name_of(called, language): [name_of(each, language) for each in names] for called, names in sorts}


def is_common(name: Name, language: Language) -> bool:
    return any(each <= name for each in _common(language))


def common_in(text: str, language: Language) -> list[Name]:
    return list(dict.fromkeys(name_of(each, language) for each in sorted(language.medicines_or_brands_in(text))))


@lru_cache(maxsize=4)
def _common(language: Language) -> list[Name]:
    return [name for each in (*language.medicines, *language.formulary.brands) if (name := name_of(each, language))]


def _respelt(word: str, language: Language) -> str:
    if word in language.medicines or len(word) < SLIP_FROM:
        return word
    near = [each for each in language.medicines if damerau_levenshtein_distance(word, each) == 1]
    return near[0] if len(near) == 1 else word
