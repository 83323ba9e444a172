"""Forgetting and undoing. What is forgotten is hidden at once and erased a day later, in case it was misheard."""

import random
from collections.abc import Sequence
from dataclasses import replace

from daemon.dialogue.context import Changed, Choice, Listed, ReadBack, Recording, Rest, Secrecy, Told, WipeCode
from daemon.dialogue.handlers.common import MOST_OFFERED, ask_which, confirm, offer
from daemon.dialogue.handlers.documents import documents_about, documents_in, named_documents
from daemon.dialogue.handlers.privacy import put_back
from daemon.dialogue.handlers.questions import refuse
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal import lists, messages, reminders
from daemon.journal.facts import sentences_about, sentences_of
from daemon.journal.records import Document, Fact, Item, Memory, Message, Passage, Reminder
from daemon.scheduling.wording import say_entry
from daemon.search.library import document_of, name_of
from daemon.understanding import intents
from daemon.understanding.choices import by_position, means_all

CONSIDERED = 6
MOST_WORDS_OF_FORGETTING = 2
CLEAR_DIGITS = "135679"  # a recogniser takes the others for "to", "for" and "a"
NEAR_COSINE = 0.3
SAME_COSINE = 0.5
RIVAL_SHARE = 0.9


@handle.register
def forget(intent: intents.Forget, turn: Turn) -> Response:
    request, phrases = turn.request, turn.phrases
    about = intent.about if turn.language.tokens.terms(intent.about) else ""
    takes_all = bool(about) and means_all(request.text.replace(about, ""), turn.language)
    if takes_all and turn.view.is_a_guests:
        return Response(phrases.only_at_the_box, category="command")
    if takes_all and not request.chosen and (response := _offer_all(about, turn)):
        return response
    fitting: Sequence[Memory] = request.chosen or _meant(about, turn)
    # The model may have missed what it is about, so the whole sentence is tried, and the box asks first.
    says_more = len(turn.language.statements.bridging_terms(request.text)) > MOST_WORDS_OF_FORGETTING
    is_missed = says_more and not (request.chosen or about)
    by_sentence = [*documents_in(request.text, turn), *fitting_facts(request.text, turn)] if is_missed else []
    is_sure = request.sure and (not is_missed or bool(_ids(by_sentence[:1]) & _ids(fitting)))
    fitting = by_sentence[:1] or fitting
    if not fitting:
        # Its words are never kept unasked: they may hold the very thing that was to go.
        return Response(phrases.nothing_to_forget) if request.sure else refuse(turn, phrases.nothing_to_forget)
    # What was offered as all about someone goes whole, and what was offered by its sentence does not.
    takes_all = takes_all and _ids(fitting) <= _ids(turn.scope.overviews.all_about(about, _entities(about, turn), -1))
    words = "" if takes_all else about or (request.text if says_more else "")
    parts = [_part_of(memory, words, turn) for memory in fitting]
    if request.chosen is None:
        if len(fitting) > 1:
            return offer(turn, fitting, [_said(part, turn) for part in parts])
        if not ((is_sure or _is_word_for_word(about, parts[0], turn)) and _is_exactly(about, parts[0], turn)):
            return confirm(turn, phrases.shall_i_forget.format(said=_said(parts[0], turn)), fitting)
    turn.box.update_finder.catch_up(
        each for each in fitting if isinstance(each, Fact)
    )  # so that no old value seems to stand
    for memory, part in zip(fitting, parts, strict=True):
        if part is not memory and isinstance(memory, Fact):
            turn.box.facts.forget_sentences(memory, sentences_of(part.text, turn.language), turn.at)
    hidden = turn.box.eraser.forget(fitting, turn.at)
    reply = phrases.forgotten_all_about if takes_all else phrases.forgotten.format(said=_all_said(parts, turn))
    response = Response(reply, changed=Changed(removed=tuple(fitting)))
    return response.then(phrases.server_may_keep * turn.box.beyond_reach(hidden))


def _entities(about: str, turn: Turn) -> Sequence[int]:
    return turn.request.entities or turn.scope.answerer.references.meant_by(about)


def _offer_all(about: str, turn: Turn) -> Response | None:
    """ "Forget everything about Idris" takes his statements by any name, and always asks first. None if it has none."""
    request, phrases = turn.request, turn.phrases
    meant = _entities(about, turn)
    if meant[1:] and not request.entities:
        return ask_which(meant, turn)
    if not (facts := turn.scope.overviews.all_about(about, meant, limit=-1)):
        return None
    name = (
        turn.scope.answerer.steps.unmistakably(meant[0]) if len(meant) == 1 else turn.language.retelling.retell(about)
    )
    return confirm(turn, phrases.forget_all_about.format(name=name, count=len(facts)), facts)


