"""`mynah schedule`."""

from typing import Any

import click

from daemon.cli.access import connected
from daemon.cli.options import SHORT_ID, as_json, as_user, report


@click.group()
def schedule() -> None:
    """Reminders, timers, alarms and the calendar's events."""


@schedule.command()
@as_json
@as_user
def show(as_json: bool, user: str | None) -> None:
    """Show all that is to come, the soonest first."""
    with connected(user=user) as box:
        found = box.scheduled()
    report(
        as_json, found, (f"{e['id'][:SHORT_ID]}  {e['kind']:8}  {e['when']}: {e['text']}" for e in found["scheduled"])
    )


@schedule.command()
@as_json
@as_user
@click.option(
    "--kind", type=click.Choice(["reminder", "timer", "alarm", "event"]), default="reminder", show_default=True
)
@click.argument("when")
@click.argument("what", nargs=-1)
def add(as_json: bool, user: str | None, kind: Any, when: str, what: tuple[str, ...]) -> None:
    """Set one. WHEN is in words, such as "every weekday at 8am"."""
    with connected(user=user) as box:
        done = box.schedule(kind, when, " ".join(what))
    report(as_json, done, [done["reply"]])


@schedule.command()
@as_json
@as_user
@click.argument("id")
@click.argument("change", type=click.Choice(["move", "skip", "done", "cancel", "pause", "resume"]))
@click.argument("when", nargs=-1)
def change(as_json: bool, user: str | None, id: str, change: Any, when: tuple[str, ...]) -> None:
    """Change one. WHEN is the new time for a move, or the day to skip if it is not the next."""
    with connected(user=user) as box:
        done = box.reschedule(id, change, " ".join(when))
    report(as_json, done, [done["reply"]])
