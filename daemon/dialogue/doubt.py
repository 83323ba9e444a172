"""Is it a question? Grammar alone misses "boiler model", and a recogniser garbles "where's"."""

from dataclasses import dataclass

from daemon.dialogue.judgement import chances
from daemon.dialogue.matching import Matcher
from daemon.language import Language
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords

NEAREST = 3
PERHAPS, LIKELY, SURELY = 0.3, 0.5, 0.75


@dataclass
class Doubt:
    journal: Journal
    keywords: Keywords
    matcher: Matcher
    language: Language

    def chance_of_question(self, text: str) -> float:
        measures = self.measures(text)
        chance = chances("question", [measures])[0]
        if measures["marked"] or (measures["no_verb"] and measures["nothing_new"]):
            return chance
        # With no mark of a question, whatever could be news is kept.
        return min(chance, PERHAPS) if measures["no_verb"] else 0

    def measures(self, text: str) -> dict[str, float]:
        language = self.language
        stems, cues = set(language.terms(text)), language.cues(text)
        nearest = self.journal.get(self.keywords.search(stems, NEAREST))
        news = min((len(stems - set(language.terms(memory.text))) for memory in nearest), default=len(stems))
        # A question tells little that is new, and a question mark hardly changes how it reads.
        return language.question_signs(text) | {
            "news": min(news, 6) / 3,
            "nothing_new": news == 0,
            "changes": cues.changes,
            "reads_as_question": 10
            * (self.matcher.similarity(text, f"{text}?") - self.matcher.similarity(text, f"{text}.")),
        }
