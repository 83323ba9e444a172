"""A statement's clauses, and the words that tie it to other statements."""

import re
from itertools import pairwise

from daemon.language.en.dates import ONLY_A_TIME, PAST_VERBS
from daemon.language.en.numbers import is_number
from daemon.language.en.retelling import tidy, value_class
from daemon.language.en.tokens import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    PREPOSITIONS,
    SUBJECTS,
    WH_WORDS,
    any_of,
    content_words,
    expanded,
    is_light,
    stem,
    terms,
    word_set,
    words,
)

# These say that something changed, and not what did.
OF_CHANGE = word_set(
    "anymore instead actually moved moving changed changing switched switching swapped reset replaced new starting"
)
JOINERS = word_set("and but so because though")
# After these, a pronoun goes on with the same clause.
BINDS = (
    AUXILIARIES | PREPOSITIONS | WH_WORDS | DETERMINERS | JOINERS
    | word_set("if unless while whenever as says said say think thinks reckons know time like than or one")
)  # fmt: skip
LEAVES_OPEN = JOINERS | DETERMINERS | word_set("of from to with for at")
COMMON_VERBS = BE | word_set("has have go goes get gets take takes")
MIN_CLAUSE_WORDS = 3
MAX_TOPIC_WORDS = 3
ORDERS = word_set("add note")
# Not after an initial, "e.g." or a title.
SENTENCE_END = re.compile(
    r"(?:(?<=[.!?])|(?<=[.!?][\"'”’)]))(?<!\b\w\.)(?<!\b(?:Dr|Mr|Ms|St|No|vs)\.)(?<!\bMrs\.) (?=[\"'“‘(]?[A-Z\d])"
)
LEANING = word_set("he she it they his her their that")
LEAN_REACH = 4  # words from the start
BARE_ITEM_WORDS = 5


def leans(text: str) -> bool:
    """Whether it opens as if it went on from the last remark."""
    opening = expanded(tidy(text))[:LEAN_REACH]
    return opening[:1] in (["and"], ["also"], ["plus"]) or not LEANING.isdisjoint(opening)


def is_afterthought(text: str) -> bool:
    """Whether it is only one more item: "oh, and a torch"."""
    said = [word for word in expanded(text) if word not in ("oh", "too", "as", "well")]
    is_bare = len(said) <= BARE_ITEM_WORDS and (AUXILIARIES | SUBJECTS).isdisjoint(said)
    return is_bare and said[:1] in (["and"], ["also"], ["plus"], ["or"])


def without(item: str, text: str) -> str:
    """The text less one of the things that it lists, and the word that joined that to the others."""
    whole = rf"(?:\b{any_of(DETERMINERS)} )?\b{re.escape(item)}\b"
    last = rf"and (?:\w+ ){{0,3}}{re.escape(item)}$"  # with any words that describe it
    return " ".join(re.sub(rf"(?i),? {last}|,? and {whole}|{whole}(?:,| and\b)?", "", text, count=1).split())


def clauses(text: str) -> list[tuple[int, int]]:
    """Where each clause starts and ends. Speech has no punctuation, so this is a guess."""
    tokens = list(re.finditer(r"\S+", text))
    keys = ["".join(words(token[0])[:1]) for token in tokens]
    starts = [0]
    for position in range(1, len(tokens) - 1):
        full_stop = tokens[position - 1][0].endswith((";", "!", "?"))
        if position - starts[-1] >= MIN_CLAUSE_WORDS and (full_stop or _opens_clause(keys, position)):
            starts.append(position)
    ends = [*starts[1:], len(tokens)]
    return [(tokens[a].start(), tokens[b - 1].end()) for a, b in zip(starts, ends, strict=True) if tokens]


def without_joiner(clause: str) -> str:
    first, _, rest = clause.partition(" ")
    return (rest if first.lower() in JOINERS and rest else clause).rstrip(" ,;")


