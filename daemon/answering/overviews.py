"""Answers that gather several memories: what is known of someone, and what was talked about."""

from dataclasses import dataclass
from datetime import date, datetime

from daemon.graph.dictionary import Dictionary
from daemon.journal.records import Fact
from daemon.journal.topics import Topics
from daemon.journal.updates import Updates
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import ME
from daemon.scheduling.wording import near_day
from daemon.search.keywords import Keywords

MOST_SUMMARIES = 3
MOST_TOPICS = 4
CONSIDERED = 300
MOST_KNOWN = 24


@dataclass(frozen=True)
class Overviews:
    view: View
    keywords: Keywords
    dictionary: Dictionary
    topics: Topics
    language: Language

    def summaries(self, first: date, last: date, now: datetime) -> list[str]:
        """Of the latest conversations on those days."""
        language, phrases, said, days = self.language, self.language.phrases, [], set()
        for began, topics in self.topics.summaries(self.view, first, last, now)[-MOST_SUMMARIES:]:
            told = list(dict.fromkeys(words for asked, words in topics if not asked))[:MOST_TOPICS]
            asked = list(dict.fromkeys(words for asked, words in topics if asked))[:MOST_TOPICS]
            day = phrases.later if began.date() in days else near_day(began.date(), now.date(), language)
            days.add(began.date())
            phrase = (
                phrases.talked_and_asked if told and asked else phrases.talked_about if told else phrases.asked_about
            )
            filled = phrase.format(
                day=day, topics=language.retelling.listed(told or asked), asked=language.retelling.listed(asked or told)
            )
            said.append(language.retelling.sentence(filled))
        return said

    def about(self, subject: str) -> list[Fact]:
        """What still stands, the important and the newest first."""
        language, terms = self.language, self.language.tokens.terms
        if language.entities.entity(subject) == ME:
            own = self.view.said_by(self.view.person, CONSIDERED)
            found = [fact for fact in own if language.people.first_person(fact.text)]
        else:
            names = [name for each in (subject, *self.dictionary.other_names(subject)) if (name := set(terms(each)))]
            holding = self.view.facts(self.keywords.search(set().union(*names), CONSIDERED))
            found = [fact for fact in holding if any(name <= set(terms(fact.text)) for name in names)]
        newest = sorted(found, key=lambda fact: (bool(fact.emphasis), fact.order), reverse=True)
        return [fact for fact in newest[:MOST_KNOWN] if self.is_current(fact)]

    def is_current(self, fact: Fact) -> bool:
        return not (fact.doubtful or fact.outdated_by or Updates(self.view).latest(fact))
