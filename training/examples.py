"""Labelled utterances, from the project's own files, its households and public requests."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from daemon.language import load_language
from training.links import read_scene, scenes

UTTERANCES = Path(__file__).with_name("utterances")
HOUSEHOLDS = Path(__file__).parents[1] / "benchmarks/households/train"
CONTEXTS = "none told asked list timer reminder rang refused confirm choice when what item name".split()
SLOTS = "speaker private slip lead when what item list which person".split()
MARKED = re.compile(r"\[(\w+) ([^\[\]]+)\]")

STATEMENTS = "tell tell.event tell.moved tell.cancelled"
# Other people's labels are coarser than ours, so each stands for any of several.
OF_ACTION = {
    "other": "other chat ask ask.general ask.ideas",
    "social": "hello thanks bye chat health",
    "list.change": "list.add list.remove list.clear list.new",
    "list.read": "list.read list.has list.count list.names",
    "volume": "louder quieter",
    "pace": "slower faster",
}
# A household's question that has one of these words may rightly be for the calendar.
ABOUT_THE_CALENDAR = re.compile(r"\b(?:next|coming up|until|what's on)\b|下一?[次回]|安排|还有[几多]")

Part = tuple[str, str]  # a slot's name, or "" outside any, and the words


@dataclass(frozen=True)
class Example:
    parts: tuple[Part, ...]
    labels: tuple[str, ...]  # any of these is right
    context: str = ""  # empty for any
    unmarked: frozenset[str] = frozenset()  # slots that it may hold, though they are not marked
    reading: tuple[str, ...] = ()  # empty if it is not known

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


def utterances(language: str, split: str, name: str = "*") -> Iterator[Example]:
    for file in sorted((UTTERANCES / language / split).glob(f"{name}.txt")):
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
    """Their lines that have slots are in `train/households.txt`. These are the others."""
    marked = {example.text for example in utterances(language, "train")}
    for file in sorted(HOUSEHOLDS.glob(f"{language}-*.jsonl")):
        for event in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            labels, unmarked = {
                "tell": (STATEMENTS, "when what"),
                "ask": ("ask ask.next ask.until ask.agenda", "when what")
                if ABOUT_THE_CALENDAR.search(event["say"])
                else ("ask", ""),
                "forget": ("forget", "what"),
            }[event["kind"]]
            if event["say"] not in marked:
                context = "asked" if event.get("type") == "followup" else ""
                yield Example((("", event["say"]),), tuple(labels.split()), context, frozenset(unmarked.split()))


def of_other_people(language: str) -> Iterator[Example]:
    """From the linker's scenes: remarks that follow on, and those that give a name. Neither says who is speaking."""
    for line in (line for scene in scenes(language) for line in read_scene(scene, load_language(language))):
        wording = line.wording
        gives_a_name = any(each.name and wording.of(each.entity)[1:] for each in wording.mentions)
        if not line.is_question and (line.follows or gives_a_name):
            context = "told" if line.follows else ""
            yield Example((("", wording.text),), tuple(STATEMENTS.split()), context, frozenset(("when", "what")))


def requests(file: Path) -> Iterator[Example]:
    unmarked = frozenset(SLOTS) - {"speaker", "private", "slip"}
    for row in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        yield Example((("", row["say"]),), tuple(OF_ACTION.get(row["want"], row["want"]).split()), "", unmarked)
