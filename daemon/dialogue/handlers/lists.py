"""Named lists. An order changes the items, and is confirmed by its result."""

from collections.abc import Sequence
from dataclasses import replace

from daemon.dialogue.context import Changed, Listed, Missing, Rest
from daemon.dialogue.handlers.common import confirm, hear_again_later, in_parts, offer, stamped, with_owner
from daemon.dialogue.handlers.statements import keep
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal import lists
from daemon.journal.lists import ListLimitError
from daemon.journal.records import Fact, Item, Memory
from daemon.language.meaning import Wanted
from daemon.understanding import intents
from daemon.understanding.choices import by_position, held
from daemon.understanding.items import find_items, find_list, is_everyday

READ_AT_ONCE = 10


@handle.register
def add_items(intent: intents.AddItems, turn: Turn) -> Response:
    context, phrases = turn.context, turn.phrases
    is_on_a_list = isinstance(context.focus, Listed)
    # "Oh, and a torch" after a statement belongs with that statement.
    follows_a_statement = context.cue == "told" and turn.language.statements.is_afterthought(turn.request.text)
    if (intent.says_more and not is_on_a_list) or (follows_a_statement and not _names_a_list(turn)):
        return keep(turn)
    name = _list(intent.list_name, turn, adding=True)
    if not intent.items:
        return Response(
            phrases.what_to_add.format(name=name), focus=Listed(name), pending=Missing(turn.request, "item")
        )
    # Items that go on with a private one are private too.
    private = is_on_a_list and any(memory.private for memory in context.sources)
    try:
        with turn.box.journal.transaction():
            new = (stamped(Item(text=text, at=turn.at, list_name=name, private=private), turn) for text in intent.items)
            results = {item.text: turn.box.lists.add(turn.view, item) for item in new}
            hear_again_later([item for item in results.values() if item], turn)
    except ListLimitError:
        return Response(phrases.list_is_full, category="command")
    added, there = tuple(filter(None, results.values())), [text for text, item in results.items() if item is None]
    said = [phrases.items_added.format(items=_said([item.text for item in added], turn), name=name)] if added else []
    said += [phrases.already_listed.format(items=_said(there, turn), name=name)] if there else []
    response = Response(" ".join(said), added, focus=Listed(name), changed=Changed(added=added) if added else None)
    return with_owner(response, turn) if added and added[0].private else response


@handle.register
def remove_items(intent: intents.RemoveItems, turn: Turn) -> Response:
    request, phrases, context = turn.request, turn.phrases, turn.context
    name = _list(intent.list_name, turn)
    if request.chosen:
        return _take_off([item for item in request.chosen if isinstance(item, Item)], turn)
    if not intent.items:
        if context.changed and isinstance(context.focus, Listed) and context.changed.added:
            added = [item for item in context.changed.added if isinstance(item, Item)]
            place = by_position(request.text, turn.language)
            return _take_off(added if place is None else added[place:][:1] or added, turn)
        named = turn.language.statements.bridging_terms(request.text)
        is_of_no_list = not lists.items(turn.view, name) and len(named) > 1  # "I've rung the bank, so cross that off"
        if is_of_no_list or (request.may_be_statement and not request.sure and named):
            return keep(turn)
        return Response(phrases.what_to_remove, focus=Listed(name), pending=Missing(request, "item"))
    found = find_items(intent.items, lists.items(turn.view, name), turn.language)
    if not (intent.list_name or (found.fits and isinstance(context.focus, Listed))):
        everywhere = [item for each in lists.names(turn.view) for item in lists.items(turn.view, each)]
        found = find_items(intent.items, everywhere, turn.language)
    plain = [fits[0] for fits in found.fits.values() if len(fits) == 1]
    doubtful = next((fits for fits in found.fits.values() if fits[1:]), None) or next(
        filter(None, found.alike.values()), []
    )
    missing = [words for words, alike in found.alike.items() if not alike]
    if not (plain or doubtful) and (_was_gathered(missing, turn) or (request.may_be_statement and not request.sure)):
        return keep(turn)
    if plain and request.may_be_statement and not request.sure:
        return confirm(turn, phrases.shall_i_remove.format(items=_said([item.text for item in plain], turn)), plain)
    response = _take_off(plain, turn) if plain else Response("", focus=Listed(name))
    if missing:
        response = response.then(phrases.not_listed.format(items=_said(missing, turn), name=name))
    if not doubtful:
        return response
    apart = len({item.list_name for item in doubtful}) > 1
    labels = [phrases.item_of_list.format(item=i.text, name=i.list_name) if apart else i.text for i in doubtful]
    asking = offer(turn, doubtful, labels)
    return replace(asking, reply=response.then(asking.reply).reply, changed=response.changed)