@handle.register
def forget_everything(intent: intents.ForgetEverything, turn: Turn) -> Response:
    """Only with the number that the box has just made up, which no mishearing or television can supply."""
    if turn.context.pending == WipeCode(intent.code):
        turn.box.topics.save()
        hidden = turn.box.eraser.forget_everything(turn.view, turn.at)
        return Response(turn.phrases.wiped).then(turn.phrases.server_may_keep * turn.box.beyond_reach(hidden))
    digits, count = "".join(random.sample(CLEAR_DIGITS, 3)), sum(memory.live for memory in turn.view.unerased())
    reply = turn.phrases.confirm_wipe.format(count=count, code=turn.language.speech.say_digits(digits))
    return Response(reply, pending=WipeCode(digits))


@handle.register
def scrap(intent: intents.Scrap, turn: Turn) -> Response:
    """Call off the box's question, or else take back what the last turn did."""
    context = turn.context
    if context.changed and not (isinstance(context.pending, Choice) and context.changed.removed):
        added, place = context.changed.added, by_position(turn.request.text, turn.language)
        if place is not None and added[1:] and isinstance(added[0], Item):  # "scratch the last one"
            return _undo(Changed(added=added[place:][:1] or added), turn)
        return _undo(context.changed, turn)
    if not isinstance(context.pending, ReadBack | Rest | None) or context.rang:
        return Response(turn.phrases.left_alone, category="command")
    if context.secrecy is not Secrecy.OFF:
        return Response(turn.phrases.next_is_not_private, category="command", secrecy=Secrecy.OFF)
    return Response(turn.phrases.nothing_to_undo, category="command", passing=True)


@handle.register
def undo(intent: intents.Undo, turn: Turn) -> Response:
    changed = turn.context.changed or turn.context.undoable
    if changed and (changed.removed or changed.revised or changed.added or changed.privacy):
        return _undo(changed, turn)
    if last := turn.box.eraser.last_forgotten(turn.view, turn.at):
        return _undo(Changed(removed=tuple(last)), turn)
    return Response(turn.phrases.nothing_to_bring_back, category="command")


@handle.register
def play(intent: intents.Play, turn: Turn) -> Response:
    told = fitting_facts(intent.about, turn) if intent.about else turn.context.sources
    if not told:
        reply = turn.phrases.not_told if intent.about else turn.phrases.nothing_recent
        return Response(reply, category="command", passing=True)
    clip = turn.view.clip(told[0])
    reply = turn.phrases.playing if clip else turn.phrases.no_clip.format(words=told[0].as_said.rstrip("."))
    return Response(reply, (told[0],), category="command", plays=(Recording(told[0], clip),) if clip else ())


def _undo(changed: Changed, turn: Turn) -> Response:
    if changed.privacy:
        return put_back(changed.privacy, turn)
    box, phrases, said = turn.box, turn.phrases, []
    with box.journal.transaction():
        for memory in changed.added:
            box.eraser.retract(memory, turn.at)
        box.eraser.restore(changed.removed)
        lists.drop_duplicates(changed.removed, box.eraser, turn.view, turn.at)
        revised = tuple(turn.view.get((reminder.id for reminder in changed.revised), Reminder))
        for reminder in changed.revised:
            box.reminders.update(reminder)
    if changed.added:
        first, what = changed.added[0], _all_said(changed.added, turn)
        phrase = phrases.cancelled if isinstance(first, Reminder) else phrases.forgotten
        said.append(
            phrases.items_off.format(items=what) if isinstance(first, Item) else phrase.format(what=what, said=what)
        )
    back = tuple(memory for memory in turn.view.get((m.id for m in changed.removed), Memory) if memory.live)
    if len(back) > MOST_OFFERED:
        said.append(phrases.all_brought_back.format(count=len(back)))
    elif back:
        said.append(phrases.brought_back.format(said=_all_said(back, turn)))
    said += [phrases.as_it_was.format(entry=say_entry(each, turn.at, turn.language)) for each in changed.revised]
    item = next((each for each in (*changed.added, *changed.removed) if isinstance(each, Item)), None)
    is_scheduled = any(isinstance(each, Reminder) for each in (*changed.added, *changed.removed, *changed.revised))
    return Response(
        " ".join(map(turn.language.retelling.sentence, said)) or phrases.nothing_to_bring_back,
        back,
        focus=Listed(item.list_name) if item else None,
        # "Bring that back" may follow, but a second "undo" must not forget again what has just come back.
        changed=Changed(removed=changed.added, revised=revised) if changed.added else None,
        action="list.change" if item else "reminder.change" if is_scheduled else "",
        category=None if item or (changed.added and not is_scheduled) else "command",
    )


