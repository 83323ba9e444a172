"""Making memories private, and sharing them again. In doubt, more is kept private and less is shared."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from daemon.dialogue.context import Changed, Missing, ReadBack, Scheduled, Secrecy, Suggested, Told
from daemon.dialogue.handlers.common import MOST_OFFERED, confirm, stamped, with_owner
from daemon.dialogue.handlers.events import with_all_of_their_events
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal.records import Fact, Item, Memory, Reminder
from daemon.journal.topics import drop_topics
from daemon.understanding import intents

CONSIDERED = 20


@handle.register
def set_privacy(intent: intents.SetPrivacy, turn: Turn) -> Response:
    return _hide(intent, turn) if intent.private else _share(intent, turn)


def put_back(before: Sequence[Memory], turn: Turn) -> Response:
    """Undo a change of privacy."""
    journal, standing = turn.box.journal, {memory.id for memory in _standing(before, turn)}
    with journal.transaction():
        after = [journal.give(each, each.person, private=each.private) for each in before if each.id in standing]
    if not after:
        return Response(turn.phrases.nothing_to_undo, category="command")
    result = turn.phrases.is_private if all(each.private for each in after) else turn.phrases.is_shared
    return replace(_about(after, None, turn).then(result), action="tell", secrecy=Secrecy.OFF)


def _hide(intent: intents.SetPrivacy, turn: Turn) -> Response:
    context, phrases = turn.context, turn.phrases
    if turn.request.chosen:
        return _make_private(turn.request.chosen, turn)
    if isinstance(context.focus, Suggested) and not (intent.about or intent.ahead or intent.several):
        return turn.instead(intents.Amend("keep"))
    if intent.ahead and turn.request.sure:
        return Response(phrases.next_is_private, secrecy=Secrecy.LASTING, pending=_waiting(turn))
    last = _standing((context.changed and context.changed.added) or context.subjects, turn)
    own = [memory for memory in last if memory.person == context.speaker or _is_among(memory, context.told)]
    named = _named(intent.about, turn)
    if named and not _is_named(intent.about, own, turn):
        return _make_private(named, turn)
    if meant := _standing(chain(*context.told, own), turn) if intent.several else own:
        return _make_private(meant, turn)
    # The request may as well be for what is to come, so that is private whatever the answer.
    unowned = [memory for memory in last if memory.person is None]
    latest = _standing(context.told[-1], turn) if context.told else []
    perhaps = [memory for memory in unowned or _named(intent.words, turn) or latest if not memory.private]
    if perhaps:
        question = phrases.shall_i_keep_private.format(said=_said(perhaps, turn))
        return replace(confirm(turn, f"{phrases.next_is_private} {question}", perhaps), secrecy=Secrecy.LASTING)
    reply = phrases.not_yours_to_hide if last else phrases.next_is_private
    return Response(reply, secrecy=Secrecy.LASTING, pending=_waiting(turn))


def _waiting(turn: Turn) -> Missing | None:
    return turn.context.pending if isinstance(turn.context.pending, Missing) else None


def _make_private(memories: Sequence[Memory], turn: Turn) -> Response:
    journal, waiting, memories = turn.box.journal, turn.context.pending, with_all_of_their_events(memories, turn)
    owner = stamped(replace(memories[0], person=None, private=True), turn).person
    with journal.transaction():
        for memory in memories:
            for older in turn.view.replaced_by(memory):
                if older.person != memory.person:  # what others had told it is not taken from them
                    journal.supersede(older, None)
        hidden = [journal.give(memory, owner, private=True) for memory in memories]
        drop_topics(journal, hidden)
    # It is said back, since the request may have meant what is to come. That is private too.
    response = with_owner(_about(hidden, memories, turn), turn)
    pending = response.pending or (waiting if isinstance(waiting, Missing | ReadBack) else None)
    return replace(response, pending=pending, secrecy=Secrecy.BRIEF)


def _share(intent: intents.SetPrivacy, turn: Turn) -> Response:
    context, phrases, request = turn.context, turn.phrases, turn.request
    # An answer's further sources only said who was meant, and are not what "that" is.
    last = context.sources if context.changed or intent.several else context.sources[:1]
    told = [memory for each in context.told for memory in each] if intent.several else []
    secrets = [memory for memory in request.chosen or _standing([*told, *last], turn) if memory.private]
    is_sure = request.sure
    if request.chosen is None:
        named = _named(intent.about or intent.words, turn, only_secrets=True)
        is_the_last = bool(intent.about and secrets) and _is_named(intent.about, secrets, turn)
        if intent.about and not (named or is_the_last):
            return Response(phrases.no_such_secret, category="command", passing=True)
        if named and not _is_among(named[0], [secrets]):
            # The model may have missed that it names something, so the last secret is not given away unasked.
            secrets, is_sure = (named if intent.about else secrets or named), False
    if not secrets and context.secrecy is not Secrecy.OFF:
        return Response(phrases.next_is_not_private, category="command", secrecy=Secrecy.OFF)
    if not secrets:
        return Response(phrases.is_shared if last else phrases.nothing_recent, category="command", passing=True)
    if request.chosen is None and not is_sure:
        return confirm(turn, phrases.shall_i_share.format(said=_said(secrets, turn)), secrets)
    with turn.box.journal.transaction():
        shared = [turn.box.journal.give(memory, memory.person, private=False) for memory in secrets]
    return replace(_about(shared, secrets, turn).then(phrases.is_shared), secrecy=Secrecy.OFF)


def _named(words: str, turn: Turn, *, only_secrets: bool = False) -> list[Memory]:
    """For "keep what I said about the savings private": the speaker's statement that has those words."""
    found = turn.scope.keywords.search(turn.language.statements.bridging_terms(words), CONSIDERED)
    own = (fact for fact in turn.view.facts(found) if fact.person in (None, turn.context.speaker))
    fitting = (fact for fact in own if fact.private or not only_secrets)
    return [*sorted(fitting, key=lambda fact: found[fact.id], reverse=True)[:1]]


