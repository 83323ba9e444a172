"""The calendar: each event as the latest statement about it left it."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import groupby

from dateutil.relativedelta import relativedelta

from daemon.journal.facts import MOST_EVENTS, about_events
from daemon.journal.records import Annotation, Fact
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import REGIMEN, Wanted
from daemon.scheduling.habits import Habit, habits
from daemon.scheduling.wording import say_repetition
from daemon.timeline.wording import near_day, say_when
from daemon.times.recurrence import Schedule, on_the_wall

SAME_SUBJECT = 0.5  # the share of a later statement's subject that an event must have
REMARK = re.compile(r"[(（\[].*?[)）\]]")  # "Bin day (changed collection)" is one of the bin days

_parsed = lru_cache(MOST_EVENTS)(Schedule.parse)


@dataclass(frozen=True)
class Event:
    title: str  # the user's sentence, less its time
    starts: datetime
    timed: bool  # if not, only the day of `starts` counts
    yearly: bool
    sources: tuple[Fact, ...]  # the statement that announced it, and then those that changed it
    terms: frozenset[str]
    cancelled: bool = False
    schedule: Schedule | None = None  # all of its times, if it came from another calendar. `starts` is one of them
    days: int = 1
    habit: Habit | None = None  # if it was only told

    @property
    def repeats(self) -> bool:
        return bool(self.schedule and (self.schedule.rules or self.schedule.added))

    @property
    def last_day(self) -> date:
        return self.starts.date() + timedelta(self.days - 1)

    def is_over(self, now: datetime) -> bool:
        return self.last_day < now.date() or (self.timed and self.days == 1 and self.starts < now)

    @property
    def is_only_dated(self) -> bool:
        """Whether it is just a statement that names a coming day, such as when a passport runs out."""
        return not self.habit and all(fact.annotation and fact.annotation.role == "dated" for fact in self.sources)

    def say_time(self, now: datetime, language: Language) -> str:
        today = now.date()
        said = say_when(self.starts, now, language) if self.timed else near_day(self.starts.date(), today, language)
        if self.days > 1:
            return language.phrases.until_day.format(when=said, day=language.dates.say_day(self.last_day, today))
        return said

    def say_repetition(self, now: datetime, language: Language) -> str | None:
        if self.yearly:
            return language.phrases.every_year
        if not self.repeats:
            return None
        return say_repetition(self.schedule, now, language) or language.phrases.on_several_days

    def times(self, first: date, last: date, most: int) -> list["Event"]:
        """Those that fall on any of these days."""
        if not (self.schedule and self.repeats):
            event = self.on_or_after(first)
            return [event] if first <= event.last_day and event.starts.date() <= last else []
        since = datetime.combine(first - timedelta(self.days - 1), time.min)
        times = self.schedule.between(since, datetime.combine(last, time.max), most)
        return [
            replace(self, starts=at) for at in times if not (self.habit and self.habit.ends and at >= self.habit.ends)
        ]

    def on_or_after(self, day: date) -> "Event":
        """A repeating event's next time. Any other is as it was."""
        if self.repeats:
            return next(iter(self.times(day, date.max, 1)), self)
        if not self.yearly:
            return self
        years = (self.starts + relativedelta(year=year) for year in (day.year, day.year + 1))
        return replace(self, starts=next(starts for starts in years if starts.date() >= day))


