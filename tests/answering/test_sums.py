"""Amounts, arithmetic and units, with no model."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from daemon.answering.quantities import in_one_unit, quantity_in
from daemon.answering.sums import worked_out
from daemon.language import load_language

en, zh = load_language("en"), load_language("zh")


@pytest.mark.parametrize(
    ("language", "asked", "reply"),
    [
        (en, "what's two plus three times four", "2 plus 3 times 4 is 14."),
        (en, "What is 1,200 - 475?", "1200 minus 475 is 725."),
        (en, "what's fifteen percent of eighty pounds", "15 percent of 80 is 12."),
        (en, "how many grams in an ounce", "1 ounce is 28.35 grams."),
        (en, "what's two hundred celsius in fahrenheit", "200 celsius is 392 fahrenheit."),
        (en, "what is eleven stone four in kilos", "11.29 stone is 71.67 kilos."),
        (en, "two pints in litres", "2 pints is 1.14 litres, or 0.946 litres in American measures."),
        (en, "how many ounces in a cup", "1 cup is 8.8 ounces, or 8 ounces in American measures."),
        (zh, "十二乘以七等于多少", "12乘以7等于84。"),
        (zh, "三斤是多少克", "3斤等于1500克。"),
    ],
)
def test_a_sum_is_said_back_with_its_result(language, asked, reply):
    assert worked_out(asked, "", language) == reply


@pytest.mark.parametrize(
    "asked",
    [
        "what's seven divided by zero",
        "how many grams in a litre",
        "what's the square root of nine",
        "what's two cups of flour in grams",
        "what's one eighty celsius in fahrenheit",
        "take five from twelve",
        "what's two feet plus three inches",
    ],
)
def test_what_is_not_wholly_understood_is_not_worked_out(asked):
    assert worked_out(asked, "", en) is None


@given(st.integers(0, 999_999), st.integers(0, 999_999))
def test_spoken_numbers_add_up(one, other):
    first, second = (num2words(each).replace(",", "").replace("-", " ") for each in (one, other))
    assert worked_out(f"what's {first} plus {second}", "", en) == f"{one} plus {other} is {one + other}."


@given(
    st.lists(st.sampled_from("two 0 1.5 plus over % - in kilos pounds stone that and a half 十 点 斤 克 加".split()))
)
def test_no_words_break_it(words):
    for language in (en, zh):
        reply = worked_out(" ".join(words), " ".join(words[::-1]), language)
        assert reply is None or any(map(str.isdigit, reply))


def test_only_like_amounts_are_put_together():
    def values(*said):
        return [each.value for each in in_one_unit([quantity_in(words, en) for words in said], en)]

    assert values("£12.50", "nine quid", "three pounds twenty five") == [Decimal("12.5"), 9, Decimal("3.25")]
    assert values("two kilos", "five hundred grams") == [2, Decimal("0.5")]
    assert values("ten pounds", "ten euros") == values("ten pounds", "twelve fifty") == []
    assert values("ten pounds", "five pounds each") == []
