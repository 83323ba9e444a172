"""Chooses among the recogniser's hypotheses, with what it does not know: this household's words."""

from collections.abc import Sequence
from typing import NamedTuple

from audio.recognizer import Heard, Reading
from daemon.journal.view import View
from daemon.search.keywords import Keywords

# Log odds, like a hypothesis's own.
KNOWN_TERM = 1.0
WORTH_TRYING = -3.0


class Transcript(NamedTuple):
    text: str
    rival: str = ""  # a near hypothesis with a question word, if the best has none: "wears" is often "where's"


def rescore(heard: Heard, view: View, names: Sequence[str]) -> Transcript:
    language, keywords, names = view.language, Keywords(view), [*names, *view.names()]
    odds: dict[str, float] = {}
    for reading in (Reading(heard.text, 0), *heard.others):
        text = language.sounds.mend_hearing(reading.text, names)
        known = sum(map(keywords.holds, language.statements.bridging_terms(text)))
        odds.setdefault(text, reading.odds + KNOWN_TERM * known)
    best, *others = sorted(odds, key=odds.__getitem__, reverse=True)
    asks = language.questions.has_question_word
    rivals = (text for text in others if odds[text] - odds[best] > WORTH_TRYING and asks(text))
    return Transcript(best, "" if asks(best) else next(rivals, ""))
