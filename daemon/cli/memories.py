"""`mynah search`, `list`, `show`, `correct`, `forget` and `entity`."""

import json
import sys
from collections.abc import Iterator

import click

from daemon.cli.access import connected
from daemon.cli.options import SHORT_ID, as_json, as_user, report
from daemon.control.results import Entry, Renamed, Source, Sources
from daemon.errors import MynahError
from daemon.journal.records import Kind

PAGE = 1000


@click.command()
@as_json
@as_user
@click.option("--limit", default=10, type=click.IntRange(1, 1000), show_default=True, help="At most this many.")
@click.option("--explain", "why", is_flag=True, help="Show what each signal added to each score.")
@click.argument("query", nargs=-1, required=True)
def search(as_json: bool, user: str | None, limit: int, why: bool, query: tuple[str, ...]) -> None:
    """Show the facts and passages that fit QUERY best. With -, read a query a line and print JSON a line."""
    with connected(user=user) as box:
        box.index()
        if query == ("-",):
            for line in sys.stdin:
                try:
                    click.echo(json.dumps(box.search(query=line, limit=limit, explain=why)))
                except MynahError as error:
                    click.echo(json.dumps({"error": str(error)}))
            return
        found = box.search(query=" ".join(query), limit=limit, explain=why)
    report(as_json, found, _found_lines(found))


@click.command("list")
@as_json
@as_user
@click.option("--kind", type=click.Choice([kind.value for kind in Kind]), default="fact", show_default=True)
@click.option("--limit", type=click.IntRange(1), help="At most this many.")
def list_(as_json: bool, user: str | None, kind: str, limit: int | None) -> None:
    """Show what is held, the newest first."""
    held: list[Entry] = []
    with connected(user=user) as box:
        while len(held) != limit:
            wanted = min(PAGE, limit - len(held)) if limit else PAGE
            held += (page := box.memories(Kind(kind), limit=wanted, skip=len(held))["memories"])
            if len(page) < wanted:
                break
    report(as_json, {"memories": held}, map(_line, held))


@click.command()
@as_json
@as_user
@click.argument("id")
def show(as_json: bool, user: str | None, id: str) -> None:
    """Show one memory, with its triples and its other wordings. The start of an ID is enough."""
    with connected(user=user) as box:
        shown = box.show(id)
    triples = (f"  triple: {' | '.join(triple)}" for triple in shown["triples"])
    heard = (f"  heard: {text}" for text in shown["transcripts"])
    doubts = (f"  in doubt: {doubt['words']}" for doubt in shown["doubts"])
    others = (f"  {'before' if each['replaced_by'] else 'now'}: {_line(each)}" for each in shown["history"])
    report(as_json, shown, [_line(shown), *heard, *doubts, *triples, *others, *(shown["read_as"] or "").splitlines()])


@click.command()
@as_json
@as_user
@click.argument("id")
@click.argument("text", nargs=-1, required=True)
def correct(as_json: bool, user: str | None, id: str, text: tuple[str, ...]) -> None:
    """Give new words to a fact, or to a document that was read from a picture. With - they come from standard input."""
    from daemon.cli.importing import index  # these are slow to import
    from daemon.documents.decoding import decoded
    from daemon.documents.reading import MAX_FILE_BYTES

    words = decoded(sys.stdin.buffer.read(MAX_FILE_BYTES)) if text == ("-",) else " ".join(text)
    with connected(user=user) as box:
        if box.show(id)["kind"] == "document":
            new: Entry = box.show(box.correct_document(id, words))
            index(box)
        else:
            new = box.correct(id, text=words)
    report(as_json, new, [_line(new)])


@click.command()
@as_json
@as_user
@click.option("--everything", is_flag=True, help="Erase all that anyone has told it, and every document.")
@click.option("--confirm", type=int, metavar="N", help="For --everything: how many memories that is.")
@click.argument("ids", nargs=-1)
def forget(as_json: bool, user: str | None, everything: bool, confirm: int | None, ids: tuple[str, ...]) -> None:
    """Erase memories or documents at once, from the backups too. It can't be undone."""
    if everything == bool(ids):
        raise click.UsageError("Give either some ids, from `mynah list`, or --everything.")
    with connected(user=user) as box:
        if (done := box.forget_everything(confirm) if everything else box.forget(list(ids))) is None:
            held = box.count_everything()
            raise MynahError(f"Nothing was erased. To erase all {held} memories for good, add --confirm {held}")
    later = (f"Not yet from {place}. That follows by itself while Mynah runs." for place in done["not_yet_from"])
    never = (
        f"The words may stay in {place}, which Mynah can't erase from. See docs/owning.md."
        for place in done.get("beyond_reach", ())
    )
    report(as_json, done, [f"Erased: {done['erased']}", *later, *never])


@click.group()
def entity() -> None:
    """The people and things in the graph."""


@entity.command("list")
@as_json
@as_user
@click.option("--limit", default=50, type=click.IntRange(1, 1000), show_default=True, help="At most this many.")
def list_entities(as_json: bool, user: str | None, limit: int) -> None:
    """Show how many relations each has, the most first, and how many statements mention it."""
    with connected(user=user) as box:
        found = box.entities(limit=limit)
    report(
        as_json, found, (f"{each['relations']:6} {each['statements']:6}  {each['name']}" for each in found["entities"])
    )


@entity.command()
@as_json
@as_user
@click.argument("old")
@click.argument("new")
def rename(as_json: bool, user: str | None, old: str, new: str) -> None:
    """Call OLD by a name that is not yet in use. A question may then use either."""
    _rename(as_json, user, old=old, new=new, merging=False)


@entity.command()
@as_json
@as_user
@click.argument("old")
@click.argument("new")
def merge(as_json: bool, user: str | None, old: str, new: str) -> None:
    """Make OLD a part of NEW. A question may then use either name."""
    _rename(as_json, user, old=old, new=new, merging=True)


@entity.command()
@as_json
@as_user
@click.argument("old")
@click.argument("new")
@click.argument("ids", nargs=-1, required=True)
def split(as_json: bool, user: str | None, old: str, new: str, ids: tuple[str, ...]) -> None:
    """In the memories with these IDS, OLD is someone or something else, to be called NEW."""
    with connected(user=user) as box:
        _report_renamed(as_json, box.split(old, new, list(ids)))


def _rename(as_json: bool, user: str | None, old: str, new: str, *, merging: bool) -> None:
    with connected(user=user) as box:
        _report_renamed(as_json, box.rename(old, new, merging))


def _report_renamed(as_json: bool, done: Renamed) -> None:
    report(as_json, done, [f"It is {done['name']} now, in {done['memories']} memories."])


def _line(memory: Source) -> str:
    notes = [memory.get(key) for key in ("person", "document", "list_name")]
    notes += [memory.get("private") and "private", (due := memory.get("due")) and f"due {str(due).replace('T', ' ')}"]
    notes.append((until := memory.get("until")) and f"until {str(until).replace('T', ' ')}")
    besides = ", ".join(map(str, filter(None, notes)))
    return f"{memory['id'][:SHORT_ID]}  {memory['at'].replace('T', ' ')}  {memory['text']}" + (
        besides and f"  ({besides})"
    )


def _found_lines(found: Sources) -> Iterator[str]:
    for source in found["sources"]:
        yield _line(source)
        if why := source.get("why"):
            yield f"    {sum(why.values()):.2f} = " + "  ".join(
                f"{signal} {share:+.2f}" for signal, share in why.items()
            )
