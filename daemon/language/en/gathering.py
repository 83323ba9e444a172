"""How statements add to what is being gathered, and take from it."""

import re

from daemon.language.en.tokens import AUXILIARIES, DETERMINERS, SUBJECTS, content_words, expanded, terms

ADDS = re.compile(
    r"\b(?:add(?:ed|ing)?|also|as well|too(?! (?:much|many|big|small|late|early|hot|cold))|either|another|plus|so far"
    r"|for one|list|(?:one|is) more|same (?:goes )?(?:for|with)|in with|along with)\b"
)
REMOVES = re.compile(
    r"\b(?:not need|no need|no longer|any ?more|after all|never ?mind|(?:is|are|all|job) (?:gone|done|finished"
    r"|sorted|fixed)"
    r"|(?:take|took|cross|tick|scratch|strike|knock|come|comes) (?:\w+ ){0,4}off(?= the| my| our|$)"
    r"|off (?:\w+ ){0,3}list"
    r"|removed?|scratch|skip|(?:can|will|is|are) not (?:come|coming|make)|(?:dropped|pulled|backed) out"
    r"|cancell?ed|bailed"
    r"|used up|finished the|ate the|eaten the|already|(?:bought|got|found|picked up) the|grown out|turns out)\b"
)
BARE_ITEM_WORDS = 4
ITEM_REACH = 3  # words back to its article: "a pair of"
LONGEST_ITEM = 8  # words


def removed_terms(text: str) -> set[str]:
    """What a statement takes off: not the words with which it does so."""
    return set(terms(text)) - {t for cue in REMOVES.finditer(" ".join(expanded(text))) for t in terms(cue[0])[:1]}


def without_item(text: str, stems: set[str]) -> str:
    """The text less the item that has these terms. Empty if that was its only item, and whole if it can't be cut."""
    said = text.split()
    hits = [position for position, word in enumerate(said) if stems.intersection(terms(word))]
    if not hits:
        return text
    joints = [position for position, word in enumerate(said) if word.lower() == "and" or word.endswith(",")]
    if not joints:
        # A recogniser writes no commas: in "we need eggs milk bread", the others stay.
        others = [word for position, word in enumerate(said) if position not in hits]
        is_a_run = len(said) > 3 and all(terms(word) for word in said[-3:]) and hits[0] >= len(said) - 3
        return (
            " ".join(others)
            if is_a_run and len(hits) == 1 and _introduces(said[-4]) and not _introduces(said[-3])
            else ""
        )
    first = [hit for hit in hits if hit <= joints[0]]
    if first and first[-1] - first[0] > len(first):  # they are all over the opening, and no item
        return text
    bounds = _item_bounds(said, hits, joints)
    if any(end - start > LONGEST_ITEM for start, end in bounds):  # a clause, without which the rest is nonsense
        return text
    for start, end in reversed(bounds):
        del said[start:end]
    kept = re.sub(r"(?:,| and)+$|(?<=\band )and ", "", " ".join(said))
    return kept if len(bounds) <= len(joints) and content_words(kept) else ""


def _item_bounds(said: list[str], hits: list[int], joints: list[int]) -> list[tuple[int, int]]:
    bounds = []
    for low, high in zip([-1, *joints], [*joints, len(said)], strict=True):
        inside = [hit for hit in hits if low < hit <= high]
        if not inside:
            continue
        start, end = inside[0], inside[-1] + 1
        articles = [i for i in range(max(low + 1, start - ITEM_REACH), start) if said[i].lower() in DETERMINERS]
        start = articles[-1] if articles else start
        rest = said[end:high]
        # A later item runs from its "and". So does what is said of it: "the gate wants painting".
        start = low + 1 if low >= 0 and high == len(said) and start - low <= ITEM_REACH + 2 else start
        if rest and (start == low + 1 > 0 or rest[0] in AUXILIARIES or rest[-1].endswith("ing")):
            end = high
        if said[end : end + 1] == ["and"] and low < 0 and (articles or _introduces(said[start - 1])):
            end += 1
        elif start == low + 1 and low >= 0 and said[low] == "and":
            start = low
        bounds.append((start, end))
    return bounds


def _introduces(word: str) -> bool:
    """Whether an item may follow this word, which is then no item itself."""
    return not terms(word) or terms(word)[0] in ("need", "want", "buy", "bring", "take", "pack")


def is_afterthought(text: str) -> bool:
    """Whether it only adds an item to what was just said: "oh and a torch", "and she wants a hat too"."""
    said = " ".join(expanded(text))
    opening = re.match(r"(?:oh )?(?:and|also|plus|or) (.+)", said)
    is_bare = (
        opening and len(opening[1].split()) <= BARE_ITEM_WORDS and (AUXILIARIES | SUBJECTS).isdisjoint(said.split())
    )
    return bool(is_bare or (opening and ADDS.search(said)))
