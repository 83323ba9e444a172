"""The recipes that a web page describes for search engines, in JSON-LD or in microdata."""

import html
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from daemon.documents.contents import Job
from daemon.documents.formats.html import blocks_of
from daemon.documents.outline import unmarked

Thing = dict[str, Any]
MARKED = {"json-ld": "script[type='application/ld+json']", "microdata": "[itemscope][itemtype*='/Recipe']"}


def recipes_in(page: str, job: Job) -> list[Thing]:
    """Those that have ingredients. A page that describes one in both ways gives it once."""
    tree = LexborHTMLParser(page)
    recipes: list[Thing] = []
    for syntax, selector in MARKED.items():
        for part in (node.html for node in tree.css(selector) if "Recipe" in (node.html or "")):
            import extruct  # slow to import

            with job.one_entry():
                recipes += _recipes(extruct.extract(part, syntaxes=[syntax], uniform=True)[syntax])
        if recipes:
            break
    return list({str(recipe.get("name")): recipe for recipe in recipes}.values())


def ingredients_of(recipe: Thing) -> Any:
    return recipe.get("recipeIngredient") or recipe.get("ingredients")


def each_of(value: Any) -> list[Any]:
    """Any property may have one value or several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def lines_of(value: Any) -> list[str]:
    """Sites leave their markup in the text, and escape it twice."""
    texts = (html.unescape(str(each)) for each in each_of(value) if not isinstance(each, dict | list))
    blocks = (block for text in texts for line in text.splitlines() for block in blocks_of(line))
    return [text for block in blocks if (text := unmarked(block.text).strip())]


def _recipes(data: Any) -> Iterator[Thing]:
    for thing in (each for each in each_of(data) if isinstance(each, dict | list)):
        if isinstance(thing, list):
            yield from _recipes(thing)
        elif any(str(kind).endswith("Recipe") for kind in each_of(thing.get("@type"))) and ingredients_of(thing):
            yield thing
        else:
            yield from _recipes(list(thing.values()))
