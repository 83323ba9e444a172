"""Secrets that were told with no name. Whoever asks for one may claim it, and until then hears none of it."""

from collections.abc import Sequence
from dataclasses import replace

from daemon.dialogue.context import Claim
from daemon.dialogue.handlers.forgetting import fitting_facts
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.journal.records import UNCLAIMED, Item, Memory, Reminder
from daemon.timeline.wording import near_day
from daemon.understanding import intents


def or_a_claim(response: Response, turn: Turn) -> Response:
    """For a request that came to nothing sure: if such a secret would meet it, the box asks whose that is."""
    if response.known or response.changed or turn.context.speaker == UNCLAIMED or turn.view.is_a_guests:
        return response
    unclaimed = {memory.id: memory for memory in turn.box.journal.all.unclaimed()}
    meant = _meant(list(unclaimed.values()), replace(turn, scope=turn.scope_of(UNCLAIMED))) if unclaimed else ()
    if not (secrets := tuple(unclaimed[memory.id] for memory in meant if memory.id in unclaimed)):
        return response
    question = turn.phrases.was_that_you.format(day=near_day(secrets[0].at.date(), turn.at.date(), turn.language))
    return Response(question, action=response.action, pending=Claim(turn.request, secrets))


def _meant(unclaimed: list[Memory], turn: Turn) -> Sequence[Memory]:
    """What the request would reach, had their owner made it."""
    named = turn.language.statements.bridging_terms(turn.request.text)
    sharing = [each for each in unclaimed if named.intersection(turn.language.tokens.terms(each.text))]
    match turn.request.intent:
        case intents.Ask(core=core):
            found = turn.scope.answerer.answer(turn.box.readings.question(core, turn.at), [], turn.at)
            return found.sources if found.known else [each for each in found.sources if each in sharing]
        case intents.Forget(about=about) | intents.Play(about=about) if about:
            return fitting_facts(about, turn)[:1] or sharing
        case intents.Overview() | intents.Cancel():
            return sharing
        case intents.ListScheduled():
            return [each for each in unclaimed if isinstance(each, Reminder)]
        case intents.ReadList():
            return [each for each in unclaimed if isinstance(each, Item)]
    return ()
