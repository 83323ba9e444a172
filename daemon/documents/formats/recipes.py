"""A saved web page. If it describes a recipe, that takes the place of however the page lays the recipe out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import count
from typing import Any

from pydantic import TypeAdapter
from selectolax.lexbor import LexborHTMLParser

from daemon.documents.contents import Job
from daemon.documents.decoding import decoded
from daemon.documents.formats.html import blocks_of
from daemon.documents.formats.schema_org import Thing, each_of, ingredients_of, lines_of, recipes_in
from daemon.documents.outline import BULLET, DEEPEST, Block, unmarked
from daemon.documents.wording import wording
from daemon.language import Language, load_language
from daemon.language.meaning import Part

# Readers' own quantities, and other recipes', would be given as this one's.
NOT_THE_COOKS = ", ".join(
    ["aside", "footer", "form"]
    + [f"[{key}*={word} i]" for key in ("id", "class", "itemprop") for word in ("comment", "review", "related")]
)
DURATION = TypeAdapter(timedelta)
SHORTEST_PART = 12  # letters. Less of a step may be found in any text


def read_page(job: Job) -> list[Block]:
    return blocks_of_page(decoded(job.content), job)


def blocks_of_page(page: str, job: Job) -> list[Block]:
    if not (recipes := recipes_in(page, job)):
        return blocks_of(page)
    language = load_language(job.language)
    described = [block for recipe in recipes for block in _recipe(recipe, language)]
    has_steps = all(recipe.get("recipeInstructions") for recipe in recipes)
    return described + _beside(page, described, language, has_steps=has_steps)


def _recipe(recipe: Thing, language: Language) -> Iterator[Block]:
    labels = wording(language.code).labels
    yield Block(" ".join(lines_of(recipe.get("name"))[:1]), 1)
    yield from map(Block, lines_of(recipe.get("description")))
    facts = next((each for each in each_of(recipe.get("nutrition")) if isinstance(each, dict)), {}) | recipe
    for key in ("recipeYield", "prepTime", "cookTime", "totalTime", "calories"):
        if value := _in_words(max(lines_of(facts.get(key)), key=len, default=""), language):
            yield Block(f"{labels[key]}: {value}")
    yield Block(labels["ingredients"], 2)
    yield from (Block(BULLET + line) for line in lines_of(ingredients_of(recipe)))
    if steps := list(_steps(recipe.get("recipeInstructions"))):
        yield Block(labels["method"], 2)
        numbers = count(1)
        yield from (step if step.level else Block(f"{next(numbers)}. {step.text}") for step in steps)


def _steps(instructions: Any) -> Iterator[Block]:
    """Text, steps, or sections of steps."""
    for step in each_of(instructions):
        if isinstance(step, list):
            yield from _steps(step)
        elif not isinstance(step, dict):
            yield from map(Block, lines_of(step))
        elif "itemListElement" in step and not step.get("text"):
            is_a_section = "Section" in str(step.get("@type"))
            yield from (Block(name, 3) for name in lines_of(step.get("name")) if is_a_section)
            yield from _steps(step["itemListElement"])
        else:
            yield Block(" ".join(lines_of(step.get("text") or step.get("name") or step.get("description"))))


def _in_words(value: str, language: Language) -> str:
    """A length of time is written as PT1H30M."""
    if not value.startswith("P"):
        return value
    with suppress(ValueError):
        length = DURATION.validate_python(value)
        return language.times.say_duration(length) if length else ""
    return value


def _beside(page: str, described: list[Block], language: Language, *, has_steps: bool) -> list[Block]:
    """What else the cook wrote, such as how to keep it."""
    tree = LexborHTMLParser(page)
    for element in tree.css(f"body :is({NOT_THE_COOKS})"):
        if not element.css_first("h1, main"):  # it only wraps the page
            element.attrs["hidden"] = "hidden"
    known = [letters for block in described if (letters := _letters(block.text))]

    def is_known(block: Block) -> bool:
        own = _letters(block.text)
        return any(own == each or (len(own) >= SHORTEST_PART and own in each) for each in known)

    sections: list[list[Block]] = [[Block("")]]
    for block in blocks_of(tree.html or ""):
        sections += [[]] if block.level else []
        sections[-1].append(block._replace(level=block.level and min(max(block.level, 2), DEEPEST)))
    kept, title = [], _letters(described[0].text)
    about = Block(wording(language.code).labels["notes"], 2)
    for heading, *lines in sections:
        part = language.papers.part_named(heading.text)
        rest = [line for line in lines if not is_known(line)]
        is_described = part and (has_steps or part is Part.INGREDIENTS)
        if rest and not is_described and len(rest) >= len(lines) / 2:
            kept += [about if _letters(heading.text) in ("", title) else heading, *rest]
    return kept


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unmarked(text).casefold())
