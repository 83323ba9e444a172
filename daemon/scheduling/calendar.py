"""The calendar: each event as the latest statement about it left it."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from dateutil.relativedelta import relativedelta

from daemon.journal.facts import MOST_EVENTS, about_events
from daemon.journal.records import Annotation, Fact
from daemon.journal.view import View
from daemon.language import Language
from daemon.scheduling.wording import near_day, say_repetition, say_when
from daemon.times.recurrence import Schedule, on_the_wall

SAME_SUBJECT = 0.5  # the share of a later statement's subject that an event must have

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

    @property
    def repeats(self) -> bool:
        return bool(self.schedule and (self.schedule.rules or self.schedule.added))

    @property
    def last_day(self) -> date:
        return self.starts.date() + timedelta(self.days - 1)

    @property
    def is_only_dated(self) -> bool:
        """Whether it is just a statement that names a coming day, such as when a passport runs out."""
        return all(fact.annotation and fact.annotation.role == "dated" for fact in self.sources)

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
        return [replace(self, starts=at) for at in self.schedule.between(since, datetime.combine(last, time.max), most)]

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
        events: list[Event] = []
        for fact in about_events(self.view):
            if fact.annotation and not fact.doubtful:
                self._apply(fact, fact.annotation, events)
        return events

    def between(self, first: date, last: date, each: int = 1) -> list[Event]:
        """With so many times of each that repeats."""
        coming = (one for event in self.events() if not event.cancelled for one in event.times(first, last, each))
        return sorted(coming, key=lambda event: event.starts)

    def as_imported(self, fact: Fact, now: datetime) -> Event | None:
        """For a statement from another calendar: the next event of its title, or else the last one."""
        subject = fact.annotation.subject if fact.annotation and fact.annotation.schedule else None
        events = [e for e in self.events() if (note := e.sources[0].annotation) and note.subject == subject]
        times = [event.on_or_after(now.date()) for event in events if not event.cancelled]
        coming = (event for event in times if event.last_day >= now.date())
        return min(coming, key=lambda e: e.starts, default=max(times, key=lambda e: e.starts, default=None))

    def next(self, about: str, now: datetime) -> Event | None:
        """The first to come that has all of these words."""
        language = self.view.language
        asked = _subject_terms(about, language)
        generic = asked & set(language.tokens.terms(" ".join(language.vocabulary.appointment)))
        for event in self.between(now.date(), date.max, each=2):
            is_over = event.timed and event.starts < now
            is_of_the_kind = not (generic and (event.yearly or event.is_only_dated))
            if not is_over and is_of_the_kind and asked - generic <= event.terms:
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
        terms, place = _subject_terms(note.subject, language), self._changed_by(fact, note, events)
        old = None if place is None else events[place]
        if note.schedule:
            times = _parsed(note.schedule)
            title, told = self._title(fact, note), terms | _subject_terms(fact.text, language)
            yearly = not set(language.tokens.terms(" ".join(language.vocabulary.yearly))).isdisjoint(terms)
            event = Event(title, times.start, not note.all_day, False, (fact,), told, schedule=times, days=note.days)
            events.append(replace(event, yearly=yearly and event.repeats))
            return
        # What is said of a repeating event is about one of its times. Only the page cancels them all.
        if place is not None and old and old.schedule and old.repeats and not (note.about and note.role == "cancelled"):
            named = language.dates.find_day(fact.text, fact.at, past=False) if note.role == "cancelled" else None
            one = old.on_or_after(named.day if named else fact.at.date())
            events[place] = replace(old, schedule=old.schedule.skipping(one.starts))
            events.append(old := replace(one, schedule=None, yearly=False, sources=(fact,)))
            place = len(events) - 1
        if note.role == "cancelled":
            if place is not None and old:
                events[place] = replace(old, cancelled=True, sources=_with(old.sources, fact))
            return
        spec = language.times.parse_time(" ".join(note.when), fact.at).target
        previous = Schedule(old.starts) if old and note.role == "moved" else None
        schedule = spec.schedule(fact.at, previous=previous) if spec and not (spec.event or spec.recurs) else None
        dated = language.dates.find_day(" ".join(note.when), fact.at, past=False)
        if schedule and not spec.unread and note.role != "dated":
            starts, timed = on_the_wall(schedule.start), spec.clock is not None or bool(previous and old and old.timed)
        elif dated:
            starts, timed = datetime.combine(dated.day, time()), False
        else:
            return
        if place is not None and old:
            events[place] = replace(old, starts=starts, timed=timed, sources=_with(old.sources, fact), cancelled=False)
            return
        yearly = not set(language.tokens.terms(" ".join(language.vocabulary.yearly))).isdisjoint(terms)
        told = terms | _subject_terms(fact.text, language) if note.role == "event" else terms
        events.append(Event(self._title(fact, note), starts, timed, yearly and len(terms) < 4, (fact,), told))

    def _changed_by(self, fact: Fact, note: Annotation, events: list[Event]) -> int | None:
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
            if event.on_or_after(fact.at.date()).starts.date() >= fact.at.date()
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


def _with(sources: tuple[Fact, ...], fact: Fact) -> tuple[Fact, ...]:
    return sources if fact in sources else (*sources, fact)


def _subject_terms(text: str, language: Language) -> frozenset[str]:
    return frozenset(language.statements.bridging_terms(text))
