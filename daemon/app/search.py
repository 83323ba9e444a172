"""The vector indexes, and the ways of searching that are built on them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import lru_cache
from typing import NamedTuple

from daemon.app.engines import Engines
from daemon.app.storage import Storage
from daemon.llm import Stop, never
from daemon.memory.dictionary import Dictionary
from daemon.memory.documents.library import Library
from daemon.memory.graph import Graph
from daemon.memory.graph.mirror import MirrorView
from daemon.memory.graph.tables import TableGraph
from daemon.memory.keywords import Keywords
from daemon.memory.recall import Recall
from daemon.memory.records import Kind
from daemon.memory.vectors import Vectors
from daemon.memory.view import View
from daemon.settings import Settings
from daemon.system.home import Home


class Stores(NamedTuple):
    """As one view of the journal may read them."""

    keywords: Keywords
    graph: Graph
    dictionary: Dictionary
    recall: Recall
    library: Library


class Search:
    def __init__(self, home: Home, settings: Settings, storage: Storage, engines: Engines, opened: ExitStack) -> None:
        self._settings = settings
        self._mirror = storage.mirror
        self._engines = engines
        self.cores = opened.enter_context(ThreadPoolExecutor(engines.threads, "encoder"))
        self.embed = lru_cache(maxsize=4096)(engines.embedder.embed)
        self.vectors, self.passage_vectors = (
            opened.enter_context(closing(Vectors(folder, storage.journal, engines.embedder, self.cores, kind)))
            for folder, kind in ((home.vectors, Kind.FACT), (home.passage_vectors, Kind.PASSAGE))
        )

    def stores(self, view: View) -> Stores:
        keywords, dictionary = Keywords(view), Dictionary(view, view.language, self._settings.memory.aliases)
        graph, ranker = MirrorView(self._mirror, view) if self._mirror else TableGraph(view), self._engines.ranker
        recall = Recall(view, keywords, self.vectors, graph, ranker, view.language, dictionary, self.cores)
        return Stores(
            keywords,
            graph,
            dictionary,
            recall,
            Library(view, self.passage_vectors, graph, ranker, dictionary, self.cores),
        )

    def purge(self, stop: Stop = never) -> bool:
        """Rid both indexes' files of what has been erased. True if it was cut short."""
        return self.vectors.purge(stop) or self.passage_vectors.purge(stop)
