"""What differs for someone who talks by way of another device, and whom the box can't vouch for."""

from dataclasses import replace

from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.journal.records import Reminder
from daemon.understanding import intents


def only_at_the_box(turn: Turn) -> Response | None:
    """The refusal, for what could erase much or let someone in."""
    match turn.request.intent:
        case intents.ForgetEverything() | intents.SetClock() | intents.AboutBox(topic="pair") if turn.view.is_a_guests:
            return Response(turn.phrases.only_at_the_box, category="command")
    return None


def with_where_it_rings(response: Response, turn: Turn) -> Response:
    changed = (*response.changed.added, *response.changed.revised) if response.changed else ()
    is_set = response.action.endswith(".set") and any(isinstance(each, Reminder) for each in changed)
    if not (is_set and turn.view.is_a_guests):
        return response
    said = Response(turn.phrases.rings_at_the_box)  # a question must come last
    return replace(response, reply=said.then(response.reply).reply) if response.pending else response.then(said.reply)
