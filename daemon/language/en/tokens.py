"""English words: splitting, the closed classes, and the terms that are indexed."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

import snowballstemmer
from num2words import num2words

from daemon.language.data import read


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases, the longest first."""
    return "(?:" + "|".join(sorted(phrases, key=lambda phrase: (-len(phrase), phrase))) + ")"


_LISTS = read("en", "tokens")
DETERMINERS, SUBJECTS, THIRD_PERSON, FIRST_PERSON, BE, WH_WORDS = (
    word_set(_LISTS[name]) for name in "determiners subjects third_person first_person be wh_words".split()
)
PREPOSITIONS, CONJUNCTIONS, NEGATIONS, HESITATIONS, LIGHT_VERBS = (
    word_set(_LISTS[name]) for name in "prepositions conjunctions negations hesitations light_verbs".split()
)
PLAIN_HESITATIONS, ADVERBS, LABELS, COMMON_VERBS = (
    word_set(_LISTS[name]) for name in "plain_hesitations adverbs labels common_verbs".split()
)
AUXILIARIES = BE | word_set(_LISTS["auxiliaries"])
OPENERS = HESITATIONS | word_set(_LISTS["openers"])
PLACE_PREPOSITIONS = PREPOSITIONS - word_set("of for about till until after before off")
STOP_WORDS = (
    DETERMINERS | SUBJECTS | THIRD_PERSON | FIRST_PERSON | AUXILIARIES | WH_WORDS | PREPOSITIONS | CONJUNCTIONS
    | OPENERS | word_set(_LISTS["stop_words"])
) - {"may", "look"}  # fmt: skip
IRREGULAR_VERBS, SAME_THING = _pairs(_LISTS["irregular_verbs"]), _pairs(_LISTS["same_thing"])
IRREGULAR = IRREGULAR_VERBS | _pairs(_LISTS["irregular"])
CONTRACTED_STEMS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
CLITICS = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
TAKES_IS = SUBJECTS | WH_WORDS | {"that", "here"}
APOSTROPHE_LEFT_OUT = {
    word.replace("'", ""): word
    for word in word_set(
        "what's where's when's who's how's that's there's don't doesn't didn't isn't aren't wasn't can't won't"
        " haven't hasn't shouldn't wouldn't couldn't hadn't i'm i've he's she's they've they're"
    )
}
WORD = re.compile(r"\d+(?:[.:]\d+)+|[^\W_]+(?:'[^\W_]+)*")
# What is quoted, or given as a password or a title, is not the speaker's own sentence.
VERBATIM = re.compile(
    r"""(?i)"[^"]+"|“[^”]+”|(?<!\S)'[^']+'(?!\w)"""
    r"|\b(?:(?:pass ?(?:word|phrase)|user ?name|(?:code|safe|memorable) word)\b[^,;]*?(?: is| was|'s|:)"
    r"|(?:is|was|'s|are) (?:called|named|titled))"
    r" (?P<value>(?!(?:on|in|under|behind) )[^,;]+?)(?=[,;]|\. | (?:and|but|so|because) |$)"
)

_stemmer = snowballstemmer.stemmer("english")
_stemming = threading.Lock()  # the stemmer keeps its state in itself


def _remembered(split: Callable[[str], list[str]]) -> Callable[[str], list[str]]:
    """An answer splits the same few texts thousands of times. Each caller gets a list of its own."""
    cached = lru_cache(maxsize=4096)(split)
    return lambda text: cached(text).copy()


@_remembered
def words(text: str) -> list[str]:
    """In lower case, without punctuation."""
    found = WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))
    return [APOSTROPHE_LEFT_OUT.get(word, word) for word in found]


@_remembered
def expanded(text: str) -> list[str]:
    """The words with contractions spelt out. A noun's 's stays, since it may be a possessive."""
    result = []
    for word in words(text):
        base, apostrophe, clitic = word.partition("'")
        if word == "gimme":
            result += ["give", "me"]
        elif word.endswith("n't"):
            result += [CONTRACTED_STEMS.get(word[:-3], word[:-3]), "not"]
        elif apostrophe + clitic in CLITICS and (clitic != "s" or base in TAKES_IS):
            result += [base, CLITICS[apostrophe + clitic]]
        else:
            result.append(word)
    return result


@_remembered
def content_words(text: str) -> list[str]:
    bare = (word.removesuffix("'s") for word in expanded(text))
    return [word for word in bare if word not in STOP_WORDS]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    with _stemming:
        return str(
            _stemmer.stemWord(
                SAME_THING.get(word) or SAME_THING.get(word.removesuffix("s")) or IRREGULAR.get(word, word)
            )
        )


@_remembered
def terms(text: str) -> list[str]:
    """What the keyword index holds. Changing this needs a migration that builds the index again."""
    found = []
    for word in content_words(text):
        found += words(num2words(int(word))) if re.fullmatch(r"[0-9]{1,2}", word) else [word]
    return [stem(word) for word in found]


def is_negative(text: str) -> bool:
    return not NEGATIONS.isdisjoint(expanded(text))


def is_verbatim(place: int, text: str) -> bool:
    return any(place in range(*found.span("value" if found["value"] else 0)) for found in VERBATIM.finditer(text))


def is_light(term: str) -> bool:
    """Whether it is one of the verbs that go with anything, and so say little about the topic."""
    return term in LIGHT_VERBS


def claims(text: str) -> set[str]:
    """The pieces that carry meaning. An answer may hold none that its sources lack."""
    return set(terms(text)) | ({"not"} if is_negative(text) else set())
