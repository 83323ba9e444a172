"""Offers the reader of pictures, which is too large to give to everyone."""

import subprocess
import sys
from importlib.metadata import requires

import click

from daemon.errors import MynahError
from daemon.memory.documents.reading import reads_pictures

OFFER = "Read photos and scanned PDFs too? That takes 270 MB more"


def offer_pictures(wanted: bool | None) -> None:
    """With None it asks, if anyone is there to answer."""
    if reads_pictures():
        click.echo("pictures: the reader is installed")
    elif wanted or (wanted is None and sys.stdin.isatty() and sys.stdout.isatty() and click.confirm(OFFER)):
        if subprocess.run([sys.executable, "-m", "pip", "install", *packages_for_pictures()]).returncode:
            raise MynahError("pip could not install the reader of pictures. It is Mynah's extra named pictures.")
        click.echo("pictures: the reader is installed")
    else:
        click.echo("pictures: photos and scans are not read. To add that, run: mynah setup --pictures")


def packages_for_pictures() -> list[str]:
    """Not the extra by its name, for which pip would look for Mynah itself in an index."""
    needs = (need.partition(";") for need in requires("mynah-voice") or [])
    return [package.strip() for package, _, marker in needs if "pictures" in marker]
