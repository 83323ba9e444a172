"""`mynah import`, `search`, `export` and `status`."""

import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click
from pydantic import ValidationError
from pydantic_core import from_json

from daemon.cli.access import connected
from daemon.cli.lines import OverlongLine, read_lines
from daemon.control import Connection, Json, explain
from daemon.errors import MynahError
from daemon.memory.transfer import EXPORT_VERSION, HEADER_KEY, Record

MAX_LINE_BYTES = 4 << 20  # a memory with two minutes of sound takes a tenth of this
IMPORT_BATCH = 200

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def import_(files: tuple[Path, ...]) -> None:
    """Add an export, or JSON lines of {"text", "at"}. A file with a bad line adds nothing."""
    refused = False
    with connected() as box:
        box.call("index")  # fails now, before anything is added, if there is no embedding model
        for file in files:
            try:
                click.echo(f"{file}: {_import(box, file)}")
            except (MynahError, OSError) as error:
                click.echo(f"mynah: {error}", err=True)
                refused = True
        box.call("index")
    if refused:
        sys.exit(1)


def _import(box: Connection, file: Path) -> str:
    if not file.is_file():
        raise MynahError(f"{file} is read twice, so it must be a file and not a pipe.")
    total = sum(1 for _ in _checked_lines(file))
    lines, added = _checked_lines(file), 0
    while batch := list(islice(lines, IMPORT_BATCH)):
        added += box.call("take_in", lines=batch)["added"]
    return f"{added} added, of {total}"


def _checked_lines(file: Path) -> Iterator[str]:
    with file.open("rb") as stream:
        for number, line in enumerate(read_lines(stream, MAX_LINE_BYTES), 1):
            try:
                if isinstance(line, OverlongLine):
                    raise ValueError(line)
                if line and not _is_header(line):
                    Record.model_validate_json(line)
                    yield line.decode()
            except ValueError as error:
                problem = explain(error) if isinstance(error, ValidationError) else error
                raise MynahError(f"{file}, line {number}: {problem}. Nothing was taken from this file.") from None


def _is_header(line: bytes) -> bool:
    try:
        content = from_json(line)
    except ValueError as error:
        raise ValueError(f'expected JSON lines in UTF-8, such as {{"text": "..."}} ({error})') from None
    if not isinstance(content, dict) or HEADER_KEY not in content:
        return False
    if content[HEADER_KEY] not in range(1, EXPORT_VERSION + 1):
        raise ValueError(f"this export is in format {content[HEADER_KEY]}, from a newer Mynah")
    return True


@click.command()
@as_json
@click.option("--limit", default=10, type=click.IntRange(1, 1000), show_default=True, help="At most this many.")
@click.option("--explain", "why", is_flag=True, help="Show what each signal added to each score.")
@click.argument("query", nargs=-1, required=True)
def search(as_json: bool, limit: int, why: bool, query: tuple[str, ...]) -> None:
    """Show the memories that fit QUERY best. With -, read a query a line and print JSON a line."""
    with connected() as box:
        box.call("index")
        if query == ("-",):
            for line in sys.stdin:
                try:
                    click.echo(json.dumps(box.call("search", query=line, limit=limit, explain=why)))
                except MynahError as error:
                    click.echo(json.dumps({"error": str(error)}))
            return
        found = box.call("search", query=" ".join(query), limit=limit, explain=why)
    if as_json:
        click.echo(json.dumps(found))
        return
    for source in found["sources"]:
        click.echo(f"{source['at'].replace('T', ' ')}  {_printable(source['text'])}")
        if why:
            parts = "  ".join(f"{signal} {share:+.2f}" for signal, share in source["why"].items())
            click.echo(f"    {sum(source['why'].values()):.2f} = {parts}")


def _printable(text: str) -> str:
    """Stored text must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


@click.command()
def export() -> None:
    """Write everything to standard output, as JSON lines that `import` takes."""
    with connected() as box:
        page = box.call("export", after=0)
        click.echo(json.dumps({HEADER_KEY: EXPORT_VERSION}))
        while page["lines"]:
            click.echo("\n".join(page["lines"]).encode())
            page = box.call("export", after=page["after"])


@click.command()
@as_json
def status(as_json: bool) -> None:
    """Show how much is held, and how the background work stands."""
    with connected() as box:
        found = box.call("status")
    click.echo(json.dumps(found) if as_json else "\n".join(_status_lines(found)))


def _status_lines(found: Json) -> Iterator[str]:
    yield f"Memories: {found['memories']}"
    yield f"Waiting for extraction: {found['extraction']['waiting']}"
    for cause, count in found["extraction"]["failed"].items():
        yield f"Extraction failed for {count} (still found by words and meaning): {cause}"
    if (neo4j := found["neo4j"]) is None:
        yield "Graph: embedded"
    elif neo4j["failure"]:
        yield f"Graph: Neo4j is unavailable ({neo4j['failure']}), so the embedded one answers"
    else:
        yield f"Graph: Neo4j, {'up to date' if neo4j['in_step'] else 'not yet known to be up to date'}"
    if (backup := found.get("backup")) is None:
        yield "Backup: none, since backup.folder is not set"
    else:
        yield f"Backup: {backup['failure'] or ('up to date' if backup['up_to_date'] else 'not yet checked')}"
    for trouble in found["troubles"]:
        yield f"Trouble: {trouble}"
    for failure in found["blocked"]:
        yield f"Blocked: {failure}"
    for stages in found.get("turns_ms", ()):
        each = ", ".join(f"{stage} {ms}" for stage, ms in stages.items())
        yield f"Turn: {sum(stages.values())} ms from the release to the first sound ({each})"
