"""The words in an utterance's slots, as values."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from daemon.encoders.tagger import Slot, Tagging
from daemon.language import Language
from daemon.memory.records import Annotation
from daemon.times.timespec import TimeSpec
from daemon.understanding.choices import held

EDGES = " ,.;:!?，。；：！？、"
EVEN = 0.5
PLAINLY = 0.85  # the chance at which words may be left out of what is kept and said
MOST_STRAY_CHARACTERS = 30


@dataclass(frozen=True)
class Slots:
    utterance: str
    tagging: Tagging
    at: datetime
    language: Language

    def each(self, name: str) -> tuple[str, ...]:
        return tuple(words for slot in self._named(name) if (words := self._words(slot)))

    def __getitem__(self, name: str) -> str:
        """All of the slot's words. Pieces that touch are one."""
        return self._joined(self._named(name)).strip(EDGES)

    @cached_property
    def text(self) -> str:
        """The utterance, less the introduction and the request for privacy."""
        return self._without(self._privacy_marks)

    @cached_property
    def wording(self) -> str:
        """That text less what the speaker plainly took back. Empty if there was no such slip."""
        slips = [slot for slot in self._named("slip") if self._is_plain_slip(slot)]
        return self._without([*self._privacy_marks, *slips]) if slips else ""

    @cached_property
    def speaker(self) -> Slot | None:
        """A name in a sentence is the speaker's only beside words that introduce it: not in "his wife is called Ann"."""
        for slot in self._named("speaker"):
            before, after = self.utterance[: slot.start], self.utterance[slot.end :]
            words, rest = self.language.tokens.words, self.language.people.without_introduction(before, after)
            is_introduced = len("".join(words(rest))) < len("".join(words(f"{before} {after}")))
            if self.tagging.chances.get("introduce", 0) > EVEN or (slot.chance >= EVEN and is_introduced):
                return slot
        return None

    @property
    def outside(self) -> str:
        """The words that are in no slot."""
        return self._without(self.tagging.slots)

    def annotation(self, label: str) -> Annotation:
        """What is stored beside a statement."""
        said, language = self.wording or self.text, self.language
        match label:
            case "tell.event" if self["what"] and self.when:
                return Annotation(role="event", wording=self.wording, subject=self["what"], when=self.each("when"))
            case "tell.moved" if self["what"] and self.when:
                return Annotation(role="moved", wording=self.wording, subject=self["what"], when=self.each("when"))
            case "tell.cancelled" if self["what"]:
                return Annotation(role="cancelled", wording=self.wording, subject=self["what"])
        dated = language.dates.find_day(said, self.at)
        if dated and dated.day > self.at.date() and not language.statements.cues(said).negative:
            return Annotation(role="dated", wording=self.wording, subject=said, when=(dated.words,))
        return Annotation(wording=self.wording)

    @cached_property
    def when(self) -> TimeSpec:
        """A word of the time that the model left in no slot would set another time than was said, so it is taken in."""
        slots, parse = self._named("when"), self.language.times.parse_time
        spec = parse(self["when"], self.at)
        taken = sorted(self.tagging.slots, key=lambda slot: slot.start)
        ends, starts = [0, *(slot.end for slot in taken)], [*(slot.start for slot in taken), len(self.utterance)]
        for gap in (Slot("when", start, end, 1) for start, end in zip(ends, starts, strict=True)):
            for stray in self._edges_of(gap, slots):
                widened = sorted([*slots, stray], key=lambda slot: slot.start)
                wider = parse(self._joined(widened), self.at)
                if wider != spec and not wider.unread and wider.number == spec.number:
                    slots, spec = widened, wider
                    break
        return spec

    def _edges_of(self, gap: Slot, times: list[Slot]) -> Iterable[Slot]:
        """The longest first, the stretches of a gap that touch a time's slot."""
        reach = range(min(gap.end - gap.start, MOST_STRAY_CHARACTERS), 0, -1)
        if any(slot.end == gap.start for slot in times):
            yield from (gap._replace(end=gap.start + n) for n in reach if self._is_a_boundary(gap.start + n))
        if any(slot.start == gap.end for slot in times):
            yield from (gap._replace(start=gap.end - n) for n in reach if self._is_a_boundary(gap.end - n))

    def _is_a_boundary(self, position: int) -> bool:
        around = self.utterance[max(0, position - 1) : position + 1]
        return len(around) < 2 or not (around.isascii() and around.replace("'", "a").isalnum())

    def _joined(self, slots: list[Slot]) -> str:
        gaps = ["", *(" " * (one.end != other.start) for one, other in pairwise(slots))][: len(slots)]
        return "".join(gap + self.utterance[slot.start : slot.end] for gap, slot in zip(gaps, slots, strict=True))

    @property
    def _privacy_marks(self) -> list[Slot]:
        return [slot for slot in self._named("private") if slot.chance >= PLAINLY]

    def _is_plain_slip(self, slot: Slot) -> bool:
        """The model's word is not enough to drop a number or a name: the speaker must say so, and go on."""
        says_so = held(self.language.vocabulary.repairs, self._words(slot), self.language)
        takes_back = self._words(slot).casefold() not in says_so  # a marker alone would join the slip to its repair
        return bool(
            slot.chance >= PLAINLY and says_so and takes_back and self.language.tokens.words(self.utterance[slot.end :])
        )

    def _named(self, name: str) -> list[Slot]:
        return [slot for slot in self.tagging.slots if slot.name == name]

    def _words(self, slot: Slot) -> str:
        return self.utterance[slot.start : slot.end].strip(EDGES)

    def _without(self, slots: Iterable[Slot]) -> str:
        dropped = {position for slot in slots for position in range(slot.start, slot.end)}
        if not (dropped or self.speaker):
            return self.utterance

        def kept(start: int, end: int) -> str:
            return "".join(self.utterance[position] for position in range(start, end) if position not in dropped)

        if name := self.speaker:
            rest = self.language.people.without_introduction(kept(0, name.start), kept(name.end, len(self.utterance)))
        else:
            rest = kept(0, len(self.utterance))
        return " ".join(rest.split()).lstrip(EDGES).rstrip(" ,;:，；：")
