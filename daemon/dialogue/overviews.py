"""Answers that gather several memories: what is on, what is known of someone, what was talked about."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from daemon.dialogue.matching import telling_terms
from daemon.dialogue.response import Response
from daemon.dialogue.timetable import near_day, say_entry
from daemon.dialogue.wording import Wording
from daemon.language import Language
from daemon.language.meaning import ME, Act, Meaning, Question, Wanted
from daemon.language.schedule import Repeat, on_the_wall
from daemon.memory import reminders
from daemon.memory.conversations import Conversations
from daemon.memory.dictionary import Dictionary
from daemon.memory.journal import LIVE, Journal
from daemon.memory.keywords import Keywords
from daemon.memory.outdating import outdates
from daemon.memory.records import Kind, Memory

MOST_SAID = 4
MOST_ON = 8
MOST_SUMMARIES = 3
MOST_TOPICS = 4
CONSIDERED = 300
COMPARED = 10
WEEK = timedelta(days=7)


@dataclass
class Overviews:
    journal: Journal
    keywords: Keywords
    dictionary: Dictionary
    conversations: Conversations
    wording: Wording
    language: Language

    def respond(self, meaning: Meaning, now: datetime) -> Response | None:
        """None if it has nothing, and the words should be tried as any other question."""
        today = now.date()
        match meaning.act:
            case Act.KNOWN_ABOUT:
                return self._about(meaning.about, now)
            case Act.AGENDA:
                return self._agenda(*self.language.find_days(meaning.about, now, False) or (today, today + WEEK), now)
            case Act.RECAP:
                said = self.summaries(*self.language.find_days(meaning.about, now, True) or (today - WEEK, today), now)
                return Response("ask", " ".join(said), known=True) if said else None
        return None

    def when_due(self, question: Question, now: datetime) -> Response | None:
        """ "When do I have to ring the vet" may be answered by a reminder that has all of its words."""
        language = self.language
        if question.past or question.wanted not in (Wanted.DAY, Wanted.CLOCK):
            return None
        asked = telling_terms(question.core, language)
        due = [r for r in reminders.pending(self.journal) if asked and asked <= set(language.terms(r.text))]
        return self._said({r: say_entry(r, now, language) for r in due[:MOST_SAID]}, len(due[MOST_SAID:]))

    def summaries(self, first: date, last: date, now: datetime) -> list[str]:
        """Of the latest conversations on those days."""
        language, phrases, said, days = self.language, self.language.phrases, [], set()
        for began, topics in self.conversations.summaries(self.journal, first, last, now)[-MOST_SUMMARIES:]:
            told = list(dict.fromkeys(words for asked, words in topics if not asked))[:MOST_TOPICS]
            asked = list(dict.fromkeys(words for asked, words in topics if asked))[:MOST_TOPICS]
            day = phrases.later if began.date() in days else near_day(began.date(), now.date(), language)
            days.add(began.date())
            phrase = (
                phrases.talked_and_asked if told and asked else phrases.talked_about if told else phrases.asked_about
            )
            filled = phrase.format(day=day, topics=language.listed(told or asked), asked=language.listed(asked or told))
            said.append(language.sentence(filled))
        return said

    def _about(self, about: str, now: datetime) -> Response | None:
        language, viewer = self.language, self.journal.viewer
        if language.entity(about) == ME:
            own = self.journal.select(f"person IS ? AND {LIVE} ORDER BY sequence DESC LIMIT ?", viewer, CONSIDERED)
            found = [memory for memory in own if language.first_person(memory.text)]
        else:
            names = [
                terms for name in (about, *self.dictionary.other_names(about)) if (terms := set(language.terms(name)))
            ]
            holding = self.journal.get(self.keywords.search(set().union(*names), CONSIDERED))
            found = [memory for memory in holding if any(name <= set(language.terms(memory.text)) for name in names)]
        newest = sorted(found, key=lambda memory: (bool(memory.emphasis), memory.order), reverse=True)
        shown = [memory for memory in newest[:COMPARED] if self._is_current(memory)]
        more = len(shown[MOST_SAID:]) + len(newest[COMPARED:])
        return self._said({memory: self.wording.retold(memory, now)[0] for memory in shown[:MOST_SAID]}, more)

    def _agenda(self, first: date, last: date, now: datetime) -> Response | None:
        language, entries = self.language, []
        for reminder in reminders.pending(self.journal):
            if reminder.kind is Kind.REMINDER and (due := reminder.due):
                if reminder.repeat and on_the_wall(due).date() < first:
                    due = Repeat.parse(reminder.repeat).next(due, datetime.combine(first, time()))
                said = say_entry(replace(reminder, due=due, rung=None), now, language)
                entries.append((on_the_wall(due), reminder, said))
        named = " ".join(language.say_day(first + timedelta(n), first) for n in range((last - first).days + 1))
        for memory in self.journal.get(
            self.keywords.newest(language.terms(f"{named} {language.calendar_words}"), CONSIDERED)
        ):
            if (
                (day := language.find_coming_day(memory.text, memory.at))
                and first <= day <= last
                and self._is_current(memory)
            ):
                entries.append((datetime.combine(day, time()), memory, self.wording.retold(memory, now)[0]))
        on = sorted((entry for entry in entries if first <= entry[0].date() <= last), key=lambda entry: entry[0])
        return self._said({memory: said for _, memory, said in on[:MOST_ON]}, len(on[MOST_ON:]))

    def _is_current(self, memory: Memory) -> bool:
        alike = self.journal.get(self.keywords.search(self.language.bridging_terms(memory.text), COMPARED))
        return not (
            memory.doubtful
            or memory.outdated_by
            or any(outdates(new, memory, self.language, surely=True) for new in alike)
        )

    def _said(self, entries: dict[Memory, str], more: int) -> Response | None:
        said = [
            *map(self.language.sentence, entries.values()),
            *[self.language.phrases.and_more.format(count=more)] * bool(more),
        ]
        return Response("ask", " ".join(said), known=True, sources=tuple(entries)) if entries else None
