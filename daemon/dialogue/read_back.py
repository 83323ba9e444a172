"""A number on which the two hearings differ is said back digit by digit."""

from dataclasses import replace
from itertools import groupby

from daemon.dialogue.context import ReadBack
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.journal.records import Fact


def with_its_numbers(response: Response, turn: Turn) -> Response:
    """What was kept stands meanwhile. "No" takes it back, as it does after any confirmation that asks."""
    transcripts, hearing, changed = turn.request.transcripts, turn.language.hearing, response.changed
    if not (transcripts and hearing and changed and (changed.added or changed.revised)) or response.pending:
        return response
    doubted = {word for each in transcripts.doubts for word in hearing.figures(each.words)}
    runs = groupby(turn.request.text.split(), lambda word: bool(hearing.figures(word)))
    numbers = [run for run in (" ".join(words) for _, words in runs) if doubted.intersection(hearing.figures(run))]
    if not numbers:
        return response
    said = turn.phrases.next_stage.join(dict.fromkeys(map(hearing.digit_by_digit, numbers)))
    fact = next((each for each in changed.added if isinstance(each, Fact)), None)
    asked = response.then(turn.phrases.number_heard_as.format(digits=said))
    return replace(asked, pending=ReadBack(fact, None) if fact else None)