def _opens_clause(keys: list[str], position: int) -> bool:
    word, ahead = keys[position], expanded(" ".join(keys[position + 1 : position + 6]))
    if word == "and" and _within_number(keys, position):
        return False
    if word == "and":  # it joins clauses only if a verb follows: not in "salt and pepper"
        has_verb = not AUXILIARIES.isdisjoint(ahead) or any(re.search(r"[^s]s$", w) for w in ahead[1:-1])
        owns = any(w.endswith("'s") for w in ahead[:3])
        return bool(SUBJECTS.intersection(ahead[:1]) or ((has_verb or owns) and len(keys) - position > 3))
    if word in JOINERS:
        return True
    if keys[position - 1] in BINDS:
        return False
    base, _, clitic = word.partition("'")
    return base in ("i", "we", "he", "she", "they") or (bool(clitic) and base in ("it", "that", "there"))


def bridging_terms(text: str) -> set[str]:
    """The terms that could name a person or thing: no numbers, days or words of change."""
    return {
        term
        for word in content_words(text)
        if not (value_class(word) or ONLY_A_TIME.fullmatch(word) or word in OF_CHANGE or word in PAST_VERBS)
        for term in terms(word)
        if not is_light(term)
    }


def halves(text: str) -> list[tuple[str, str]]:
    """The ways in which the text could be two like facts side by side: "Sam is six and Ann nine"."""
    said = text.split()
    keys = ["".join(words(word)[:1]) for word in said]
    inner = range(MIN_CLAUSE_WORDS, len(said) - 1)
    cuts = [
        i
        for i in inner
        if keys[i] in ("and", "but") and not _within_number(keys, i) and keys[i + 1].split("'")[0] not in SUBJECTS
    ]
    # With no "and", the second fact shows by going over the first one's opening again.
    shapes = ["'s" if key.endswith("'s") and terms(key) else stem(key) for key in keys]
    for first in range(min(MIN_CLAUSE_WORDS + 1, len(said))):
        if terms(keys[first]) or keys[first] in ("go", "goes", "is", "are"):
            lead = 0 if shapes[first] == "'s" else first
            again = [i - lead for i in inner if i > first and shapes[i] == shapes[first]]
            cuts += [cut for cut in again if cut >= MIN_CLAUSE_WORDS and keys[cut].split("'")[0] not in SUBJECTS]
    return [
        (" ".join(said[:cut]), without_joiner(" ".join(said[cut:])))
        for cut in dict.fromkeys(cuts)
        if keys[cut - 1] not in LEAVES_OPEN
    ]


def _within_number(keys: list[str], position: int) -> bool:
    """ "Two hundred and five", "one and a half"."""
    after = keys[position + 1 : position + 3]
    return (keys[position - 1] in ("hundred", "thousand") and is_number(after[0])) or after in (
        ["a", "half"],
        ["a", "quarter"],
    )


def modifiers(text: str) -> dict[str, str]:
    """For each term, the one just before it that narrows it: "green" for "bin"."""
    said = expanded(text)
    return {
        head: modifier for before, word in pairwise(said) for modifier in terms(before)[:1] for head in terms(word)[:1]
    }


def is_whole(text: str) -> bool:
    """Whether the words have a subject and a verb of their own, as far as can be seen."""
    return any(word in COMMON_VERBS or word.endswith("'s") for word in expanded(text)[:-1])


def upshot(text: str) -> str:
    """What follows the reason: "the hall is shut so choir is at the school"."""
    return re.split(r",? so (?=(?:the|my|our|\w+'s|\w+ is) )(?!it|that|he|she|they)", text)[-1]


def topic(text: str) -> str:
    """What a statement or a question is about: its first run of words that name something."""
    run: list[str] = []
    for word in expanded(tidy(text)):
        if bridging_terms(word) and word not in ORDERS:
            run.append(word)
        elif run:
            break
    # "Dad takes": a last word in -s after a bare noun is its verb, if more follows.
    has_verb = len(run) > 1 and re.search(r"[^s']s$|[^e]ed$", run[-1]) and COMMON_VERBS.isdisjoint(expanded(text)[:-1])
    return " ".join(run[: -1 if has_verb and not run[-2].endswith("'s") else None][:MAX_TOPIC_WORDS])


def sentences(paragraph: str) -> list[str]:
    return SENTENCE_END.split(paragraph)
