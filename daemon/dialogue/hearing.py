"""Chooses among the recogniser's readings, with what it does not know: this household, and how people ask."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from audio.recognizer import Heard, Reading
from daemon.language import Language
from daemon.language.meaning import Act, Wanted
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords

# Log odds, like a reading's own.
KNOWN_TERM = 1.0
NAMES_WHAT_IT_WANTS = 1.5
FITS_AN_ORDER = 2.5
WORTH_TRYING = -3.0
SURE_OF_FEW_WORDS = 0.8  # a confidence
# Each has a fixed form, which a whole sentence seldom fits by chance. None of them forgets a fact.
ORDERS = (
    Act.UNABLE, Act.CHECK, Act.TIME, Act.DATE, Act.AGAIN, Act.HELP, Act.HEALTH, Act.PAIR, Act.AGENDA, Act.RECAP,
    Act.SLOWER, Act.FASTER, Act.LOUDER, Act.QUIETER, Act.REMIND, Act.TIMER, Act.ALARM, Act.SNOOZE,
    Act.LIST_REMINDERS, Act.LIST_TIMERS, Act.CANCEL_REMINDER, Act.CANCEL_TIMER, Act.CHANGE_REMINDER,
)  # fmt: skip


@dataclass
class Hearing:
    journal: Journal
    keywords: Keywords
    language: Language
    names: Sequence[str]

    def understood(self, heard: Heard, now: datetime) -> tuple[str, str | None]:
        """The likeliest words, and the likeliest that are a question, if any are."""
        language, names = self.language, [*self.names, *self.journal.names()]
        odds: dict[str, float] = {}
        for reading in (Reading(heard.text, 0), *heard.others):
            text = language.mend_hearing(reading.text, names)
            known = sum(map(self.keywords.holds, language.bridging_terms(text)))
            is_an_order = language.interpret(text).act in ORDERS
            odds.setdefault(text, reading.odds + KNOWN_TERM * known + FITS_AN_ORDER * is_an_order)
        best = max(odds, key=odds.__getitem__)

        def as_question(text: str) -> float:
            is_open = language.parse_question(text, now).wanted in (Wanted.THING, Wanted.YES_OR_NO)
            return odds[text] + NAMES_WHAT_IT_WANTS * (not is_open)

        near = (text for text in odds if odds[text] - odds[best] > WORTH_TRYING)
        questions = [text for text in near if language.interpret(text).act is Act.ASK]
        return best, max(questions, key=as_question, default=None)

    def excuse(self, text: str, heard: Heard | None, act: Act) -> str | None:
        """What to say, if the words are not worth acting on."""
        language, said = self.language, self.language.words(text)
        is_unsure = heard is not None and heard.confidence < SURE_OF_FEW_WORDS and act not in ORDERS
        if not text or (is_unsure and len(said) == 1):  # a knock or a cough
            return language.phrases.heard_nothing
        # It ends as an order about a list does, and nothing of the order is left.
        if (
            is_unsure
            and act is Act.TELL
            and text.endswith(language.phrases.list_word)
            and language.as_entry(text) == text
        ):
            is_garbled = language.question_signs(text)["no_verb"] and not language.cues(text).removes
            return language.phrases.list_not_heard if is_garbled else None
        return None
