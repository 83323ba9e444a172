"""Ideas, plans, drafts and general questions, for which the language model is asked."""

from collections.abc import Iterator

from daemon.answering.grounds import Grounds
from daemon.dialogue.context import Suggested
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.language.meaning import Question


def suggestion(question: Question, turn: Turn, *, is_general: bool = False) -> Response | None:
    """The reply says what it goes on, which covers the wait. None if there is to be no suggestion."""
    suggester, language, phrases = turn.scope.suggester, turn.language, turn.phrases
    if suggester is None or language.speaks_of_medicine(question.text):
        return None
    last = turn.context.focus if isinstance(turn.context.focus, Suggested) and not is_general else None
    turn.box.update_finder.catch_up()
    grounds = (
        Grounds() if is_general else suggester.grounds.find(question, turn.at, last.grounds.people if last else ())
    )
    request, ruled_out = question.text, set(grounds.ruled_out)
    if last and {*grounds.people} <= {0, *last.grounds.people} and _goes_on(question, turn):
        grounds, ruled_out = last.grounds, ruled_out | last.grounds.ruled_out
        request = language.prompts.follow_up.format(first=last.request, idea=" ".join(last.said), then=question.text)
    else:
        last = None
    ruled_out -= suggester.restrictions.ruled_out(question.text)  # a note about an allergy must name it
    notes = [turn.scope.answerer.renderer.retell(each, turn.at) for each in grounds.facts]
    focus = Suggested(last.request if last else question.text, grounds, [])

    def sentences() -> Iterator[str]:
        given, before = [*map(language.retelling.sentence, notes)], last.said if last else []
        for sentence in suggester.sentences(f"{request}\n{grounds.task}".strip(), given, ruled_out, before, turn.stop):
            focus.said.append(sentence)
            yield sentence

    going_on = phrases.going_on.format(said=phrases.next_note.join(notes)) if notes and not last else ""
    opening = Response(going_on, grounds.facts, focus=focus, more=sentences(), action="suggest", category="ask")
    # The check of an idea knows words, and not what is in a dish.
    an_idea = phrases.idea_to_check if ruled_out else phrases.my_idea
    return opening.then(phrases.guess if is_general else an_idea)


def _goes_on(question: Question, turn: Turn) -> bool:
    """ "Something cheaper" names nothing of its own."""
    return (
        question.leans
        or turn.language.statements.leans(question.text)
        or len(turn.language.statements.bridging_terms(question.text)) < 3
    )
