"""Labelled utterances, from the project's own files, its households and public requests."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

UTTERANCES = Path(__file__).with_name("utterances")
HOUSEHOLDS = Path(__file__).parents[1] / "benchmarks/households/train"
CONTEXTS = "none told asked list timer reminder rang refused confirm choice when what item name".split()
SLOTS = "speaker private slip lead when what item list which person".split()
MARKED = re.compile(r"\[(\w+) ([^\[\]]+)\]")

STATEMENTS = "tell tell.event tell.moved tell.cancelled"
QUESTIONS = "ask ask.about ask.recap ask.agenda ask.next ask.until"
# Other people's labels are coarser than ours, so each stands for any of several.
OF_ACTION = {
    "other": "other chat ask ask.general ask.ideas",
    "social": "hello thanks bye chat health",
    "list.change": "list.add list.remove list.clear list.new",
    "list.read": "list.read list.has list.count list.names",
    "volume": "louder quieter",
    "pace": "slower faster",
}
# A household's line that has one of these words may rightly be an order about a list.
ABOUT_A_LIST = re.compile(r"\blist\b|\bout of\b|^(?:oh |and )*(?:we|i) need\b|清单|单子")

Part = tuple[str, str]  # a slot's name, or "" outside any, and the words


@dataclass(frozen=True)
class Example:
    parts: tuple[Part, ...]
    labels: tuple[str, ...]  # any of these is right
    context: str = ""  # empty for any
    unmarked: frozenset[str] = frozenset()  # slots that it may hold, though they are not marked

    @property
    def text(self) -> str:
        return "".join(words for _, words in self.parts)

    @property
    def markup(self) -> str:
        return "".join(f"[{slot} {words}]" if slot else words for slot, words in self.parts)

    def slot(self, name: str) -> list[str]:
        return [words for slot, words in self.parts if slot == name]

    def with_markup(self, markup: str) -> "Example":
        return replace(self, parts=parts_of(markup))


def parts_of(markup: str) -> tuple[Part, ...]:
    first, *rest = MARKED.split(markup)
    parts = [("", first)]
    for slot, words, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts += [(slot, words), ("", after)]
    return tuple(part for part in parts if part[1])


def utterances(language: str, split: str) -> Iterator[Example]:
    for file in sorted((UTTERANCES / language / split).glob("*.txt")):
        label = context = ""
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            if line.startswith("#"):
                label, _, context = (each.strip() for each in line[1:].partition("@"))
            elif line.strip():
                example = Example(parts_of(line.strip()), (label,), context)
                if context not in ("", *CONTEXTS) or any(slot not in ("", *SLOTS) for slot, _ in example.parts):
                    raise ValueError(f"{file}, line {number}: no such context or slot")
                yield example


def households(language: str) -> Iterator[Example]:
    for file in sorted(HOUSEHOLDS.glob(f"{language}-*.jsonl")):
        for event in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            listed = bool(ABOUT_A_LIST.search(event["say"]))
            labels, unmarked = {
                "tell": (STATEMENTS + " list.add list.remove" * listed, "slip when what" + " item list" * listed),
                "ask": (QUESTIONS + " list.read list.has" * listed, "slip lead when what" + " item list" * listed),
                "forget": ("forget", "what"),
            }[event["kind"]]
            context = "asked" if event.get("type") == "followup" else ""
            yield Example((("", event["say"]),), tuple(labels.split()), context, frozenset(unmarked.split()))


def requests(file: Path) -> Iterator[Example]:
    unmarked = frozenset(SLOTS) - {"speaker", "private", "slip"}
    for row in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        yield Example((("", row["say"]),), tuple(OF_ACTION.get(row["want"], row["want"]).split()), "", unmarked)
