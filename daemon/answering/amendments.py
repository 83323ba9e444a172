"""What the household has said that puts a document's line out of date."""

from dataclasses import dataclass, replace
from datetime import datetime

from daemon.answering.matching import Matcher
from daemon.answering.quoting import Quoted
from daemon.answering.rendering import Renderer
from daemon.answering.trace import Finding
from daemon.encoders.relations import UpdateModel
from daemon.memory.keywords import Keywords
from daemon.memory.linker import COMPARED, NEAR
from daemon.memory.records import Fact
from daemon.memory.updates import Updates
from daemon.memory.view import View

REPLACES = 0.7


@dataclass(frozen=True)
class Amendments:
    view: View
    keywords: Keywords  # of the facts
    matcher: Matcher
    model: UpdateModel
    renderer: Renderer

    def added_to(self, found: Finding, now: datetime) -> Finding:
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
        said = language.phrases.but_you_told_me.format(said=self.renderer.retold(last, now)[0])
        reply = f"{found.reply} {language.retelling.sentence(said)}"
        return replace(found, reply=reply, sources=(*found.sources, last))

    def _amends(self, fact: Fact, line: str) -> bool:
        if not self.view.language.statements.cues(fact.text).changes:
            return False
        # The update model learnt from notes, and often misses a change to a formal sentence.
        is_near = self.matcher.similarity(line, fact.text) >= NEAR
        return is_near or self.model.relate(line.lower(), fact.text)["replaces"] >= REPLACES
