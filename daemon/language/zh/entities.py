"""The names in triples, and the check of a triple against its utterance."""

import re

from daemon.language.meaning import ME
from daemon.language.zh.retelling import tidy
from daemon.language.zh.statements import names_something
from daemon.language.zh.tokens import NEGATION, content_words, plain, standard

NEGATION_REACH = 4  # characters


def entity(name: str) -> str:
    said = re.sub(r"^(?:我们?的|我们?家|那个|这个)(?=.)", "", standard(name))
    if said in ("我", "我们", ME):
        return ME
    return said if any(map(names_something, content_words(said))) else ""


def relation(name: str) -> str:
    return standard(name)


def supports(text: str, subject: str, relation: str, object: str) -> bool:
    said, stated = standard(tidy(text)), standard(subject + relation + object)
    if not set(stated) - set("我是在有的") <= set(said):
        return False
    if NEGATION.search(stated):
        return bool(NEGATION.search(said))
    denied = "".join(said[match.end() :][:NEGATION_REACH] for match in NEGATION.finditer(said))
    return not any(word in denied for word in content_words(plain(relation + object)))
