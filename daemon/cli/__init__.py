"""The `mynah` command."""

import logging
import sys

import click

from audio import AudioError
from daemon.cli import backups, chat, doctor, memories, setup, voice
from daemon.errors import MynahError
from models import ModelError


@click.group(
    commands=[
        setup.setup,
        voice.run,
        voice.talk,
        chat.chat,
        memories.import_,
        memories.search,
        memories.export,
        memories.status,
        backups.backup,
        backups.restore,
        doctor.doctor,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="mynah-voice")
def mynah() -> None:
    """A box with one button that remembers what you tell it."""


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(levelname)s: %(message)s")
    try:
        mynah()
    except (MynahError, AudioError, ModelError, OSError) as error:
        sys.exit(f"mynah: {error}")
