"""`mynah run` and `mynah talk`."""

import gc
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
from daemon.system import board
from daemon.system.power import PowerWatch
from models import ModelError

if TYPE_CHECKING:
    from daemon.app import App
    from daemon.appliance.terminal import Terminal
    from daemon.appliance.welcome import Welcome
    from daemon.control.session import Session

FAULT_SHOWN_S = 3
SWITCH_S = 0.001  # a thread that comes back from a model or a card waits up to this long for the interpreter


@click.command()
def run() -> None:
    """Run the box: the button, the light, the microphone and the speaker."""
    from daemon.appliance.panel import route_signals

    events = Events()
    route_signals(events)  # first, since a press would otherwise kill the process as it starts
    with owning() as app:
        run_box(app, events, may_welcome=True)


@click.command()
@as_user
def talk(user: str | None) -> None:
    """Run the box in this terminal, with the space bar for a button. Typed, if it can't hear or speak."""
    from daemon.appliance.panel import route_signals
    from daemon.appliance.terminal import Terminal

    with owning() as app:
        obstacle = _obstacle_to_speech(app) if sys.stdin.isatty() else "The input is not a terminal."
        if obstacle is None:
            events = Events()
            route_signals(events)
            with closing(Terminal(events)) as terminal:
                run_box(app, events, terminal, user)
            return
    click.echo(f"{obstacle} Going on with typed chat.", err=True)
    converse(user)


def run_box(
    app: "App",
    events: Events,
    terminal: "Terminal | None" = None,
    user: str | None = None,
    *,
    may_welcome: bool = False,
) -> None:
    from audio.cards import Cards
    from daemon.appliance.machine import Machine
    from daemon.appliance.panel import Hardware, Panel
    from daemon.appliance.replier import Replier
    from daemon.journal.view import Viewer

    sound = app.settings.audio
    app.become_the_box()
    os.chdir(app.home.folder)  # a back end for the pins may write into the working directory
    with ExitStack() as stack:
        panel = stack.enter_context(closing(Panel(app.settings.pins, events)))
        lights: list[Callable[[State], None]] = [panel.show, *([terminal.show] if terminal else [])]

        def show(state: State) -> None:
            if state is not State.STARTING:  # READY=1 is the first message
                notify(f"STATUS={state.value}")
            for light in lights:
                light(state)

        show(State.STARTING)
        try:
            writer, recognizer = app.start(), app.engines.recognizer
            replier = Replier(
                events,
                app.dialogue(viewer=Viewer(user)),
                app.storage.scheduler,
                app.engines.voice,
                app.voice_settings,
                app.language,
                sound.chimes,
                app.turn_times,
            )
            replier.notices = app.notices.due
            replier.welcome = _welcome(app) if may_welcome else None
            stack.callback(replier.close)
            if terminal:
                replier.on_reply = terminal.show_reply
            cards = stack.enter_context(closing(Cards(sound.input, sound.output)))
            app.hardware = Hardware(panel, cards)
            stack.enter_context(serving_others(app))
            if app.settings.page.enabled:
                from daemon.page.server import serving_page  # slow to import

                stack.enter_context(serving_page(app, app.settings.page))
            if app.settings.wyoming.enabled:
                from daemon.bridges.wyoming import serving_wyoming  # slow to import

                stack.enter_context(serving_wyoming(app.settings.wyoming, app.language.code, lambda: _guest(app)))
            if not _stop_was_asked(events):
                phrases = app.language.phrases
                machine = Machine(events, cards, recognizer, replier, writer.giving_way, show, phrases, sound)
                gc.freeze()  # so that no collection in a turn goes through all that was loaded
                sys.setswitchinterval(SWITCH_S)
                notify("READY=1")
                watchdog = Watchdog({"writer": lambda: writer.busy_since, "reply": lambda: replier.busy_since})
                machine.run(watchdog.tick, PowerWatch(app.home.sagged).look)
        except Exception:
            show(State.FAULT)
            time.sleep(FAULT_SHOWN_S)  # the light goes out with the process
            raise


def _guest(app: "App") -> "Session":
    from daemon.control.session import Session

    (session := Session(app)).be_a_guest()
    return session


def _welcome(app: "App") -> "Welcome | None":
    """Not on a desktop, where a script that drives the daemon expects its first turn to be an ordinary one."""
    from daemon.appliance.welcome import Welcome

    can_talk = app.engines.voice and app.engines.recognizer
    if app.settings.welcome and board.is_raspberry_pi() and can_talk and not app.storage.lost_journal:
        return Welcome(app.home, app.journal, app.clock, app.language.phrases)
    return None


def _stop_was_asked(events: Events) -> bool:
    """Empties the queue: presses made while the box was starting were not heard."""
    return any([isinstance(events.get(), Shutdown) for _ in range(events.qsize())])  # noqa: C419


def _obstacle_to_speech(app: "App") -> str | None:
    from audio.devices import Device

    try:
        Device("input", app.settings.audio.input, lambda *_: None).close()
        Device("output", app.settings.audio.output, lambda *_: None).close()
        _ = app.engines.recognizer, app.engines.voice
    except (AudioError, ModelError) as error:
        return str(error)
    return None
