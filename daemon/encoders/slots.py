"""From a chance for each token's tag to the stretches of text that fill the slots."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from daemon.encoders import Floats

FORBIDDEN = -1e4


class Slot(NamedTuple):
    name: str
    start: int  # in characters
    end: int
    chance: float  # of its least likely token


class Word(NamedTuple):
    """A stretch that no slot may split, such as "o'clock" or "6:30"."""

    token: int  # its first
    start: int
    end: int


class SlotDecoder:
    """For tags that say where each slot begins and goes on: "O", "B-when", "I-when"."""

    def __init__(self, tags: Sequence[str]) -> None:
        self._tags = tags
        self.same_slot = np.array([[one[2:] == other[2:] for other in tags] for one in tags], np.float32)
        # The log odds of each tag after each other. A slot goes on only from its own beginning.
        inside = np.array([tag.startswith("I-") for tag in tags])
        self.steps = np.where(inside & (self.same_slot == 0), FORBIDDEN, 0.0)

    def decode(self, words: Sequence[Word], chances: Floats) -> tuple[list[Slot], float]:
        """The slots, and the chance of the least sure word's slot, or of its being in none."""
        path = self._likeliest_path(np.log(chances + 1e-9))
        sureness = (chances @ self.same_slot)[range(len(path)), path].tolist()
        slots: list[Slot] = []
        for (_, start, end), tag, chance in zip(words, path, sureness, strict=True):
            if self._tags[tag].startswith("B-"):
                slots.append(Slot(self._tags[tag][2:], start, end, chance))
            elif self._tags[tag].startswith("I-"):
                slots[-1] = slots[-1]._replace(end=end, chance=min(chance, slots[-1].chance))
        return slots, min(sureness)

    def _likeliest_path(self, log_chances: Floats) -> list[int]:
        """Viterbi's algorithm."""
        best, back = self.steps[self._tags.index("O")] + log_chances[0], []
        for following in log_chances[1:]:
            options = best[:, np.newaxis] + self.steps
            back.append(options.argmax(axis=0))
            best = options.max(axis=0) + following
        path = [int(best.argmax())]
        for came_from in reversed(back):
            path.append(int(came_from[path[-1]]))
        return path[::-1]


def words_of(text: str, offsets: Sequence[tuple[int, int]]) -> list[Word]:
    words: list[Word] = []
    for number, (start, end) in enumerate(offsets):
        joint = text[max(0, start - 1) : start + 1]
        is_closing = text[start:end] in ",.;:!?" and not text[end : end + 1].isalnum()
        if words and words[-1].end >= start and joint.isascii() and not ({" ", ","} & set(joint) or is_closing):
            words[-1] = words[-1]._replace(end=end)
        elif text[start:end].strip():
            words.append(Word(number, start, end))
    return words
