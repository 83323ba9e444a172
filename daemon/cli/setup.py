"""`mynah setup`: the only command that uses the internet."""

import os
import sys
from pathlib import Path
from typing import get_args

import click

from daemon.cli import extras
from daemon.errors import MynahError
from daemon.settings import Settings, load_settings
from daemon.system.home import find_home, models_folder
from models import ModelError
from models.catalogue import MAY_BE_OFF, NONE, ON_LLAMA_CPP, Model, Role, choose, locate, may_be_absent
from models.locks import locked
from models.postponed import SLOW, Postponed, Stage

QUICK = tuple(role for role in get_args(Role) if role not in SLOW)
NO_VOSK = """\
Speech recognition is not set up. Typed chat works without it: mynah chat
To add it, download {url}/{file} on any machine, unzip it, and run: mynah setup --vosk FOLDER"""


class _BusyError(Exception):
    """Another set-up is at work, and this one need not wait for it."""


@click.command()
@click.option(
    "--vosk",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Take the Vosk model from this folder.",
)
@click.option("--pictures/--no-pictures", default=None, help="Install the reader of photos and scans, or do not ask.")
@click.option("--quick", is_flag=True, help="Put off the language model and the second hearing until the next set-up.")
def setup(vosk: Path | None, pictures: bool | None, quick: bool) -> None:
    """Get the models that the settings name."""
    settings = load_settings(find_home().config, os.environ)
    folder = models_folder()

    def on_busy() -> None:
        if quick and not (vosk or pictures) and _can_start(settings, folder):
            raise _BusyError  # the last quick start's slow parts must not hold up this one
        click.echo("Another set-up is at work. Waiting for it to finish")

    try:
        # Set-ups with different model folders may share an environment, which pip changes.
        with locked(Path(sys.prefix), on_busy), locked(folder, on_busy):
            for role in QUICK:
                _get(role, settings, folder, vosk)
            extras.offer_pictures(pictures)
            if not quick:
                _get_slow_parts(settings, folder)
    except _BusyError:
        click.echo("Another set-up is at work. Going on with the models that are here")
    if quick:
        _put_off_slow_parts(settings, folder)
    click.echo(f"The models are in {folder}")


def _can_start(settings: Settings, folder: Path) -> bool:
    """Typed chat needs no recognizer."""
    needed = (_chosen(role, settings) for role in QUICK if role != "recognizer")
    return not any(_is_missing(chosen, folder) and not may_be_absent(chosen, settings.language) for chosen in needed)


def _is_missing(chosen: Model | Path | None, folder: Path) -> bool:
    return isinstance(chosen, Model) and not (folder / chosen.folder).exists()


def _put_off_slow_parts(settings: Settings, folder: Path) -> None:
    postponed = Postponed(folder)
    for role in SLOW:
        if not (_is_missing(_chosen(role, settings), folder) or _lacks_its_engine(role, settings)):
            postponed.clear(role)
            _get(role, settings, folder)
            continue
        if role not in postponed.roles():
            postponed.mark(role, "waiting", "")
        click.echo(f"{role}: put off. `mynah status` says how far it has got")


def _get_slow_parts(settings: Settings, folder: Path) -> None:
    """One that was put off keeps its mark until it is whole, so that the box goes on without it."""
    postponed = Postponed(folder)

    def report(role: Role, stage: Stage) -> None:
        if role in postponed.roles():
            chosen = _chosen(role, settings)
            postponed.mark(role, stage, chosen.name if isinstance(chosen, Model) else "")

    for role in SLOW:
        try:
            if _lacks_its_engine(role, settings):
                report(role, "compiling")
                extras.build_llama_cpp()
            report(role, "fetching")
            if _get(role, settings, folder):
                postponed.clear(role)
        finally:
            report(role, "failed")
    if left := postponed.roles():
        raise MynahError(f"Set-up is not finished: the {' and the '.join(left)} could not be had.")


def _chosen(role: Role, settings: Settings) -> Model | Path | None:
    return choose(role, settings.language, settings.model.choice(role))


def _lacks_its_engine(role: Role, settings: Settings) -> bool:
    return role in ON_LLAMA_CPP and _chosen(role, settings) is not None and not extras.has_llama_cpp()


def _get(role: Role, settings: Settings, folder: Path, vosk: Path | None = None) -> bool:
    """False if the box must go on without it."""
    from models.install import adopt_vosk, install  # slow to import

    chosen = _chosen(role, settings)
    if role in MAY_BE_OFF and settings.model.choice(role) == NONE:
        click.echo(f"{role}: none, as the settings say")
    elif chosen is None:
        click.echo(f"{role}: there is none for this language, so its signal is left out")
    elif not isinstance(chosen, Model):
        click.echo(f"{role}: using {locate(chosen, folder)}, as the settings say")
    elif role == "recognizer" and vosk:
        adopt_vosk(chosen, vosk, folder)
        click.echo(f"{chosen.name}: from {vosk}")
    else:
        if not chosen.measured:
            click.echo(f"{chosen.name} is unmeasured: the figures in the docs do not hold for it")
        try:
            install(chosen, folder, click.echo)
        except ModelError:
            if role == "recognizer":
                click.echo(NO_VOSK.format(url=chosen.sources[0].url, file=next(iter(chosen.sources[0].files))))
            elif may_be_absent(chosen, settings.language):
                click.echo(f"Going on without the {role}. Run `mynah setup` again to try once more.")
            else:
                raise
            return False
    return True
