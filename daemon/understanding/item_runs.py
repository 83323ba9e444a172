"""Speech has no commas, so the model's cuts in a run of items are checked against the items that the language knows."""

from collections.abc import Sequence
from functools import cache

from daemon.encoders.tagger import Slot
from daemon.language import Language, load_language
from daemon.language.data import read_items
from daemon.memory.lists import key

LONGEST = 4  # words of a known item


def recut(utterance: str, items: Sequence[Slot], language: Language) -> list[Slot]:
    """ "Mac" and "cheese" become one item, and "bread butter", among others, becomes two."""
    known, joined = _known(language.code), list(items[:1])
    for item in items[1:]:
        both = joined[-1]._replace(end=item.end)
        said = utterance[both.start : both.end]
        if "," not in said and _spelling(said, language) in known:
            joined[-1] = both
        else:
            joined.append(item)
    if any(mark in utterance for mark in ",，、"):
        return joined
    # By itself, a pair of words is more often one thing than two.
    tilings = [_tiles(utterance, item, known, language) for item in joined]
    return [
        tile
        for item, tiles in zip(joined, tilings, strict=True)
        for tile in (tiles if tiles[2 - bool(joined[1:]) :] else [item])
    ]


def _tiles(utterance: str, item: Slot, known: frozenset[tuple[str, ...]], language: Language) -> list[Slot]:
    """The known items that account for all of its words, the longest first. Empty if there are no such."""
    said, tiles, start = utterance[item.start : item.end].split(" "), [], item.start
    while said:
        sizes = range(min(len(said), LONGEST), 0, -1)
        if not (size := next((size for size in sizes if _spelling(" ".join(said[:size]), language) in known), 0)):
            return []
        tiles.append(item._replace(start=start, end=start + len(" ".join(said[:size]))))
        said, start = said[size:], tiles[-1].end + 1
    return tiles


def _spelling(text: str, language: Language) -> tuple[str, ...]:
    """Singular or plural, but with its small words: "bread and butter" is not "bread butter"."""
    return tuple("".join(key(word, language)) for word in language.tokens.words(text))


@cache
def _known(code: str) -> frozenset[tuple[str, ...]]:
    return frozenset(_spelling(item, load_language(code)) for item in read_items(code))
