"""Each language's data files."""

import re
import string

from tests.rig import ROOT
from tests.rig.languages import en, zh

SOURCES = [file for top in ("audio", "daemon") for file in (ROOT / top).rglob("*.py")]


def blanks(phrases):
    return {name: {part[1] for part in string.Formatter().parse(text)} - {None} for name, text in vars(phrases).items()}


def test_each_phrase_takes_the_same_blanks_in_each_language():
    assert blanks(zh.phrases) == blanks(en.phrases)


def test_the_phrases_are_those_that_the_code_uses():
    used = {name for file in SOURCES for name in re.findall(r"phrases\.(\w+)", file.read_text())}
    assert used == vars(en.phrases).keys()


def test_nothing_outside_the_languages_names_one():
    outside = [file for file in SOURCES if "language" not in file.parts]
    assert [file for file in outside if re.search(r'language(\.| import )(en|zh)\b|"zh"', file.read_text())] == []
