"""An address book in vCard. Each contact is a row of a table."""

import re
from collections.abc import Iterable, Iterator

from daemon.documents.contents import Job
from daemon.documents.formats.entries import components, decoded_apart
from daemon.documents.formats.vcard import Property, properties
from daemon.documents.outline import Block
from daemon.documents.prose import UNSPACED
from daemon.errors import MynahError
from daemon.language.data import read

MAX_CONTACTS = 10_000
FIELDS = (
    "nickname maidenname title role org tel email adr bday anniversary date spouse related assistant manager url note"
).split()
DAYS = ("bday", "anniversary", "date")
NAMED_BY_LABEL = ("related", "date")
TYPES = ("work fax", "home fax", "fax", "pager", "cell", "home", "work")  # the most telling first
DAY = re.compile(r"(?:1604|-|(\d{4}))-?(0[1-9]|1[0-2])-?(\d\d)(?:T.*)?")  # Apple writes 1604 for no year


def read_contacts(job: Job) -> list[Block]:
    labels: dict[str, str] = read(job.language, "contacts")
    text, job.left_out["entries"] = decoded_apart(job.content)
    if len(cards := components(text, "VCARD")) > MAX_CONTACTS:
        raise MynahError(f"has more than the limit of {MAX_CONTACTS:,} contacts")
    rows = ([f"{label}: {value}" for label, value in _cells(properties(card, job), labels) if value] for card in cards)
    return [Block("; ".join(dict.fromkeys(row))) for row in rows]


def _cells(card: list[Property], labels: dict[str, str]) -> Iterator[tuple[str, str]]:
    whole = (_words(each.parts) for each in card if each.name == "fn")
    name = next(filter(None, (*whole, *(_name(*each.parts) for each in card if each.name == "n"))), "")
    yield labels["name"], name
    for each in sorted((each for each in card if each.name in FIELDS), key=lambda each: FIELDS.index(each.name)):
        if (value := _value(each, labels)) != name:
            yield _label(each, labels), value


def _label(field: Property, labels: dict[str, str]) -> str:
    if field.name in NAMED_BY_LABEL:
        kind = field.label or next(iter(sorted(field.types & labels.keys())), field.name)
        return labels.get(kind.lower(), kind)
    types = {"fax"} if field.label.lower().endswith("fax") else field.types
    keys = (f"{field.name} {kind}" for kind in TYPES if set(kind.split()) <= types)
    return f"{field.label} {next((labels[key] for key in keys if key in labels), labels[field.name])}".strip()


def _name(family: str = "", given: str = "", additional: str = "", prefix: str = "", suffix: str = "", *_: str) -> str:
    if UNSPACED.match(family):  # the family's name comes first
        return family.strip() + given.strip()
    return " ".join(f"{prefix} {given} {additional} {family} {suffix}".split())


def _value(field: Property, labels: dict[str, str]) -> str:
    text = _words(field.parts)
    if field.name in DAYS and (day := DAY.fullmatch(text)):
        month = labels["months"].split()[int(day[2]) - 1]
        return labels["day with year" if day[1] else "day"].format(year=day[1], month=month, day=int(day[3]))
    return "" if text.startswith("urn:") else text.removeprefix("tel:")


def _words(parts: Iterable[str]) -> str:
    return ", ".join(filter(None, (line.strip(" ,") for part in parts for line in part.splitlines())))
