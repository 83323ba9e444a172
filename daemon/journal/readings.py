"""What kind of statement a text is, and what a question asks for, as the intent model reads them."""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar, get_args

from daemon.encoders.tagger import WANTS, Tagger, Tagging
from daemon.journal.records import Fact, Memory, Reading
from daemon.language import Language
from daemon.language.meaning import GATHERED, OF_DEEDS, Form, Part, Question, StatementKind, Wanted

T = TypeVar("T", bound=str)

EVEN = 0.5
PLAINLY = 0.8  # a wish or a doubt changes nothing, so plain news must not be taken for one
PARTS = {"how": Part.STEPS, "ingredients": Part.INGREDIENTS}


@dataclass(frozen=True)
class Readings:
    tagger: Tagger
    language: Language

    def of(self, told: Memory | str) -> Reading:
        """The one that was stored with it, if any was."""
        if isinstance(told, Fact) and told.annotation and told.annotation.reading:
            return told.annotation.reading
        return reading_in(self.tagger.tag(told if isinstance(told, str) else told.without_slips, "none"))

    def question(self, text: str, now: datetime, lead_in: str = "") -> Question:
        language, tagging = self.language, self.tagger.tag(f"{lead_in} {text}".strip(), "none")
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
            past=past,
            how_many=language.questions.last_few(core),
            leans=bool(marks & {"leans", "swap", "other"}) or not language.tokens.content_words(f"{lead_in} {core}"),
            instead="" if "other" in marks else language.questions.swapped_in(core) if "swap" in marks else None,
        )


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
