"""Answers that gather several memories: what is known of someone, and what was talked about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from daemon.answering.references import References
from daemon.graph.dictionary import Dictionary
from daemon.journal.records import Fact
from daemon.journal.topics import Topics
from daemon.journal.updates import Updates
from daemon.journal.view import View
from daemon.language import Language
from daemon.language.meaning import ME
from daemon.search.keywords import Keywords
from daemon.timeline.wording import near_day

MOST_SUMMARIES = 3
MOST_TOPICS = 4
CONSIDERED = 300
MOST_KNOWN = 24


@dataclass(frozen=True)
class Overviews:
    view: View
    keywords: Keywords
    dictionary: Dictionary
    references: References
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

    def about(self, subject: str, entities: Sequence[int], now: datetime) -> list[Fact]:
        """What still stands, the important and the newest first."""
        language = self.language
        if language.entities.entity(subject) == ME:
            own = self.view.said_by(self.view.person, CONSIDERED)
            found = [fact for fact in own if language.people.first_person(fact.text)]
        else:
            found = self.all_about(subject, entities)
        newest = sorted(found, key=lambda fact: (bool(fact.emphasis), fact.order), reverse=True)
        return [fact for fact in newest[:MOST_KNOWN] if self.is_current(fact, now)]

    def all_about(self, subject: str, entities: Sequence[int], limit: int = CONSIDERED) -> list[Fact]:
        """The statements that mention these entities, or that have the subject's words and mean no other by them."""
        terms, known = self.language.tokens.terms, self.references.entities
        names = [name for each in (subject, *self.dictionary.other_names(subject)) if (name := set(terms(each)))]

        def has_the_words(fact: Fact) -> bool:
            wording = known.wording(fact)
            others = {each.stretch: "," for each in wording.mentions if entities and each.entity and each.is_a_being}
            return any(name <= set(terms(wording.replaced(others).text)) for name in names)

        holding = self.view.facts(self.keywords.search(set().union(*names), limit))
        return list(dict.fromkeys([*known.statements(entities, limit), *filter(has_the_words, holding)]))

    def is_current(self, fact: Fact, now: datetime) -> bool:
        """Or is still to come."""
        return not (fact.doubtful or fact.outdated_by or fact.has_lapsed(now) or Updates(self.view).at(fact, now))
