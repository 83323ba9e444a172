"""A language's data files."""

import tomllib
from importlib.resources import files
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import BaseModel


def read(code: str, name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / code / f"{name}.toml").read_text(encoding="utf-8"))


def read_items(code: str) -> list[str]:
    """Things that people put on lists."""
    return (files(__package__) / code / "items.txt").read_text(encoding="utf-8").splitlines()


def read_medicines(code: str) -> list[str]:
    return (files(__package__) / code / "medicines.txt").read_text(encoding="utf-8").split()


class Phrases(SimpleNamespace):
    """All that the box says in its own words, by name. The user's words go only into the {blanks}."""

    if TYPE_CHECKING:

        def __getattribute__(self, name: str) -> str: ...


def read_phrases(code: str) -> Phrases:
    """From one file a topic."""
    topics = (tomllib.loads(file.read_text("utf-8")) for file in (files(__package__) / code / "phrases").iterdir())
    return Phrases(**{name: text for topic in topics for name, text in topic.items()})


class Prompt(NamedTuple):
    instruction: str
    examples: tuple[tuple[str, str], ...]  # what is given, and what is wanted


class Need(BaseModel, frozen=True, extra="forbid"):
    """A kind of request. `en/prompts.toml` describes it."""

    like: list[str]
    task: str = ""
    limits: list[str] = []
    about_them: list[str] = []
    at_home: list[str] = []


class Prompts(BaseModel, frozen=True):
    extraction: Prompt
    speaker: str
    relations: list[str]
    suggestion: Prompt
    suggestion_form: str
    no_notes: str
    follow_up: str
    tries_again: list[str]
    needs: list[Need]
    trial: tuple[str, str]


class RestrictionWords(BaseModel, frozen=True, extra="forbid"):
    """`en/restrictions.toml` describes each."""

    signs: list[str]
    without: list[str]
    free: str
    diets: dict[str, str]
    kinds: dict[str, str]


class Formulary(NamedTuple):
    sorts: dict[str, list[str]]  # by each thing that a sort is called, its generic names
    brands: dict[str, str]  # each with its generic name


def read_formulary(code: str) -> Formulary:
    tables = read(code, "formulary")
    return Formulary(
        {called: names.split() for every, names in tables["sorts"].items() for called in every.split(", ")},
        {brand: generic for generic, brands in tables["brands"].items() for brand in brands.split()},
    )


class Vocabulary(BaseModel, frozen=True, extra="forbid"):
    """The closed sets of words by which code turns a slot into a value. `en/vocabulary.toml` describes each."""

    exact: dict[str, list[str]]
    repairs: list[str]
    restating: list[str]
    positions: dict[str, int]
    every: list[str]
    several: list[str]
    everyone: list[str]
    computed: list[str]
    list_words: list[str]
    same_lists: list[list[str]]
    item_leads: list[str]
    joiners: list[str]
    binders: list[str]
    denials: list[str]
    measures: list[str]
    doses: list[str]
    medicine_forms: list[str]
    any_medicine: list[str]
    dose_words: list[str]
    it: list[str]
    provisos: list[str]
    exclusives: list[str]
    swap_leads: list[str]
    start_leads: list[str]
    after_leads: list[str]
    same_person: list[str]
    genders: list[list[str]]
    end_leads: list[str]
    sequels: list[str]
    money: dict[str, str]
    units: dict[str, str]
    parts: dict[str, str]
    inexact: list[str]
    operations: dict[str, str]
    sum_words: list[str]
    relatives: list[list[str]]
    rings: list[str]
    for_good: list[str]
    yearly: list[str]
    appointment: list[str]
    reminding: list[str]
    move_leads: list[str]
    task_leads: list[str]
    clause_leads: list[str]
    asking: list[str]
    greetings: list[str]
    time_leads: list[str]
    conditions: list[str]
    articles: list[str]
    attaching: list[str]
    possessives: list[str]
    naming: list[str]
    day_endings: list[str]
    time_units: list[str]
    parts_of_day: list[str]
    unknown_times: list[str]
    calendar: list[str]
