"""The words in an utterance's slots, as values."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from daemon.encoders.slots import Slot
from daemon.encoders.tagger import Tagging
from daemon.journal.readings import reading_in
from daemon.journal.records import Annotation
from daemon.language import Language
from daemon.language.meaning import Wanted, as_person
from daemon.times.timespec import TimeSpec
from daemon.understanding.choices import held
from daemon.understanding.item_runs import recut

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

    @cached_property
    def items(self) -> tuple[str, ...]:
        return tuple(filter(None, map(self._words, recut(self.utterance, self._named("item"), self.language))))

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
        return self._without([*self._privacy_marks, *self._slips]) if self._slips else ""

    @cached_property
    def speaker(self) -> Slot | None:
        """A name is the speaker's only beside words that introduce it, and not in "his wife is called Ann"."""
        for slot in self._named("speaker"):
            before, after = self.utterance[: slot.start], self.utterance[slot.end :]
            words, rest = self.language.tokens.words, self.language.people.without_introduction(before, after)
            is_introduced = len("".join(words(rest))) < len("".join(words(f"{before} {after}")))
            chances = self.tagging.chances
            is_all_it_tells = not words(rest) and chances.get("tell", 0) > EVEN  # "I am a teacher"
            if chances.get("introduce", 0) > EVEN or (slot.chance >= EVEN and is_introduced and not is_all_it_tells):
                return slot
        return None

    @property
    def recipients(self) -> tuple[str, ...]:
        names = []
        for said in map(as_person, self.each("person")):
            joiners = set(self.language.vocabulary.joiners).intersection(self.language.tokens.words(said))
            names += re.split(
                "|".join(["[,，、&]", *(f" {word} " if word.isascii() else word for word in joiners)]), said
            )
        return tuple(filter(None, map(as_person, names)))

    @property
    def message(self) -> str:
        """All that is to be passed on, whatever slots the model saw in it: its day is a part of it too."""
        people, said = self._named("person"), [s for s in self.tagging.slots if s.name in ("what", "when", "item")]
        if not (people and said):
            return self["what"]
        start, end = min(slot.start for slot in (*said, *self._named("what"))), len(self.utterance)
        if (address_end := max((slot.end for slot in people if slot.end <= start), default=None)) is None:
            start, end = 0, said[-1].end  # "the keys are on the hook, tell David"
        elif self._says_something(self.utterance[address_end:start]):
            start = address_end
        outside = [Slot("", 0, start, 1), Slot("", end, len(self.utterance), 1)]
        return self._without([*outside, *self._privacy_marks, *self._slips]).strip(EDGES)

    def _says_something(self, words: str) -> bool:
        statements = self.language.statements
        return bool(statements.bridging_terms(words)) or self.language.tokens.is_negative(words)

    @cached_property
    def list_name(self) -> str:
        """If the model marks none, a word that is in no slot and stands just before "list" is the name."""
        tokens, said = self.language.tokens, self.language.tokens.words(self.outside)
        before = (word for word, after in pairwise(said) if after in self.language.vocabulary.list_words)
        whole = "".join(tokens.words(self.utterance))
        names = (word for word in before if self.language.statements.bridging_terms(word))
        touches = (name for name in names if any(name + word in whole for word in self.language.vocabulary.list_words))
        return next(iter(self.each("list")), "") or (next(touches, "") if self.tagging.clarity < PLAINLY else "")

    @property
    def outside(self) -> str:
        """The words that are in no slot."""
        return self._without(self.tagging.slots)

    def annotation(self, label: str) -> Annotation:
        """What is stored beside a statement."""
        return self._as_an_event(label).model_copy(update={"reading": reading_in(self.tagging)})

    def _as_an_event(self, label: str) -> Annotation:
        said, language = self.wording or self.text, self.language
        match label:
            case "tell.event" if self["what"] and self.when:
                return Annotation(role="event", wording=self.wording, subject=self["what"], when=self.each("when"))
            case "tell.moved" if self["what"] and self.when:
                return Annotation(role="moved", wording=self.wording, subject=self["what"], when=self.each("when"))
            case "tell.cancelled" if self["what"]:
                return Annotation(role="cancelled", wording=self.wording, subject=self["what"])
        dated = language.dates.find_day(said, self.at)
        if dated and dated.day > self.at.date() and not language.tokens.is_negative(said):
            return Annotation(role="dated", wording=self.wording, subject=said, when=(dated.words,))
        return Annotation(wording=self.wording)

    @cached_property
    def when(self) -> TimeSpec:
        return self._parsed(self.times)

    @property
    def time_words(self) -> str:
        return self._joined(self.times).strip(EDGES)

    @property
    def subjects(self) -> list[Slot]:
        return self._named("what")

    @cached_property
    def times(self) -> list[Slot]:
        """A word of the time that the model left in no slot would set another time than was said, so it is taken in."""
        slots = self._named("when")
        spec, taken = self._parsed(slots), sorted(self.tagging.slots, key=lambda slot: slot.start)
        ends, starts = [0, *(slot.end for slot in taken)], [*(slot.start for slot in taken), len(self.utterance)]
        for gap in (Slot("when", start, end, 1) for start, end in zip(ends, starts, strict=True)):
            for stray in self._edges_of(gap, slots):
                widened = sorted([*slots, stray], key=lambda slot: slot.start)
                wider = self._parsed(widened)
                is_another_number = wider.number != spec.number or len(wider.times) > max(1, len(spec.times))
                if wider != spec and not (wider.unread or wider.event != spec.event or is_another_number):
                    slots, spec = widened, wider
                    break
        return slots

    def _parsed(self, slots: list[Slot]) -> TimeSpec:
        return self.language.times.parse_time(self._joined(slots).strip(EDGES), self.at)

    def _edges_of(self, gap: Slot, times: list[Slot]) -> Iterable[Slot]:
        """The longest first, the stretches of a gap that touch a time's slot."""
        reach = range(min(gap.end - gap.start, MOST_STRAY_CHARACTERS), 0, -1)
        follows, leads = any(slot.end == gap.start for slot in times), any(slot.start == gap.end for slot in times)
        for stray in (gap._replace(end=gap.start + n) for n in reach if follows and self._is_a_boundary(gap.start + n)):
            # The "to" of "at five to ring Mum" leads to the task. That of "at five to six" does not.
            if self._parsed([stray]) != TimeSpec() or (leads and stray == gap):
                yield stray
        yield from (gap._replace(start=gap.end - n) for n in reach if leads and self._is_a_boundary(gap.end - n))

    def _is_a_boundary(self, position: int) -> bool:
        around = self.utterance[max(0, position - 1) : position + 1]
        return len(around) < 2 or not (around.isascii() and around.replace("'", "a").isalnum())

    def _joined(self, slots: list[Slot]) -> str:
        gaps = ["", *(" " * (one.end != other.start) for one, other in pairwise(slots))][: len(slots)]
        return "".join(gap + self.utterance[slot.start : slot.end] for gap, slot in zip(gaps, slots, strict=True))

    @property
    def _privacy_marks(self) -> list[Slot]:
        """One that has a number in it may have taken in the end of the secret, so it stays."""
        marks = (slot for slot in self._named("private") if slot.chance >= PLAINLY)
        holds, is_all = self.language.questions.holds, self.tagging.chances.get("private", 0) > EVEN
        return [slot for slot in marks if is_all or not holds(self._words(slot), Wanted.NUMBER)]

    @cached_property
    def _slips(self) -> list[Slot]:
        return [self._narrowed(slot) for slot in self._named("slip") if self._is_plain_slip(slot)]

    def _is_plain_slip(self, slot: Slot) -> bool:
        """The model's word is not enough to drop a number or a name: the speaker must say so, and go on."""
        says_so = held(self.language.vocabulary.repairs, self._words(slot), self.language)
        takes_back = self._words(slot).casefold() not in says_so  # a marker alone would join the slip to its repair
        return bool(
            slot.chance >= PLAINLY and says_so and takes_back and self.language.tokens.words(self.utterance[slot.end :])
        )

    def _narrowed(self, slip: Slot) -> Slot:
        """In "every Monday, no wait, Thursday" the repair does not say "every" again, so that stays."""
        content_words, (first, *rest) = self.language.tokens.content_words, self._words(slip).split()
        repair = self.utterance[slip.end :].strip(EDGES).split()[0]
        stays = rest and not content_words(first) and content_words(repair) and content_words(" ".join(rest[:1]))
        return slip._replace(start=slip.start + len(first)) if stays else slip

    def _named(self, name: str) -> list[Slot]:
        """Pieces that belong together are one slot, so that no word between them is lost."""
        slots: list[Slot] = []
        for before, slot in pairwise([Slot("", 0, 0, 1), *self.tagging.slots]):
            gap = self.utterance[before.end : slot.start]
            last_word = self._words(before).rpartition(" ")[2]
            if slot.name == name == before.name and self._binds(name, gap, last_word):
                slots[-1] = slots[-1]._replace(end=slot.end, chance=min(slot.chance, slots[-1].chance))
            elif slot.name == name:
                denial = self._denial.search(gap) if name == "what" else None  # "remind me not to..."
                slots.append(slot._replace(start=before.end + denial.start()) if denial else slot)
        return slots

    def _binds(self, name: str, gap: str, last_word: str) -> bool:
        tokens = self.language.tokens
        if name == "item":  # "corn on the cob"
            binders = self.language.vocabulary.binders
            return not tokens.content_words(gap) and bool(held(binders, gap, self.language) or last_word in binders)
        return name in ("what", "lead") and len(tokens.words(gap)) <= 1

    @cached_property
    def _denial(self) -> re.Pattern[str]:
        return re.compile(rf"(?i)(?<![a-z])(?:{'|'.join(self.language.vocabulary.denials)}) ?$")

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
