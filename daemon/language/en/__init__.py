"""English. This module is a `daemon.language.Language`."""

from typing import TYPE_CHECKING

from daemon.language import Language
from daemon.language.en.asking import question_signs
from daemon.language.en.choices import choose, points_back
from daemon.language.en.dates import find_day, find_end, say_day, with_date
from daemon.language.en.entities import entity, relation, supports
from daemon.language.en.intents import interpret
from daemon.language.en.lists import as_entry, is_afterthought, list_name, listed, removed_terms, without_item
from daemon.language.en.people import first_person, introduction, said_of, stands_alone, without_privacy
from daemon.language.en.phrases import phrases
from daemon.language.en.prompts import (
    choice_form,
    choice_options,
    choice_prompt,
    extraction_prompt,
    guess_form,
    guess_prompt,
    trial,
)
from daemon.language.en.pronunciation import in_words_of
from daemon.language.en.questions import holds, overlap, parse_question
from daemon.language.en.retelling import retell, sentence, substituted, tidy
from daemon.language.en.schedules import (
    calendar_words,
    find_coming_day,
    find_days,
    find_schedule,
    say_duration,
    say_repeat,
)
from daemon.language.en.sounds import digits_in, mend_hearing, misheard_as, respelt, sounds
from daemon.language.en.speech import in_phrases, say_digits, speakable
from daemon.language.en.statements import (
    bridging_terms,
    clauses,
    cues,
    fills_place_of,
    halves,
    is_whole,
    modifiers,
    sentences,
    topic,
    upshot,
    without_joiner,
)
from daemon.language.en.times import find_moment, say_time
from daemon.language.en.words import claims, content_words, is_light, share_of, terms, words
from daemon.language.weights import Weights

weights = Weights(__name__)

__all__ = [
    "as_entry",
    "bridging_terms",
    "calendar_words",
    "choice_form",
    "choice_options",
    "choice_prompt",
    "choose",
    "claims",
    "clauses",
    "content_words",
    "cues",
    "digits_in",
    "entity",
    "extraction_prompt",
    "fills_place_of",
    "find_coming_day",
    "find_day",
    "find_days",
    "find_end",
    "find_moment",
    "find_schedule",
    "first_person",
    "guess_form",
    "guess_prompt",
    "halves",
    "holds",
    "in_phrases",
    "in_words_of",
    "interpret",
    "introduction",
    "is_afterthought",
    "is_light",
    "is_whole",
    "list_name",
    "listed",
    "mend_hearing",
    "misheard_as",
    "modifiers",
    "overlap",
    "parse_question",
    "phrases",
    "points_back",
    "question_signs",
    "relation",
    "removed_terms",
    "respelt",
    "retell",
    "said_of",
    "say_day",
    "say_digits",
    "say_duration",
    "say_repeat",
    "say_time",
    "sentence",
    "sentences",
    "share_of",
    "sounds",
    "speakable",
    "stands_alone",
    "substituted",
    "supports",
    "terms",
    "tidy",
    "topic",
    "trial",
    "upshot",
    "weights",
    "with_date",
    "without_item",
    "without_joiner",
    "without_privacy",
    "words",
]

if TYPE_CHECKING:
    import daemon.language.en

    _: Language = daemon.language.en
