"""Mandarin, in simplified characters. This module is a `daemon.language.Language`."""

from typing import TYPE_CHECKING

from daemon.language import Language
from daemon.language.weights import Weights
from daemon.language.zh.dates import find_coming_day, find_day, find_days, find_end, say_day, with_date
from daemon.language.zh.intents import choose, interpret, points_back
from daemon.language.zh.lists import as_entry, is_afterthought, list_name, listed, removed_terms, without_item
from daemon.language.zh.numbers import digits_in, say_digits
from daemon.language.zh.people import first_person, introduction, said_of, stands_alone, without_privacy
from daemon.language.zh.phrases import phrases
from daemon.language.zh.prompts import (
    choice_form,
    choice_options,
    choice_prompt,
    extraction_prompt,
    guess_form,
    guess_prompt,
    trial,
)
from daemon.language.zh.questions import holds, overlap, parse_question, question_signs
from daemon.language.zh.retelling import in_phrases, retell, sentence, sentences, substituted, tidy, without_joiner
from daemon.language.zh.schedules import calendar_words, find_moment, find_schedule, say_duration, say_repeat, say_time
from daemon.language.zh.sounds import in_words_of, mend_hearing, misheard_as, respelt, sounds
from daemon.language.zh.statements import (
    bridging_terms,
    clauses,
    cues,
    entity,
    fills_place_of,
    halves,
    is_whole,
    modifiers,
    relation,
    supports,
    topic,
    upshot,
)
from daemon.language.zh.words import claims, content_words, is_light, share_of, terms, words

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
    import daemon.language.zh

    _: Language = daemon.language.zh
