"""Recipes that were saved from a website."""

import json

import pytest

from tests.documents.making import read, take

INGREDIENTS = ["200 g red lentils", "1 onion", "1 litre stock"]
STEPS = ["Soften the onion, which you need to chop first.", "Add the lentils and the stock."]
RECIPE = {"@type": "Recipe", "name": "Lentil soup", "cookTime": "PT1H30M", "recipeIngredient": INGREDIENTS}
RECIPE["recipeInstructions"] = [{"@type": "HowToStep", "text": step} for step in STEPS]
LINKED = json.dumps({"@context": "https://schema.org", "@graph": [{"@type": "WebSite"}, RECIPE]})
AROUND = "<p>It keeps for three days in the fridge.</p><div class=comments><p>I used 900 g of lentils.</p></div>"
PAGES = {
    "JSON-LD": f'<script type="application/ld+json">{LINKED}</script><h1>Lentil soup</h1>{AROUND}',
    "microdata": '<div itemscope itemtype="https://schema.org/Recipe"><h1 itemprop=name>Lentil soup</h1>'
    + "<meta itemprop=cookTime content=PT1H30M>"
    + "".join(f"<div itemprop=recipeIngredient>{each}</div>" for each in INGREDIENTS)
    + "".join(f"<div itemprop=recipeInstructions>{each}</div>" for each in STEPS)
    + f"</div><h2>Storing</h2>{AROUND}",
}


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_a_saved_recipe_gives_its_ingredients_its_steps_and_its_cooks_notes(talk, page):
    take(talk, "soup.html", page)
    assert "200 g red lentils. 1 onion. 1 litre stock." in talk.answer("what do i need for lentil soup")
    assert "step 1: soften the onion" in talk.answer("how do i make lentil soup")
    text = " ".join(read("soup.html", page))
    assert "1 hour 30 minutes" in text.replace(" and ", " ") and "three days" in text and "900" not in text


def test_a_page_whose_recipe_data_is_broken_is_read_as_it_is_shown():
    page = f'<script type="application/ld+json">{LINKED[:-30]}</script><h1>Lentil soup</h1><p>Boil it.</p>'
    assert read("soup.html", page) == ["# Lentil soup", "Boil it."]
