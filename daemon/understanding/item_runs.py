"""Speech has no commas, so the model's cuts in a run of items are checked against the items that the language knows."""

import re
from collections.abc import Sequence
from functools import cache

from daemon.encoders.slots import Slot
from daemon.journal.lists import key
from daemon.language import Language, load_language
from daemon.language.data import read_items
from daemon.language.meaning import Wanted

UNIT = re.compile(r"[\u4e00-\u9fff]|[^\s\u4e00-\u9fff]+")  # a word, or a character in a script without spaces
LONGEST = 6  # units of a known item


def recut(utterance: str, items: Sequence[Slot], language: Language) -> list[Slot]:
    """ "Mac" and "cheese" become one item, and "bread butter", among others, becomes two."""
    known, joined = _known(language.code), list(items[:1])
    for item in items[1:]:
        both = joined[-1]._replace(end=item.end)
        said = utterance[both.start : both.end]
        first = utterance[joined[-1].start : joined[-1].end]
        is_a_quantity = language.questions.holds(first, Wanted.NUMBER) and not language.statements.bridging_terms(first)
        if "," not in said and (_spelling(said, language) in known or (is_a_quantity and joined[-1].end == item.start)):
            joined[-1] = both
        else:
            joined.append(item)
    if any(mark in utterance for mark in ",，、"):
        return joined
    return [tile for item in joined for tile in _tiles(utterance, item, known, language, is_alone=not joined[1:])]


def last_known_item(text: str, language: Language) -> tuple[str, ...]:
    """The known item that the text ends with, if it ends with one."""
    endings = (text[unit.start() :].strip(".!。") for unit in list(UNIT.finditer(text))[-LONGEST:])
    return tuple(ending for ending in endings if _spelling(ending, language) in _known(language.code))[:1]


def _tiles(
    utterance: str, item: Slot, known: frozenset[tuple[str, ...]], language: Language, is_alone: bool
) -> list[Slot]:
    """The known items that account for all of its words, the longest first. Itself, if there are no such."""
    said, is_joined = list(UNIT.finditer(utterance, item.start, item.end)), False
    tiles: list[Slot] = []
    while said:
        runs = (item._replace(start=said[0].start(), end=last.end()) for last in reversed(said[:LONGEST]))
        tile = next((run for run in runs if _spelling(utterance[run.start : run.end], language) in known), None)
        if not (tile or said[0][0] in language.vocabulary.joiners):
            return [item]
        tiles, is_joined = [*tiles, *filter(None, [tile])], is_joined or not tile
        said = [unit for unit in said[1:] if not tile or unit.start() >= tile.end]
    # By itself, a pair of words is more often one thing than two.
    return tiles if len(tiles) > 1 + (is_alone and not is_joined) else [item]


def _spelling(text: str, language: Language) -> tuple[str, ...]:
    """Singular or plural, but with its small words: "bread and butter" is not "bread butter"."""
    return tuple("".join(key(word, language)) for word in language.tokens.words(text))


@cache
def _known(code: str) -> frozenset[tuple[str, ...]]:
    return frozenset(_spelling(item, load_language(code)) for item in read_items(code))
