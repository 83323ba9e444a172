"""Finds the words by which speakers mean themselves, and not their look-alikes: "type I", "k i t", "Our Lady"."""

import re
from collections.abc import Iterator

from daemon.language.en.dates import ONLY_A_TIME, is_past
from daemon.language.en.numbers import is_number
from daemon.language.en.tokens import (
    ADVERBS,
    COMMON_VERBS,
    FIRST_PERSON,
    LABELS,
    NEGATIONS,
    STOP_WORDS,
    any_of,
    expanded,
    is_verbatim,
)

FORMS = (
    FIRST_PERSON
    | {f"{who}'{verb}" for who in ("i", "we") for verb in ("ve", "d", "ll")}
    | {"i'm", "we're", "im", "ive"}
)
# Only a whole word between spaces: "Mine!2024" is not one.
CANDIDATE = re.compile(rf"(?i)(?<![^\s(]){any_of(FORMS)}(?=[.,;:!?)]*(?:\s|$))")
NEVER_AFTER_I = {"is", "has", "does", "are"}


def of_the_speaker(text: str) -> Iterator[re.Match[str]]:
    """In doubt a word is left out, and so is said back as it was."""
    for match in CANDIDATE.finditer(text):
        if _is_a_pronoun(match) and not is_verbatim(match.start(), text):
            yield match


def is_a_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


def _is_a_pronoun(match: re.Match[str]) -> bool:
    word, text = match[0], match.string
    before, after = text[: match.start()].split()[-1:], text[match.end() :].partition(" ")
    last = before[0].lower() if before and before[0][-1].isalnum() else ""  # none across a comma
    following = "" if after[0] else "".join(expanded(after[2].partition(" ")[0])[:1])
    if word.lower() == "i":
        return _is_the_subject(last, following)
    if last and word[0].isupper() and word[0] != "I" and not text.isupper():
        return False  # a name, or an abbreviation
    is_a_noun = last in ("the", "a", "an") and word.lower() in ("mine", "us", "me")
    return not (is_a_noun or (word.isupper() and not text.isupper()))


def _is_the_subject(before: str, after: str) -> bool:
    """Whether an "i" between these words is one, and not a letter or a numeral."""
    if not after or after in NEVER_AFTER_I or is_a_letter(after) or after[0].isdigit() or before in LABELS:
        return before in LABELS and after in COMMON_VERBS | ADVERBS
    if is_a_letter(before) and before != "a":
        return after in COMMON_VERBS | ADVERBS
    has_a_verb = after in COMMON_VERBS | ADVERBS | NEGATIONS or is_past(after) or after.endswith("ly")
    opens_a_clause = not before or before in STOP_WORDS or ONLY_A_TIME.fullmatch(before) or is_number(before)
    return has_a_verb or bool(opens_a_clause and not is_number(after))
