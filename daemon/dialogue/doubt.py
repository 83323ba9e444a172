"""Is it a question? Grammar alone misses "boiler model", and a recogniser garbles "where's"."""

from dataclasses import dataclass
from datetime import datetime

from daemon.language import Language
from daemon.language.meaning import Wanted
from daemon.memory.journal import Journal
from daemon.memory.keywords import Keywords

NEAREST = 3
LONG_LEAD_IN = 8  # words
MUCH_NEWS = 5 / 3  # five new terms
PERHAPS, LIKELY, SURELY = 0.3, 0.5, 0.75


@dataclass
class Doubt:
    journal: Journal
    keywords: Keywords
    language: Language

    def chance_of_question(self, text: str, now: datetime) -> float:
        measures = self.measures(text)
        chance = self.language.weights.chances("question", [measures])[0]
        lead_in = self.language.parse_question(text, now).lead_in
        has_fact = len(lead_in.split()) >= LONG_LEAD_IN and self.language.holds(lead_in, Wanted.NUMBER)
        if has_fact or self.language.cues(lead_in).adds:
            return min(chance, PERHAPS)  # a rhetorical question after a fact, or one to put on a list
        if measures["wh_then_is"] and measures["news"] >= MUCH_NEWS:
            return min(chance, PERHAPS)  # "what helps him sleep is a warm bath"
        could_ask = measures["marked"] or measures["no_verb"]
        if measures["may_ask"] or (could_ask and measures["nothing_new"]):
            return chance
        # Without the form of a question, whatever could be news is kept.
        return min(chance, PERHAPS) if could_ask else 0

    def measures(self, text: str) -> dict[str, float]:
        language = self.language
        stems, cues = set(language.terms(text)), language.cues(text)
        nearest = self.journal.get(self.keywords.search(stems, NEAREST))
        news = min((len(stems - set(language.terms(memory.text))) for memory in nearest), default=len(stems))
        # A question tells little that is new.
        return language.question_signs(text) | {
            "news": min(news, 6) / 3,
            "nothing_new": news == 0,
            "changes": cues.changes,
        }
