"""`mynah setup`: the only command that uses the internet."""

import os
from pathlib import Path
from typing import get_args

import click

from daemon.cli.extras import offer_pictures
from daemon.settings import load_settings
from daemon.system.home import find_home, models_folder
from models import ModelError
from models.catalogue import MAY_BE_OFF, NONE, Model, Role, choose, locate, may_be_absent

NO_VOSK = """\
Speech recognition is not set up. Typed chat works without it: mynah chat
To add it, download {url}/{file} on any machine, unzip it, and run: mynah setup --vosk FOLDER"""


@click.command()
@click.option(
    "--vosk",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Take the Vosk model from this folder.",
)
@click.option("--pictures/--no-pictures", default=None, help="Install the reader of photos and scans, or do not ask.")
def setup(vosk: Path | None, pictures: bool | None) -> None:
    """Get the models that the settings name."""
    from models.install import adopt_vosk, install  # slow to import

    settings = load_settings(find_home().config, os.environ)
    folder = models_folder()
    for role in get_args(Role):
        chosen = choose(role, settings.language, getattr(settings.model, role))
        if role in MAY_BE_OFF and getattr(settings.model, role) == NONE:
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
    offer_pictures(pictures)
    click.echo(f"The models are in {folder}")
