"""What kind of statement a text is, and what a question asks for, as the intent model reads them."""

from dataclasses import dataclass
from datetime import datetime, time
from typing import TypeVar, cast, get_args

from daemon.encoders.framer import FrameModel
from daemon.encoders.tagger import WANTS, Tagger, Tagging
from daemon.journal.frames import frames_in, frames_of, words_in
from daemon.journal.records import Fact, Frame, Memory, Reading
from daemon.language import Language
from daemon.language.meaning import (
    DOSES,
    GATHERED,
    OF_DEEDS,
    REGIMEN,
    AboutDoses,
    DoseQuestion,
    Form,
    Part,
    Question,
    StatementKind,
    Wanted,
)

T = TypeVar("T", bound=str)

EVEN = 0.5
PLAINLY = 0.8  # a wish or a doubt changes nothing, so plain news must not be taken for one
PARTS = {"how": Part.STEPS, "ingredients": Part.INGREDIENTS}
SURE_OF_DOSES = 0.8  # for a question with no word for a medicine that is commonly known


@dataclass(frozen=True)
class Readings:
    tagger: Tagger
    framer: FrameModel
    language: Language

    def of(self, told: Memory | str) -> Reading:
        """The one that was stored with it, if any was."""
        if isinstance(told, Fact) and told.annotation and told.annotation.reading:
            return told.annotation.reading
        return reading_in(self.tagger.tag(told if isinstance(told, str) else told.without_slips, "none"))

    def frames(self, text: str, at: datetime) -> tuple[Frame, ...]:
        text = self.language.retelling.tidy(text)
        return frames_in(self.framer.clauses(text), text, at, self.language)

    def tasks(self, text: str) -> list[Frame]:
        """Of a reminder's words, for whom and which medicine they name."""
        return [frame for clause in self.framer.clauses(text) for frame in frames_of(clause, text, self.language)]

    def told_and_asked(self, text: str) -> tuple[str, str] | None:
        """ "She spat it out, should I give another" has something for the log before its question."""
        clauses = self.framer.clauses(text)
        if not any(sum(each.kinds[kind] for kind in (*REGIMEN, *DOSES)) > PLAINLY for each in clauses[:-1]):
            return None
        start, _, kinds, _ = clauses[-1]
        is_asked = sum(chance for kind, chance in kinds.items() if kind[0] == "?") > PLAINLY
        return (text[:start].strip(), text[start:]) if is_asked else None

    def question(self, text: str, now: datetime, lead_in: str = "") -> Question:
        language, tagging = self.language, self.tagger.tag(f"{lead_in} {text}".strip(), "none")
        doses, about_time = self._of_doses(language.retelling.tidy(f"{lead_in} {text}".strip()))
        marks = {name for name, chance in tagging.reading.items() if chance > EVEN}
        lead_in, core = language.questions.plain(lead_in), language.questions.plain(text) or text
        wants, form = _likeliest(tagging, WANTS[::-1]), _likeliest(tagging, get_args(Form))
        past = "past" in marks or form in (*OF_DEEDS, "trend")
        named = language.dates.find_day(f"{lead_in} {core}" if form == "told" else core, now, past or form == "told")
        days, when = language.dates.find_past_days(core, now) if past else (None, "")
        return Question(
            lead_in,
            core,
            Wanted.THING if wants in PARTS else Wanted(wants),
            form,
            several=sum(tagging.reading.get(each, 0) for each in GATHERED),
            part=PARTS.get(wants),
            day=named.day if named else None,
            days=days,
            when=when,
            asked_at=now,
            about_time=about_time or (named.words if named else when),
            as_of=self._as_of(about_time or when, now, past),
            doses=None if form == "told" else doses,
            past=past,
            how_many=language.questions.last_few(core),
            leans=bool(marks & {"leans", "swap", "other"}) or not language.tokens.content_words(f"{lead_in} {core}"),
            instead="" if "other" in marks else language.questions.swapped_in(core) if "swap" in marks else None,
        )

    def _of_doses(self, text: str) -> tuple[AboutDoses | None, str]:
        """What it asks about medicines, if it does, and the words for its time."""
        clauses = self.framer.clauses(text)
        slots = [slot for clause in clauses for slot in clause.slots]
        asked = [{kind[1:]: chance for kind, chance in each.kinds.items() if kind[0] == "?"} for each in clauses]
        kinds = max(asked, key=lambda each: sum(each.values()), default={"other": 1.0})
        who = words_in("who", [each for each in slots if each.name == "who"][:1], text)
        medicine, when = words_in("medicine", slots, text), words_in("when", slots, text)
        other, is_named = kinds.pop("other"), self.language.speaks_of_medicine(text)
        if sum(kinds.values()) <= (other if is_named else SURE_OF_DOSES):
            return None, when
        return AboutDoses(cast(DoseQuestion, max(kinds, key=kinds.__getitem__)), who, medicine, when), when

    def _as_of(self, words: str, now: datetime, past: bool) -> datetime | None:
        """The end of a stretch that is over, or the start of one to come."""
        spec = self.language.times.parse_time(words, now)
        days = spec.days(now, past=past) if spec.has_day and not spec.recurs else None
        if days is None or days[0] <= now.date() <= days[1]:
            return None
        return datetime.combine(days[1], time.max) if days[1] < now.date() else datetime.combine(days[0], time(12))


def reading_in(tagging: Tagging) -> Reading:
    chances, kinds = tagging.reading, get_args(StatementKind)
    reading = Reading(
        kind=_likeliest(tagging, kinds),
        changes=chances.get("change", 0) > EVEN,
        adds=chances.get("adds", 0) > EVEN,
        important=chances.get("important", 0) > EVEN,
    )
    is_faint = not reading.is_vouched_for and chances["wished"] + chances["hearsay"] < PLAINLY
    return reading.model_copy(update={"kind": "state"}) if is_faint else reading


def _likeliest(tagging: Tagging, names: tuple[T, ...]) -> T:
    """The first, if there is no model."""
    return max(names, key=lambda name: tagging.reading.get(name, 0))
