"""Wires up the stages of answering."""

from functools import lru_cache

from daemon.answering.amendments import Amendments
from daemon.answering.answerer import Answerer
from daemon.answering.care import Care
from daemon.answering.choosing import Options
from daemon.answering.compound_statements import CompoundStatements
from daemon.answering.documents import DocumentAnswers
from daemon.answering.gathering import Gatherer
from daemon.answering.grounds import GroundsFinder
from daemon.answering.matching import Matcher
from daemon.answering.occasions import Occasions
from daemon.answering.overviews import Overviews
from daemon.answering.references import References
from daemon.answering.rendering import Renderer
from daemon.answering.restrictions import Restrictions
from daemon.answering.retrieval import Retriever
from daemon.answering.scoring import Scorer
from daemon.answering.sets import Sets
from daemon.answering.standing import Standing
from daemon.answering.steps import Steps
from daemon.answering.subjects import Subjects
from daemon.answering.suggester import Suggester
from daemon.answering.tallies import Tallies
from daemon.app.engines import Engines
from daemon.app.search import Search
from daemon.app.storage import Storage
from daemon.dialogue.turn import Scope
from daemon.graph.dictionary import Dictionary
from daemon.graph.entities import Entities
from daemon.graph.link_finder import LinkFinder
from daemon.graph.linking import Linker
from daemon.graph.matching import EntityMatcher
from daemon.journal.readings import Readings
from daemon.journal.view import View, Viewer
from daemon.llm import LanguageModel
from daemon.llm.fallback import Fallback
from daemon.llm.server import Server
from daemon.search.keywords import Keywords
from daemon.search.recall import Recall
from daemon.search.update_finder import UpdateFinder
from daemon.settings import Settings
from daemon.system.egress import is_elsewhere

SPEAKERS_KEPT = 16


class Answering:
    """Builds the stages of answering for each speaker's view of the journal."""

    def __init__(self, settings: Settings, storage: Storage, search: Search, engines: Engines, server: Server | None):
        self._settings = settings
        self._storage = storage
        self._search = search
        self._engines = engines
        self._server = server
        self.readings = Readings(engines.tagger, engines.framer, storage.journal.language)
        self.update_finder = UpdateFinder(
            storage.journal, engines.updates, self.readings, search.vectors, search.embed, engines.cores
        )
        self.link_finder = LinkFinder(storage.journal, lru_cache(SPEAKERS_KEPT)(self._linker_for))
        self.scope_of = lru_cache(SPEAKERS_KEPT)(self._scope_of)

    def _scope_of(self, viewer: Viewer) -> Scope:
        view = View(self._storage.journal.database, self._storage.journal.language, viewer, retold=True)
        language, engines, search, model = view.language, self._engines, self._search, self._model_for(view)
        keywords, graph, dictionary, recall, library = search.stores(view)
        matcher = Matcher(keywords, search.embed, engines.reader, language)
        entities, readings = Entities(view), self.readings
        references, subjects = (
            References(entities, self._linker(view, recall, dictionary), self.link_finder),
            Subjects(entities),
        )
        renderer, standing = (
            Renderer(CompoundStatements(matcher, readings, language), entities),
            Standing(view, subjects),
        )
        scorer = Scorer(view, matcher, engines.chooser, engines.comparer, readings, dictionary, subjects, engines.cores)
        sets = Sets(view, matcher, standing, renderer)
        answerer = Answerer(
            view,
            references,
            Steps(entities),
            Retriever(recall, graph, entities, self.update_finder),
            scorer,
            Options(language, standing, renderer),
            renderer,
            Gatherer(sets, Tallies(sets, entities), subjects),
            Occasions(view, keywords, scorer, renderer),
        )
        documents = DocumentAnswers(
            library, Keywords(view, "passage_words"), matcher, engines.reader, readings, language
        )
        overviews = Overviews(view, keywords, dictionary, references, self._storage.topics, language)
        restrictions, may_suggest = Restrictions(language), self._settings.memory.guesses
        grounds = GroundsFinder(recall, overviews, matcher, restrictions)
        suggester = Suggester(grounds, restrictions, model) if may_suggest and model else None
        amendments = Amendments(view, keywords, matcher, engines.updates, readings, renderer)
        return Scope(
            view,
            keywords,
            recall,
            matcher,
            answerer,
            Care(references, renderer),
            documents,
            amendments,
            overviews,
            suggester,
        )

    def _linker_for(self, viewer: Viewer) -> Linker:
        journal = self._storage.journal
        view = View(journal.database, journal.language, viewer, retold=True)
        stores = self._search.stores(view)
        return self._linker(view, stores.recall, stores.dictionary)

    def _linker(self, view: View, recall: Recall, dictionary: Dictionary) -> Linker:
        return Linker(
            EntityMatcher(
                Entities(view), self._engines.linker, recall.nearest, self._engines.comparer, self._engines.cores
            ),
            dictionary,
        )

    def _model_for(self, view: View) -> LanguageModel | None:
        if self._server is None:
            return self._engines.llm
        journal, elsewhere = self._storage.journal, is_elsewhere(self._settings.server.url)

        def may_be_private() -> bool:
            """Even a question may give a secret away, and what was just told may yet be made one."""
            return view.holds_private() or (elsewhere and bool(journal.just_told()))

        return Fallback(self._server, self._engines.llm, self._settings.model.budget_s, may_be_private)
