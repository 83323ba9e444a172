"""`mynah doctor`."""

import logging
import os
import sys
from collections.abc import Iterator
from typing import Any, get_args

import click

from daemon.cli import service
from daemon.cli.access import connected
from daemon.settings import Settings, load_settings
from daemon.system.egress import what_leaves
from daemon.system.home import find_home, models_folder
from models import ModelError
from models.catalogue import Model, Role, choose
from models.checksums import broken_files


@click.command()
@click.option("--speed", is_flag=True, help="Also time each engine on this machine.")
def doctor(speed: bool) -> None:
    """Check each part of the box, and say how to mend what is wrong. It plays a chime."""
    from daemon.control.diagnostics import Finding  # slow to import

    settings = load_settings(find_home().config, os.environ)
    logging.disable(logging.ERROR)  # each failure is a finding
    click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))
    with connected() as box:
        examined = box.examine()
        models = [_model(role, settings, examined["failed_models"].get(role)) for role in get_args(Role)]
        findings = [Finding(*each) for each in (*examined["findings"], *models, *_network(settings))]
        for verdict, part, seen, remedy in findings:
            click.echo(f"{verdict:5} {part}: {seen}" + (f"\n      {remedy}" if remedy else ""))
        if speed and all(verdict != "FAIL" for verdict, *_ in models):
            click.echo("\n".join(_speed_lines(box.speed(), settings.model.budget_s)))
    if any(finding.verdict == "FAIL" for finding in findings):
        sys.exit(1)


def _model(role: Role, settings: Settings, failure: str | None) -> tuple[Any, ...]:
    from daemon.app.engines import SPEECH, Engines  # slow to import

    engines = Engines(find_home(), settings)
    if role not in SPEECH and engines.is_left_out(role):
        has_preset = choose(role, settings.language, "") is not None
        return (
            "warn",
            role,
            "there is none for this language here, so its signal is left out",
            "Run `mynah setup`." * has_preset,
        )
    try:
        found, chosen = engines.path(role), choose(role, settings.language, getattr(settings.model, role))
    except ModelError as error:
        return "FAIL", role, str(error)
    folder = models_folder() / chosen.folder if isinstance(chosen, Model) else found
    if damage := ", ".join(broken_files(folder)):
        failure = f"changed since it was fetched: {damage}"
    return (
        ("FAIL", role, failure, f"If it is damaged, delete {folder} and run `mynah setup`.")
        if failure
        else ("ok", role, found)
    )


def _network(settings: Settings) -> Iterator[tuple[Any, ...]]:
    yield "ok", "leaves the box", "; ".join(what_leaves(settings)) or "nothing"
    if (page := settings.page).enabled:
        yield "ok", "page", f"served to paired browsers on {page.address}, port {page.port}, without TLS"
    if not service.follows(settings):
        yield "FAIL", "network", "the service's sandbox does not match the settings", "Run `sudo mynah set`."


def _speed_lines(times: dict[str, float], budget_s: float) -> Iterator[str]:
    yield f"Hearing a second of speech: {times['hearing_s_per_s']:.2f} s"
    if times["hearing_s_per_s"] > 1:
        yield "  That is slower than speech, so a long statement will wait. Check the cooling and the power supply."
    yield f"Making a second of speech: {times['speaking_s_per_s']:.2f} s"
    yield f"Reading a note: {times['reading_a_note_s']:.3f} s. An answer reads about five"
    yield f"The language model's second opinion: {times['second_opinion_s']:.1f} s"
    if times["second_opinion_s"] > budget_s:
        yield f"  That is over model.budget_s ({budget_s:g} s), so the box answers without it."
