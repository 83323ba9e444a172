"""Amounts with their units, read from words."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from daemon.language import Language

PLACES = 2
CENTS = 100
FLUID_OUNCES = "imperial_fluid_ounce", "US_fluid_ounce"


class Quantity(NamedTuple):
    value: Decimal
    unit: str  # as it was said. Empty if none was

    def said(self, language: Language) -> str:
        """To two places, or to three figures if it is small."""
        value = round(self.value, max(PLACES, PLACES - self.value.adjusted()))
        is_money = self.unit in language.vocabulary.money
        number = f"{value:.2f}" if is_money and value % 1 else f"{value.normalize():f}"
        if self.unit and not self.unit.isalpha():
            return self.unit + number
        return language.phrases.amount.format(number=number, unit=self.unit).strip()


def quantity_in(words: str, language: Language) -> Quantity | None:
    """None unless they give just one. "Twelve fifty" could be two different amounts."""
    pieces, vocabulary = language.amounts.in_figures(words), language.vocabulary
    places = [place for place, piece in enumerate(pieces) if isinstance(piece, Decimal)]
    if not places or not set(vocabulary.inexact).isdisjoint(pieces):
        return None
    before, (value, *after) = pieces[: places[0]], pieces[places[0] :]
    signs = [piece for piece in before[-1:] if piece in vocabulary.money and not str(piece).isalpha()]
    match [*signs, *after]:
        case [str(unit), Decimal() as cents, *_] if (
            unit in vocabulary.money and len(places) == 2 and 10 <= cents < CENTS
        ):
            return Quantity(Decimal(value) + cents / CENTS, unit)
        case [str(unit), Decimal() as part, *_] if len(places) == 2 and unit in vocabulary.parts:  # "six foot two"
            rest = converted(Quantity(part, vocabulary.parts[unit]), unit, language)
            return Quantity(Decimal(value) + rest.value, unit) if rest else None
        case [*rest] if not places[1:]:
            return Quantity(Decimal(value), str(rest[0]) if rest else "")
    return None


def in_one_unit(amounts: Sequence[Quantity | None], language: Language) -> list[Quantity]:
    """All in the first unit that any has, or else none. A bare number is taken to be in that unit."""
    unit, stem = next((each.unit for each in amounts if each and each.unit), ""), language.tokens.terms
    money, found = language.vocabulary.money, []
    for each in amounts:
        if each is None:
            return []
        is_same_money = each.unit in money and money[each.unit] == money.get(unit)
        is_same = is_same_money or each.unit in ("", unit) or stem(each.unit) == stem(unit) != []
        found.append(each._replace(unit=unit) if is_same else converted(each, unit, language))
    return [each for each in found if each] if all(found) else []


def converted(amount: Quantity, unit: str, language: Language, way: int = 0) -> Quantity | None:
    """A pint has a British size, and then an American one. `way` picks between them."""
    sizes = [unit_named(each, language) for each in (amount.unit, unit)]
    if not all(sizes):
        return None
    given, wanted = (each[way % len(each)] for each in sizes)
    if "ounce" in (given, wanted) and any(_registry().Quantity(1, each).check("[volume]") for each in (given, wanted)):
        given, wanted = (each.replace("ounce", FLUID_OUNCES[way]) for each in (given, wanted))
    quantity = _registry().Quantity(float(amount.value), given)
    return (
        Quantity(Decimal(f"{quantity.to(wanted).magnitude:.9g}"), unit) if quantity.is_compatible_with(wanted) else None
    )


def unit_named(word: str, language: Language) -> list[str]:
    """Pint's names for it."""
    units = language.vocabulary.units
    return (units.get(word) or units.get(word.removesuffix("s"), "")).split()


@cache
def _registry() -> Any:
    import pint  # only now, since it takes a third of a second

    registry: Any = pint.UnitRegistry()
    for unit in ("jin = 500 g", "metric_cup = 250 ml", "metric_teaspoon = 5 ml", "metric_tablespoon = 15 ml"):
        registry.define(unit)
    return registry
