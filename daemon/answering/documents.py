"""Answers from a document, with its own sentence and its name."""

import math
import re
from dataclasses import dataclass, replace
from itertools import chain

from daemon.answering.answers import Answer, Trace
from daemon.answering.disagreement import are_versions, differ
from daemon.answering.matching import Matcher, telling_terms
from daemon.answering.quotes import LABEL, Quote, Quoter
from daemon.answering.quoting import Quoted, Sequel, quoted
from daemon.encoders import Reader
from daemon.journal.readings import Readings
from daemon.journal.records import Passage
from daemon.language import Language
from daemon.language.meaning import Question, Wanted
from daemon.search.keywords import Keywords
from daemon.search.library import Library, document_of, names_apart
from daemon.search.recall import Hit

RERANKED = 6
READ = 3
OTHER_DOCUMENTS = 2  # whose best passage is read as well, in case it disagrees
HOPELESS = 6  # the chooser's log odds, below the best passage's
SURE = 0.65
CLEARLY_AHEAD = 1.8  # times the next line's chance
LIKELY = 0.3  # enough for the only line with all of the question's words, or to offer any other with a doubt
CODE = re.compile(r"[a-z]{1,2}\d{1,3}")


@dataclass
class DocumentAnswers:
    library: Library
    keywords: Keywords  # of the passages
    matcher: Matcher
    reader: Reader
    readings: Readings
    language: Language

    def answer(self, question: Question, of_facts: Answer, *, may_doubt: bool = False) -> Answer:
        """What the facts gave, unless a document outweighs it."""
        asked = replace(question, core=self.language.papers.with_codes(question.core, self.keywords.holds))
        asked = replace(asked, lead_in=self.language.papers.with_codes(question.lead_in, self.keywords.holds))
        # To the models, E3 is much like E4, so a line must have any code that was asked about.
        terms, as_said = (set(self.language.tokens.terms(each.text)) for each in (asked, question))
        codes = {term for term in terms if (CODE.fullmatch(term) or term not in as_said) and self.keywords.holds(term)}
        quotes, further = (
            [each for each in found if codes <= each.terms]
            for found in self._quotes(asked, of_facts if of_facts.known else None)
        )
        trace = replace(of_facts.trace or Trace(question), lines=tuple(quote.line for quote in quotes))
        if not (ranked := self._ranked(quotes)):
            return replace(of_facts, trace=trace)
        best = self._chosen(quotes, asked, of_facts)
        # Documents that answer the same question share its chance, so each is then weighed by itself.
        leader = best or ranked[0][1]
        rivals = self._counterparts(leader, [*quotes, *further], asked, of_facts)
        if rivals and not best:
            quotes = [each for each in quotes if _document(each) == _document(leader)]
            best, ranked = self._chosen(quotes, asked, of_facts), self._ranked(quotes)
            rivals = rivals if best in (None, leader) else []
        if not (best or (may_doubt and not of_facts.sources and ranked[0][0] >= LIKELY)):
            return replace(of_facts, trace=trace)
        differing = [each for each in rivals if differ(leader.claim, each.claim, asked, self.language)]
        found = self._side_by_side([leader, *differing]) if differing else (best or leader).line.answer
        if best is None:
            return Answer(
                self.language.phrases.not_sure_of_document.format(said=found.text), found.sources, trace=trace
            )
        rest = best.rest if best.rest.is_offered or not differing else Sequel()
        return Quoted(found.text, found.sources, known=True, trace=trace, rest=rest, line=best.said)

    def _ranked(self, quotes: list[Quote]) -> list[tuple[float, Quote]]:
        chances = self.language.weights.chances("document", [quote.line.measures for quote in quotes])
        return sorted(zip(chances, quotes, strict=True), key=lambda each: each[0], reverse=True)

    def _chosen(self, quotes: list[Quote], question: Question, of_facts: Answer) -> Quote | None:
        """The one that is sure, if any is."""
        ranked = self._ranked(quotes)
        # A question that only names a heading leaves nothing to weigh, unless a fact or another heading fits too.
        named = [quote for quote in quotes if quote.is_exact and not of_facts.known]
        is_sure = self._is_sure(ranked, question, of_facts)
        if len(named) == 1 and (not is_sure or question.part):
            return named[0]
        return ranked[0][1] if is_sure else None

    def _counterparts(self, leader: Quote, quotes: list[Quote], question: Question, of_facts: Answer) -> list[Quote]:
        """What each other document says to the same question, where it fits the question's words as well."""
        asked = set(self.language.tokens.terms(question.text)) & leader.terms
        asked = {t for t in asked if not (self.language.tokens.is_light(t) or self.language.papers.is_measure(t))}
        found = []
        for document in dict.fromkeys(_document(each) for each in quotes if _document(each) != _document(leader)):
            own = [each for each in quotes if _document(each) == document]
            versions = (q for _, q in self._ranked(own) if are_versions(leader.claim, q.claim, self.language))
            fitting = (each for each in chain([self._chosen(own, question, of_facts)], versions) if each)
            found += [each for each in fitting if asked <= each.terms][:1]
        return found[:OTHER_DOCUMENTS]

    def _side_by_side(self, quotes: list[Quote]) -> Answer:
        """Each under its own name. Two recipes that are read in parts would get mixed, so the other is only named."""
        view, phrases = self.library.view, self.language.phrases
        names = names_apart([document_of(quote.passage, view) for quote in quotes], view)
        is_long = any(quote.rest.parts and quote.rest.is_offered for quote in quotes)
        said = [quoted(quote.words, quote.passage, view, name) for quote, name in zip(quotes, names, strict=True)]
        if is_long:
            said = [*(phrases.has_another_version.format(name=name) for name in names[1:]), said[0]]
        sources = (source for quote in quotes for source in quote.line.answer.sources)
        return Answer(phrases.documents_differ.format(said=" ".join(said)), tuple(sources))

    def _is_sure(self, ranked: list[tuple[float, Quote]], question: Question, of_facts: Answer) -> bool:
        """A document says a thing in several places, which share the chance that one of them answers."""
        first, second, *_ = [*(chance for chance, _ in ranked), 0, 0]
        if first >= SURE or first < LIKELY or of_facts.known:
            return first >= SURE
        asked = {t for t in telling_terms(question.text, self.language) if not self.language.papers.is_measure(t)}
        whole = [asked <= quote.terms for _, quote in ranked]
        has_a_rival = any(
            w and not q.line.measures["wrong_kind"] for w, (_, q) in zip(whole[1:], ranked[1:], strict=True)
        )
        is_ahead = first >= CLEARLY_AHEAD * second and sum(chance for chance, _ in ranked) >= SURE
        # Two words may meet in a sentence by chance.
        is_labelled = bool(asked and LABEL.search(ranked[0][1].said))
        is_telling = len(asked) > 2 or is_labelled or any(map(CODE.fullmatch, asked))
        return whole[0] and is_telling and (is_ahead or not has_a_rival)

    def _quotes(self, question: Question, fact: Answer | None) -> tuple[list[Quote], list[Quote]]:
        """Those of the best passages, and those of the best passage of some other documents."""
        language = self.language
        asked = telling_terms(question.core, language)
        asked = asked if len(asked) > 1 else telling_terms(question.text, language)  # "..., what does that mean"
        told = " ".join(memory.text for memory in fact.sources) if fact else ""
        is_about_a_deed = question.form == "told" or (question.past and question.wanted is Wanted.YES_OR_NO)
        # Facts come first: one is in question only if documents have a word of the question that it lacks.
        has_more = any(map(self.keywords.holds, asked - set(language.tokens.terms(told))))
        if is_about_a_deed or not (has_more or (asked and question.part)):
            return [], []
        weights = {term: math.sqrt(self.keywords.rarity(term)) for term in asked}

        def covered(text: str) -> float:
            held = set(language.tokens.terms(text))
            return sum(weight for term, weight in weights.items() if term in held) / sum(weights.values())

        hits = self.library.search(question.text, RERANKED, RERANKED)
        best = max((hit.signals["chooser"] for hit in hits[:READ]), default=0)
        first, others = (
            [hit for hit in part if best - hit.signals["chooser"] < HOPELESS] for part in (hits[:READ], hits[READ:])
        )
        further: list[Hit[Passage]] = []
        for hit in others:
            further += [] if any(each.memory.part_of == hit.memory.part_of for each in (*first, *further)) else [hit]
        quoter = Quoter(self.library, self.matcher, self.reader, self.readings, language)
        read = [*first, *further[:OTHER_DOCUMENTS]]
        found = list(self.library.cores.map(lambda hit: quoter.quotes(hit, question, covered, told), read))
        # Passages overlap.
        distinct: dict[tuple[str | None, str], Quote] = {}
        for quote in chain(*found[: len(first)]):
            distinct.setdefault((_document(quote), quote.words), quote)
        return list(distinct.values()), list(chain(*found[len(first) :]))


def _document(quote: Quote) -> str | None:
    return quote.passage.part_of
