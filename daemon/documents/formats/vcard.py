"""The lines of a vCard as plain properties, whichever program wrote them. vobject parses each line."""

import io
import quopri
import re
from collections.abc import Iterator
from typing import NamedTuple

from vobject.base import getLogicalLines, parseLine

from daemon.documents.contents import Job
from daemon.documents.decoding import decoded

# Phones wrap a contact's photo in ways of their own.
MEDIA = re.compile(r"(?im)^(?:\w+\.)?(?:photo|logo|sound|key)[;:].*\n(?:[ \t].*\n|[\w+/=]*\n)*")
# Android puts an owner's own label among the parameters, encoded or as it is. The parser takes neither.
OWN_LABEL = re.compile(r"(?i)^([^:]*?);(?:TYPE=)?X-(?:CUSTOM\((?:[\w-]+=[\w-]+,)*([^()]*)\)|([^;:=,]+))(?=[;:])")
PART = re.compile(r"(?:^|;)((?:\\.|[^;])*)", re.S)
ESCAPE = re.compile(r"\\([nN,;:\\\"])")
VENDOR = re.compile(r"^x-(?:ms-|evolution-|kaddressbook-x-|ab)?")
SAME = {"relatednames": "related", "spousesname": "spouse", "relation": "related", "contact_event": "date"}
# Android gives the kind of a relation or a day by its place in these.
ANDROID_KINDS = {
    "related": "- assistant brother child partner father friend manager mother parent partner - - sister spouse",
    "date": "- anniversary - bday",
}


class Property(NamedTuple):
    name: str  # in lower case, without a vendor's prefix
    parts: list[str]
    types: frozenset[str] = frozenset()
    label: str = ""  # its owner's own, or one that has no type
    group: str | None = None


def properties(card: str, job: Job) -> list[Property]:
    """A line that can't be read is counted, and the others stand."""
    found = []
    for line in _lines(card):
        with job.one_entry("details"):
            found.append(_property(line))
    labels = {each.group: each.parts[0].strip("_$!<>") for each in found if each.name == "label" and each.group}
    return [each._replace(label=labels.get(each.group or "", each.label)) for each in found]


def _lines(card: str) -> Iterator[str]:
    lines = getLogicalLines(io.StringIO(MEDIA.sub("", card)), allowQP="QUOTED-PRINTABLE" in card.upper())
    return (line for line, _ in lines if line.strip())


def _property(line: str) -> Property:
    own = OWN_LABEL.match(line)
    name, parameters, value, group = parseLine(OWN_LABEL.sub(r"\1", line))
    named = {key.lower(): ",".join(values) for key, *values in parameters if values}
    kinds = [kind for key, *values in parameters if key.lower() == "type" or not values for kind in values or [key]]
    types = frozenset(",".join(kinds).lower().split(","))
    if "quoted-printable" in (named.get("encoding", "").lower(), *types):
        value = _unquoted(value, named.get("charset"))
    parts = [ESCAPE.sub(lambda sign: "\n" if sign[1] in "nN" else sign[1], part) for part in PART.findall(value)]
    if name.lower() == "x-android-custom":
        return _from_android(*parts)
    name = VENDOR.sub("", name.lower())
    label = (own[3] or _unquoted(own[2], "utf-8")) if own else ""
    return Property(SAME.get(name, name), parts, types, label, group)


def _from_android(row_type: str, value: str = "", kind: str = "", label: str = "", *_: str) -> Property:
    name = row_type.rpartition("/")[2]
    name = SAME.get(name, name)
    kinds = {str(number): each for number, each in enumerate(ANDROID_KINDS.get(name, "").split()) if each != "-"}
    return Property(name, [value], label=kinds.get(kind, label))


def _unquoted(text: str, charset: str | None) -> str:
    """Android cuts a long value in the middle of a character."""
    content = quopri.decodestring(text.encode(charset or "utf-8", "ignore"))
    return content.decode(charset, "ignore") if charset else decoded(content)
