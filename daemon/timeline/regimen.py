"""What someone takes at a given time: each medicine's entries, applied in the order in which they take effect."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from daemon.journal.records import Fact
from daemon.language import Language
from daemon.timeline.entries import Entry
from daemon.timeline.medicines import Name, Timing, are_same, together
from daemon.timeline.patients import Person


@dataclass(frozen=True)
class Dose:
    """An entry that stands, with the earlier ones that give what it leaves out."""

    entry: Entry
    amount_from: Entry
    time_from: Entry
    note_from: Entry

    @classmethod
    def of(cls, entry: Entry, older: "Dose | None" = None) -> "Dose":
        older, frame = older or cls(entry, entry, entry, entry), entry.frame
        is_timed = entry.timing or (frame.when and (frame.since or frame.until or not frame.has_a_span(entry.fact.at)))
        return cls(
            entry,
            entry if frame.amount else older.amount_from,
            entry if is_timed else older.time_from,
            entry if frame.note else older.note_from,
        )

    @property
    def timing(self) -> Timing:
        return self.time_from.timing

    @property
    def entries(self) -> list[Entry]:
        return list(dict.fromkeys([self.entry, self.amount_from, self.time_from, self.note_from]))


@dataclass
class Standing:
    """Of one medicine."""

    doses: list[Dose] = field(default_factory=list)
    stop: Entry | None = None  # while it stands, the doses are those that it suspends
    besides: list[Entry] = field(default_factory=list)  # these bear on the doses in a way that code does not work out
    is_in_conflict: bool = False

    @property
    def changes(self) -> list[Entry]:
        """Those besides that may have put an end to the doses."""
        return [each for each in self.besides if each.frame.kind not in ("extra", "stops")]

    @property
    def entries(self) -> list[Entry]:
        """Those that it rests on."""
        is_stopped = self.stop and not self.is_in_conflict
        return [*(each.entry for each in self.doses if not is_stopped), *filter(None, [self.stop]), *self.besides]


@dataclass(frozen=True)
class Course:
    """All that was said of one person's taking one medicine, in the order of telling."""

    person: Person
    name: Name
    entries: tuple[Entry, ...]
    language: Language

    def at(self, moment: datetime, *, as_it_was: bool = False) -> Standing:
        """What has lapsed is passed over, and so what it suspended comes back."""
        standing = Standing()
        begun = [each for each in self.entries if each.frame.has_begun(moment, each.fact.at)]
        begun = [each for each in begun if not as_it_was or each.starts <= moment]
        for entry in sorted(begun, key=lambda each: max(each.starts, each.fact.order[0])):
            if entry.frame.ends is None or moment < entry.frame.ends:
                self._apply(entry, standing)
        return standing

    def is_off(self, moment: datetime) -> bool:
        """Stopped, paused, over, or yet to begin."""
        standing = self.at(moment)
        return bool(standing.stop or not standing.entries)

    def is_outdated(self, fact: Fact, moment: datetime) -> bool:
        """Whether that statement is one of its own, and by itself would give a wrong idea."""
        own, standing = [each for each in self.entries if each.fact == fact], self.at(moment)
        is_all = set(own) == set(standing.entries) and not standing.is_in_conflict and not self.coming(moment)
        return bool(own) and not is_all

    def coming(self, moment: datetime) -> list[Entry]:
        """Less any that a later stop has called off."""
        stops = [each for each in self.entries if each.frame.kind == "stops" and each.frame.ends is None]
        return [
            entry
            for entry in sorted(self.entries, key=lambda each: each.starts)
            if not entry.frame.has_begun(moment, entry.fact.at)
            if not any(stop.fact.order > entry.fact.order and stop.starts < entry.starts for stop in stops)
        ]

    def _apply(self, entry: Entry, standing: Standing) -> None:
        frame, doses, stop = entry.frame, standing.doses, standing.stop
        if stop and stop.fact.order > entry.fact.order:
            return  # it was planned before the stop
        reach = self._reach(entry)
        overlapping = [each for each in doses if each.timing.overlaps(reach) and not _go_together(each.entry, entry)]
        is_weekly = not (reach.weekdays or together([each.timing for each in overlapping]).weekdays)
        covered = [each for each in overlapping if reach.covers(each.timing) or (is_weekly and _is_by_day(each))]
        standing.is_in_conflict |= any(_are_alternatives(each.entry, entry) for each in doses)
        is_overruled = any(each.entry.fact.holds_despite(entry.fact) for each in doses)
        if not entry.is_sure or frame.kind == "extra" or is_overruled:
            standing.besides.append(entry)
            standing.is_in_conflict |= not entry.is_sure or is_overruled
        elif frame.kind == "stops":
            self._stop(entry, covered, standing)
        elif not entry.is_news:
            self._restate(entry, overlapping, standing)
        else:
            self._change(entry, overlapping, covered, standing)

    def _reach(self, entry: Entry) -> Timing:
        """The times that a change is about, with those of the other doses of its instruction."""
        fellows = [each for each in self.entries if _go_together(each, entry)]
        is_whole = entry.is_news and fellows[1:] and all(each.timing and each.frame.amount for each in fellows)
        return together([each.timing for each in fellows]) if is_whole else entry.timing

    def _stop(self, entry: Entry, covered: list[Dose], standing: Standing) -> None:
        """One dose of several may be stopped by itself."""
        running = [each.entry for each in covered if each.entry.frame.ends]
        if any(_overtakes(each, entry) or (each.fact is entry.fact and not entry.timing) for each in running):
            standing.besides.append(entry)
            standing.is_in_conflict = True
        elif not entry.timing or covered == standing.doses:
            standing.stop, standing.besides, standing.is_in_conflict = entry, [], False
        else:
            standing.doses = [each for each in standing.doses if each not in covered]
            standing.besides.append(entry)

    def _restate(self, entry: Entry, overlapping: list[Dose], standing: Standing) -> None:
        """Its words tell of no change, so if it differs, either it or the other may be the mistake."""
        disputed = [each for each in standing.entries if standing.is_in_conflict and each.fact is not entry.fact]
        if entry.frame.amount and self._amount(entry) in map(self._amount, disputed) and not standing.stop:
            covered = [each for each in overlapping if entry.timing.covers(each.timing)]
            self._change(entry, overlapping, covered, standing)  # to say one of them again settles it
        elif standing.stop:
            standing.besides.append(entry)
            standing.is_in_conflict = True
        elif any(self._differ(entry, each) for each in overlapping):
            standing.doses.append(Dose.of(entry))
            standing.is_in_conflict = True
        elif len(overlapping) == 1 and (not overlapping[0].timing or entry.timing.covers(overlapping[0].timing)):
            standing.doses[standing.doses.index(overlapping[0])] = Dose.of(entry, overlapping[0])
        elif entry.frame.amount or entry.frame.note or not overlapping:
            standing.doses.append(Dose.of(entry))

    def _change(self, entry: Entry, overlapping: list[Dose], covered: list[Dose], standing: Standing) -> None:
        frame, was_stopped = entry.frame, standing.stop is not None
        others = [each for each in standing.doses if not _go_together(each.entry, entry)]
        is_a_move = not overlapping and len(others) == 1 and frame.kind == "changes" and bool(frame.when)
        replaced = others if is_a_move or (frame.when and not entry.timing) else covered
        standing.stop = None
        if not (frame.amount or frame.when or frame.note) and others:  # "it's been doubled", or "he's back on it"
            before = self.entries[: self.entries.index(entry)][-1:]
            only_resumes = was_stopped or any(each.frame.kind == "stops" for each in before)
            only_resumes |= frame.kind == "takes" and all(each.entry.frame.ends == frame.ends for each in others)
            standing.besides += [] if only_resumes else [entry]
            return
        amounts = {self._amount(each.amount_from) for each in replaced}
        is_of_several = replaced[1:] and not (entry.timing or frame.when or standing.is_in_conflict)
        is_overtaken = any(_overtakes(each.entry, entry) for each in (*replaced, *overlapping))
        is_unclear = replaced != overlapping or (frame.note and not (frame.amount or frame.when))  # "only if needed"
        if (is_of_several and len(amounts) > 1) or is_overtaken or (is_unclear and overlapping):
            standing.besides.append(entry)
            standing.is_in_conflict |= is_overtaken or bool(is_of_several)
            return
        kept = [each for each in standing.doses if each not in replaced and not (was_stopped and each in others)]
        inherited = replaced if is_of_several else replaced[:1]
        standing.doses = [*kept, *([Dose.of(entry, each) for each in inherited] or [Dose.of(entry)])]
        if not kept:
            standing.besides = [each for each in standing.besides if each.frame.kind == "extra" and each.frame.ends]
            standing.is_in_conflict = False

    def _differ(self, entry: Entry, dose: Dose) -> bool:
        own, other = self._amount(entry), self._amount(dose.amount_from)
        has_other_times = entry.timing and dose.timing and not (entry.timing.covers(dose.timing))
        return bool(own and other and (own != other or has_other_times))

    def _amount(self, entry: Entry) -> tuple[str, ...]:
        """Its figures, so that "5mg" is "five milligrams"."""
        pieces = self.language.amounts.in_figures(entry.frame.amount)
        return tuple(str(each) for each in pieces if not isinstance(each, str)) or tuple(map(str, pieces))


