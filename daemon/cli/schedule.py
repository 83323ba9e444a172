"""`mynah schedule`."""

from typing import Any, get_args

import click

from daemon.cli.access import connected
from daemon.cli.options import SHORT_ID, as_json, as_user, report
from daemon.control.schedule_results import Change, Upcoming


@click.group()
def schedule() -> None:
    """Reminders, timers, alarms, the calendar's events and waiting messages."""


@schedule.command()
@as_json
@as_user
def show(as_json: bool, user: str | None) -> None:
    """Show all that is to come, the soonest first."""
    with connected(user=user) as box:
        found = box.scheduled()
    report(as_json, found, map(_line, found["scheduled"]))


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
@click.argument("to")
@click.argument("what", nargs=-1, required=True)
def message(as_json: bool, user: str | None, to: str, what: tuple[str, ...]) -> None:
    """Leave a message, which waits until TO next gives their name."""
    with connected(user=user) as box:
        done = box.leave_message(to, " ".join(what))
    report(as_json, done, [done["reply"]])


@schedule.command()
@as_json
@as_user
@click.option("--all", "all_times", is_flag=True, help="Move every time of one that repeats, and not only the next.")
@click.argument("id")
@click.argument("change", type=click.Choice(get_args(Change)))
@click.argument("words", nargs=-1)
def change(as_json: bool, user: str | None, all_times: bool, id: str, change: Any, words: tuple[str, ...]) -> None:
    """Change one. WORDS are the new time or wording, the time to add or snooze for, or the day to skip."""
    when, what = ("", " ".join(words)) if change == "reword" else (" ".join(words), "")
    with connected(user=user) as box:
        done = box.reschedule(id, change, when, what, scope="all" if all_times else None)
    report(as_json, done, [done["reply"]])


@schedule.command()
@as_json
@as_user
def undo(as_json: bool, user: str | None) -> None:
    """Take back the last change, if it was within a day. Run it again for the one before."""
    with connected(user=user) as box:
        done = box.undo_schedule()
    report(as_json, done, [done["reply"]])


def _line(entry: Upcoming) -> str:
    label = f"for {entry['to'].title()}" if "to" in entry else entry["when"]
    if entry["kind"] == "event" and entry["repetition"]:  # a reminder's time says how it repeats
        label += f" ({entry['repetition']})"
    return f"{entry['id'][:SHORT_ID]}  {entry['kind']:8}  {label}: {entry['text']}"
