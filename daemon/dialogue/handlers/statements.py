"""Keeps statements, and takes their corrections."""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

from daemon.dialogue.context import Asked, Changed, Context, Listed, ReadBack, Refused, Scheduled, Suggested, Told
from daemon.dialogue.handlers.common import known_as, stamped, transcripts_of, with_owner
from daemon.dialogue.handlers.deeds import with_what_follows
from daemon.dialogue.handlers.ellipses import in_context, takes_a_deed_back
from daemon.dialogue.handlers.events import changed_event, with_its_result
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal import lists, messages
from daemon.journal.records import Annotation, Fact, Item, Reading, Timer
from daemon.language.meaning import REGIMEN
from daemon.times.timespec import TimeSpec
from daemon.understanding import intents
from daemon.understanding.choices import held
from daemon.understanding.items import find_items
from daemon.understanding.parser import HEARD_WELL

COMPARED = 5
ONE_OCCASION = timedelta(minutes=10)


@handle.register
def tell(intent: intents.Tell, turn: Turn) -> Response:
    answer = turn.instead(intent.or_ask) if intent.or_ask else None
    has_the_form = intent.misheard or turn.language.questions.has_question_word(turn.request.text)
    if answer and answer.known and (has_the_form or _adds_nothing(turn, answer)):
        return answer
    if (event := changed_event(intent.annotation, turn)) and event.sources[0].private:
        turn = replace(turn, request=replace(turn.request, private=True))
    if not takes_a_deed_back(turn) and (repaired := _repaired(turn)):
        return repaired
    if intent.misheard and intent.in_doubt:  # "his mum allergic to nuts" may well have been a question
        return keep(turn, annotation=intent.annotation, doubtful=True)
    kept = keep(turn, annotation=intent.annotation, corrects=restated(turn))
    kept = with_what_follows(with_its_result(kept, event, turn), turn)
    if answer and answer.known:
        return replace(kept, reply=turn.phrases.kept_and_answered.format(answer=answer.reply, kept=kept.reply))
    is_plain = isinstance(fact := kept.sources[0], Fact) and any(f.happened and not f.in_doubt for f in fact.frames)
    is_in_doubt = intent.in_doubt and not (is_plain and not intent.or_ask)
    return replace(kept, reply=turn.phrases.kept_in_doubt.format(kept=kept.reply)) if is_in_doubt else kept


def keep(
    turn: Turn,
    text: str = "",
    *,
    annotation: Annotation | None = None,
    corrects: Fact | None = None,
    name: str = "",
    doubtful: bool = False,
) -> Response:
    """Keep the turn's words, or else `text`. It confirms only once all of it is on the disk."""
    request, language, heard = turn.request, turn.language, turn.request.heard
    wording = "" if text else request.wording
    text = text or request.text
    doubtful |= heard is not None and not name and (heard.gaps or heard.confidence < HEARD_WELL)
    repeated = [] if doubtful else _repeats(wording or text, turn)
    annotation, is_secret = in_context(annotation, text, turn) if annotation else (None, False)
    wording = annotation.wording if annotation and annotation.frames else wording
    fact = Fact(text=text, at=turn.at, doubtful=doubtful, annotation=annotation, private=is_secret)
    fact = replace(fact, transcripts=transcripts_of(text, turn, corrects))
    fact = replace(fact, emphasis=turn.box.readings.of(fact).important + sum(f.emphasis + 1 for f in repeated))
    if secret := next(
        (older for older in (*repeated, corrects, _secret_in_play(text, turn)) if older and older.private), None
    ):
        fact = replace(fact, person=secret.person, private=True)
    elif request.private:  # what the household already knows is not taken from it
        repeated = [older for older in repeated if older.person == turn.context.speaker is not None]
    clip = heard.clip if heard and turn.box.settings.memory.clips else None
    clip = turn.view.clip(corrects) if name and corrects else clip  # a spelling leaves the statement's own sound
    replacing = [*repeated, corrects] if corrects and not doubtful else repeated
    whole = heard is not None and not heard.gaps and not corrects
    fact = turn.box.facts.add(stamped(fact, turn), replacing=replacing, clip=clip, name=name, whole=whole)
    if annotation is None:  # a corrected dose must count at once
        turn.box.annotator.read([fact.id])
    phrase = turn.phrases.heard_badly if doubtful else turn.phrases.kept
    # A closing mark may be the end of a password, so it stays.
    reply = phrase.format(said=language.retelling.retell(wording or text)).replace("!.", "!").replace("?.", "?")
    pending = ReadBack(fact, corrects) if doubtful else None
    kept = Response(reply, (fact,), focus=Told(fact), pending=pending, changed=Changed(added=(fact,)), action="tell")
    return with_its_messages(kept, turn) if corrects and not doubtful else with_owner(kept, turn)


