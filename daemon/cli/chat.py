"""`mynah chat`: the dialogue, typed or scripted."""

import base64
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import click
from pydantic import BaseModel, ValidationError, model_validator

from daemon.cli.access import connected
from daemon.cli.options import as_user, printable
from daemon.control import explain
from daemon.control.lines import OverlongLine, read_lines
from daemon.errors import MynahError
from daemon.journal.local_time import LocalTime

if TYPE_CHECKING:
    from daemon.control.session import Session

MAX_REQUEST_BYTES = 1 << 16
MAX_CLIP_BYTES = 64 << 20


class ChatLine(BaseModel, extra="forbid"):
    say: str | None = None
    audio: Path | None = None
    settle: Literal[True] | None = None
    at: LocalTime | None = None

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if [self.say, self.audio, self.settle].count(None) != 2:
            raise ValueError('a request needs exactly one of "say", "audio" and "settle"')
        return self


@click.command()
@click.option("--jsonl", is_flag=True, help="Read one JSON request a line, and write one JSON response a line.")
@click.option("--explain", "why", is_flag=True, help="With --jsonl, add the answers that were considered.")
@as_user
def chat(jsonl: bool, why: bool, user: str | None) -> None:
    """Tell and ask by typing."""
    if not jsonl:
        converse(user)
        return
    with connected(converse=True, user=user) as box:
        for line in read_lines(sys.stdin.buffer, MAX_REQUEST_BYTES):
            click.echo(json.dumps(_respond(box, line, why)))


def converse(user: str | None = None) -> None:
    prompt = "> " if sys.stdin.isatty() else ""
    with connected(converse=True, user=user) as box:
        if prompt:
            import readline  # noqa: F401  (gives `input` line editing)

            click.echo("Tell me something to remember, or ask. Ctrl-D quits.")
        while True:
            try:
                if said := input(prompt).strip():
                    click.echo(printable(box.say(said)["reply"]))
            except (MynahError, UnicodeDecodeError) as error:
                click.echo(f"mynah: {error}", err=True)
            except (EOFError, KeyboardInterrupt):
                return


def _respond(box: "Session", line: bytes | OverlongLine, why: bool) -> object:
    if isinstance(line, OverlongLine):
        return {"error": str(line)}
    try:
        request = ChatLine.model_validate_json(line)
        if request.audio is not None:
            return box.hear(_encoded(request.audio), request.at, why)
        if request.settle:
            return box.settle(request.at)
        return box.say(say=request.say or "", at=request.at, explain=why)
    except ValidationError as invalid:
        return {"error": explain(invalid)}
    except MynahError as error:
        return {"error": str(error)}


def _encoded(clip: Path) -> bytes:
    """Read here, not by the daemon, whose sandbox hides the user's files."""
    try:
        if not clip.is_file():
            raise MynahError(f"There is no file {clip}.")
        if clip.stat().st_size > MAX_CLIP_BYTES:
            raise MynahError(f"{clip} is larger than the limit of {MAX_CLIP_BYTES >> 20} MB.")
        return base64.b64encode(clip.read_bytes())
    except OSError as error:
        raise MynahError(f"The clip can't be read: {error.strerror}.") from None
