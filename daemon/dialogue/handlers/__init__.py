"""The handlers: each takes a typed intent and its turn, does what was meant, and says what it did."""

from importlib import import_module
from pkgutil import iter_modules

from daemon.dialogue.handlers.people import greeted
from daemon.dialogue.turn import Outcome, Turn

for module in iter_modules(__path__):  # each registers its own
    import_module(f"{__name__}.{module.name}")


def respond(turn: Turn) -> Outcome:
    return greeted(turn) if turn.request.speaker else turn.carry_out(turn.request)