def with_its_messages(kept: Response, turn: Turn) -> Response:
    """A sentence that leaves a message is confirmed by who will hear what."""
    (fact,), retelling = kept.sources, turn.language.retelling
    if not (left := messages.left_in(fact, turn.view)):
        return with_owner(kept, turn)
    names = retelling.listed([message.recipient.title() for message in left])
    said, words = retelling.retell(left[0].text), turn.language.tokens.words
    # In "your pen is in my bag", the sender's "my" would become one more "your".
    if (Counter(words(said)) - Counter(words(left[0].text))).keys() & words(left[0].text):
        said = left[0].text.rstrip(".。")
    reply = turn.phrases.message_left.format(name=names, said=said)
    if isinstance(kept.pending, ReadBack):
        return replace(kept, reply=f"{reply} {turn.phrases.is_that_right}")
    kept = replace(kept, reply=reply, pending=None)
    return with_owner(kept, turn) if fact.private else kept


@handle.register
def correct(intent: intents.Correct, turn: Turn) -> Response:
    retelling = turn.language.retelling
    match turn.context.focus:
        case Scheduled(reminder=Timer(length=length)) if length and intent.when:
            return turn.instead(intents.ChangeTimer("reset", "", intent.when))
        case Scheduled() if intent.when:
            return turn.instead(intents.ChangeReminder("move", "", intent.when))
        case _ if wrong := _rejected_items(intent, turn):
            name = wrong[0].list_name
            with turn.box.journal.transaction():
                removal = replace(turn.request, intent=intents.RemoveItems((), name), chosen=wrong)
                off = turn.carry_out(removal)
                right = tuple(each for each in intent.items if each not in (item.text for item in wrong))
                added = turn.instead(intents.AddItems(right or (intent.words,), name)) if intent.words else None
            if added is None:
                return off
            said = retelling.listed([item.text for item in wrong])
            reply = f"{retelling.sentence(turn.phrases.items_off.format(items=said))} {added.reply}"
            return replace(added, reply=reply, changed=Changed(added.changed.added if added.changed else (), wrong))
        case Listed(name=name) if intent.items:
            return turn.instead(intents.AddItems(intent.items, name))
        case Told(fact=fact) if intent.people and messages.left_in(fact, turn.view):
            return _readdressed(fact, intent, turn)
        case Told(fact=fact):
            said = retelling.tidy((fact.annotation and fact.annotation.wording) or fact.text)
            # Words that the statement has already correct nothing, so the slot must have ended too soon.
            words = (
                "".join(turn.request.text.partition(intent.words)[1:])
                if intent.words and intent.words in said
                else intent.words
            )
            if words and (text := retelling.substituted(said, words)):
                return keep(turn, text, corrects=fact)
            if messages.left_in(fact, turn.view):  # its recipient must not hear it without its correction
                return keep(
                    turn, turn.phrases.and_then.format(first=said.rstrip(".。"), then=turn.request.text), corrects=fact
                )
    secret = any(source.private for source in turn.context.sources)
    return keep(replace(turn, request=replace(turn.request, private=turn.request.private or secret)))


