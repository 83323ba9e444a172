"""Wires up one conversation, around a view of the journal that follows whoever is speaking."""

from typing import TYPE_CHECKING

from daemon.clock import ConversationClock
from daemon.dialogue.answering import Answerer
from daemon.dialogue.asking import Asking
from daemon.dialogue.changes import Changes
from daemon.dialogue.controls import Controls
from daemon.dialogue.doubt import Doubt
from daemon.dialogue.evidence import Evidence
from daemon.dialogue.features import Measurer
from daemon.dialogue.forgetting import Forgetting
from daemon.dialogue.guessing import Guesser
from daemon.dialogue.hearing import Hearing
from daemon.dialogue.lists import Lists
from daemon.dialogue.looking_up import LookingUp
from daemon.dialogue.matching import Matcher
from daemon.dialogue.orchestrator import Dialogue
from daemon.dialogue.overviews import Overviews
from daemon.dialogue.people import People
from daemon.dialogue.reminding import Reminding
from daemon.dialogue.telling import Telling
from daemon.dialogue.twins import Twins
from daemon.dialogue.wording import Wording
from daemon.llm.fallback import Fallback
from daemon.memory.keywords import Keywords

if TYPE_CHECKING:
    from daemon.cli.parts import Parts


def new_dialogue(parts: "Parts", clock: ConversationClock, user: str | None) -> Dialogue:
    journal, language, reader, settings = (
        parts.journal.view(user, retold=True),
        parts.language,
        parts.reader,
        parts.settings,
    )
    keywords, graph, dictionary, recall, library = parts.stores(journal)
    # Even a question may give a secret away, so whoever has one never reaches the server.
    model = (
        Fallback(parts.server, parts.llm, settings.model.budget_s, journal.holds_private) if parts.server else parts.llm
    )
    matcher = Matcher(keywords, parts.embedder, reader, language)
    measurer = Measurer(matcher, parts.comparer, parts.ranker, reader, language, dictionary, parts.cores)
    evidence = Evidence(journal, recall, keywords, graph, matcher, measurer, language)
    wording = Wording(reader, Twins(matcher, language), language)
    lists = Lists(journal, keywords, matcher, wording, language)
    people = People(journal, reader, language, settings.memory.names, user)
    overviews = Overviews(journal, keywords, dictionary, parts.conversations, wording, language)
    asking = Asking(
        Answerer(journal, evidence, Changes(matcher, language), lists, wording, parts.second_opinion(model), language),
        overviews,
        LookingUp(library, Keywords(journal, "passage_words"), matcher, reader, wording, language),
        Guesser(recall, library, overviews, model, language) if settings.memory.guesses and model else None,
        matcher,
        people,
        clock,
        language,
    )
    return Dialogue(
        journal,
        Hearing(journal, keywords, language, settings.memory.names),
        people,
        Doubt(journal, keywords, language),
        Telling(journal, keywords, language, settings.memory, clock),
        asking,
        overviews,
        Forgetting(journal, recall, keywords, matcher, language),
        Reminding(journal, parts.ringing, people, clock, settings.reminders, language),
        Controls(parts.health.report, parts.pairing.new_code, parts.manner, clock, language),
        parts.conversations,
        clock,
        language,
    )