def _meant(about: str, turn: Turn) -> list[Memory]:
    """With no words of its own, "forget that" means what the last turn was about."""
    context, terms = turn.context, turn.language.tokens.terms
    if not about:
        last = list((context.changed and context.changed.added) or context.subjects[:1])
        return [_whole_of(memory, turn) for memory in last]
    fitting: list[Memory] = [*fitting_facts(about, turn)]
    if documents := named_documents(about, turn):  # "the boiler manual" is not a fact about the boiler
        return [*documents, *(fact for fact in fitting if set(terms(about)) <= set(terms(fact.text)))]
    if isinstance(context.focus, Told) and context.focus.fact.id in _ids(fitting):
        return [context.focus.fact]
    listed = [item for name in lists.names(turn.view) for item in lists.items(turn.view, name)]
    others = [each for each in (*reminders.pending(turn.view), *listed) if set(terms(about)) <= set(terms(each.text))]
    return [*fitting, *others] or [*documents_about(about, turn)]


def _whole_of(memory: Memory, turn: Turn) -> Memory:
    """A passage goes with its document, and a message with its sentence, unless that is still another's."""
    if isinstance(memory, Passage):
        return document_of(memory, turn.view)
    sentence = messages.sentence_of(memory, turn.view) if isinstance(memory, Message) else None
    return sentence if sentence and not sentence.private and not messages.left_in(sentence, turn.view)[1:] else memory


def _part_of(memory: Memory, words: str, turn: Turn) -> Memory:
    """A fact with just the sentences that the words mean. It is the memory itself if they mean all of it."""
    meant = sentences_about(words, memory.text, turn.language) if isinstance(memory, Fact) else []
    if isinstance(memory, Fact) and meant != sentences_of(memory.text, turn.language):
        return replace(memory, text=" ".join(meant), annotation=None)
    return memory


def _ids(memories: Sequence[Memory]) -> set[str]:
    return {memory.id for memory in memories}


def fitting_facts(about: str, turn: Turn) -> list[Fact]:
    """The facts that the words could mean, the likeliest first."""
    scope, terms = turn.scope, turn.language.tokens.terms
    named = turn.language.dates.find_day(about, turn.at, past=True)
    asked = {stem: scope.keywords.rarity(stem) for stem in set(terms(about)) - set(terms(named.words if named else ""))}
    fits = {
        hit.memory: (sum(asked.get(stem, 0) for stem in set(terms(hit.memory.text))), hit.score)
        for hit in scope.recall.search(about, CONSIDERED, turn.at)
    }
    best = max(fits.values(), default=(0, 0))[0]
    ranked = sorted(fits, key=lambda fact: fits[fact], reverse=True)
    if not best:
        return [fact for fact in ranked[:1] if scope.matcher.similarity(about, fact.text) > SAME_COSINE]
    rivals = [fact for fact in ranked if fits[fact][0] >= RIVAL_SHARE * best]
    rivals = [fact for fact in rivals if named and fact.at.date() == named.day] or rivals
    whole = best >= RIVAL_SHARE * sum(asked.values())
    return [fact for fact in rivals if whole or scope.matcher.similarity(about, fact.text) > NEAR_COSINE][:MOST_OFFERED]


def _is_word_for_word(about: str, memory: Memory, turn: Turn) -> bool:
    """ "Forget that", and then the whole statement. As a statement of its own, that would add nothing."""
    language, besides = turn.language, turn.request.text.replace(about, "")
    is_bare = len(language.tokens.words(besides)) <= MOST_WORDS_OF_FORGETTING and not language.tokens.is_negative(
        besides
    )
    return is_bare and language.tokens.terms(about) == language.tokens.terms(language.retelling.tidy(memory.text))


def _is_exactly(about: str, memory: Memory, turn: Turn) -> bool:
    """False if the request names another thing of the same kind, or if the memory is no small thing to lose."""
    modifiers = turn.language.statements.modifiers
    asked, held, stems = modifiers(about), modifiers(memory.text), set(turn.language.tokens.terms(memory.text))
    names_another = any(head in held and modifier not in stems for head, modifier in asked.items())
    return not (names_another or isinstance(memory, Document) or sentences_of(memory.text, turn.language)[1:])


def _said(memory: Memory, turn: Turn) -> str:
    if isinstance(memory, Document):
        return name_of(memory, turn.view)
    return turn.language.retelling.retell(memory.without_slips)


def _all_said(memories: Sequence[Memory], turn: Turn) -> str:
    return turn.language.retelling.listed([_said(memory, turn) for memory in memories])
