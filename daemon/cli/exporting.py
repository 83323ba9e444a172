"""`mynah export`."""

import csv
import io
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from daemon.cli.access import connected, readable_home
from daemon.cli.options import as_user
from daemon.documents.reading import MARKDOWN_EXPORT
from daemon.journal.export import Record
from daemon.journal.records import Kind
from daemon.journal.spreadsheet import COLUMNS, as_row

if TYPE_CHECKING:
    from daemon.control.session import Session

MARKUP = re.compile(r"([\\`*_\[\]<>&|~!])")
HEADINGS = {Kind.FACT: "Facts", Kind.ITEM: "Lists", Kind.REMINDER: "Reminders", Kind.DOCUMENT: "Documents"}


@click.command()
@click.option(
    "--format", "form", type=click.Choice(["jsonl", "markdown", "csv", "ics"]), default="jsonl", show_default=True
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format jsonl.")
@as_user
def export(form: str, as_json: bool, user: str | None) -> None:
    """Write the memory to standard output. Only JSON lines hold everything. ics is the calendar."""
    with readable_home() as home, connected(user=user, home=home) as box:
        header = box.header()
        if form == "jsonl" or as_json:
            click.echo(header["line"])
            sys.stdout.writelines(f"{line}\n" for line in _lines(box))
        elif form == "ics":
            click.echo(box.export_calendar().encode(), nl=False)
        elif form == "csv":
            # With a byte-order mark, which is how Excel knows UTF-8.
            text = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8-sig", newline="")
            csv.writer(text).writerows(
                [COLUMNS, *(as_row(record) for record in _standing(box) if record.kind is Kind.FACT)]
            )
            text.detach()
        else:
            click.echo("\n".join(_markdown(_standing(box))).encode())
    if header["left_out"]:
        click.echo(
            "Private memories are left out: each owner has them with --user. `mynah backup` holds all.", err=True
        )


def _lines(box: "Session") -> Iterator[str]:
    after = 0
    while (page := box.export(after))["lines"]:
        yield from page["lines"]
        after = page["after"]


def _standing(box: "Session") -> list[Record]:
    records = (Record.model_validate_json(line).model_copy(update={"clip": None}) for line in _lines(box))
    standing = (
        record for record in records if record.kind in HEADINGS and not (record.forgotten_at or record.replaced_by)
    )
    return sorted(standing, key=lambda record: str(record.at))


def _markdown(records: list[Record]) -> Iterator[str]:
    yield f"{MARKDOWN_EXPORT}\n# What Mynah remembers"
    for kind, heading in HEADINGS.items():
        if of_the_kind := [record for record in records if record.kind is kind]:
            yield f"\n## {heading}\n"
        for record in of_the_kind:
            label = record.list_name or (record.person or "").title()
            said = " ".join(f"{label and label + ':'} {record.text}".split())
            yield f"- **{record.due or record.at:%Y-%m-%d %H:%M}** " + MARKUP.sub(r"\\\1", said)
