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


def with_what_differs(response: Response, turn: Turn) -> Response:
    """Where a reminder will ring, and where a secret can be had back."""
    changed = (*response.changed.added, *response.changed.revised) if response.changed else ()
    is_set = response.action.endswith(".set") and any(isinstance(each, Reminder) for each in changed)
    is_secret = any(each.private for each in changed) or bool(response.changed and response.changed.privacy)
    notes = turn.phrases.rings_at_the_box * is_set, turn.phrases.secrets_at_the_box * is_secret
    if not (turn.view.is_a_guests and any(notes)):
        return response
    # A question must come last.
    return replace(response, reply="").then(*notes, response.reply) if response.pending else response.then(*notes)