@dataclass(frozen=True)
class Calendar:
    view: View

    def events(self) -> list[Event]:
        """Cancelled ones too. It is worked out from what stands, so forgetting a statement undoes what it did."""
        told = habits(self.view)
        events = [
            Event(h.title, h.schedule.start, h.timed, False, h.sources, h.terms, False, h.schedule, habit=h)
            for h in told
        ]
        taken = {fact.id for each in told for fact in (*each.sources, *(fact for _, fact in each.off))}
        for fact in about_events(self.view):
            is_a_dose = fact.annotation and fact.annotation.role == "dated" and fact.tells_of(REGIMEN)
            if fact.annotation and not (fact.doubtful or is_a_dose or fact.id in taken):
                self._apply(fact, fact.annotation, events)
        return events

    def between(self, first: date, last: date, each: int = 1) -> list[Event]:
        """With so many times of each that repeats."""
        coming = (one for event in self.events() if not event.cancelled for one in event.times(first, last, each))
        return sorted(coming, key=lambda event: event.starts)

    def announced_by(self, fact: Fact) -> Event | None:
        found: list[Event] = []
        is_a_habit = fact.tells_of(["habit", "turn"])
        if fact.annotation and fact.annotation.role == "event" and not (fact.doubtful or is_a_habit):
            self._apply(fact, fact.annotation, found)
        return next(iter(found), None)

    def next(self, about: str, now: datetime) -> Event | None:
        """The first to come that has all of these words."""
        language = self.view.language
        asked = _subject_terms(about, language)
        generic = asked & set(language.tokens.terms(" ".join(language.vocabulary.appointment)))
        for event in self.between(now.date(), date.max, each=2):
            is_of_the_kind = not (generic and (event.yearly or event.is_only_dated))
            if not event.is_over(now) and is_of_the_kind and asked - generic <= event.terms:
                return event
        return None

    def say(self, event: Event, now: datetime) -> str:
        language = self.view.language
        if event.is_only_dated:
            said = language.retelling.retell(event.sources[0].text)
            return language.retelling.sentence(language.dates.with_dates(said, event.sources[0].at, now.date()))
        return language.retelling.sentence(
            language.phrases.entry.format(
                when=event.say_time(now, language), what=language.retelling.retell(event.title)
            )
        )

    def _apply(self, fact: Fact, note: Annotation, events: list[Event]) -> None:
        language = self.view.language
        terms, place = _subject_terms(note.subject, language), self.changed_by(note, fact.at, events)
        old = None if place is None else events[place]
        if note.schedule:
            times = _parsed(note.schedule)
            title, told = self._title(fact, note), title_terms(fact.text, language)
            yearly = "FREQ=YEARLY" in "".join(times.rules) and is_an_anniversary(note.subject, language)
            events.append(Event(title, times.start, not note.all_day, yearly, (fact,), told, False, times, note.days))
            return
        # What is said of a repeating event is about one of its times. Only the page cancels them all.
        if place is not None and old and old.schedule and old.repeats and not (note.about and note.role == "cancelled"):
            named = language.dates.find_day(fact.text, fact.at, past=False) if note.role == "cancelled" else None
            one = old.on_or_after(named.day if named else fact.at.date())
            events[place] = replace(old, schedule=old.schedule.skipping(one.starts))
            events.append(old := replace(one, schedule=None, habit=None, yearly=False, sources=(fact,)))
            place = len(events) - 1
        if note.role == "cancelled":
            if place is not None and old:
                events[place] = replace(old, cancelled=True, sources=_with(old.sources, fact))
            return
        if (when := time_of(note, fact.at, old, language)) is None:
            return
        starts, timed = when
        if place is not None and old:
            events[place] = replace(old, starts=starts, timed=timed, sources=_with(old.sources, fact), cancelled=False)
            return
        title, told = self._title(fact, note), terms | _subject_terms(fact.text, language)
        yearly = not timed and is_an_anniversary(title, language)
        events.append(Event(title, starts, timed, yearly, (fact,), told if note.role == "event" else terms))

    def changed_by(self, note: Annotation, at: datetime, events: list[Event]) -> int | None:
        """The place of the event that a statement is about, among those that were still to come."""
        language = self.view.language
        terms = _subject_terms(note.subject, language)
        generic = set(language.tokens.terms(" ".join(language.vocabulary.appointment)))
        asked = terms - generic or terms
        if note.role not in ("moved", "cancelled") or not asked:
            return None
        if note.about:
            return next((place for place, event in enumerate(events) if event.sources[0].id == note.about), None)
        shares = {
            place: len(asked & event.terms) / len(asked)
            for place, event in enumerate(events)
            if event.on_or_after(at.date()).starts.date() >= at.date()
            and (not event.habit or event.sources[0].at <= at)
        }
        best = max(shares, key=lambda place: (shares[place], -events[place].starts.timestamp()), default=None)
        return best if best is not None and shares[best] > SAME_SUBJECT else None

    def _title(self, fact: Fact, note: Annotation) -> str:
        if note.role != "event":
            return note.subject
        if note.schedule:
            at_place = self.view.language.phrases.event_at.format(what=note.subject, place=note.place)
            return at_place if note.place else note.subject
        text = fact.text if fact.verbatim else note.wording or fact.text
        for words in note.when:
            text = text.replace(words, "", 1)
        # What is left may trail off: "Ella's birthday is".
        rest = set(self.view.language.tokens.terms(text)) - set(self.view.language.tokens.terms(note.subject))
        return " ".join(text.split()) if rest or fact.verbatim else note.subject


def time_of(note: Annotation, at: datetime, old: Event | None, language: Language) -> tuple[datetime, bool] | None:
    """When a statement puts its event, and whether that is a time or only a day. `old` is the event that it moves."""
    spec = language.times.parse_time(" ".join(note.when), at).target
    previous = Schedule(old.starts) if old else None
    schedule = spec.schedule(at, previous=previous) if spec and not (spec.event or spec.recurs) else None
    if schedule and not spec.unread and note.role != "dated":
        is_a_wait = schedule.start.tzinfo is not None  # "in two hours"
        return on_the_wall(schedule.start), spec.clock is not None or is_a_wait or bool(old and old.timed)
    dated = language.dates.find_day(" ".join(note.when), at, past=False)
    return (datetime.combine(dated.day, time()), False) if dated else None


def title_terms(title: str, language: Language) -> frozenset[str]:
    return _subject_terms(REMARK.sub(" ", title), language) or _subject_terms(title, language)


def is_an_anniversary(title: str, language: Language) -> bool:
    """The day itself, and so the last word of its phrase: not a birthday party, a cake for one, or a tenth one."""
    vocabulary, tokens = language.vocabulary, language.tokens
    breaks = vocabulary.attaching + vocabulary.time_leads + vocabulary.conditions
    phrases = (" ".join(run) for is_a_break, run in groupby(tokens.words(title), breaks.__contains__) if not is_a_break)
    first = next((phrase for phrase in phrases if _subject_terms(phrase, language)), "")
    named = [word for word in tokens.words(first) if _subject_terms(word, language)]
    is_counted = language.questions.holds(first.rpartition(named[-1])[0], Wanted.NUMBER) if named else False
    return bool(named) and named[-1].endswith(tuple(vocabulary.yearly)) and not is_counted


def _with(sources: tuple[Fact, ...], fact: Fact) -> tuple[Fact, ...]:
    return sources if fact in sources else (*sources, fact)


def _subject_terms(text: str, language: Language) -> frozenset[str]:
    return frozenset(language.statements.bridging_terms(text))
