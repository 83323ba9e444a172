"""Answers from a document, with its own sentence and its name."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from daemon.answering.answers import Answer, ScoredLine, Trace
from daemon.answering.features import UNREAD_ODDS, scaled
from daemon.answering.matching import Matcher, telling_terms
from daemon.answering.quoting import Quoted, Sequel, cells_asked_for, in_parts, labelled, quoted, spoken
from daemon.answering.rendering import Renderer
from daemon.answering.sections import Sections
from daemon.documents.outline import BULLET, STEP, unmarked
from daemon.documents.passages import ROW, parts_of
from daemon.encoders import Reader
from daemon.journal.records import Passage
from daemon.language import Language
from daemon.language.meaning import TYPED, Question, Wanted
from daemon.search.keywords import Keywords
from daemon.search.library import Library, document_of, titles_of
from daemon.search.recall import Hit

RERANKED = 6
READ = 3
LINES_A_PASSAGE = 3
HOPELESS = 6  # the chooser's log odds, below the best passage's
SURE = 0.65
CLEARLY_AHEAD = 1.8  # times the next line's chance
LIKELY = 0.3  # enough for the only line with all of the question's words, or to offer any other with a doubt
MAX_WORDS = 36
SHORTEST_SENTENCE = 4  # words. A shorter line is a heading
LABEL = re.compile(r"\w(?:: |：)\S")
FIGURED_DAY = re.compile(r"\b(?:\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4})\b")
CODE = re.compile(r"[a-z]{1,2}\d{1,3}")
ENTRY = re.compile(r"[^.:]{1,40}: .{1,40}")  # a label with its value

Covered = Callable[[str], float]


class Quote(NamedTuple):
    line: ScoredLine
    rest: Sequel
    is_exact: bool = False
    terms: frozenset[str] = frozenset()  # its own, and those of the titles over it
    said: str = ""


@dataclass
class DocumentAnswers:
    library: Library
    keywords: Keywords  # of the passages
    matcher: Matcher
    reader: Reader
    renderer: Renderer
    language: Language

    def answer(self, question: Question, of_facts: Answer, *, may_doubt: bool = False) -> Answer:
        """What the facts gave, unless a document outweighs it."""
        asked = replace(question, core=self.language.papers.with_codes(question.core, self.keywords.holds))
        asked = replace(asked, lead_in=self.language.papers.with_codes(question.lead_in, self.keywords.holds))
        # To the models, E3 is much like E4, so a line must have any code that was asked about.
        terms, as_said = (set(self.language.tokens.terms(each.text)) for each in (asked, question))
        codes = {term for term in terms if (CODE.fullmatch(term) or term not in as_said) and self.keywords.holds(term)}
        quotes = [each for each in self._quotes(asked, of_facts if of_facts.known else None) if codes <= each.terms]
        trace = replace(of_facts.trace or Trace(question), lines=tuple(quote.line for quote in quotes))
        chances = self.language.weights.chances("document", [quote.line.measures for quote in quotes])
        ranked = sorted(zip(chances, quotes, strict=True), key=lambda each: each[0], reverse=True)
        # A question that only names a heading leaves nothing to weigh, unless a fact or another heading fits too.
        named = [quote for quote in quotes if quote.is_exact and not of_facts.known]
        best = ranked[0][1] if self._is_sure(ranked, asked, of_facts) else named[0] if len(named) == 1 else None
        if best is None and may_doubt and not of_facts.sources and ranked and ranked[0][0] >= LIKELY:
            text, sources = ranked[0][1].line.answer.text, ranked[0][1].line.answer.sources
            return Answer(self.language.phrases.not_sure_of_document.format(said=text), sources, trace=trace)
        if best is None:
            return replace(of_facts, trace=trace)
        best = named[0] if len(named) == 1 and self.language.papers.part_asked_for(asked) else best
        return Quoted(
            best.line.answer.text, best.line.answer.sources, known=True, trace=trace, rest=best.rest, line=best.said
        )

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

    def _quotes(self, question: Question, fact: Answer | None) -> list[Quote]:
        language = self.language
        asked = telling_terms(question.core, language)
        asked = asked if len(asked) > 1 else telling_terms(question.text, language)  # "..., what does that mean"
        told = " ".join(memory.text for memory in fact.sources) if fact else ""
        is_about_a_deed = question.about_telling or (question.past and question.wanted is Wanted.YES_OR_NO)
        # Facts come first: one is in question only if documents have a word of the question that it lacks.
        has_more = any(map(self.keywords.holds, asked - set(language.tokens.terms(told))))
        if is_about_a_deed or not (has_more or (asked and language.papers.part_asked_for(question))):
            return []
        weights = {term: math.sqrt(self.keywords.rarity(term)) for term in asked}

        def covered(text: str) -> float:
            held = set(language.tokens.terms(text))
            return sum(weight for term, weight in weights.items() if term in held) / sum(weights.values())

        hits = self.library.search(question.text, READ, RERANKED)
        best = max((hit.signals["chooser"] for hit in hits), default=0)
        hopeful = [hit for hit in hits if best - hit.signals["chooser"] < HOPELESS]
        found = self.library.cores.map(lambda hit: self._quotes_of(hit, question, covered, told), hopeful)
        # Passages overlap.
        distinct: dict[str, Quote] = {}
        for quote in (quote for quotes in found for quote in quotes):
            distinct.setdefault(quote.line.answer.text, quote)
        return list(distinct.values())

    def _quotes_of(self, hit: Hit[Passage], question: Question, covered: Covered, told: str) -> list[Quote]:
        language, passage = self.language, hit.memory
        document = document_of(passage, self.library.view)
        titles, (headings, marked) = ". ".join(titles_of(passage, document)), parts_of(passage.text)
        lines = [spoken(line, language) for line in marked]
        span = self.reader.read(question.text, " ".join(lines))
        read = "\n".join(lines).count("\n", 0, (span.start + span.end) // 2) if self.reader.reads else None

        def terms_of(said: str) -> frozenset[str]:
            return frozenset(language.tokens.terms(f"{titles}. {said}"))

        def line(said: str, reply: str, sources: tuple[Passage, ...], *, is_read: bool) -> ScoredLine:
            measures = self._measures(question, f"{titles}. {said}", reply, covered) | {
                "passage_chooser": scaled(hit.signals["chooser"]),
                "passage_covers": covered(f"{document.title} {passage.text}"),
                "passage_reader": scaled(span.odds if is_read else UNREAD_ODDS),
                "is_read": is_read,
            }
            measures |= self._of_fact(question, told, said, covered) if told else {}
            text = quoted(language.retelling.sentence(reply), sources[0], self.library.view)
            return ScoredLine(Answer(text, sources), measures)

        if section := self._sections.asked_for(question, passage, document.title):
            rest = in_parts(section.lines, language)
            count = len(rest.parts) if len(rest.parts) <= rest.at_a_time + 1 else rest.at_a_time
            said = " ".join(text for text, _ in rest.parts[:count])
            sources = tuple(dict.fromkeys(source for _, source in rest.parts[:count]))
            heading = "" if section.heading.casefold() == document.title.casefold() else section.heading
            whole = line(said, labelled(heading, said), sources, is_read=True)
            whole = whole._replace(measures={**whole.measures, "is_row": False, "is_labelled": True})
            return [Quote(whole, rest._replace(parts=rest.parts[count:]), section.is_exact, terms_of(said))]
        own = set(language.tokens.terms(question.text)) - terms_of("")  # the titles' words tell no line from another
        numbers = sorted(
            self._rivals(marked, question, titles),
            key=lambda n: (n == read, len(own & terms_of(lines[n])), covered(lines[n])),
            reverse=True,
        )
        found = []
        for number in numbers[:LINES_A_PASSAGE]:
            is_an_item = marked[number].startswith(BULLET) and self._is_bare(marked[number])
            said, rest = lines[number] if is_an_item else self._said(lines, number, question), Sequel()
            if STEP.match(marked[number]) and sum(bool(STEP.match(each)) for each in marked) == 1:
                said = marked[number]  # "12. March" is a day
            elif STEP.match(marked[number]) and (steps := self._sections.steps_after(marked[number], passage)):
                rest = in_parts(steps, language)._replace(at_a_time=1, is_offered=False)
            is_bare = said == lines[number] and self._is_bare(marked[number])
            # Without "Never use:" over it, an item says the opposite.
            is_led = marked[number].startswith(BULLET) and "".join(headings).endswith((":", "："))
            reply = labelled(headings[-1], said) if headings and (is_bare or is_led) else said
            reply = cells_asked_for(reply, question, titles, language) if ROW.match(said) else reply
            found.append(
                Quote(line(said, reply, (passage,), is_read=number == read), rest, terms=terms_of(said), said=said)
            )
        return found

    def _rivals(self, lines: list[str], question: Question, titles: str) -> list[int]:
        """The lines that may answer. The models can't tell one row or ingredient from the next, so their words do."""
        terms = self.language.tokens.terms
        asked = telling_terms(question.text, self.language)
        own = {term for term in asked - set(terms(titles)) if not self.language.papers.is_framing(term)}
        held = [asked.intersection(terms(line)) for line in lines]
        items = [n for n, line in enumerate(lines) if len(lines) > 1 and self._is_bare(line)]
        entries = [n for n, line in enumerate(lines) if n in items or ROW.match(line) or ENTRY.fullmatch(line)]
        outdone = {n for n in entries if any(held[n] < held[other] for other in entries)}
        return [n for n in range(len(lines)) if n not in outdone and not (n in items and own and not own & held[n])]

    def _is_bare(self, line: str) -> bool:
        """A few words, or a quantity, which mean little without the heading that they stand under."""
        is_short = len(self.language.tokens.words(unmarked(line))) < SHORTEST_SENTENCE
        return (is_short and not LABEL.search(line)) or (line.startswith(BULLET) and unmarked(line)[0].isnumeric())

    @property
    def _sections(self) -> Sections:
        return Sections(self.library.view, self.language)

    def _said(self, lines: list[str], number: int, question: Question) -> str:
        language, said = self.language, lines[number]
        if said.endswith(("?", "？")):  # the document's own question
            return " ".join(lines[number : number + 2])
        if self._is_bare(said) and set(language.tokens.terms(said)) <= set(language.tokens.terms(question.text)):
            # Only a label. Its value is under it, or over it as in a letter's signature.
            return ": ".join([said, *(lines[number + 1 : number + 2] or lines[max(0, number - 1) : number])])
        if (
            number
            and language.statements.cues(said).leans
            and len(language.tokens.words(lines[number - 1])) >= SHORTEST_SENTENCE
            and not ROW.match(said)
        ):
            said = f"{language.retelling.sentence(lines[number - 1])} {said}"
        return self.renderer.gist(said, question) if len(said.split()) > MAX_WORDS and not ROW.match(said) else said

    def _measures(self, question: Question, titled: str, said: str, covered: Covered) -> dict[str, float]:
        language, labels = self.language, len(LABEL.findall(said))
        has_kind = language.questions.holds(said, question.wanted)
        has_kind = has_kind or (question.wanted is Wanted.DAY and bool(FIGURED_DAY.search(said)))
        return {
            "chooser": scaled(self.library.chooser.relevance(question.text, titled)),
            "cosine": self.matcher.similarity(question.text, titled),
            "covers": covered(titled),
            "covers_by_itself": covered(said),
            "wrong_kind": not has_kind,
            "has_kind": question.wanted in TYPED and has_kind,
            "yes_or_no": question.wanted is Wanted.YES_OR_NO,  # which the reader was not taught
            "is_row": labels > 1,  # nor these
            "is_labelled": labels == 1,
            "only_a_heading": len(language.tokens.words(said)) < SHORTEST_SENTENCE and not labels,
            "about_the_past": question.past,
        }

    def _of_fact(self, question: Question, told: str, said: str, covered: Covered) -> dict[str, float]:
        return {
            "fact": 1,
            "fact_chooser": scaled(self.library.chooser.relevance(question.text, told)),
            "fact_covers": covered(told),
            "fact_changes": self.language.statements.cues(told).changes,
            "fact_is_alike": self.matcher.similarity(told, said),
        }
