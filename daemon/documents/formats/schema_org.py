"""The recipes that a web page describes for search engines, in JSON-LD or in microdata."""

import html
import json
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from daemon.documents.contents import Job
from daemon.documents.formats.html import blocks_of
from daemon.documents.outline import unmarked

Thing = dict[str, Any]
LINE_ENDS = "li, p, div, br, h2, h3, h4, tr"


def recipes_in(page: str, job: Job) -> list[Thing]:
    """Those that have ingredients. A page that describes one in both ways gives it once."""
    tree, linked = LexborHTMLParser(page), []
    for script in tree.css("script[type*='ld+json' i]"):
        if "Recipe" in (text := script.text()):
            with job.one_entry():
                linked.append(json.JSONDecoder(strict=False).raw_decode(text.strip())[0])
    recipes = list(_recipes(linked)) or list(_recipes(list(_microdata(tree))))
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


def _microdata(tree: LexborHTMLParser) -> Iterator[Thing]:
    for scope in tree.css("[itemscope][itemtype*='/Recipe']"):
        import microdata  # slow to import

        # The library runs an element's text together, so only the ends of the lines that are shown are left in it.
        marked = LexborHTMLParser(" ".join((scope.html or "").split()))
        for element in marked.css(LINE_ENDS):
            element.insert_after("\n")
        yield from (_as_linked_data(item.json_dict()) for item in microdata.get_items(marked.html))


def _as_linked_data(item: Any) -> Any:
    if not isinstance(item, dict):
        return item
    properties = {name: list(map(_as_linked_data, values)) for name, values in item["properties"].items()}
    return properties | {"@type": item.get("type", [])}
