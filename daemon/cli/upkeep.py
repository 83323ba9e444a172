"""`mynah set` and `mynah rebuild`."""

import os
import sys
from pathlib import Path
from typing import Any

import click
import tomlkit
from pydantic import SecretStr

from daemon.cli import service
from daemon.cli.access import connected
from daemon.cli.importing import index
from daemon.errors import MynahError
from daemon.settings import Key, Settings, keys, load_settings, variable
from daemon.system.home import find_home, give_to_owner

NEO4J_START_S = 180


@click.command("set")
@click.argument("changes", nargs=-1, metavar="[KEY=VALUE]...")
def set_(changes: tuple[str, ...]) -> None:
    """Change settings in config.toml. A VALUE of - is read from standard input.

    With sudo on an installed box, also fit the service's sandbox to the settings, and restart it.
    """
    home, given = find_home(), dict(map(_change, changes))
    settings = load_settings(home.config, {variable(key): value for key, value in given.items()})
    if given:
        _write(home.config, {key: _plain(settings, key) for key in given})
        give_to_owner(home.config, home)
    if service.is_this_home() and os.geteuid() == 0:
        service.follow(settings)
    elif given:
        click.echo("Saved. Restart Mynah if it is running" + (": sudo mynah set" if service.is_this_home() else "."))


def _change(change: str) -> tuple[Key, str]:
    name, equals, value = change.partition("=")
    if not equals:
        raise MynahError("Give each setting as KEY=VALUE, such as audio.chimes=false.")
    if (key := tuple(name.split("."))) not in keys():
        raise MynahError(f"{name} is not a setting. They are: {', '.join(map('.'.join, keys()))}.")
    return key, sys.stdin.readline().rstrip("\r\n") if value == "-" else value


def _plain(settings: Settings, key: Key) -> object:
    value: Any = settings
    for name in key:
        value = getattr(value, name)
    return value.get_secret_value() if isinstance(value, SecretStr) else value


def _write(path: Path, values: dict[Key, object]) -> None:
    """The owner's comments and layout are kept."""
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    for (*section, name), value in values.items():
        (document.setdefault(section[0], {}) if section else document)[name] = value
    partial = path.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    with open(partial, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(document.as_string())
        file.flush()
        os.fsync(file)
    partial.replace(path)


@click.command()
@click.option("--store", is_flag=True, help="Also make Neo4j's files anew, which rids them of erased text.")
def rebuild(store: bool) -> None:
    """Build the vector index and Neo4j's graph again from the journal. The box answers meanwhile."""
    if store:
        service.renew_neo4j_store()
    with connected() as box:
        neo4j = box.rebuild(NEO4J_START_S if store else 0)
        index(box)
    click.echo("The vector index is rebuilt.")
    if neo4j and neo4j["failure"]:
        raise MynahError(f"Neo4j is unavailable ({neo4j['failure']}). Its graph will be rebuilt when it returns.")
    if neo4j:
        click.echo("Neo4j's graph is rebuilt.")


@click.command()
@click.option("--reset", is_flag=True, help="Unpair every browser instead.")
def pair(reset: bool) -> None:
    """Give a code that lets one browser use the page."""
    with connected() as box:
        if reset:
            box.unpair()
        click.echo("No browser is paired now." if reset else box.pair())
