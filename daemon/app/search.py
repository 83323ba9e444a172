"""The vector indexes, and the ways of searching that are built on them."""

from contextlib import ExitStack, closing
from functools import lru_cache
from typing import NamedTuple

from daemon.app.engines import Engines
from daemon.app.storage import Storage
from daemon.graph import Graph
from daemon.graph.dictionary import Dictionary
from daemon.graph.mirror import MirrorView
from daemon.graph.tables import TableGraph
from daemon.journal.records import Kind
from daemon.journal.view import View
from daemon.llm import Stop, never
from daemon.search.keywords import Keywords
from daemon.search.library import Library
from daemon.search.recall import Recall
from daemon.search.vectors import Vectors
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
        self.embed = lru_cache(maxsize=4096)(engines.embedder.embed)
        self.vectors, self.passage_vectors = (
            opened.enter_context(closing(Vectors(folder, storage.journal, engines.embedder, engines.cores, kind)))
            for folder, kind in ((home.vectors, Kind.FACT), (home.passage_vectors, Kind.PASSAGE))
        )

    def stores(self, view: View) -> Stores:
        keywords, dictionary = Keywords(view), Dictionary(view, view.language, self._settings.memory.aliases)
        graph, chooser = MirrorView(self._mirror, view) if self._mirror else TableGraph(view), self._engines.chooser
        cores = self._engines.cores
        recall = Recall(view, keywords, self.vectors, graph, chooser, view.language, dictionary, cores)
        return Stores(
            keywords,
            graph,
            dictionary,
            recall,
            Library(view, self.passage_vectors, graph, chooser, dictionary, cores),
        )

    def purge(self, stop: Stop = never) -> bool:
        """Rid both indexes' files of what has been erased. True if it was cut short."""
        return self.vectors.purge(stop) or self.passage_vectors.purge(stop)