def courses(entries: Iterable[Entry], language: Language) -> list[Course]:
    """An entry that fits several medicines, as "his insulin" may, goes to each in doubt."""
    found: list[Course] = []
    for entry in entries:
        own = [n for n, each in enumerate(found) if entry.is_of(each.person) and _is_the_same(entry.name, each.name)]
        own = [n for n in own if (found[n].person, found[n].name) == (entry.person, entry.name)] or own
        is_a_stranger = entry.frame.kind in ("changes", "stops") and all(each.person != entry.person for each in found)
        if is_a_stranger and not own:  # it may be another name for one who takes it
            doubted = entry.but(in_doubt=True)
            found = [
                replace(each, entries=(*each.entries, doubted)) if are_same(entry.name, each.name) else each
                for each in found
            ]
        if own[1:]:
            entry = entry.but(in_doubt=True)
        for place in own:
            course = found[place]
            name = max(course.name, entry.name, key=len) if not own[1:] else course.name
            found[place] = Course(course.person or entry.person, name, _with_a_new_end(course, entry), language)
        found += [] if own else [Course(entry.person, entry.name, (entry,), language)]
    return found


def _is_the_same(one: Name, other: Name) -> bool:
    return one == other or are_same(one, other)


def _go_together(one: Entry, other: Entry) -> bool:
    """ "Five on weekdays, and ten on the other days" is one instruction."""
    is_one_stage = one.frame.starts == other.frame.starts
    return one.fact is other.fact and is_one_stage and (one.frame.kind == "stops") == (other.frame.kind == "stops")


