"""What several commands share."""

import json
from collections.abc import Iterable

import click

from daemon.language.meaning import as_person

SHORT_ID = 8

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
as_user = click.option(
    "--user",
    metavar="NAME",
    callback=lambda _context, _option, name: name and as_person(name),
    help="Act as this person, who also sees what they keep private.",
)


def report(as_json: bool, result: object, lines: Iterable[str]) -> None:
    for line in [json.dumps(result)] if as_json else map(printable, lines):
        click.echo(line)


def printable(text: str) -> str:
    """Stored text must not steer the terminal."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)
