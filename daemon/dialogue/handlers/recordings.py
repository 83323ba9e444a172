"""Where the words that answer are in doubt, the user's own recording takes the place of a guess."""

from collections.abc import Sequence
from dataclasses import replace

from daemon.dialogue.context import Recording
from daemon.dialogue.response import Response
from daemon.dialogue.turn import Turn
from daemon.hearing.alignment import nearest
from daemon.journal.records import Doubt, Memory
from daemon.language.meaning import Question, Wanted
from daemon.timeline.wording import near_day

MOST_PLAYED = 2
WAS_ASKED = 0.7  # a likeness of sound
FIGURED = (Wanted.DAY, Wanted.CLOCK, Wanted.NUMBER)


def in_own_voice(response: Response, question: Question, turn: Turn) -> Response:
    """Each sentence that is in doubt is left out, and its recording follows the others."""
    if not response.known:
        return response
    sentences, plays, unplayed = turn.language.statements.sentences(response.reply), list[Recording](), list[str]()
    for memory in response.sources:
        doubts = _doubts(memory, " ".join(sentences), question, turn)
        own = _sentences_of(memory, doubts, sentences, response.sources, turn)
        # A typed turn may have no speaker to play it on.
        can_play = turn.request.heard and memory.transcripts and memory.transcripts.second and len(plays) < MOST_PLAYED
        clip = turn.view.clip(memory) if own and can_play else None
        if clip and not (plays and _introduction(memory, turn) != _introduction(plays[0].memory, turn)):
            sentences = [sentence for sentence in sentences if sentence not in own]
            plays.append(Recording(memory, clip))
        else:
            unplayed += [doubt.words for doubt in doubts]
    if unplayed:
        sentences.append(turn.phrases.may_have_misheard.format(words=turn.language.retelling.listed(unplayed)))
    if plays:
        sentences += _introduction(plays[0].memory, turn)
    return replace(response, reply=" ".join(sentences), plays=tuple(plays)) if plays or unplayed else response


def _sentences_of(
    memory: Memory, doubts: list[Doubt], sentences: list[str], sources: Sequence[Memory], turn: Turn
) -> list[str]:
    """Those with its doubts. None, if they also draw on other statements: no one recording says what they do."""
    claims = turn.language.tokens.claims
    doubted = {claim for doubt in doubts for claim in claims(doubt.words)}
    found = [sentence for sentence in sentences if doubted & claims(sentence)]
    others = {claim for each in sources for claim in claims(each.text)} - claims(memory.text)
    return [] if others & claims(" ".join(found)) else found


def _doubts(memory: Memory, reply: str, question: Question, turn: Turn) -> list[Doubt]:
    """Those that the reply rests on. Whoever has just said a word does not need to be told it."""
    language, asked = turn.language, turn.language.tokens.words(question.text)
    if not (memory.transcripts and (hearing := language.hearing)):
        return []
    news = language.tokens.claims(reply) - language.tokens.claims(question.text)
    found = [
        doubt
        for doubt in memory.transcripts.doubts
        if news & language.tokens.claims(doubt.words)
        and (hearing.figures(doubt.words) or nearest(asked, doubt.words, hearing.likeness) < WAS_ASKED)
    ]
    if question.wanted in FIGURED and language.questions.holds(reply, question.wanted):
        both = (f"{doubt.words} {doubt.other}" for doubt in found)
        figured = (hearing.figures(each) or language.questions.holds(each, question.wanted) for each in both)
        return [doubt for doubt, counts in zip(found, figured, strict=True) if counts]
    return found


def _introduction(memory: Memory, turn: Turn) -> list[str]:
    """The recording's "tomorrow" is long past, and its "my" may be another's."""
    language, phrases, today = turn.language, turn.phrases, turn.at.date()
    is_own = memory.person in (None, turn.context.speaker)
    said = [phrases.own_words if is_own else phrases.their_words.format(name=(memory.person or "").title())]
    dated = language.dates.find_day(memory.text, memory.at)
    if dated and dated.relative and memory.at.date() != today:
        told, day = near_day(memory.at.date(), today, language), language.dates.say_day(dated.day, today)
        said.insert(0, phrases.said_and_meant.format(told=told, day=day))
    return said
