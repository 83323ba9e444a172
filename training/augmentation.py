"""Varies the examples afresh for each epoch, so that the model learns forms and not sentences."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from daemon.encoders.tagger import WANTS
from training.examples import CONTEXTS, STATEMENTS, UTTERANCES, Example

LANGUAGES = Path(__file__).parents[1] / "daemon/language"
# These mean the same whatever came before, though they are mostly said in one context.
IN_ANY_CONTEXT = "yes no more stop snooze keep spell scrap undo important was_question".split()
MAY_BE_PRIVATE = "tell tell.event reminder.set list.add message.leave".split()
ANY_STATEMENT = "{statement}"  # in a line that is a frame, such as "don't forget that {statement}"
WORDS = {
    "en": {
        "space": " ",
        "and": [" and ", " and ", " ", " ", " ", " ", ", "],
        "openers": "um|er|okay|so|right|oh|hey|mynah|hey mynah|okay so|um so|well|alright|actually|and".split("|"),
        "stops": ".?",
        "most_quoted": 55,  # characters
    },
    "zh": {
        "space": "",
        "and": ["和", "和", "", "", "、", "还有", "跟"],
        "openers": "嗯|那个|哎|对了|喂|呃|哦".split("|"),
        "stops": "。？",
        "most_quoted": 16,
    },
}


class Augmenter:
    def __init__(self, marked: Sequence[Example], language: str, seed: int) -> None:
        self._random = random.Random(seed)
        self._words = WORDS[language]
        self._values: dict[tuple[str, str], list[str]] = defaultdict(list)
        for example in marked:
            for slot, words in example.parts:
                if slot in ("speaker", "person", "list", "lead", "private") or len(example.slot(slot)) == 1:
                    self._values[_pool(example, slot), slot].append(words)
        self._items = (LANGUAGES / language / "items.txt").read_text(encoding="utf-8").splitlines()
        self._items += 2 * [item for item in self._items if " " not in item]  # these are what run together
        self._introductions = [e.markup for e in marked if e.labels == ("introduce",) and not e.context]
        self._statements = [e.markup for e in marked if e.labels == ("tell",) and len(e.parts) == 1]
        self._quotable = [
            example.text
            for example in marked
            if example.labels[0] in STATEMENTS.split()
            and not example.context
            and {slot for slot, _ in example.parts} <= {"", "what", "when"}
            and len(example.text) <= self._words["most_quoted"]
            and ANY_STATEMENT not in example.text
        ]
        confusions = UTTERANCES / language / "confusions.json"
        self._confusions = json.loads(confusions.read_bytes()) if confusions.exists() else {}

    def vary(self, example: Example) -> Example:
        chance, label, space = self._random.random, next(iter(example.labels), ""), self._words["space"]
        markup = self._refilled(example) if chance() < 0.55 else example.markup
        if example.labels == ("ask",) and not example.slot("lead") and not example.context and chance() < 0.25:
            markup = f"[lead {self._pick('', 'lead')}]{space}{markup}"
        if label == "tell" and not example.context and chance() < 0.04:  # people run on
            markup = space.join([markup, *self._random.sample(self._statements, self._random.randint(1, 3))])
        if label in MAY_BE_PRIVATE and not example.slot("private") and chance() < 0.05:
            mark = f"[private {self._pick('', 'private')}]"
            markup = f"{mark}{space}{markup}" if chance() < 0.4 else f"{markup}{space}{mark}"
        if label not in ("introduce", "noise", "hello") and not example.slot("speaker") and chance() < 0.025:
            markup = f"{self._random.choice(self._introductions)}{space or '，'}{markup}"
        elif not example.slot("lead") and "[lead" not in markup and chance() < 0.08:
            markup = f"{self._random.choice(self._words['openers'])}{space}{markup}"
        markup = markup.replace(ANY_STATEMENT, self._random.choice(self._quotable))
        if chance() < 0.08 and markup[-1] not in ".?!。？！":
            asks = label.startswith("ask") or label.endswith((".read", ".list", ".has"))
            markup += self._words["stops"][asks or not set(WANTS).isdisjoint(example.reading)]
        varied = replace(example.with_markup(markup), context=self._context(example))
        return self._misheard(varied) if self._confusions and chance() < 0.15 else varied

    def _pick(self, pool: str, slot: str) -> str:
        return self._random.choice(self._values[pool, slot])

    def _refilled(self, example: Example) -> str:
        """With other examples' values in its slots."""

        def filled(slot: str, words: str) -> str:
            if slot == "item" and len(words.split()) <= 3 and self._random.random() < 0.8:
                items = self._random.sample(self._items, self._random.choice([1, 1, 2, 2, 3]))
                items = items[:1] if example.labels[0] in ("list.has", "correct") else items
                return "".join(
                    f"{self._random.choice(self._words['and']) * bool(n)}[item {item}]" for n, item in enumerate(items)
                )
            swaps = slot not in ("", "slip", "item") and len(example.slot(slot)) == 1 and not example.slot("slip")
            return f"[{slot} {self._pick(_pool(example, slot), slot) if swaps else words}]" if slot else words

        return "".join(filled(*part) for part in example.parts)

    def _context(self, example: Example) -> str:
        chance = self._random.random()
        if example.context and not (example.labels[0] in IN_ANY_CONTEXT and chance < 0.4):
            return example.context
        return self._random.choice(self._random.choice([["none"], ["told", "asked", "list", "rang"], CONTEXTS]))

    def _misheard(self, example: Example) -> Example:
        def heard(word: re.Match[str]) -> str:
            others = self._confusions.get(word[0])
            return self._random.choice(others) if others and self._random.random() < 0.2 else word[0]

        return replace(example, parts=tuple((slot, re.sub(r"[a-z']+", heard, words)) for slot, words in example.parts))


def _pool(example: Example, slot: str) -> str:
    """Values are swapped only among examples where they mean the same."""
    if slot in ("speaker", "person", "list", "lead", "private"):
        return ""
    return f"{example.labels[0]} {example.context}"
