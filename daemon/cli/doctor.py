"""`mynah doctor`."""

import os
import sys
from collections.abc import Iterator
from typing import get_args

import click

from daemon.cli.access import connected
from daemon.control import Json
from daemon.home import find_home, models_folder
from daemon.settings import load_settings
from models import ModelError
from models.catalogue import Role, choose, locate


@click.command()
@click.option("--speed", is_flag=True, help="Also time each engine on this machine.")
def doctor(speed: bool) -> None:
    """Check that each model is in place."""
    settings, all_there = load_settings(find_home().config, os.environ), True
    for role in get_args(Role):
        try:
            found = locate(choose(role, settings.language, getattr(settings.model, role)), models_folder())
            click.echo(f"ok    {role}: {found}")
        except ModelError as error:
            click.echo(f"FAIL  {error}")
            all_there = False
    if not all_there:
        sys.exit(1)
    if speed:
        with connected() as box:
            click.echo("\n".join(_speed_lines(box.call("speed"), settings.model.budget_s)))


def _speed_lines(times: Json, budget_s: float) -> Iterator[str]:
    yield f"Hearing a second of speech: {times['hearing_s_per_s']:.2f} s"
    if times["hearing_s_per_s"] > 1:
        yield "  That is slower than speech, so a long statement will wait. Check the cooling and the power supply."
    yield f"Making a second of speech: {times['speaking_s_per_s']:.2f} s"
    yield f"Reading a note: {times['reading_a_note_s']:.3f} s. An answer reads about five"
    yield f"The language model's second opinion: {times['second_opinion_s']:.1f} s"
    if times["second_opinion_s"] > budget_s:
        yield f"  That is over model.budget_s ({budget_s:g} s), so the box answers without it."
