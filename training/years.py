"""The years and the readings, as their READMEs describe them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from daemon.encoders.relations import Relation

YEARS, READINGS = Path(__file__).with_name("years"), Path(__file__).with_name("readings")
LINKS: dict[str, Relation] = {">": "replaces", "x": "ends", "~": "amends"}
NO_WORDS = "-"


@dataclass
class Told:
    text: str
    reading: tuple[str, ...]
    links: dict[int, Relation]  # by the place of the earlier statement


@dataclass
class Asked:
    text: str
    reading: tuple[str, ...]
    answers: dict[int, list[str]]  # by the place of each statement, its words that answer


@dataclass
class Year:
    told: list[Told] = field(default_factory=list)
    asked: list[Asked] = field(default_factory=list)

    def changed_by(self, place: int) -> set[int]:
        """In however many steps."""
        links = self.told[place].links
        return set(links).union(*map(self.changed_by, links))


def years(code: str) -> list[Year]:
    return [_year(file) for file in sorted((YEARS / code).glob("*.txt"))]


def readings(code: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each text, and the words of its reading."""
    for file in sorted((READINGS / code).glob("*.txt")):
        yield from ((text, tuple(head.removeprefix("?").split())) for head, text in _rows(file))


def _year(file: Path) -> Year:
    year, places = Year(), dict[str, int]()
    for head, text, *rest in _rows(file):
        number, *marks = head.split()
        if number == "?":
            year.asked.append(asked := Asked(text, tuple(marks), {}))
            for number, words in (each.split(maxsplit=1) for each in rest[0].split(";") if each != "none"):
                asked.answers.setdefault(places[number], []).extend([words] * (words != NO_WORDS))
        else:
            links = {places[mark[1:]]: LINKS[mark[0]] for mark in marks if not mark.isalpha()}
            places[number] = len(year.told)
            year.told.append(Told(text, tuple(filter(str.isalpha, marks)), links))
    return year


def _rows(file: Path) -> Iterator[list[str]]:
    lines = filter(str.strip, file.read_text(encoding="utf-8").splitlines())
    return ([part.strip() for part in line.split("|")] for line in lines)
