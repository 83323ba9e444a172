"""Replies to the box's own questions. Each completes the request that was waiting."""

from dataclasses import replace

from daemon.dialogue.context import Changed, Choice, Claim, Missing, Name, ReadBack, Rest, Scheduled, Told
from daemon.dialogue.handlers.common import claim, in_parts
from daemon.dialogue.handlers.questions import refuse
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal.records import Fact, Item, Memory
from daemon.understanding import intents
from daemon.understanding.choices import choose
from daemon.understanding.intents import Request


@handle.register
def agree(intent: intents.Agree, turn: Turn) -> Response:
    context = turn.context
    match context.pending:
        case Choice() as choice if intent.yes and (choice.together or len(choice.options) == 1):
            return _with_chosen(choice, choice.options, turn)
        case Choice() if intent.yes:
            return Response(turn.phrases.which_one, passing=True)
        case Choice(request=Request(intent=intents.Forget()) as request) if not request.sure:
            return refuse(replace(turn, request=request), turn.phrases.left_alone)
        case Choice(request=Request(intent=intents.SetPrivacy(private=True))):
            return Response(turn.phrases.next_is_private)
        case Choice(request=request) if request.may_be_statement and request.text and not request.sure:
            kept = turn.carry_out(replace(request, intent=intents.Tell()))
            return replace(kept, reply=f"{turn.phrases.left_alone} {kept.reply}")
        case Choice():
            return Response(turn.phrases.left_alone, focus=context.focus)
        case Claim(request=request, secrets=secrets) if intent.yes:
            if context.speaker is None:
                return Response(turn.phrases.who, pending=Name(request, secrets))
            claim(secrets, turn)
            return turn.carry_out(request)
        case Claim():
            return Response(turn.phrases.done)
        case ReadBack(fact=fact, corrects=corrects) if intent.yes:
            turn.box.facts.confirm(fact, corrects)
            fact = replace(next(iter(turn.view.get([fact.id], Fact)), fact), doubtful=False)  # it may now be private
            told = Response(turn.phrases.done, (fact,), focus=Told(fact), changed=Changed(added=(fact,)))
            return replace(told, action="tell", category="command")
        case Rest() if intent.yes:
            return turn.instead(intents.GoOn())
        case ReadBack() | Missing() if not intent.yes:
            return turn.instead(intents.Scrap())
        case None if not intent.yes and isinstance(context.focus, Scheduled) and context.changed:
            return turn.instead(intents.Scrap())
        case None if not intent.yes and (named := _added_and_named(turn)):  # "no, not the jam"
            removal = intents.RemoveItems((), named[0].list_name)
            return turn.carry_out(replace(turn.request, intent=removal, chosen=named))
        case None if not intent.yes and isinstance(context.focus, Told):
            return Response(turn.phrases.how_to_mend, passing=True)
    return Response(turn.phrases.done, passing=True)


@handle.register
def pick(intent: intents.Choose, turn: Turn) -> Response:
    choice = turn.context.pending
    if not isinstance(choice, Choice):
        return turn.instead(intents.Ask(turn.request.text))
    places = choose(intent.which, choice.labels or [option.text for option in choice.options], turn.language)
    if not places:
        return Response(turn.phrases.which_one, passing=True)
    if choice.entities:
        return turn.carry_out(replace(choice.request, entities=tuple(choice.entities[place] for place in places)))
    return _with_chosen(choice, tuple(choice.options[place] for place in places), turn)


@handle.register
def detail(intent: intents.Detail, turn: Turn) -> Response:
    missing = turn.context.pending
    if not isinstance(missing, Missing):
        return turn.instead(intents.Correct(intent.what, intent.when, ()))
    waiting, words = missing.request.intent, intent.what or turn.request.text
    when = intent.when or turn.language.times.parse_time(turn.request.text, turn.at)
    match waiting:
        case intents.AddItems() | intents.RemoveItems():
            waiting = replace(waiting, items=(words,))
        case intents.SetReminder() if missing.slot == "what":
            waiting = replace(waiting, what=words, when=waiting.when or intent.when)
        case intents.LeaveMessage():
            waiting = replace(waiting, what=words)
        case (
            intents.SetReminder()
            | intents.SetTimer()
            | intents.SetAlarm()
            | intents.ChangeTimer()
            | intents.ChangeReminder()
        ):
            waiting = replace(waiting, when=when)
    return turn.carry_out(replace(missing.request, intent=waiting))


@handle.register
def go_on(intent: intents.GoOn, turn: Turn) -> Response:
    context = turn.context
    rest = context.reading[0] if context.reading and not isinstance(context.pending, Rest) else context.pending
    if not isinstance(rest, Rest):
        return Response(turn.phrases.no_more, category="command", passing=True)
    standing = {each.id for each in turn.view.get((memory.id for _, memory in rest.parts), Memory) if each.live}
    if not (parts := tuple(part for part in rest.parts if part[1].id in standing)):
        return Response(turn.phrases.no_more, category="command")
    return replace(in_parts(replace(rest, parts=parts), turn), focus=turn.context.focus)


def _added_and_named(turn: Turn) -> tuple[Item, ...]:
    changed, terms = turn.context.changed, turn.language.tokens.terms
    said = set(terms(turn.request.text))
    added = (each for each in (changed.added if changed else ()) if isinstance(each, Item))
    return tuple(item for item in added if terms(item.text) and said.issuperset(terms(item.text)))


def _with_chosen(choice: Choice, chosen: tuple[Memory, ...], turn: Turn) -> Response:
    """As they now stand: one may have rung, or been changed on the page, since the box asked."""
    standing = tuple(memory for memory in turn.view.get((each.id for each in chosen), Memory) if memory.live)
    if not standing:
        return Response(turn.phrases.left_alone)
    return turn.carry_out(replace(choice.request, chosen=standing))
