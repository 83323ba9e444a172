"""`mynah status` and `mynah stats`."""

from collections.abc import Iterator

import click

from daemon.cli.access import connected
from daemon.cli.options import as_json, as_user, report
from daemon.control.results import Stats, Status

MONTHS_SHOWN = 12


@click.command()
@as_json
def status(as_json: bool) -> None:
    """Show how much is held, and how the background work stands."""
    with connected() as box:
        found = box.status()
    report(as_json, found, _status_lines(found))


@click.command()
@as_json
@as_user
def stats(as_json: bool, user: str | None) -> None:
    """Show how the memory has grown, what waits for the writer, and entities with suspiciously many relations."""
    with connected(user=user) as box:
        found = box.stats()
    report(as_json, found, _stats_lines(found))


def _stats_lines(found: Stats) -> Iterator[str]:
    yield "Held: " + ", ".join(f"{kind} {count:,}" for kind, count in found["counts"].items())
    yield f"Journal: {found['journal_bytes'] / 1e6:,.1f} MB"
    for month, count in list(found["growth"].items())[-MONTHS_SHOWN:]:
        yield f"Told in {month}: {count:,}"
    yield from _backlog_lines(found)
    for hub in found["hubs"]:
        yield f"Suspiciously many relations: {hub['name']} has {hub['relations']:,}"


def _backlog_lines(found: Stats | Status) -> Iterator[str]:
    yield f"Waiting for extraction: {found['extraction']['waiting']}"
    for cause, count in found["extraction"]["failed"].items():
        yield f"Extraction failed for {count} (still found by words and meaning): {cause}"


def _status_lines(found: Status) -> Iterator[str]:
    yield f"Memories: {found['memories']}"
    for part in found.get("setting_up", ()):
        yield f"Still to set up: the {part['role']} ({part['stage']}, {part['fetched_bytes'] / 1e6:,.0f} MB fetched)"
    if found["to_hear_again"] is not None:
        yield f"Waiting to be heard again: {found['to_hear_again']}"
    if found["makes_triples"]:
        yield from _backlog_lines(found)
    else:
        yield "Triples: none are made, since no language model is set"
    if (neo4j := found["neo4j"]) is None:
        yield "Graph: embedded"
    elif neo4j["failure"]:
        yield f"Graph: Neo4j is unavailable ({neo4j['failure']}), so the embedded one answers"
    else:
        yield f"Graph: Neo4j, {'up to date' if neo4j['in_step'] else 'not yet known to be up to date'}"
    backup = found["backup"]
    yield f"Backup: {backup['failure'] or ('up to date' if backup['up_to_date'] else 'not yet known to be up to date')}"
    if backup.get("on_own_disk"):
        yield "The backup is on the journal's own disk, since backup.folder is not set"
    for trouble in found["troubles"]:
        yield f"Trouble: {trouble}"
    for failure in found["blocked"]:
        yield f"Blocked: {failure}"
    for stages in found.get("turns_ms", ()):
        each = ", ".join(f"{stage} {ms}" for stage, ms in stages.items())
        yield f"Turn: {sum(stages.values())} ms from the release to the first sound ({each})"
