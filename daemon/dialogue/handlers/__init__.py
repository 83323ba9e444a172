"""The handlers: each takes a typed intent and its turn, does what was meant, and says what it did."""

from importlib import import_module
from pkgutil import iter_modules

from daemon.dialogue.grounding import checked
from daemon.dialogue.handlers.claims import or_a_claim
from daemon.dialogue.handlers.deeds import tells_of_a_dose
from daemon.dialogue.handlers.ellipses import takes_a_deed_back
from daemon.dialogue.handlers.guests import only_at_the_box, with_what_differs
from daemon.dialogue.handlers.people import greeted
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.understanding.intents import Agree, ClearList, Correct, GoOn, Scrap, Tell, Undo

for module in iter_modules(__path__):  # each registers its own
    import_module(f"{__name__}.{module.name}")


def respond(turn: Turn) -> Response:
    return checked(only_at_the_box(turn) or with_what_differs(_respond(turn), turn), turn.request.text, turn.view)


def _respond(turn: Turn) -> Response:
    if turn.context.reading and turn.language.papers.asks_to_read_on(turn.request.text):
        return turn.instead(GoOn())
    if isinstance(turn.request.intent, Agree | Correct | Scrap | Undo) and takes_a_deed_back(turn):
        return turn.instead(Tell())
    may_be_doses = isinstance(turn.request.intent, ClearList) and turn.language.speaks_of_medicine(turn.request.text)
    if may_be_doses and tells_of_a_dose(turn, as_done=False):  # "I gave everything but the warfarin"
        return turn.instead(Tell())
    return or_a_claim(greeted(turn) if turn.request.speaker else turn.carry_out(turn.request), turn)
