"""What the household has said that puts a document's line out of date."""

from dataclasses import dataclass, replace
from datetime import datetime

from daemon.answering.answers import Answer
from daemon.answering.matching import Matcher
from daemon.answering.quoting import Quoted
from daemon.answering.rendering import Renderer
from daemon.encoders.relations import UpdateModel
from daemon.journal.readings import Readings
from daemon.journal.records import Fact
from daemon.journal.updates import Updates
from daemon.journal.view import View
from daemon.search.keywords import Keywords
from daemon.search.update_finder import COMPARED, NEAR

REPLACES = 0.7


@dataclass(frozen=True)
class Amendments:
    view: View
    keywords: Keywords  # of the facts
    matcher: Matcher
    model: UpdateModel
    readings: Readings
    renderer: Renderer

    def added_to(self, found: Answer, now: datetime) -> Answer:
        """Both are said, since the statement may change only a part of the line."""
        if not (isinstance(found, Quoted) and found.line):
            return found
        language = self.view.language
        alike = self.keywords.search(language.statements.bridging_terms(found.line), COMPARED)
        standing = (fact for fact in self.view.facts(alike) if not Updates(self.view).first(fact))
        amending = [fact for fact in standing if self._amends(fact, found.line)]
        if not amending:
            return found
        last = max(amending, key=lambda fact: fact.order)
        said = language.phrases.but_you_told_me.format(said=self.renderer.retell(last, now))
        reply = f"{found.text} {language.retelling.sentence(said)}"
        return replace(found, text=reply, sources=(*found.sources, last))

    def _amends(self, fact: Fact, line: str) -> bool:
        if not self.readings.of(fact).changes:
            return False
        # The update model learnt from notes, and often misses a change to a formal sentence.
        is_near = self.matcher.similarity(line, fact.text) >= NEAR
        chances = {} if is_near else self.model.relate(line.lower(), fact.text)
        return is_near or chances["replaces"] + chances["amends"] >= REPLACES
