"""Lines up two wordings of the same speech."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

MOST_PIECES = 5  # "to have asked that in" is one word


class Aligned(NamedTuple):
    one: range
    other: range
    same: bool


def blocks(one: Sequence[str], other: Sequence[str]) -> list[Aligned]:
    """Between them they hold every word of both, in order."""
    changes = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    return [Aligned(range(a, b), range(c, d), how == "equal") for how, a, b, c, d in changes]


def joined(words: Sequence[str], places: range) -> str:
    return " ".join(words[places.start : places.stop])


def runs(places: range, most: int = MOST_PIECES) -> Iterator[range]:
    return (range(start, end) for start in places for end in range(start + 1, min(places.stop, start + most) + 1))


def nearest(words: Sequence[str], wanted: str, likeness: Callable[[str, str], float]) -> float:
    """How like `wanted` any run of the words sounds."""
    return max((likeness(joined(words, run), wanted) for run in runs(range(len(words)))), default=0.0)


def changes(old: str, new: str) -> list[tuple[str, str]]:
    """Each run of words that another has taken the place of, with that other."""
    before, after = old.split(), new.split()
    differing = (block for block in blocks(before, after) if block.one and block.other and not block.same)
    return [(joined(before, block.one), joined(after, block.other)) for block in differing]


def carried_over(part: str, old: str, new: str) -> str:
    """`part` was made from the text `old`. It gets each change from `old` to `new` that falls wholly within it."""
    words, before, after = part.split(), old.split(), new.split()
    shared = [block for block in blocks(before, words) if block.same]
    for change in reversed([block for block in blocks(before, after) if not block.same]):
        for block in shared:
            margin = 0 if change.one else 1  # a new word at its edge may belong to the words beyond
            if block.one.start + margin <= change.one.start and change.one.stop <= block.one.stop - margin:
                start = block.other.start + change.one.start - block.one.start
                words[start : start + len(change.one)] = joined(after, change.other).split()
    return " ".join(words) or part
