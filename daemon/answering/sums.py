"""Plain arithmetic and changes of unit. The reply repeats the sum, so that a mishearing shows."""

import operator
from collections.abc import Callable
from decimal import Decimal, DecimalException

from daemon.answering.quantities import Quantity, converted, quantity_in, unit_named
from daemon.language import Language

# The first are done first.
OPERATIONS: tuple[dict[str, Callable[[Decimal, Decimal], Decimal]], ...] = (
    {"times": operator.mul, "over": operator.truediv, "percent_of": lambda share, whole: share * whole / 100},
    {"plus": operator.add, "minus": operator.sub},
)
MOST_PIECES = 40
LARGEST = 10**15


def worked_out(asked: str, last_reply: str, language: Language) -> str | None:
    """None unless every word that matters was understood. "That" is the last amount of the last reply."""
    pieces, last = language.amounts.in_figures(asked), language.amounts.in_figures(last_reply)
    if len(pieces) > MOST_PIECES or any(isinstance(piece, Decimal) and piece > LARGEST for piece in (*pieces, *last)):
        return None
    known = {*language.vocabulary.operations, *language.vocabulary.money, *language.vocabulary.sum_words}
    words = (piece for piece in pieces if isinstance(piece, str) and language.tokens.content_words(piece))
    if not all(word in known or unit_named(word, language) for word in words):
        return None
    places = [place for place, piece in enumerate(last) if isinstance(piece, Decimal)]
    that = last[places[-1] : places[-1] + 2] if places else []
    try:
        if any(piece in language.vocabulary.operations for piece in pieces):
            return _arithmetic(pieces, that[:1], language)
        return _conversion(pieces, that if not places[2:] else [], language)
    except DecimalException:  # such as a division by nothing
        return None


def _arithmetic(pieces: list[Decimal | str], that: list[Decimal | str], language: Language) -> str | None:
    names = language.vocabulary.operations
    terms = [names.get(p, "") if isinstance(p, str) else p for p in pieces if p in names or isinstance(p, Decimal)]
    terms = [*that, *terms] if isinstance(terms[0], str) else terms
    numbers, signs = [each for each in terms[::2] if isinstance(each, Decimal)], [*map(str, terms[1::2])]
    units = {piece for piece in pieces if isinstance(piece, str) and unit_named(piece, language)}
    if len(numbers) != len(signs) + 1 or not set(signs) <= set(names.values()) or not signs or len(units) > 1:
        return None
    phrases, said = language.phrases, f"{numbers[0]:f}"
    forms = {"plus": phrases.plus, "minus": phrases.minus, "times": phrases.times, "over": phrases.over}
    for sign, number in zip(signs, numbers[1:], strict=True):
        said = forms.get(sign, phrases.percent_of).format(first=said, second=f"{number:f}")
    for level in OPERATIONS:
        while (place := next((place for place, sign in enumerate(signs) if sign in level), None)) is not None:
            numbers[place : place + 2] = [level[signs.pop(place)](*numbers[place : place + 2])]
    return language.phrases.equals.format(sum=said, result=Quantity(numbers[0], "").said(language))


def _conversion(pieces: list[Decimal | str], that: list[Decimal | str], language: Language) -> str | None:
    """The unit that is wanted has no number before it. In "how many grams in an ounce", the other stands for one."""
    units = [place for place, piece in enumerate(pieces) if isinstance(piece, str) and unit_named(piece, language)]
    numbers = [place for place, piece in enumerate(pieces) if isinstance(piece, Decimal)]
    bare = [str(pieces[place]) for place in units if place - 1 not in numbers]
    given = pieces[numbers[0] : numbers[-1] + 2] if numbers else [Decimal(1), *bare[1:]] if bare[1:] else that
    amount = quantity_in(" ".join(map(str, given)), language)
    if not (amount and bare) or len(bare) > (1 if numbers else 2):
        return None
    first, second = (converted(amount, bare[0], language, way) for way in (0, 1))
    if not (first and second):
        return None
    result = first.said(language)
    result = (
        result if first == second else language.phrases.or_american.format(first=result, second=second.said(language))
    )
    return language.phrases.equals.format(sum=amount.said(language), result=result)
