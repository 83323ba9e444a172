"""The `mynah` command."""

import sys
from pkgutil import resolve_name
from typing import Any

import click

from audio import AudioError
from daemon.errors import MynahError
from daemon.system.logs import start_logging
from models import ModelError

# Each is imported only when it is run, so that a short command starts quickly.
COMMANDS = {
    "backup": "backups:backup",
    "chat": "chat:chat",
    "correct": "memories:correct",
    "doctor": "doctor:doctor",
    "entity": "memories:entity",
    "export": "exporting:export",
    "forget": "memories:forget",
    "import": "importing:import_",
    "list": "memories:list_",
    "lists": "lists:lists",
    "mcp": "mcp:mcp",
    "pair": "upkeep:pair",
    "rebuild": "upkeep:rebuild",
    "restore": "backups:restore",
    "run": "voice:run",
    "schedule": "schedule:schedule",
    "search": "memories:search",
    "set": "upkeep:set_",
    "setup": "setup:setup",
    "show": "memories:show",
    "stats": "status:stats",
    "status": "status:status",
    "talk": "voice:talk",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"{__name__}.{COMMANDS[cmd_name]}") if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # as after `mynah list | head`. Click ends quietly
            raise
        except (MynahError, AudioError, ModelError, OSError) as error:
            click.echo(f"mynah: {error}", err=True)
            sys.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mynah-voice")
def mynah() -> None:
    """A box with one button that remembers what you tell it."""


def main() -> None:
    start_logging()
    mynah()
