"""The `mynah` command."""

import sys
from typing import Any

import click

from audio import AudioError
from daemon.cli import (
    backups,
    chat,
    doctor,
    exporting,
    importing,
    lists,
    mcp,
    memories,
    schedule,
    setup,
    status,
    upkeep,
    voice,
)
from daemon.errors import MynahError
from daemon.system.logs import start_logging
from models import ModelError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # as after `mynah list | head`. Click ends quietly
            raise
        except (MynahError, AudioError, ModelError, OSError) as error:
            click.echo(f"mynah: {error}", err=True)
            sys.exit(1)


@click.group(
    cls=Commands,
    commands=[
        setup.setup,
        voice.run,
        voice.talk,
        chat.chat,
        mcp.mcp,
        importing.import_,
        memories.search,
        memories.list_,
        memories.show,
        memories.correct,
        memories.forget,
        memories.entity,
        lists.lists,
        schedule.schedule,
        exporting.export,
        status.status,
        status.stats,
        upkeep.pair,
        backups.backup,
        backups.restore,
        upkeep.rebuild,
        upkeep.set_,
        doctor.doctor,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mynah-voice")
def mynah() -> None:
    """A box with one button that remembers what you tell it."""


def main() -> None:
    start_logging()
    mynah()
