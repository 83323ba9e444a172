"""`mynah run` and `mynah talk`."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

import click

from audio import AudioError
from daemon.appliance.events import Events, Shutdown, State
from daemon.appliance.notify import notify
from daemon.appliance.watchdog import Watchdog
from daemon.cli.access import owning, serving_others
from daemon.cli.chat import converse
from daemon.cli.options import as_user
from models import ModelError

if TYPE_CHECKING:
    from daemon.appliance.terminal import Terminal
    from daemon.cli.parts import Parts

FAULT_SHOWN_S = 3


@click.command()
def run() -> None:
    """Run the box: the button, the light, the microphone and the speaker."""
    from daemon.appliance.panel import route_signals

    events = Events()
    route_signals(events)  # first, since a press would otherwise kill the process as it starts
    with owning() as parts:
        run_box(parts, events)


@click.command()
@as_user
def talk(user: str | None) -> None:
    """Run the box in this terminal, with the space bar for a button. Typed, if it can't hear or speak."""
    from daemon.appliance.panel import route_signals
    from daemon.appliance.terminal import Terminal

    with owning() as parts:
        obstacle = _obstacle_to_speech(parts) if sys.stdin.isatty() else "The input is not a terminal."
        if obstacle is None:
            events = Events()
            route_signals(events)
            with closing(Terminal(events)) as terminal:
                run_box(parts, events, terminal, user)
            return
    click.echo(f"{obstacle} Going on with typed chat.", err=True)
    converse(user)


def run_box(parts: "Parts", events: Events, terminal: "Terminal | None" = None, user: str | None = None) -> None:
    from audio.cards import Cards
    from daemon.appliance.machine import Machine
    from daemon.appliance.panel import Panel
    from daemon.appliance.replier import Replier
    from daemon.control.examination import Hardware

    sound = parts.settings.audio
    parts.on_real_time = parts.engines.forgiving = True
    os.chdir(parts.home.folder)  # lgpio writes into the working directory
    with ExitStack() as stack:
        panel = stack.enter_context(closing(Panel(parts.settings.pins, events)))
        lights: list[Callable[[State], None]] = [panel.show, *([terminal.show] if terminal else [])]

        def show(state: State) -> None:
            if state is not State.STARTING:  # READY=1 is the first message
                notify(f"STATUS={state.value}")
            for light in lights:
                light(state)

        show(State.STARTING)
        try:
            parts.recover()
            writer, recognizer = parts.start(), parts.recognizer
            replier = Replier(
                events,
                parts.dialogue(user=user),
                parts.ringing,
                parts.voice,
                parts.manner,
                parts.language,
                sound.chimes,
                parts.turn_times,
            )
            replier.notices = parts.notices.due
            stack.callback(replier.close)
            if terminal:
                replier.on_reply = terminal.show_reply
            cards = stack.enter_context(closing(Cards(sound.input, sound.output)))
            parts.hardware = Hardware(panel, cards)
            stack.enter_context(serving_others(parts))
            if parts.settings.page.enabled:
                from daemon.control.page.server import serving_page  # slow to import

                stack.enter_context(serving_page(parts, parts.settings.page))
            if not _stop_was_asked(events):
                phrases = parts.language.phrases
                machine = Machine(events, cards, recognizer, replier, writer.giving_way, show, phrases, sound)
                notify("READY=1")
                machine.run(Watchdog({"writer": lambda: writer.busy_since, "reply": lambda: replier.busy_since}).tick)
        except Exception:
            show(State.FAULT)
            time.sleep(FAULT_SHOWN_S)  # the light goes out with the process
            raise


def _stop_was_asked(events: Events) -> bool:
    """Empties the queue: presses made while the box was starting were not heard."""
    return any([isinstance(events.get(), Shutdown) for _ in range(events.qsize())])  # noqa: C419


def _obstacle_to_speech(parts: "Parts") -> str | None:
    from audio.devices import Device

    try:
        Device("input", parts.settings.audio.input, lambda *_: None).close()
        Device("output", parts.settings.audio.output, lambda *_: None).close()
        _ = parts.recognizer, parts.voice
    except (AudioError, ModelError) as error:
        return str(error)
    return None
