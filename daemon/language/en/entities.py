"""The names in triples, and the check of a triple against its utterance."""

from daemon.language.en.dates import ONLY_A_TIME, RELATIVE_TIME
from daemon.language.en.retelling import tidy
from daemon.language.en.tokens import (
    AUXILIARIES,
    DETERMINERS,
    FIRST_PERSON,
    NEGATIONS,
    PREPOSITIONS,
    SAME_THING,
    content_words,
    expanded,
    is_negative,
    stem,
    terms,
    words,
)
from daemon.language.meaning import ME

SAME_RELATION = {
    "are": "is", "am": "is", "have": "has", "has got": "has", "have got": "has", "owns": "has",
    "loves": "likes", "love": "likes", "like": "likes", "enjoys": "likes", "works for": "works at",
    "are in": "is in", "in": "is in", "is inside": "is in", "are on": "is on", "are at": "is at",
    "are under": "is under", "is named": "is called", "called": "is called",
}  # fmt: skip
NEGATION_REACH = 3  # words


def entity(name: str) -> str:
    """The name that the graph uses. Empty for what is no entity, such as "it" or a date."""
    said = words(RELATIVE_TIME.sub("", " ".join(words(name))))
    if said and set(said) <= FIRST_PERSON:
        return ME
    while said and said[0] in DETERMINERS | PREPOSITIONS:
        del said[0]
    plain = " ".join(SAME_THING.get(word, word) for word in said).removesuffix("'s")
    return plain if content_words(plain) and not ONLY_A_TIME.fullmatch(plain) else ""


def relation(name: str) -> str:
    plain = " ".join(expanded(name))
    return SAME_RELATION.get(plain, plain)


def supports(text: str, subject: str, relation: str, object: str) -> bool:
    """Whether the triple uses only the utterance's words, and neither drops nor adds a negation."""
    text = tidy(text)
    stated = f"{subject} {relation} {object}"
    if not set(terms(stated)) <= set(terms(text)):
        return False
    if is_negative(stated):
        return is_negative(text)
    return not _denied(expanded(text), {*terms(relation), *terms(object)})


def _denied(said: list[str], claimed: set[str]) -> bool:
    """Whether a negation governs one of the claimed words."""
    meaningful = [word for word in said if word in NEGATIONS or word not in AUXILIARIES | DETERMINERS]
    for position, word in enumerate(meaningful):
        if word in NEGATIONS and claimed & set(map(stem, meaningful[position + 1 :][:NEGATION_REACH])):
            return True
    return False
