"""English. This module is a `daemon.language.Language`."""

from daemon.language.en.asking import question_signs
from daemon.language.en.choices import choose, points_back
from daemon.language.en.dates import find_day, find_end, say_day, with_date
from daemon.language.en.entities import entity, relation, supports
from daemon.language.en.intents import interpret
from daemon.language.en.lists import as_entry, is_afterthought, listed, removed_terms, without_item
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
from daemon.language.en.questions import holds, parse_question
from daemon.language.en.retelling import retell, sentence, substituted, tidy
from daemon.language.en.sounds import mend_hearing, misheard_as, respelt, sounds
from daemon.language.en.speech import in_phrases, speakable
from daemon.language.en.statements import (
    bridging_terms,
    clauses,
    cues,
    fills_place_of,
    halves,
    is_whole,
    modifiers,
    upshot,
    without_joiner,
)
from daemon.language.en.times import find_moment, say_time
from daemon.language.en.words import content_words, is_light, terms, words

__all__ = [
    "as_entry",
    "bridging_terms",
    "choice_form",
    "choice_options",
    "choice_prompt",
    "choose",
    "clauses",
    "content_words",
    "cues",
    "entity",
    "extraction_prompt",
    "fills_place_of",
    "find_day",
    "find_end",
    "find_moment",
    "guess_form",
    "guess_prompt",
    "halves",
    "holds",
    "in_phrases",
    "in_words_of",
    "interpret",
    "is_afterthought",
    "is_light",
    "is_whole",
    "listed",
    "mend_hearing",
    "misheard_as",
    "modifiers",
    "parse_question",
    "phrases",
    "points_back",
    "question_signs",
    "relation",
    "removed_terms",
    "respelt",
    "retell",
    "say_day",
    "say_time",
    "sentence",
    "sounds",
    "speakable",
    "substituted",
    "supports",
    "terms",
    "tidy",
    "trial",
    "upshot",
    "with_date",
    "without_item",
    "without_joiner",
    "words",
]
