"""`mynah doctor`."""

import logging
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click

from daemon.cli import bug_report, service
from daemon.cli.access import connected
from daemon.errors import MynahError, describe
from daemon.settings import Settings, load_settings
from daemon.system.egress import what_leaves
from daemon.system.home import find_home, models_folder
from models import ModelError
from models.catalogue import NONE, Model, Role, choose
from models.checksums import broken_files


@click.command()
@click.option("--speed", is_flag=True, help="Also time each engine on this machine.")
@click.option(
    "--report",
    is_flag=False,
    flag_value="mynah-report.txt",
    type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
    metavar="[FILE]",
    help="Also write a file for a bug report, with no memory or secret in it. Default: mynah-report.txt.",
)
def doctor(speed: bool, report: Path | None) -> None:
    """Check each part of the box, and say how to mend what is wrong. It plays a chime."""
    logging.disable(logging.ERROR)  # each failure is a finding
    click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))
    home, settings, lines = find_home(), None, []
    try:
        settings = load_settings(home.config, os.environ)
        for line in _examination(settings, speed):
            click.echo(line)
            lines.append(line)
    except Exception as error:  # a box that can't even be opened needs the report most
        if settings:  # an error in the settings may quote them
            lines.append(f"FAIL  doctor: {describe(error)}")
        raise
    finally:
        if report:
            _write(report, bug_report.compose(settings, lines, {"home": home.folder, "models": models_folder()}))
    if any(line.startswith("FAIL") for line in lines):
        sys.exit(1)


def _examination(settings: Settings, speed: bool) -> Iterator[str]:
    from daemon.control.diagnostics import Finding  # slow to import

    with connected() as box:
        examined = box.examine()
        models = [_model(role, settings, examined["failed_models"].get(role)) for role in get_args(Role)]
        for each in (*examined["findings"], *models, *_network(settings)):
            verdict, part, seen, remedy = Finding(*each)
            yield f"{verdict:5} {part}: {seen}" + (f"\n      {remedy}" if remedy else "")
        if speed and all(verdict != "FAIL" for verdict, *_ in models):
            yield from _speed_lines(box.speed())


def _write(report: Path, text: str) -> None:
    try:
        report.write_text(text, encoding="utf-8")
        if report.is_file():
            report.chmod(0o644)  # under sudo it is root's, and the owner must read it
    except OSError as error:
        raise MynahError(f"{report} can't be written: {error.strerror}.") from None
    click.echo(f"The report is in {report}. It holds no memories or passwords, and you can read it before you send it.")


def _model(role: Role, settings: Settings, failure: str | None) -> tuple[Any, ...]:
    from daemon.app.engines import SPEECH, Engines  # slow to import

    if role == "llm" and settings.model.llm == NONE:
        instead = "only the model server makes" if settings.server.url else "there are no"
        return "ok", role, f"none, as the settings say, so {instead} triples or suggestions"
    if role == "extractor" and not choose(role, settings.language, settings.model.choice(role)):
        return "ok", role, "none, so any triples are left to the language model"
    if role == "transcriber" and (settings.model.transcriber == NONE or not choose(role, settings.language, "")):
        return "ok", role, "none, so what is said is heard only once"
    engines = Engines(find_home(), settings)
    if role in engines.awaited:
        return "warn", role, "still to be set up", "`mynah status` says how far it has got, and `mynah setup` goes on."
    if role not in SPEECH and engines.is_left_out(role):
        has_preset = choose(role, settings.language, "") is not None
        return (
            "warn",
            role,
            "there is none for this language here, so its signal is left out",
            "Run `mynah setup`." * has_preset,
        )
    try:
        found, chosen = engines.path(role), choose(role, settings.language, settings.model.choice(role))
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
    if (wyoming := settings.wyoming).enabled:
        served = "this machine" + " and to wyoming.allow" * bool(wyoming.allow)
        yield "ok", "wyoming", f"all that is not private is served to {served}, on port {wyoming.port}, without TLS"
    if not service.follows(settings):
        yield "FAIL", "network", "the service's sandbox does not match the settings", "Run `sudo mynah set`."


def _speed_lines(times: dict[str, float]) -> Iterator[str]:
    yield f"Hearing a second of speech: {times['hearing_s_per_s']:.2f} s"
    if times["hearing_s_per_s"] > 1:
        yield "  That is slower than speech, so a long statement will wait. Check the cooling and the power supply."
    yield f"Making a second of speech: {times['speaking_s_per_s']:.2f} s"
    yield f"Reading a note: {times['reading_a_note_s']:.3f} s. An answer reads about a dozen"
