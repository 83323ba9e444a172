"""The time and the task of an order to set a reminder, an alarm or a timer.

The model's slots are a first cut. Whatever it marked, a word of the time ends up in the time or is reported as unread,
so that nothing is set without it, and the task keeps all of its own words.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from daemon.encoders.slots import Slot
from daemon.times.recurrence import REAL_TIME
from daemon.times.timespec import TimeSpec
from daemon.understanding.choices import held
from daemon.understanding.slots import EDGES, Slots

WHEN, WHAT, PERSON, FRAME, ASIDE = "when", "what", "person", "frame", "aside"
ASIDES = ("private", "speaker")
REACH = 4  # words on each side of one that may belong to a time
LONGEST_TIME = 20
MOST_STRAYS = 12


class Order(NamedTuple):
    when: TimeSpec
    what: str
    person: str


@dataclass
class Word:
    start: int
    end: int
    role: str


class Stray(NamedTuple):
    """A run of words that reads as a time, and that the model did not mark as one."""

    places: range
    spec: TimeSpec  # empty if the words name a time that the box can't work out


def read_order(slots: Slots, *, has_task: bool) -> Order:
    """A reminder has a task. An alarm or a timer has only a name."""
    return _Reading(slots, has_task).order()


def is_a_task_to_remind_of(slots: Slots) -> bool:
    """ "Remind me to cancel the alarm" is no order to cancel it."""
    language, said = slots.language, slots.text.casefold()
    for opening in held(language.vocabulary.reminding, said, language):
        before, _, task = said.partition(opening)
        is_first = not (language.statements.bridging_terms(before) or language.tokens.is_negative(before))
        if is_first and held(language.vocabulary.rings, task, language):
            return True
    return False


class _Reading:
    def __init__(self, slots: Slots, has_task: bool) -> None:
        self.slots, self.has_task = slots, has_task
        self.language, self.vocabulary = slots.language, slots.language.vocabulary
        self.words = list(self._split())

    def order(self) -> Order:
        if self.has_task:
            self._complete_the_task()
            self._give_back_to_the_task()
        unread = [self._place(stray) for stray in islice(self._strays(), MOST_STRAYS)]
        when = self._time()
        unread += [when.unread, self._unknown_ending()]
        when = replace(when, unread=" ".join(filter(None, unread)))
        return Order(self._with_the_time_led_up_to(when), self._joined(WHAT), self._joined(PERSON))

    # The task

    def _complete_the_task(self) -> None:
        """After "remind me to", it runs on to the time, though its words look like another order."""
        places = range(len(self.words))
        asking = next((n for n in places if self._is(n, self.vocabulary.rings) and self.words[n].role != WHAT), None)
        if asking is None:
            return
        task = [n for n in places[asking:] if self.words[n].role == WHAT]
        leads = (n + 1 for n in places[asking:] if self._role(n) == FRAME and self._is(n, self.vocabulary.task_leads))
        first = next((n for n in leads if self._is_plain(range(n, task[0] if task else n + 1))), None)
        if first is None and not task:
            return
        first = task[0] if first is None or (task and task[0] < first) else first
        last = first
        while self._is_plain(range(last + 1, last + 2)) and not self._has_pause_before(last + 1):
            last += 1
        while last > first and self.words[last].role == FRAME and not self._has_content(last):
            last -= 1
        self._mark(range(first, last + 1), WHAT)

    def _is_plain(self, places: range) -> bool:
        """Whether these words could all be the task's."""
        return all(
            self._role(n) == WHAT or (self._role(n) == FRAME and not self._is(n, self.vocabulary.asking))
            for n in places
        )

    def _give_back_to_the_task(self) -> None:
        """In "walk for an hour at noon" and "call May at three", the time begins later than the model has it."""
        edges = {(self._role(n - 1), self._role(n)): n for n in reversed(range(len(self.words)))}
        if (resumed := edges.get((WHEN, WHAT))) and self._is(resumed - 1, self.vocabulary.time_leads):
            self.words[resumed - 1].role = WHAT  # "at four in" and "the library"
        if (first := edges.get((WHAT, WHEN))) is None:
            return
        whole = self._time()
        for places in (range(first, last) for last in range(min(first + REACH + 1, len(self.words)), first, -1)):
            spec = self._parse(self._text(places))
            is_a_length = spec.lasting and spec.lasting.seconds and spec == TimeSpec(lasting=whole.lasting)
            is_a_length = is_a_length and whole.unit not in REAL_TIME and self._is(first, self.vocabulary.attaching)
            is_a_name = len(places) == 1 and whole.month and spec == TimeSpec(month=whole.month)
            if is_a_length or (is_a_name and not (whole.monthdays or whole.nth)):
                self._mark(self._core(places, spec, keep_start=True), WHAT)
                break

    # The time

    def _strays(self) -> Iterator[Stray]:
        place = 0
        while place < len(self.words):
            stray = self._stray_at(place) if self._is_free(place) else None
            if stray:
                yield stray
            place = max(place + 1, stray.places.stop if stray else 0)

    def _stray_at(self, place: int) -> Stray | None:
        """The longest run that reads as a time and has this word, less the fillers at its ends."""
        for run in (range(place, place + size) for size in (2, 1)):
            if self._is_free(run[-1]) and self._plain(run) in self.vocabulary.unknown_times:
                return Stray(run, TimeSpec())
        if not (self._parse(self._text(range(place, place + 1))) or self._has(place, self.vocabulary.time_units)):
            return None
        if (places := self._grown(range(place, place + 1), back=REACH)) is None:
            return self._unknown_day(place)
        while (longer := self._grown(places)) and longer != places:
            places = longer
        spec = self._parse(self._text(places))
        return Stray(self._core(places, spec), spec)

    def _grown(self, places: range, back: int = 1) -> range | None:
        """The longest run about these words, within reach, that is all a time."""
        around = (range(places.start - n, places.stop + on) for n in range(back) for on in range(REACH + 1))
        free = (each for each in around if len(each) <= LONGEST_TIME and all(map(self._is_free, each)))
        specs = ((each, self._parse(self._text(each))) for each in sorted(free, key=len, reverse=True))
        return next((each for each, spec in specs if spec and not (spec.unread or spec.event)), None)

    def _unknown_day(self, place: int) -> Stray | None:
        """As in "on pancake day", or a day that is misspelt past mending."""
        if not self._plain(range(place, place + 1)).endswith(tuple(self.vocabulary.day_endings)):
            return None
        leads = (n for n in range(place - 1, place - REACH, -1) if self._is(n, self.vocabulary.time_leads))
        first = next(leads, place if self._role(place) == PERSON else None)
        is_free = first is not None and all(map(self._is_free, range(first, place)))
        return Stray(range(first, place + 1), TimeSpec()) if first is not None and is_free else None

    def _core(self, places: range, spec: TimeSpec, *, keep_start: bool = False) -> range:
        while places[1:] and self._parse(self._text(places[:-1])) == spec:
            places = places[:-1]
        while places[1:] and not keep_start and self._parse(self._text(places[1:])) == spec:
            places = places[1:]
        return places

    def _place(self, stray: Stray) -> str:
        """Give it to the time, or leave it. Gives its words if neither is safe."""
        places, spec = self._with_its_preposition(stray), stray.spec
        if spec and not self._is_plainly_a_time(places, spec):
            return ""
        task = [n for n, word in enumerate(self.words) if word.role == WHAT]
        is_cut_from_more = WHAT in (self._role(places.start - 1), self._role(places.stop))
        is_all_the_task = self.has_task and all(n in places for n in task)
        is_in_the_task = any(n in task for n in places) and (is_cut_from_more or is_all_the_task)
        if is_in_the_task and (self._belongs_to_the_task(places, spec) or (spec and not self._adds(places, spec))):
            return ""
        if is_in_the_task and self._time() and self._is(task[0] - 1, self.vocabulary.clause_leads):
            return ""  # "remind me on Friday that the match is at three"
        # "Ring Mum tomorrow" may end with its time. From further off, a day may as well be what the task is about.
        after = places.stop + self._is(places.stop, self.vocabulary.joiners)
        is_last = not any(n >= after for n in task) and (self._role(after) == WHEN or not self._time())
        is_about_ringing = spec.recurs or spec.anchored or spec.lasting or spec.until
        if not spec or (is_in_the_task and self.has_task and not (is_last or is_about_ringing)):
            return self._text(places)
        self._mark(range(places.start, after if is_last and self._role(after) == WHEN else places.stop), WHEN)
        return ""

    def _with_its_preposition(self, stray: Stray) -> range:
        first, leads = stray.places.start, self.vocabulary.time_leads
        is_a_weekday = stray.spec == TimeSpec(weekdays=stray.spec.weekdays)  # "in the sun" is no Sunday
        if not is_a_weekday and self._is(first - 1, self.vocabulary.articles) and self._is(first - 2, leads):
            first -= 1
        first -= self._is_free(first - 1) and self._is(first - 1, leads)
        return range(first, stray.places.stop)

    def _is_plainly_a_time(self, places: range, spec: TimeSpec) -> bool:
        """Not so "one", "second", "May", "dinner" or "Christmas", with nothing to show it."""
        text, is_led = self._text(places), self._is(places.start, self.vocabulary.time_leads)
        if held(self.vocabulary.greetings, self._text(range(max(0, places.start - 1), places.stop)), self.language):
            return False
        if spec.recurs or spec.offset or spec.lasting or spec.until or spec.starting or spec.stretch:
            return spec.number is None and spec.length != timedelta(seconds=1)  # "a second timer"
        if spec.ahead is not None or spec.weekdays or spec.within:
            return True
        if spec.has_day:
            return is_led or any(map(str.isdigit, text)) or bool(spec.month and spec.monthdays and places[1:])
        if spec.clock:
            return is_led or not (spec.either_half or spec.number)
        return self._role(places.start) == PERSON or bool(held(self.vocabulary.parts_of_day, text, self.language))

    def _belongs_to_the_task(self, places: range, spec: TimeSpec) -> bool:
        """As in "the Sunday paper", "tomorrow's meeting" and "a table for Friday"."""
        following = self.slots.utterance[self.words[places[-1]].start :].casefold().replace("’", "'")
        last_word = following[: self.words[places[-1]].end - self.words[places[-1]].start + 1].strip(EDGES)
        if last_word.endswith(tuple(self.vocabulary.possessives)):
            return True
        if spec.anchored or ((spec.lasting or spec.until) and self._may_repeat(spec)):
            return False
        is_a_modifier = self._role(places.stop) == WHAT and self._has_content(places.stop)
        return is_a_modifier or self._is(places.start - 1, self.vocabulary.attaching + self.vocabulary.articles)

    def _adds(self, places: range, found: TimeSpec) -> bool:
        """Whether it says something that the time leaves open."""
        time = self._time()
        if self._is(places.stop, self.vocabulary.joiners) and self._role(places.stop + 1) == WHEN:
            return True
        has_end = found.until or (found.lasting and not found.lasting.seconds)
        is_a_wait = time.offset and not time.anchored
        return any(
            (
                found.anchored and not time.anchored,
                found.recurs and not (time.recurs and time.has_day),
                found.exceptions or (has_end and self._may_repeat(found) and not (time.lasting or time.until)),
                (found.has_day or found.offset or found.starting) and not (time.has_day or time.starting or is_a_wait),
                found.times and (not time.has_time or (time.either_half and not found.clock)),
            )
        )

    def _may_repeat(self, found: TimeSpec) -> bool:
        return found.recurs or self._time().recurs

    def _unknown_ending(self) -> str:
        """Words in no slot that go on from the time as a time would: "at nine on pancake day"."""
        for place in range(1, len(self.words)):
            if self._role(place - 1) == WHEN and self._role(place) == FRAME:
                end = next(n for n in range(place, len(self.words) + 1) if self._role(n) != FRAME)
                rest = self._text(range(place, end))
                is_led = self._is(place, self.vocabulary.time_leads + self.vocabulary.conditions)
                is_the_order = held(self.vocabulary.rings + self.vocabulary.asking, rest, self.language)
                if is_led and not is_the_order and self.language.tokens.content_words(rest):
                    return rest
        return ""

    def _with_the_time_led_up_to(self, when: TimeSpec) -> TimeSpec:
        """ "An hour before the 7pm concert" has the time that it counts from in the name of its event."""
        if not when.anchored:
            return when
        event = when.event if self.language.tokens.content_words(when.event) else ""
        named = self._parse(f"{event} {self._joined(WHAT)}")
        if when.times or not named.clock or (named.either_half and not named.clock.minute):
            return replace(when, event=event)
        return replace(when, event="", times=named.times)

    def _time(self) -> TimeSpec:
        return self._parse(self._joined(WHEN))

    # Words

    def _split(self) -> Iterator[Word]:
        slots, utterance = self.slots, self.slots.utterance
        marked = [(slot, ASIDE) for slot in slots.tagging.slots if slot.name in ASIDES or self._is_taken_back(slot)]
        marked += [(slot, WHEN) for slot in slots.times] + [(slot, WHAT) for slot in slots.subjects]
        marked += [(slot, PERSON) for slot in slots.tagging.slots if slot.name == PERSON]
        cuts = sorted({0, len(utterance), *(edge for slot, _ in marked for edge in (slot.start, slot.end))})
        for start, end in pairwise(cuts):
            role = next((role for slot, role in marked if slot.start <= start < slot.end), FRAME)
            for chunk in re.compile(r"\S+").finditer(utterance, start, end):
                # A script with no spaces is cut by its dictionary.
                pieces = [] if chunk[0].replace("’", "'").isascii() else self.language.tokens.words(chunk[0])
                found = (chunk[0].casefold().find(piece) for piece in pieces)
                starts = sorted({chunk.start(), *(chunk.start() + at for at in found if at > 0)})
                for first, last in pairwise([*starts, chunk.end()]):
                    if utterance[first:last].strip(EDGES) or role in (WHEN, WHAT):
                        yield Word(first, last, role)

    def _is_taken_back(self, slot: Slot) -> bool:
        words, markers = self.slots.utterance[slot.start : slot.end], self.vocabulary.repairs
        return slot.name == "slip" and bool(held(markers + self.vocabulary.exact["no"], words, self.language))

    def _parse(self, text: str) -> TimeSpec:
        return self.language.times.parse_time(text, self.slots.at)

    def _text(self, places: range) -> str:
        return self.slots.utterance[self.words[places[0]].start : self.words[places[-1]].end].strip(EDGES)

    def _plain(self, places: range) -> str:
        return self._text(places).casefold().replace("’", "").replace("'", "")

    def _joined(self, role: str) -> str:
        runs = (list(run) for is_it, run in groupby(range(len(self.words)), lambda n: self._role(n) == role) if is_it)
        return " ".join(self._text(range(run[0], run[-1] + 1)) for run in runs)

    def _mark(self, places: range, role: str) -> None:
        for place in places:
            self.words[place].role = role

    def _role(self, place: int) -> str | None:
        return self.words[place].role if 0 <= place < len(self.words) else None

    def _is_free(self, place: int) -> bool:
        return self._role(place) in (WHAT, PERSON, FRAME)

    def _is(self, place: int, among: list[str]) -> bool:
        return self._role(place) is not None and self._plain(range(place, place + 1)) in among

    def _has(self, place: int, stems: list[str]) -> bool:
        return any(stem in self._plain(range(place, place + 1)) for stem in stems)

    def _has_content(self, place: int) -> bool:
        return bool(self.language.tokens.content_words(self._text(range(place, place + 1))))

    def _has_pause_before(self, place: int) -> bool:
        between = self.slots.utterance[self.words[place - 1].end - 1 : self.words[place].start]
        return self.words[place].role == FRAME and any(mark in between for mark in EDGES.strip())
