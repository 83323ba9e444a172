"""Questions on the doses that were had. They read the log alone, and give its entries in place of a yes or a no."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from daemon.language.meaning import DOSES
from daemon.timeline.accounts import Account, Accounts, Occasion, joined
from daemon.timeline.entries import Entry
from daemon.timeline.log import NOT_DONE
from daemon.timeline.medicines import Name, Part, are_same, may_be_same
from daemon.timeline.patients import Person
from daemon.timeline.regimen import Standing
from daemon.timeline.timeline import Timeline
from daemon.timeline.wording import near_day, say_ago

MOST_SAID = 6
LATELY, RECENTLY = timedelta(days=7), timedelta(days=1)
SMALL_HOURS = 4  # until then, "today" may well mean the day that has just ended

Days = tuple[date, date]


@dataclass(frozen=True)
class Doses:
    timeline: Timeline
    person: Person
    name: Name
    now: datetime

    def had(self, days: Days | None, parts: Sequence[Part]) -> Account:
        phrases = self.timeline.view.language.phrases
        days = days or ((self.now - timedelta(hours=SMALL_HOURS)).date(), self.now.date())
        own, possible = (_within(each, days) for each in self._entries())
        then = [each for each in own if not parts or each.part in parts]
        when = self._when(days, parts if own or possible else ())
        if any(each.frame.kind in DOSES for each in then):
            is_stale = days[1] == self.now.date() and not parts and own[-1].part < Part.of(self.now)
            rest = self._not_told_of(own, days, parts) or Account(phrases.none_since * (is_stale and not possible))
            return joined([self._told([*own, *possible]), rest])
        may_be_it = [each for each in possible if each.frame.kind != "retracts" and (not parts or each.part in parts)]
        lead = (phrases.not_told_by_name if may_be_it else phrases.not_told_of_dose).format(when=when)
        earlier = [each for each in self._entries()[0] if each.happened.date() < days[0]]
        return joined([Account(lead, is_sure=False), self._told([*own, *possible] or earlier[-1:])])

    def last(self, count: int) -> Account:
        """With all that has been told of it since, such as a dose that was missed or may have been it."""
        own, possible = self._entries()
        given = [each for each in own if each.was_done][-count:]
        since = [each for each in (*own, *possible) if not given or each.happened >= given[-1].happened]
        if not given:
            phrases = self.timeline.view.language.phrases
            since = [each for each in since if each in own or self.now - each.happened < RECENTLY]
            may_be = any(each.frame.kind in ("given", "unsure") for each in since)
            lead = phrases.not_told_by_name.format(when=phrases.at_any_time) if may_be else phrases.no_dose_told
            return joined([Account(lead, is_sure=False), self._told(since, 3)])
        is_last = not any(each.frame.kind in ("given", "unsure") and each not in given for each in since)
        ago = say_ago(given[-1].frame, self.now, self.timeline.view.language) if is_last and count == 1 else ""
        return joined([Account(ago), self._told(given), self._told([each for each in since if each not in given], 3)])

    def times(self, days: Days | None) -> Account:
        """It counts tellings, and says them, since one may be of two tablets or of two doses."""
        phrases, today = self.timeline.view.language.phrases, (self.now.date(), self.now.date())
        days = days or (today if _within(self._entries()[0], today) else (date.min, date.max))
        own, possible = (_within(each, days) for each in self._entries())
        given = [each for each in own if each.was_done]
        doubted = [each for each in (*own, *possible) if each.frame.kind in ("given", "unsure") and each not in given]
        if not given:
            return self.had(days, ()) if days[0] != date.min else self.last(1)
        count = len({(each.fact.id, each.happened) for each in given})
        is_all = self.timeline.is_whole or self.timeline.log[0].happened.date() < days[0]
        phrase = (
            phrases.dose_at_least if doubted or not is_all else phrases.dose_times if count > 1 else phrases.dose_once
        )
        lead = phrase.format(count=count, when=self._when(days, ()))
        is_long = bool(given[MOST_SAID:])
        said = self._told(given[-1:] if is_long else given)
        return joined([Account(lead), Account(phrases.the_last * is_long), said, self._told(doubted, 2)])

    def missed(self, days: Days | None) -> Account:
        """With any dose of it that was given later that day."""
        days = days or (self.now.date() - LATELY, self.now.date())
        own = _within([each for entries in self._entries() for each in entries], days)
        missed = [each for each in own if each.frame.kind in (*NOT_DONE, "unsure")]
        made_up = [
            each
            for each in own
            if each.was_done
            if any(
                each.name == m.name and each.happened.date() == m.happened.date() and each.happened > m.happened
                for m in missed
            )
        ]
        lead = self.timeline.view.language.phrases.none_missed
        return self._told([*missed, *made_up]) or Account(lead, is_sure=False)

    def today(self, parts: Sequence[Part]) -> Account:
        """To go with what is due, so that nothing is given twice. Of one medicine, it has the whole day's."""
        days = (self.now - timedelta(hours=SMALL_HOURS)).date(), self.now.date()
        told = (each for entries in self._entries() for each in _within(entries, days))
        return self._told([each for each in told if self.name or not parts or each.part in parts])

    def still_untold(self, parts: Sequence[Part]) -> Account:
        """Of what has been due today."""
        days, due = (self.now.date(), self.now.date()), [each for each in parts if each <= Part.of(self.now)]
        told = [each for entries in self._entries() for each in _within(entries, days)]
        return self._not_told_of(told, days, due) if due else Account()

    def _entries(self) -> tuple[list[Entry], list[Entry]]:
        """Those that are of this person and medicine, and those that may be."""
        language, patients = self.timeline.view.language, self.timeline.patients
        apart, own, possible = patients.takers.get(self.person, set()), list[Entry](), list[Entry]()
        is_a_stranger = self.person is not None and not patients.takers.get(self.person)
        for entry in (each for each in self.timeline.log if each.is_a_dose):
            is_it = not self.name or are_same(self.name, entry.name)
            is_theirs = entry.person == self.person or (
                None in (entry.person, self.person) and len(patients.called) < 2
            )
            if is_it and (is_theirs or self.person is None):
                own.append(entry)
            elif entry.is_of(self.person) and may_be_same(self.name, entry.name, apart, language):
                possible.append(entry)
            elif entry.frame.kind == "retracts" and self._is_named_in(entry):  # "that was Pat, not Sam"
                possible.append(entry.but(kind="unsure"))
            elif is_it and self.name and (is_a_stranger or not patients.takers.get(entry.person)):
                possible.append(entry)  # one person may go by two names
        return own, possible

    def _is_named_in(self, retraction: Entry) -> bool:
        """As its right version, which has no entry of its own."""
        patients, fact = self.timeline.patients, retraction.fact
        has_the_medicine = any(are_same(self.name, each) for each in self.timeline.nicknames.in_text(fact.text))
        is_alone = all(each.kind == "retracts" for each in fact.frames)
        return is_alone and (
            self.person in patients.in_text(fact.text) or (has_the_medicine and retraction.is_of(self.person))
        )

    def _not_told_of(self, entries: Sequence[Entry], days: Days, parts: Sequence[Part]) -> Account:
        """ "Has he had his tablets" is about all that were due, and entries may name only some."""
        if self.name or self.person is None or days[0] != days[1]:
            return Account()
        language, is_today = self.timeline.view.language, days[0] == self.now.date()
        moment = self.now if is_today else datetime.combine(days[0], self.now.time())
        lacking, patients = dict[str, Entry](), self.timeline.patients
        courses = [each for each in self.timeline.courses if each.person == self.person and each.name]
        for part in parts or [each for each in Part if not is_today or each <= Part.of(self.now)]:
            told = [each.name for each in entries if each.part == part and each.frame.kind in DOSES]
            if not all(patients.takes(self.person, name) for name in told):  # it may be any of them
                continue
            for course in (each for each in courses if not any(are_same(each.name, name) for name in told)):
                if due := next(iter(_due(course.at(moment), Occasion(days[0], [part]))), None):
                    lacking[language.phrases.in_part.format(what=due.medicine, part=part.say(language))] = due
        said = language.phrases.not_told_of_these.format(what=language.retelling.listed([*lacking] or [""]))
        return Account(said * bool(lacking), tuple(each.fact for each in lacking.values()))

    def _told(self, entries: Sequence[Entry], most: int = MOST_SAID) -> Account:
        """The latest, in the order of happening."""
        accounts, phrases = Accounts(self.timeline.view, self.now), self.timeline.view.language.phrases
        said = list(dict.fromkeys(map(accounts.told, sorted(entries, key=lambda e: (e.happened, e.fact.order)))))
        more = phrases.earlier_ones.format(count=len(said) - most) if said[most:] and most == MOST_SAID else ""
        unique = {each.text: each for each in said[-most:]}
        return joined([*unique.values(), Account(more)])

    def _when(self, days: Days, parts: Sequence[Part]) -> str:
        language, today = self.timeline.view.language, self.now.date()
        if days[0] == date.min:
            return language.phrases.so_far
        is_one_day = days[0] == days[1] or (days[1] == today and self.now.hour < SMALL_HOURS)
        day = near_day(days[1], today, language) if is_one_day else language.phrases.then
        return language.phrases.in_part.format(what=day, part=parts[0].say(language)) if len(parts) == 1 else day


def _within(entries: Sequence[Entry], days: Days) -> list[Entry]:
    return [each for each in entries if days[0] <= each.happened.date() <= days[1]]


def _due(standing: Standing, occasion: Occasion) -> list[Entry]:
    regular = (each for each in standing.doses if each.timing.minutes and not each.timing.is_as_needed)
    return [] if standing.stop else [each.entry for each in regular if occasion.has(each.timing)]
