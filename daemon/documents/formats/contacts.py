"""An address book in vCard. Each contact is a row of a table."""

import re
from collections.abc import Iterator
from typing import Any

import vobject

from daemon.documents.contents import Job
from daemon.documents.decoding import decoded
from daemon.documents.outline import Block
from daemon.documents.prose import UNSPACED
from daemon.errors import MynahError
from daemon.language.data import read

MAX_CONTACTS = 10_000
FIELDS = ("nickname", "title", "role", "org", "tel", "email", "adr", "bday", "anniversary", "x-abdate", "url", "note")
ADDRESS = ("box", "extended", "street", "city", "region", "code", "country")
NAME = ("prefix", "given", "additional", "family", "suffix")
MEDIA = re.compile(r"(?im)^(?:\w+\.)?(?:photo|logo|sound|key)[;:].*\n(?:[ \t].*\n|[\w+/=]*\n)*")
DAY = re.compile(r"(?:1604|-|(\d{4}))-?(0[1-9]|1[0-2])-?(\d\d)(?:T.*)?")  # Apple writes 1604 for no year


def read_contacts(job: Job) -> list[Block]:
    labels: dict[str, str] = read(job.language, "contacts")
    # Phones wrap a contact's photo in ways of their own, which the parser refuses.
    text = MEDIA.sub("", decoded(job.content))
    if text.upper().count("BEGIN:VCARD") > MAX_CONTACTS:
        raise MynahError(f"has more than the limit of {MAX_CONTACTS:,} contacts")
    cards = vobject.readComponents(text, allowQP="QUOTED-PRINTABLE" in text.upper())
    rows = ([f"{label}: {value}" for label, value in _cells(card, labels) if value] for card in cards)
    return [Block("; ".join(row)) for row in rows]


def _cells(card: Any, labels: dict[str, str]) -> Iterator[tuple[str, str]]:
    fields = card.contents
    in_parts = (_name(each.value) for each in fields.get("n", []))
    name = next(filter(None, (*(_words(each.value) for each in fields.get("fn", [])), *in_parts)), "")
    yield labels["name"], name
    own_labels = {each.group: _words(each.value).strip("_$!<>") for each in fields.get("x-ablabel", [])}
    for field in FIELDS:
        for line in fields.get(field, []):
            types = ",".join([*line.params.get("TYPE", []), *line.singletonparams]).lower().split(",")
            label = next((labels[f"{field} {each}"] for each in types if f"{field} {each}" in labels), labels[field])
            value = _value(field, line.value, labels)
            yield f"{own_labels.get(line.group, '')} {label}".strip(), "" if value == name else value


def _name(parts: Any) -> str:
    if UNSPACED.match(_words(parts.family)):  # the family's name comes first
        return _words(parts.family) + _words(parts.given)
    return " ".join(filter(None, (_words(getattr(parts, part)) for part in NAME)))


def _value(field: str, value: Any, labels: dict[str, str]) -> str:
    if field == "adr":
        return _words([getattr(value, part) for part in ADDRESS])
    if field in ("bday", "anniversary", "x-abdate") and (day := DAY.fullmatch(_words(value))):
        month = labels["months"].split()[int(day[2]) - 1]
        return labels["day with year" if day[1] else "day"].format(year=day[1], month=month, day=int(day[3]))
    return _words(value).removeprefix("tel:")


def _words(value: Any) -> str:
    parts = value.splitlines() if isinstance(value, str) else map(_words, value)
    return ", ".join(filter(None, (part.strip(" ,") for part in parts)))
