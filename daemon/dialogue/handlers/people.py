"""Who is speaking, what is theirs, and the messages that wait for them."""

from dataclasses import replace

from daemon.dialogue.context import Changed, Missing, Name, Scheduled, Secret, Told
from daemon.dialogue.handlers.common import stamped, with_owner
from daemon.dialogue.handlers.statements import keep
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal import messages, reminders
from daemon.journal.records import Fact, Memory, Message, Reminder
from daemon.journal.topics import drop_topics
from daemon.scheduling.wording import near_day
from daemon.understanding import intents


def greeted(turn: Turn) -> Response:
    """A turn in which the speaker gave their name."""
    journal, waiting, request = turn.box.journal, turn.context.pending, turn.request
    if isinstance(waiting, Name):
        for memory in journal.all.get((each.id for each in waiting.unclaimed), Memory):
            if memory.live:
                journal.give(memory, turn.context.speaker, private=memory.private)
        request = waiting.request if waiting.request and isinstance(request.intent, intents.Introduce) else request
    response = turn.carry_out(request)
    if isinstance(request.intent, intents.ReadMessages | intents.Introduce) or response.pending or not _messages(turn):
        return response
    return response.then(turn.phrases.message_waiting)


@handle.register
def introduce(intent: intents.Introduce, turn: Turn) -> Response:
    response = Response(turn.phrases.hello.format(name=(turn.context.speaker or "").title()))
    if any(reminder.private and reminder.rung for reminder in reminders.pending(turn.view)):
        response = response.then(turn.phrases.private_waiting)
    return response.then(*_deliver(turn))


@handle.register
def set_privacy(intent: intents.SetPrivacy, turn: Turn) -> Response:
    context, phrases = turn.context, turn.phrases
    if not intent.private:
        return _share(turn)
    told = context.changed.added if context.changed else ()
    if not told:
        return Response(phrases.next_is_private, pending=Secret())
    journal = turn.box.journal
    with journal.transaction():
        for memory in told:
            for older in turn.view.replaced_by(memory):
                if older.person != memory.person:  # what others had told it is not taken from them
                    journal.supersede(older, None)
        owner = stamped(replace(told[0], person=None, private=True), turn).person
        told = tuple(journal.give(memory, owner, private=True) for memory in told)
        drop_topics(journal, told)
    # It is said back, since the request may have meant what is to come. That is private too.
    response = with_owner(_about(told, turn), turn)
    return replace(response, pending=response.pending or Secret(lasting=False))


@handle.register
def leave_message(intent: intents.LeaveMessage, turn: Turn) -> Response:
    """The sentence is kept as well, so that what it says can be asked for."""
    language = turn.language
    if not intent.person:
        return keep(turn)
    if not intent.what:
        return Response(turn.phrases.what_message, pending=Missing(turn.request, "what"))
    if len(messages.waiting(turn.box.journal.all)) >= messages.MOST_WAITING:
        return keep(turn).then(turn.phrases.too_many_messages)
    with turn.box.journal.transaction():
        is_whole = intent.what in turn.request.text
        kept = keep(turn, "" if is_whole else f"{turn.request.text} {intent.what}")
        (fact,) = kept.sources
        message = Message(text=intent.what, at=turn.at, recipient=intent.person, part_of=fact.id, person=fact.person)
        if fact.private:  # only its recipient may hear it
            text = language.people.said_of(intent.what, fact.person) if fact.person else intent.what
            message = replace(message, text=text, person=intent.person, private=True)
        turn.box.journal.record(message)
    reply = turn.phrases.message_left.format(name=intent.person.title(), said=language.retelling.retell(intent.what))
    return kept if isinstance(fact, Fact) and fact.doubtful else replace(kept, reply=reply, pending=None)


@handle.register
def read_messages(intent: intents.ReadMessages, turn: Turn) -> Response:
    if turn.context.speaker is None and messages.waiting(turn.box.journal.all):
        return Response(turn.phrases.who, pending=Name(request=turn.request))
    said = _deliver(turn)
    return Response(" ".join(said) or turn.phrases.no_messages, known=bool(said))


def _messages(turn: Turn) -> list[Message]:
    """ "Tell Dad" is for whoever says "this is Daddy", and a name may be heard in two ways."""
    language, speaker = turn.language, turn.context.speaker or ""

    def is_theirs(message: Message) -> bool:
        heard = language.sounds.mend_hearing(message.recipient, [speaker])
        return (
            language.tokens.terms(heard) == language.tokens.terms(speaker)
            if language.tokens.terms(heard)
            else heard == speaker
        )

    return list(filter(is_theirs, messages.waiting(turn.view))) if speaker else []


def _deliver(turn: Turn) -> list[str]:
    waiting, phrases = _messages(turn), turn.phrases
    turn.box.eraser.forget(waiting, turn.at)

    def said(message: Message) -> str:
        is_signed = message.person not in (None, turn.context.speaker)
        phrase, day = (
            phrases.message_from if is_signed else phrases.message,
            near_day(message.at.date(), turn.at.date(), turn.language),
        )
        words = turn.language.dates.with_date(message.text, message.at, turn.at.date())[0]
        return phrase.format(name=(message.person or "").title(), day=day, said=words.rstrip("."))

    return list(map(said, waiting))


def _share(turn: Turn) -> Response:
    secrets = [memory for memory in turn.context.sources if memory.private]
    if not secrets:
        is_waiting = isinstance(turn.context.pending, Secret)
        return (
            Response(turn.phrases.done, changed=Changed())
            if is_waiting
            else Response(turn.phrases.nothing_recent, passing=True)
        )
    shared = turn.box.journal.give(secrets[0], secrets[0].person, private=False)
    return _about((shared,), turn).then(turn.phrases.is_shared)


def _about(told: tuple[Memory, ...], turn: Turn) -> Response:
    retelling, first = turn.language.retelling, told[0]
    said = retelling.sentence(retelling.listed([retelling.retell(memory.text) for memory in told]))
    focus = (
        Told(first)
        if isinstance(first, Fact)
        else Scheduled(first)
        if isinstance(first, Reminder)
        else turn.context.focus
    )
    return Response(said, told, focus=focus, changed=Changed(added=told), category="command")