def _overtakes(one: Entry, planned: Entry) -> bool:
    return one.fact.order > planned.fact.order and one.is_news


def _is_by_day(dose: Dose) -> bool:
    return bool(dose.timing.weekdays and not dose.timing.minutes)


def _with_a_new_end(course: Course, entry: Entry) -> tuple[Entry, ...]:
    """Its entries and the new one. "Keep it going until Friday" moves the end of the dose that stands."""
    frame, told = entry.frame, entry.fact.at
    is_bare = frame.kind == "takes" and frame.ends and entry.is_sure and not (frame.amount or frame.when or frame.note)
    if not is_bare or course.coming(told) or course.is_off(told):
        return (*(each for each in course.entries if not _is_put_off(each, entry)), entry)
    standing = {each for dose in course.at(told).doses for each in dose.entries}
    moved = (each.but(ends=frame.ends) if each in standing else each for each in course.entries)
    return (*moved, entry)


def _are_alternatives(one: Entry, other: Entry) -> bool:
    """Two amounts in one statement, with nothing to say when each holds."""
    frames = one.frame, other.frame
    is_told_apart = any(each.when or each.note or each.kind == "extra" or each.ends for each in frames)
    has_two = all(each.amount for each in frames) and one.frame.amount != other.frame.amount
    return one.fact is other.fact and has_two and one.starts == other.starts and not is_told_apart


def _is_put_off(earlier: Entry, later: Entry) -> bool:
    """Whether the same change, which had yet to begin, has been given another day or amount, or new stages."""
    old, new = earlier.frame, later.frame
    are_both_coming = earlier.fact is not later.fact and min(earlier.starts, later.starts) > later.fact.at
    is_the_same = (old.amount == new.amount) != (old.starts == new.starts) and earlier.timing.overlaps(later.timing)
    is_moved = is_the_same and (old.kind == "stops") == (new.kind == "stops")
    is_a_stage = old.kind in ("then", "stops") and any(each.ends == old.starts for each in earlier.fact.frames)
    return are_both_coming and later.is_sure and (is_moved or (is_a_stage and new.kind == "then"))