@handle.register
def spell(intent: intents.Spell, turn: Turn) -> Response:
    """Put a spelt name into the last statement, question or answer. It is listened for from now on."""
    context, misheard_as = turn.context, turn.language.sounds.misheard_as

    def respelt(text: str) -> str | None:
        rare = {word for word in turn.language.tokens.content_words(text) if turn.scope.matcher.is_rare(word)}
        may_be_any = turn.request.heard or isinstance(context.focus, Listed)
        misheard = misheard_as(intent.name, text) or (rare.pop() if len(rare) == 1 and may_be_any else None)
        name = intent.name + ("'s" if misheard and misheard.endswith("'s") else "")
        return misheard and re.sub(rf"(?<!\S){re.escape(misheard)}(?!\S)", lambda _: name, text)

    for item in context.changed.added if context.changed and isinstance(context.focus, Listed) else ():
        if text := respelt(item.text):
            return turn.instead(intents.Correct(text, TimeSpec(), (text,), rejected=item.text))
    asked = context.focus if isinstance(context.focus, Asked) else None
    if asked and asked.unanswered and (text := respelt(asked.question.text)):
        return turn.carry_out(replace(asked.unanswered, text=text, intent=intents.Ask(text)))
    given = [each for each in context.sources if isinstance(each, Fact) and asked and not asked.unanswered]
    for fact in [context.focus.fact] if isinstance(context.focus, Told) else given:
        if (text := respelt(fact.as_said)) and asked:
            return _respelt_later(fact, text, intent.name, turn)
        if text:
            return keep(turn, text, corrects=fact, name=intent.name)
    return keep(turn, turn.request.text.replace(intent.letters or intent.name, intent.name), name=intent.name)


def _respelt_later(fact: Fact, text: str, name: str, turn: Turn) -> Response:
    """It keeps its time and its owner, as a correction on the page does."""
    journal = turn.box.journal
    with journal.transaction():
        new = turn.box.facts.correct(fact, text)
        if name not in turn.view.names(new):
            journal.set_name(new, name)
    turn.box.annotator.read([new.id])
    reply = turn.phrases.kept.format(said=turn.language.retelling.retell(text))
    return Response(reply, (new,), focus=Told(new), changed=Changed(added=(new,)) if new.id != fact.id else None)


@handle.register
def amend(intent: intents.Amend, turn: Turn) -> Response:
    focus = turn.context.focus
    if intent.how != "was_question" and isinstance(focus, Suggested) and focus.said:
        text = turn.phrases.idea_kept.format(request=focus.request.rstrip("?？.。"), idea=" ".join(focus.said))
        is_secret = turn.request.private or any(each.private for each in focus.grounds.facts)
        request = replace(turn.request, heard=None, private=is_secret)
        kept = keep(
            replace(turn, request=request), text, annotation=Annotation(reading=Reading(kind="wished"), frames=())
        )
        return replace(kept, reply=turn.phrases.idea_is_kept).then(turn.phrases.is_private * is_secret)
    if intent.how == "keep" and isinstance(focus, Refused):
        return turn.carry_out(replace(focus.request, intent=intents.Tell()))
    if intent.how == "keep" and isinstance(focus, Asked) and focus.unanswered:
        return turn.carry_out(replace(focus.unanswered, intent=intents.Tell()))
    if not isinstance(focus, Told):
        return Response(turn.phrases.nothing_recent, passing=True)
    if intent.how == "was_question":
        turn.box.eraser.retract(focus.fact, turn.at)
        return replace(turn, context=Context(turn.context.speaker)).instead(intents.Ask(focus.fact.text))
    turn.box.facts.emphasise(focus.fact)
    return Response(turn.phrases.done, (focus.fact,), passing=True)


def _readdressed(fact: Fact, intent: intents.Correct, turn: Turn) -> Response:
    """The message goes to the people now named, and to any others of its recipients but the one that is rejected."""
    journal, left, language = turn.box.journal, messages.left_in(fact, turn.view), turn.language
    first = [message.recipient for message in left]
    rejected = set(first).intersection(language.tokens.words(turn.request.text)) - set(intent.people)
    others = [name for name in first if name not in rejected] if rejected else []
    names = list(dict.fromkeys([*others, *known_as(intent.people, turn)]))
    with journal.transaction():
        text = f"{language.retelling.listed([name.title() for name in names])}: {left[0].text}"
        kept = keep(turn, text, corrects=fact)
        messages.leave(journal, kept.sources[0], names, left[0].text)
    return with_its_messages(kept, turn)


