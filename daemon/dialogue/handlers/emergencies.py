"""Calls for help. The box can't call anyone, and says so before anything else."""

from dataclasses import replace

from daemon.dialogue.context import Alarmed
from daemon.dialogue.handlers.documents import instructions
from daemon.dialogue.handlers.statements import keep
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn, handle
from daemon.journal.records import Fact
from daemon.timeline.wording import near_day
from daemon.understanding import intents

MOST_RECALLED = 2
ON_THE_MATTER = 0.45  # a cosine
WORTH_NOTING = 3  # words that name something


@handle.register
def emergency(intent: intents.Emergency, turn: Turn) -> Response:
    """What it holds on the matter follows, dated, as the user's own words and not as advice."""
    language, phrases, number = turn.language, turn.phrases, turn.box.settings.emergency.number
    request, facts = turn.request, _on_the_matter(turn)
    response = Response(phrases.emergency_number.format(number=number) if number else phrases.emergency, facts)
    for fact in facts:
        said = turn.scope.answerer.renderer.retell(fact, turn.at)
        day = near_day(fact.at.date(), turn.at.date(), language)
        response = response.then(language.retelling.sentence(phrases.you_told_me.format(when=day, said=said)))
    if written := instructions(turn.box.readings.question(request.text, turn.at), turn):
        response = replace(response.then(written.reply), sources=(*facts, *written.sources), pending=written.pending)
    # What happened, and when, is what a doctor will ask. And a remark that was mistaken for a call must not be lost.
    named = language.statements.bridging_terms(request.text)
    tells = len(named) >= WORTH_NOTING or (named and language.dates.is_past(request.text))
    tells = tells and not language.questions.has_question_word(request.text)
    if (request.may_be_statement and not request.sure) or tells:
        kept = keep(turn)
        noted = phrases.noted.format(said=language.retelling.retell(request.wording or request.text))
        response = replace(kept, reply=f"{response.reply} {noted}", action="")
    return replace(response, focus=Alarmed())


def _on_the_matter(turn: Turn) -> tuple[Fact, ...]:
    scope, text, bridging = turn.scope, turn.request.text, turn.language.statements.bridging_terms

    def is_near(fact: Fact) -> bool:
        similarity = scope.matcher.similarity(text, fact.text)
        return similarity > (ON_THE_MATTER / 2 if bridging(text) & bridging(fact.text) else ON_THE_MATTER)

    found = (hit.memory for hit in scope.recall.search(text, MOST_RECALLED, turn.at))
    return tuple(fact for fact in found if is_near(fact) and scope.overviews.is_current(fact, turn.at))
