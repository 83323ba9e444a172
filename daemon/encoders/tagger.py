"""The intent model: a chance for each label, the stretches that fill the slots, and the kind of sentence."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Protocol, get_args

import numpy as np
from tokenizers import pre_tokenizers

from daemon.encoders import REMEMBERED_CALLS, Encoder, Floats, softmax
from daemon.encoders.slots import Slot, SlotDecoder, words_of
from daemon.errors import MynahError
from daemon.language.meaning import Form, StatementKind

# Of a longer utterance it reads the two ends, where people say what they want done with it.
HEAD_TOKENS, TAIL_TOKENS = 96, 32
LEANING = 1.0  # log odds in favour of a subject going on: a word too many does less harm than a word too few

WANTS = ("place", "person", "day", "clock", "number", "yesno", "how", "ingredients", "thing")
# A reading has one of each group, and any of the marks. Their outputs follow those of the labels and the tags.
GROUPS: tuple[tuple[str, ...], ...] = (get_args(StatementKind), WANTS, get_args(Form))
STATEMENT_MARKS, QUESTION_MARKS = ("change", "adds", "important"), ("past", "leans", "swap", "other")
READING = (*(name for group in GROUPS for name in group), *STATEMENT_MARKS, *QUESTION_MARKS)


@dataclass(frozen=True)
class Tagging:
    chances: Mapping[str, float]  # by label
    slots: tuple[Slot, ...] = ()
    clarity: float = 1.0  # the chance of the least sure token's slot, or of its being in none
    privacy: float = 0.0  # the most that any token seems to ask for privacy
    reading: Mapping[str, float] = field(default_factory=dict)  # the chance of each name in READING


class Tagger(Protocol):
    def tag(self, text: str, context: str) -> Tagging: ...


class IntentModel(Encoder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._tokenizer.no_truncation()
        try:
            outputs = json.loads((folder / "outputs.json").read_bytes())
            self._labels, self._tags, self._contexts = outputs["labels"], outputs["tags"], outputs["contexts"]
        except (OSError, ValueError, KeyError) as error:
            raise MynahError(f"{folder} does not hold an intent model's outputs.json.") from error
        if isolated := outputs.get("isolated"):  # a word that was cut off from its neighbours in training
            steps = [self._tokenizer.pre_tokenizer, pre_tokenizers.Split(isolated, "isolated")]
            self._tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)
        self._decoder = SlotDecoder(self._tags)
        self._decoder.steps[:, self._tags.index("I-what")] += LEANING
        self._tagged = lru_cache(REMEMBERED_CALLS)(self._tag)

    def tag(self, text: str, context: str) -> Tagging:
        return self._tagged(text, context)

    def _tag(self, text: str, context: str) -> Tagging:
        tokens = self._tokenizer.encode(text)
        read = [n for n in range(len(tokens)) if n < HEAD_TOKENS or n >= len(tokens) - TAIL_TOKENS]
        ids, offsets = np.array(tokens.ids)[read].tolist(), np.array(tokens.offsets)[read][1:-1].tolist()
        outputs = self._outputs(ids, [self._contexts.index(context)] * len(ids))
        of_labels, of_tags, of_reading = np.split(outputs, np.cumsum([len(self._labels), len(self._tags)]), axis=1)
        chances = dict(zip(self._labels, softmax(of_labels.mean(axis=0)).tolist(), strict=True))
        words = words_of(text, offsets)
        if not words:
            return Tagging(chances)
        tags = softmax(of_tags[1:-1][[word.token for word in words]])
        slots, clarity = self._decoder.decode(words, tags)
        privacy = (tags @ self._decoder.same_slot)[:, self._tags.index("B-private")].max()
        return Tagging(chances, tuple(slots), clarity, float(privacy), _reading(of_reading.mean(axis=0)))


def _reading(logits: Floats) -> dict[str, float]:
    *groups, marks = np.split(logits, np.cumsum([len(group) for group in GROUPS]))
    return dict(zip(READING, np.concatenate([*map(softmax, groups), 1 / (1 + np.exp(-marks))]).tolist(), strict=True))
