"""English. This module is a `daemon.language.Language`."""

from daemon.language.en.dates import find_day, find_end, say_day
from daemon.language.en.entities import entity, extraction_prompt, relation, supports
from daemon.language.en.intents import interpret
from daemon.language.en.phrases import phrases
from daemon.language.en.retelling import retell, sentence, tidy
from daemon.language.en.speech import speakable
from daemon.language.en.words import terms, words

choice_prompt = (
    "Say which note answers the question. Reply with its letter, or N if none does.",
    (
        ("A: the trombone is in the boathouse\nB: the oboe is in the loft\nQuestion: where is the oboe", "B"),
        ("A: the falconer is mister quill\nQuestion: who is the blacksmith", "N"),
        ("A: ottoline flies on the ninth\nB: barnaby likes rum\nQuestion: when does ottoline travel", "A"),
    ),
)

__all__ = [
    "choice_prompt", "entity", "extraction_prompt", "find_day", "find_end", "interpret", "phrases", "relation",
    "retell", "say_day", "sentence", "speakable", "supports", "terms", "tidy", "words",
]  # fmt: skip
