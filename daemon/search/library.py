"""Finds documents' passages."""

import re
from collections import defaultdict
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

from daemon.documents.outline import unmarked
from daemon.documents.passages import parts_of
from daemon.encoders.chooser import Chooser
from daemon.graph import Graph
from daemon.graph.dictionary import Dictionary
from daemon.journal.records import Document, Kind, Passage
from daemon.journal.rows import STANDING
from daemon.journal.view import View
from daemon.search.keywords import Keywords
from daemon.search.recall import Hit, beyond_the_farthest, relative
from daemon.search.vectors import Vectors

POOL = 30
AROUND = 15
WORD = re.compile(r"\b[^\W\d]{3,}\b|[\u4e00-\u9fff]")
GIVEN_BY_MACHINES = re.compile(r"(?i)\b(?:img|dsc|pxl|image|photo|scan|doc|document|file|download|untitled|index)\b")


@dataclass
class Library:
    view: View
    vectors: Vectors
    graph: Graph
    chooser: Chooser
    dictionary: Dictionary
    cores: Executor

    def search(self, query: str, limit: int, reranked: int) -> list[Hit[Passage]]:
        view = self.view
        if not view.count(Kind.DOCUMENT):
            return []
        terms = view.language.tokens.terms(" ".join([query, *self.dictionary.other_names(query)]))
        signals: dict[str, dict[str, float]] = defaultdict(dict)
        for name, scores in (
            ("keywords", relative(Keywords(view, "passage_words").search(terms, max(POOL, limit)))),
            ("vectors", beyond_the_farthest(self.vectors.search(query, max(POOL, limit)))),
            ("graph", {edge.memory: 1.0 for edge in self.graph.edges(self.dictionary.entities(query))}),
        ):
            for id, score in scores.items():
                signals[id][name] = score
        hits = [Hit(m, signals[m.id]) for m in view.get(signals, Passage) if m.live]
        hits = sorted(hits, key=lambda hit: hit.score, reverse=True)[: max(limit, reranked)]
        texts = [titled(hit.memory, document_of(hit.memory, view)) for hit in hits]
        for hit, odds in zip(hits, self.cores.map(partial(self.chooser.relevance, query), texts), strict=True):
            hit.signals["chooser"] = odds
        return sorted(hits, key=lambda hit: hit.score, reverse=True)[:limit]


def document_of(passage: Passage, view: View) -> Document:
    found = view.get([passage.part_of or ""], Document)
    return found[0] if found else Document(text="", at=passage.at)


def name_of(document: Document, view: View) -> str:
    """What it is called aloud: its first heading, if the file's name is only a code such as DW6012_EN_v3."""
    if WORD.search(GIVEN_BY_MACHINES.sub("", document.title)):
        return document.title
    return heading_of(document, view) or document.title


def names_apart(documents: list[Document], view: View) -> list[str]:
    """A name for each that none of the others has: its usual one, its file's, or that with its folder or its kind."""
    paths = [PurePath(document.text) for document in documents]
    choices = (
        [name_of(document, view) for document in documents],
        [document.title for document in documents],
        [f"{path.parent.name} {document.title}".strip() for path, document in zip(paths, documents, strict=True)],
        [path.name for path in paths],
    )
    return next((names for names in choices if len(set(names)) == len(names)), list(map(str, paths)))


def heading_of(document: Document, view: View) -> str:
    """The one that it opens with, if any."""
    first = view.select(Passage, f"part_of = ? AND {STANDING} ORDER BY sequence LIMIT 1", document.id)
    return next((heading for passage in first for heading in parts_of(passage.text).headings), "")


def titles_of(passage: Passage, document: Document) -> list[str]:
    """Its document's name and its headings, each once."""
    titles = (document.title, *parts_of(passage.text).headings)
    return list({title.casefold(): title.rstrip(":：.") for title in titles}.values())


def titled(passage: Passage, document: Document) -> str:
    return ". ".join([*titles_of(passage, document), "\n".join(map(unmarked, parts_of(passage.text).lines))])


def around(passage: Passage, view: View) -> tuple[list[Passage], list[Passage]]:
    """The passages of its document that come before it and after it, the nearest first."""
    before, after = (
        view.select(Passage, f"part_of = ? AND {STANDING} AND {side} LIMIT {AROUND}", passage.part_of, passage.sequence)
        for side in ("sequence < ? ORDER BY sequence DESC", "sequence > ? ORDER BY sequence")
    )
    return before, after