def _rejected_items(intent: intents.Correct, turn: Turn) -> tuple[Item, ...]:
    """The ones that a correction names, first among those just added. If it names none, the only one just added."""
    context, terms = turn.context, turn.language.tokens.terms
    if not (isinstance(context.focus, Listed) or intent.items):
        return ()
    added = tuple(each for each in (context.changed.added if context.changed else ()) if isinstance(each, Item))
    listed = [item for name in lists.names(turn.view) for item in lists.items(turn.view, name)]
    for items in (added, listed):
        if named := [item for item in items if set(terms(item.text)) <= set(terms(intent.rejected))]:
            return tuple(named) if items is added else (max(named, key=lambda item: len(item.text)),)
    # The model may have taken both for new items in "not the one, the other".
    if intent.items[1:] and (again := [item for item in added if item.text in intent.items[:-1]]):
        return tuple(again)
    # "Make that two pints of milk" only gives an item its quantity.
    same = find_items(intent.items[:1], listed, turn.language).fits.values()
    vaguer = (tuple(fits) for fits in same if not fits[1:] and terms(fits[0].text) != terms(intent.items[0]))
    return next(vaguer, added if len(added) == 1 and intent.words else ())


def restated(turn: Turn) -> Fact | None:
    """The last statement, if this is "no, I said" and the whole of it again."""
    focus, language, said = turn.context.focus, turn.language, turn.request.text
    if not (isinstance(focus, Told) and held(language.vocabulary.restating, said, language)):
        return None
    bridging = language.statements.bridging_terms
    return focus.fact if bridging(language.retelling.tidy(said)) & bridging(focus.fact.text) else None


def _repaired(turn: Turn) -> Response | None:
    """ "Actually it's level four" names nothing of its own, so it goes into the last statement if it fits there."""
    focus, language = turn.context.focus, turn.language
    said = language.retelling.tidy(turn.request.text)
    opening = turn.request.text.removesuffix(said)
    if not (isinstance(focus, Told) and held(language.vocabulary.repairs, opening, language)):
        return None
    text = language.retelling.substituted(language.retelling.tidy(focus.fact.without_slips), said)
    return keep(turn, text, corrects=focus.fact) if text and language.statements.leans(said) else None


def _adds_nothing(turn: Turn, answer: Response) -> bool:
    """Whether it only repeats words of its answer."""
    terms = turn.language.tokens.terms
    return set(terms(turn.request.text)) <= {term for source in answer.sources for term in terms(source.text)}


def _secret_in_play(text: str, turn: Turn) -> Fact | None:
    """The private statement just made, if this one may go on with it or put it right."""
    focus, statements = turn.context.focus, turn.language.statements
    if not (isinstance(focus, Told) and focus.fact.private):
        return None
    shares_a_word = statements.bridging_terms(text) & statements.bridging_terms(focus.fact.text)
    return focus.fact if shares_a_word or statements.leans(text) or turn.box.readings.of(text).may_change else None


def _repeats(text: str, turn: Turn) -> list[Fact]:
    """The same words, unless they speak of another day or deed: "I took my tablet" is news each time."""
    language = turn.language
    is_a_deed = turn.box.readings.of(text).kind == "deed" or language.dates.is_past(text)
    frames = turn.box.readings.frames(text, turn.at)
    is_a_deed |= any(each.happened or (each.kind != "takes" and each.kind in REGIMEN) or each.ends for each in frames)

    def gist(said: str, when: datetime) -> object:
        dated = language.dates.find_day(said, when)
        is_another_deed = is_a_deed and abs(turn.at - when) > ONE_OCCASION
        return language.tokens.words(language.retelling.tidy(said)), dated and dated.day, is_another_deed

    if language.statements.leans(text):  # "it's in the drawer" may be about anything
        return []
    alike = turn.view.facts(turn.scope.keywords.search(language.tokens.terms(text), COMPARED))
    return [
        fact for fact in alike if gist(text, turn.at) in (gist(fact.text, fact.at), gist(fact.first_heard, fact.at))
    ]