def _is_named(words: str, memories: Sequence[Memory], turn: Turn) -> bool:
    terms = turn.language.statements.bridging_terms
    return not terms(words) or any(terms(words) & terms(memory.text) for memory in memories)


def _standing(memories: Iterable[Memory], turn: Turn) -> list[Memory]:
    """As they now are, in order. A document is the household's, and a message is its sender's."""
    ids = dict.fromkeys(memory.id for memory in memories)
    held = {each.id: each for each in turn.view.get(ids, Memory) if isinstance(each, Fact | Item | Reminder)}
    return [held[id] for id in ids if id in held and held[id].live]


def _is_among(memory: Memory, told: Iterable[Iterable[Memory]]) -> bool:
    return any(memory.id == other.id for each in told for other in each)


def _said(memories: Sequence[Memory], turn: Turn) -> str:
    retelling = turn.language.retelling
    said = retelling.listed([retelling.retell(memory.text) for memory in memories[-MOST_OFFERED:]])
    more = len(memories) - MOST_OFFERED
    return turn.phrases.with_others.format(said=said, count=more) if more > 0 else said


def _about(now: Sequence[Memory], before: Sequence[Memory] | None, turn: Turn) -> Response:
    """The turn before can still be corrected."""
    focus, by_id = turn.context.focus, {memory.id: memory for memory in now}
    match focus:
        case Told(fact=fact) if isinstance(changed := by_id.get(fact.id), Fact):
            focus = Told(changed)
        case Scheduled(reminder=reminder) if isinstance(changed := by_id.get(reminder.id), Reminder):
            focus = Scheduled(changed)
    said = turn.language.retelling.sentence(_said(now, turn))
    undo = Changed(privacy=tuple(before)) if before else None
    return Response(said, tuple(now), focus=focus, changed=undo, category="command")
