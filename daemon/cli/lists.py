"""`mynah lists`."""

from collections.abc import Iterator

import click

from daemon.cli.access import connected
from daemon.cli.options import as_json, as_user, report
from daemon.control.results import NamedLists


@click.group()
def lists() -> None:
    """Shopping lists, and any others."""


@lists.command()
@as_json
@as_user
@click.argument("name", required=False)
def show(as_json: bool, user: str | None, name: str | None) -> None:
    """Show every list, or the one that is named."""
    with connected(user=user) as box:
        _report(as_json, box.lists(name))


@lists.command()
@as_json
@as_user
@click.argument("name")
@click.argument("items", nargs=-1, required=True)
def add(as_json: bool, user: str | None, name: str, items: tuple[str, ...]) -> None:
    """Put ITEMS on the list NAME. Put an item of several words in quotes."""
    with connected(user=user) as box:
        _report(as_json, box.add_items(name, list(items)))


@lists.command()
@as_json
@as_user
@click.argument("name")
@click.argument("items", nargs=-1, required=True)
def remove(as_json: bool, user: str | None, name: str, items: tuple[str, ...]) -> None:
    """Tick ITEMS off the list NAME."""
    with connected(user=user) as box:
        _report(as_json, box.remove_items(name, list(items)))


@lists.command()
@as_json
@as_user
@click.argument("name")
def clear(as_json: bool, user: str | None, name: str) -> None:
    """Take everything off the list NAME."""
    with connected(user=user) as box:
        _report(as_json, box.remove_items(name, None))


@lists.command()
@as_json
@as_user
@click.argument("name")
def undo(as_json: bool, user: str | None, name: str) -> None:
    """Put back what last came off the list NAME."""
    with connected(user=user) as box:
        _report(as_json, box.put_back(name))


def _report(as_json: bool, found: NamedLists) -> None:
    def lines() -> Iterator[str]:
        for each in found["lists"]:
            yield f"{each['name']}:"
            yield from (f"- {item['text']}" for item in each["items"])

    report(as_json, found, lines())