@handle.register
def clear_list(intent: intents.ClearList, turn: Turn) -> Response:
    request, phrases = turn.request, turn.phrases
    if intent.anew and not intent.list_name:
        return Response(phrases.how_to_start_a_list)
    name = _list(intent.list_name, turn)
    items: Sequence[Memory] = request.chosen or lists.items(turn.view, name)
    if not items and request.may_be_statement and not request.sure:
        return turn.instead(intents.Tell(in_doubt=True))
    if intent.items and not intent.anew and request.chosen is None:  # "all but the jam"
        found = find_items(intent.items, lists.items(turn.view, name), turn.language)
        staying = {item for group in found for fits in group.values() for item in fits}
        items = [item for item in items if item not in staying]
    is_in_doubt = not request.sure or (
        not intent.list_name and not isinstance(turn.context.focus, Listed) and lists.names(turn.view)[1:]
    )
    if items and request.chosen is None and is_in_doubt:
        return confirm(turn, phrases.shall_i_clear.format(name=name, count=len(items)), items)
    if intent.items and not intent.anew:
        going = [item for item in items if isinstance(item, Item)]
        return _take_off(going, turn) if going else Response(phrases.left_alone, focus=Listed(name))
    with turn.box.journal.transaction():
        turn.box.eraser.forget(items, turn.at)
        said = phrases.list_cleared if items else phrases.list_started if intent.anew else phrases.list_is_empty
        response = Response(
            said.format(name=name), focus=Listed(name), changed=Changed(removed=tuple(items)) if items else None
        )
        if intent.items:
            added = turn.instead(intents.AddItems(intent.items, name))
            changed = Changed(added.changed.added if added.changed else (), tuple(items))
            return replace(added, reply=f"{response.reply} {added.reply}" if items else added.reply, changed=changed)
    return response


@handle.register
def read_list(intent: intents.ReadList, turn: Turn) -> Response:
    phrases, language = turn.phrases, turn.language
    is_of_a_place = turn.box.readings.question(turn.request.text, turn.at).wanted is Wanted.PLACE
    if is_of_a_place and (where := turn.instead(intents.Ask(turn.request.text))).known:  # a list on paper
        return replace(where, action="ask")
    name = _list(intent.list_name, turn)
    items, names = lists.items(turn.view, name), lists.names(turn.view)
    if intent.how == "send":
        return Response(phrases.cannot_send_list, action="other", focus=Listed(name))
    if intent.how == "names":
        return Response(
            phrases.list_names.format(names=_said(names, turn)) if names else phrases.no_lists, known=bool(names)
        )
    # A list for an occasion may have been gathered in statements, with no order to put anything on it.
    is_an_occasion = intent.list_name and not is_everyday(name, language)
    if (not items and not intent.list_name) or (is_an_occasion and (intent.how == "read" or not items)):
        gathered = turn.instead(intents.Ask(turn.request.text))
        if gathered.known and not any(isinstance(source, Item) for source in gathered.sources[:1]):
            has_items = any(isinstance(source, Item) for source in gathered.sources)
            if has_items or not items:
                return replace(gathered, action="")
        if is_an_occasion and not items and any(isinstance(source, Fact) for source in gathered.sources):
            return replace(gathered, action="")
    if not items:
        return Response(phrases.list_is_empty.format(name=name), focus=Listed(name))
    if intent.how == "count":
        response = Response(phrases.list_count.format(name=name, count=len(items)), tuple(items), known=True)
    elif intent.how == "has" and intent.items:
        response = _has(intent.items, name, items, turn)
    else:
        parts = tuple((language.retelling.retell(item.text), item) for item in items)
        response = in_parts(Rest(parts, READ_AT_ONCE, as_one_sentence=True), turn, phrases.on_list.format(name=name))
    return replace(response, focus=Listed(name))


def _has(asked: Sequence[str], name: str, items: list[Item], turn: Turn) -> Response:
    found, phrases = find_items(asked, items, turn.language), turn.phrases
    there, alike = ([item for each in group.values() for item in each] for group in found)
    said = [phrases.yes_listed.format(items=_said([item.text for item in there], turn), name=name)] if there else []
    if found.alike:
        said.append(phrases.not_listed.format(items=_said(list(found.alike), turn), name=name))
    if alike:
        said.append(phrases.but_listed.format(items=_said([item.text for item in alike], turn)))
    return Response(" ".join(said), (*there, *alike), known=True)


def _take_off(items: Sequence[Item], turn: Turn) -> Response:
    turn.box.eraser.forget(items, turn.at)
    name, phrases = items[0].list_name, turn.phrases
    left = len(lists.items(turn.view, name))
    off = turn.language.retelling.sentence(phrases.items_off.format(items=_said([item.text for item in items], turn)))
    result = (phrases.items_left if left else phrases.list_is_empty).format(count=left, name=name)
    return Response(off, focus=Listed(name), changed=Changed(removed=tuple(items))).then(result)


def _list(said: str, turn: Turn, *, adding: bool = False) -> str:
    """The name of the list that is meant. "The list" is the last spoken of, the shopping, or the newest."""
    turn.box.annotator.catch_up(turn.language.vocabulary.list_words)
    focus, names = turn.context.focus, lists.names(turn.view)
    name = find_list(said, turn.view, focus.name if isinstance(focus, Listed) else "")
    is_unnamed = not said and not isinstance(focus, Listed) and (_names_a_list(turn) or not adding)
    return names[0] if is_unnamed and names and name not in names else name


def _names_a_list(turn: Turn) -> bool:
    return bool(held(turn.language.vocabulary.list_words, turn.request.text, turn.language))


def _was_gathered(things: Sequence[str], turn: Turn) -> bool:
    """Whether statements speak of them, in which case this one is kept too, and takes them off what was gathered."""
    terms = turn.language.statements.bridging_terms(" ".join(things))
    return bool(turn.view.facts(turn.scope.keywords.search(terms, READ_AT_ONCE)))


def _said(things: Sequence[str], turn: Turn) -> str:
    return turn.language.retelling.listed([turn.language.retelling.retell(thing) for thing in things])
