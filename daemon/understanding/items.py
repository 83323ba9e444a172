"""Which list, and which of its items, some words mean."""

from collections.abc import Sequence
from typing import NamedTuple

from daemon.journal import lists
from daemon.journal.records import Item
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import Wanted


class Found(NamedTuple):
    fits: dict[str, list[Item]]  # for each thing named. More than one is a matter for asking
    alike: dict[str, list[Item]]  # for each of the others, what only contains it: "oat milk" for "milk"


def find_list(said: str, view: View, last: str = "") -> str:
    """The name of the list that the words mean, which may be a new one. `last` is the list just spoken of."""
    language, existing = view.language, lists.names(view)
    groups = language.vocabulary.same_lists
    name = " ".join(said.casefold().replace("-", " ").split())
    for word in language.vocabulary.list_words:
        name = name.removesuffix(f" {word}" if word.isascii() else word) if name != word else ""
    if not name and last:
        return last
    keys = {lists.key(name or groups[0][0], language)}
    same = next((held for held in existing if lists.key(held, language) in keys), None)
    for group in ({lists.key(each, language) for each in group} for group in groups):
        keys |= group if keys & group else set()
    synonym = next((held for held in existing if lists.key(held, language) in keys), None)
    return same or synonym or name or groups[0][0]


def is_everyday(name: str, language: Language) -> bool:
    """Whether it is a list that every household has, and not one for an occasion."""
    everyday = {lists.key(each, language) for group in language.vocabulary.same_lists for each in group}
    return lists.key(name, language) in everyday


def find_items(said: Sequence[str], items: Sequence[Item], language: Language) -> Found:
    identities = [lists.identity(item.text, language) for item in items]
    wanted = {words: lists.identity(words, language) for words in said}
    exact = {words: [i for i, held in zip(items, identities, strict=True) if held == wanted[words]] for words in said}
    if not all(exact.values()) and (tiled := _tiled(said, items, language)):
        return Found(tiled, {})
    fits, alike = {}, {}
    for words in said:
        key, bare = lists.key(words, language), _bare(words, language)
        same = [item for item in items if key in (lists.key(each, language) for each in (item.text, item.first_heard))]
        same = same or [item for item in items if _bare(item.text, language) == bare]
        same = exact[words] or [item for item in same if not _differ(item.text, words, language)]
        if same := same or [item for item in items if _sounds_like(item.text, words, language)]:
            fits[words] = same
        else:
            held = ((item, set(_bare(item.text, language))) for item in items)
            alike[words] = [item for item, terms in held if terms >= set(bare) or terms <= set(bare)]
    return Found(fits, alike)


def _tiled(said: Sequence[str], items: Sequence[Item], language: Language) -> dict[str, list[Item]]:
    """Speech has no commas, so the words are cut afresh, if the list's own items account for all of them."""
    by_key: dict[tuple[str, ...], list[Item]] = {}
    for item in items:
        by_key.setdefault(lists.key(item.text, language), []).append(item)
    rest, found = tuple(term for words in said for term in lists.key(words, language)), {}
    is_one_thing = len(said) == 1 and len(rest) == 2  # "apple juice" is not the apples and the juice
    while rest:
        size = next((size for size in range(len(rest), 0, -1) if rest[:size] in by_key), 0)
        if not size or (is_one_thing and size == 1):
            return {}
        if any(_differ(item.text, " ".join(said), language) for item in by_key[rest[:size]]):
            return {}
        found[by_key[rest[:size]][0].text], rest = by_key[rest[:size]], rest[size:]
    return found


def _differ(text: str, words: str, language: Language) -> bool:
    """ "Bins in" does not mean "bins out", and "size 4+" does not mean "size 4"."""
    one, other = (
        {part for part in lists.identity(each, language) if not language.tokens.terms(part)} for each in (text, words)
    )
    return bool(one - other and other - one) or any(map(lists.SIGN.match, other - one))


def _bare(text: str, language: Language) -> tuple[str, ...]:
    """Without the quantity that leads it."""
    key, measures = lists.key(text, language), set(language.tokens.terms(" ".join(language.vocabulary.measures)))
    while len(key) > 1 and (key[0] in measures or language.questions.holds(key[0], Wanted.NUMBER)):
        key = key[1:]
    return key


def _sounds_like(text: str, words: str, language: Language) -> bool:
    joined = "".join(language.tokens.words(words))
    return "".join(language.tokens.words(language.sounds.respelt(text.casefold(), joined))) == joined
